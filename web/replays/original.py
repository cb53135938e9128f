"""One finished piece of work: the request, and what was really done about it."""

from typing import Any

from js import browser

from evalcore.errors import RefusedError
from evalcore.i18n import _
from evalcore.record.replay import Original
from evalcore.record.validation import quoted
from evalcore.replays.entering import describing
from web.app import App
from web.events import Event, action
from web.filling import filled

TAB = "record"


def _shown(app: App) -> Original | None:
    return next((item for item in app.record.originals if item.id == app.route.get("id")), None)


def view(app: App) -> dict[str, Any]:
    original = _shown(app)
    return {"Original": Original, "values": vars(original) if original else {}}


@action
async def save(app: App, event: Event) -> None:
    known = _shown(app)
    original = filled(event.form, Original, **({"id": known.id} if known else {}))
    if not known and any(other.id == original.id for other in app.record.originals):
        raise RefusedError(_("The name %(name)s is already taken.", name=quoted(original.id)))
    await app.commit(describing(app.record, original))
    browser.dom.reset(event.element)
    await app.go("replays.bench")
