"""The start screen: new records, files, and the drafts in this browser."""

from typing import Any

from js import browser
from pyscript import document

from evalcore.i18n import _
from evalcore.record import FORMAT, Record, Run
from evalcore.starters import Shelf, same_plan, starter, starters
from web import host
from web.app import App
from web.events import Event, action

NEEDS_RECORD = False


def view(app: App) -> dict[str, Any]:
    shown = app.route.get("licences")
    return {
        "drafts": app.shelf.metas,
        "templates": starters("templates"),
        "examples": starters("examples"),
        "licences": document.getElementById("licences").content.textContent if shown else "",
    }


@action
async def new(app: App, event: Event) -> None:
    run = Run(id=host.new_id("run"), date=host.now()[:10])
    await app.open_new(Record(format=FORMAT, run=run), event.data["screen"])


@action
async def from_starter(app: App, event: Event) -> None:
    kind: Shelf = "templates" if event.data["kind"] == "templates" else "examples"
    record = starter(kind, event.data["name"], host.new_id("run"))
    await app.open_new(record, "plan" if kind == "templates" else "results")


@action
async def reuse_plan(app: App, event: Event) -> None:
    earlier = await app.shelf.record(event.data["draft"])
    await app.open_new(same_plan(earlier, host.new_id("run")), "plan")


def _warning(metas: list[dict[str, Any]]) -> str:
    text = _("This cannot be undone. Files that you downloaded are not affected.")
    if unfiled := sum(meta.get("unfiled", 0) for meta in metas):
        text += " " + _("Episodes that are in no file: %(count)s.", count=unfiled)
    return text


@action
async def delete(app: App, event: Event) -> None:
    metas = [meta for meta in app.shelf.metas if meta["id"] == event.data["draft"]]
    question = _("Delete “%(title)s”?", title=event.data["title"])
    await app.ask(question, _warning(metas), buttons={"ok": _("Delete")}, danger=True)
    await app.shelf.delete(event.data["draft"])
    await app.go("records", "")
    app.notify(_("Deleted."))


@action
async def erase(app: App, event: Event) -> None:
    question = _("Erase every draft and setting?")
    await app.ask(question, _warning(app.shelf.metas), buttons={"ok": _("Erase")}, danger=True)
    await app.shelf.delete(*(meta["id"] for meta in app.shelf.metas))
    await app.go("records", "")
    app.operator = app.last_signer = ""
    app.state.clear()
    if not app.shelf.refused:
        await browser.storage.erase()
    app.notify(_("Everything is erased."))
