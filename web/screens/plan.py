"""The method, in short sections."""

from collections.abc import Sequence
from typing import Any

from evalcore.checks.method import needs_trials, replays_only
from web.app import App
from web.paging import Page, paged

_ITEMS_SHOWN = 8


def _page(app: App, where: str, items: Sequence[Any]) -> Page[Any]:
    place = app.route.get("focus").removeprefix(where + "/").partition("/")[0]
    return paged(app, items, _ITEMS_SHOWN, where, int(place) if place.isdecimal() else None)


def view(app: App) -> dict[str, Any]:
    record, codes = app.record, {finding.code for finding in app.assessment.findings}
    off_plan = codes & {"FEWER_THAN_PLANNED", "MORE_THAN_PLANNED", "SOURCE_UNFINISHED"}
    return {
        "record": record,
        "robot": record.run.subject == "ROBOT",
        "trials": needs_trials(record),
        "replays_only": replays_only(record),
        "policies": _page(app, "/policies", record.policies),
        "tasks": _page(app, "/plan/tasks", record.plan.tasks),
        "specs": _page(app, "/plan/safetySpecs", record.plan.safetySpecs),
        "off_plan": off_plan or record.run.countReason,
    }
