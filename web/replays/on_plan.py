"""The judge, the size limit and the team's rubrics, on the Plan screen."""

from typing import Any

from js import browser

from evalcore.i18n import _
from evalcore.record.replay import ROLES, Rubric
from evalcore.record.vocabulary import word
from evalcore.replays.entering import adding_rubric
from evalcore.replays.rubrics import schemes_of
from evalcore.writers.tables import Table
from web.app import App
from web.events import Event, action
from web.filling import filled


def view(app: App) -> dict[str, Any] | None:
    record = app.record
    in_use = record.replayPlan is not None or bool(record.replays or record.originals)
    if not in_use and record.run.subject != "AGENT":
        return None
    rows = [
        (name, word(ROLES, scheme.role), " · ".join(map(scheme.label, scheme.criteria)))
        for name, scheme in schemes_of(record).items()
    ]
    rubrics = Table(_("Rubrics"), (_("Name"), _("Role"), _("Criteria")), rows, labels=3)
    return {"in_use": in_use, "Rubric": Rubric, "rubrics": rubrics}


@action
async def add_rubric(app: App, event: Event) -> None:
    await app.commit(adding_rubric(app.record, filled(event.form, Rubric)))
    browser.dom.reset(event.element)
    app.notify(_("Recorded."), undo=True)
