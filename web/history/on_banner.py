"""Where the open record is kept, on every screen."""

from typing import Any

from js import browser

from evalcore.checks.history import edited_outside
from evalcore.history.editing import with_distinct_ids
from web.app import App
from web.events import Event, action
from web.history.keeping import autosave_of


def view(app: App) -> dict[str, Any]:
    draft = app.draft
    return {
        "draft": draft,
        "autosave": autosave_of(app),
        "can_autosave": browser.autosave.supported(),
        "changed": len(draft.record.history) > draft.meta.get("filed", 0),
        "edited": edited_outside(app.assessment),
        "shared_ids": len(draft.ledger.positions) < len(draft.record.episodes),
    }


@action
async def separate_ids(app: App, event: Event) -> None:
    await app.open_new(with_distinct_ids(app.record), "episodes")
