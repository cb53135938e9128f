"""The findings as a list of things to do, each a link to its field."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from evalcore.checks.findings import READY_CAVEAT, Finding
from evalcore.i18n import _

if TYPE_CHECKING:
    from web.app import App

# The parts of a record that are edited elsewhere than on the Plan screen.
_HOMES = {
    "episodes": "record",
    "history": "history.log",
    "latency": "evidence.latency",
    "originals": "replays.bench",
    "replays": "results",
    "rebuilds": "results",
    "plantedFaults": "results",
}
_SETTLED_ON = {
    "EDITED_OUTSIDE": "history.log",
    "MERGE_CONFLICT": "history.log",
    "PLAN_CHANGED": "history.log",
    "AUDIT_UNSCORED": "scoring.desk",
    "DOUBLE_SCORING_UNSCORED": "scoring.desk",
    "MODEL_AGREEMENT_LOW": "scoring.desk",
    "HUMAN_AGREEMENT_LOW": "scoring.desk",
}


@dataclass(frozen=True)
class Item:
    """One finding."""

    message: str
    href: str
    episodes: int


@dataclass(frozen=True)
class Checklist:
    """The findings by severity."""

    status: str
    caveat: str
    errors: list[Item]
    gaps: list[Item]
    notes: list[Item]


def link(app: App, finding: Finding) -> str:
    """Where a finding can be put right."""
    if screen := _SETTLED_ON.get(finding.code):
        return app.href(screen)
    if finding.episode_count > 1:
        return app.href("episodes", finding=finding.code)
    path = finding.places[0] if finding.places else finding.paths[0]
    part, *rest = path.split("/")[1:]
    if part == "episodes" and rest and rest[0].isdecimal():
        if int(rest[0]) >= len(app.record.episodes):
            return app.href("episodes")
        focus = "/".join(["/episode", *rest[1:]])
        return app.href("episode", id=app.record.episodes[int(rest[0])].id, focus=focus)
    if part == "replays" and rest:
        return app.href("replays.replay", id=app.record.replays[int(rest[0])].id)
    if finding.code in ("FEWER_THAN_PLANNED", "MORE_THAN_PLANNED") or part == "sources":
        path = "/run/countReason"
    return app.href(_HOMES.get(part, "plan"), focus=path)


def of(app: App) -> Checklist:
    """The open record's checklist."""
    items: dict[str, list[Item]] = {"ERROR": [], "GAP": [], "NOTE": []}
    for finding in app.assessment.findings:
        items[finding.severity].append(
            Item(finding.message, link(app, finding), finding.episode_count)
        )
    return Checklist(app.assessment.status, _(READY_CAVEAT), *items.values())
