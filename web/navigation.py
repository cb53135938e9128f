"""Moving between screens and drafts, and the controls that every screen has."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from pyscript import window

from evalcore.errors import RefusedError
from evalcore.i18n import LANGUAGES, _, language
from web import host, waiting
from web.events import DismissedError, Event, action, module_named
from web.route import Route, address

if TYPE_CHECKING:
    from web.app import App


async def _open(app: App, route: Route) -> bool:
    """Have the route's draft ready to be drawn, and say whether there is one."""
    draft, large = app.shelf.held.get(route.draft), False
    if draft is None:
        await app.shelf.refresh()
        sizes = (meta.get("episodes", 0) for meta in app.shelf.metas if meta["id"] == route.draft)
        large = next(sizes, 0) > waiting.LARGE
    title = _("Results") if draft else _("Opening the record…")
    async with app.progress(title, at_once=large) as step:
        if draft := draft or await app.shelf.open(route.draft):
            await waiting.work_out(draft, step, figures=route.screen == "results")
    return draft is not None


async def arrive(app: App) -> None:
    """Go to where the address bar points, or to the list of drafts if there is no such place."""
    wanted = window.location.hash
    route, before = Route.parse(wanted), app.route
    if not hasattr(module_named(route.screen), "view"):
        route = Route()
    needs_draft = getattr(module_named(route.screen), "NEEDS_RECORD", True)
    arrived = Route()
    try:
        if (route.draft or needs_draft) and not await _open(app, route):
            raise RefusedError(_("That draft is not in this browser."))
        arrived = route
    except DismissedError:
        arrived, wanted = before, address(before.draft, before.screen, before.query)
        window.history.replaceState(None, "", wanted)
        raise
    finally:
        if window.location.hash == wanted:
            await _settle(app, before, arrived)


async def _settle(app: App, before: Route, route: Route) -> None:
    if route.screen == "records":
        await app.shelf.refresh()
    app.route = route
    app.shelf.put_away(keep=route.draft)
    moved = (route.draft, route.screen) != (before.draft, before.screen)
    if moved:
        app.errors.clear()
    if route.draft != before.draft and app.notice and not app.notice.error:
        app.notice = None
    if steps := route.get("focus").split("/")[1:]:
        app.focus = ["/".join(["f", *steps[:end]]) for end in range(len(steps), 0, -1)]
    elif moved:
        app.focus = [f"main-{route.draft}-{route.screen}"]
    if route == Route():
        window.history.replaceState(None, "", "#/")
    await host.put_setting("address", window.location.hash)
    if app.has_draft and not app.record.history and "start" not in app.draft.state:
        app.draft.state["start"] = asyncio.ensure_future(waiting.start_history(app.draft))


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
        app.errors.clear()
        language.set(event.value)
        for file in app.state.get("imports", ()):
            if file.problem:
                file.read()  # For its question in the new language.
        await host.put_setting("language", event.value)


@action
async def open_files(app: App, event: Event) -> None:
    from web.imports.opening import open_files as open_them

    await open_them(app, event.files)
