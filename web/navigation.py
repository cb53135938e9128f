"""Moving between screens and drafts, and the controls that every screen has."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyscript import window

from evalcore.errors import RefusedError
from evalcore.i18n import LANGUAGES, _
from web import host
from web.events import Event, action, module_named
from web.route import Route

if TYPE_CHECKING:
    from web.app import App

LARGE = 5000
"""From this many episodes, opening or writing a record shows its progress at once."""


async def _open(app: App, name: str) -> bool:
    if name in app.shelf.held:
        return True
    await app.shelf.refresh()
    large = any(m["id"] == name and m.get("episodes", 0) > LARGE for m in app.shelf.metas)
    async with app.progress(_("Opening the record…"), at_once=large):
        return await app.shelf.open(name) is not None


async def arrive(app: App) -> None:
    """Go to where the address bar points, or to the list of drafts if there is no such place."""
    address = window.location.hash
    route, before = Route.parse(address), app.route
    if not hasattr(module_named(route.screen), "view"):
        route = Route()
    needs_draft = getattr(module_named(route.screen), "NEEDS_RECORD", True)
    arrived = Route()
    try:
        if (route.draft or needs_draft) and not await _open(app, route.draft):
            raise RefusedError(_("That draft is not in this browser."))
        arrived = route
    finally:
        if window.location.hash == address:
            await _settle(app, before, arrived)


async def _settle(app: App, before: Route, route: Route) -> None:
    if route.screen == "records":
        await app.shelf.refresh()
    app.route = route
    app.shelf.put_away(keep=route.draft)
    moved = (route.draft, route.screen) != (before.draft, before.screen)
    if moved:
        app.errors.clear()
    if route.draft != before.draft and app.notice and app.notice.undo:
        app.notice = None
    if steps := route.get("focus").split("/")[1:]:
        app.focus = ["/".join(["f", *steps[:end]]) for end in range(len(steps), 0, -1)]
    elif moved:
        app.focus = [f"main-{route.draft}-{route.screen}"]
    if route == Route():
        window.history.replaceState(None, "", "#/")
    await host.put_setting("address", window.location.hash)
    if app.has_draft and not app.record.history:
        _start = app.draft.ledger.start  # Hash the episodes now, not on the first key press.


async def changed_elsewhere(app: App, name: str) -> None:
    """Catch up with another tab."""
    known = app.shelf.held.get(name)
    if known and not known.writer and not known.unstored:
        if fresh := await app.shelf.read(name):
            if app.shelf.held.get(name) is known:
                app.shelf.held[name] = fresh
        else:
            app.shelf.put_away(keep="")
            await app.go("records", "")
    else:
        await app.shelf.refresh()


@action
async def follow(app: App, event: Event) -> None:
    await arrive(app)


@action
async def take_over(app: App, event: Event) -> None:
    if await app.shelf.open(app.route.draft, take_over=True) is None:
        await app.go("records", "")


@action
def undo(app: App, event: Event) -> None:
    last = app.ledger.undoable
    if last is None or last.hash != event.data["operation"]:
        raise RefusedError(_("There is nothing to undo."))
    app.ledger.undo(app.stamp())
    app.notify(_("Undone."))


@action
def dismiss(app: App, event: Event) -> None:
    app.notice = None


@action
async def rename_operator(app: App, event: Event) -> None:
    await app.set_operator(event.value.strip())


@action
async def switch_language(app: App, event: Event) -> None:
    if event.value in LANGUAGES:
        app.language, app.notice = event.value, None
        await host.put_setting("language", event.value)


@action
async def open_files(app: App, event: Event) -> None:
    from web.imports.opening import open_files as open_them

    await open_them(app, event.files)
