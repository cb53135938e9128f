"""Taking a record out of the browser."""

from collections.abc import Callable
from typing import Any

from evalcore.capability.cells import coverage_of
from evalcore.checks.assessment import Assessment
from evalcore.i18n import _
from evalcore.writers.formats import WRITERS, file_stem
from web import host
from web.app import App
from web.events import Event, action
from web.waiting import is_large, work_out


def view(app: App) -> dict[str, Any]:
    return {"stem": file_stem(app.record)}


async def download_as(
    app: App, ending: str, suffix: str = "", write: Callable[[Assessment], bytes] | None = None
) -> None:
    """Download the open record in the format that a file ending names."""
    draft, name = app.draft, file_stem(app.record) + suffix + ending
    large, reports = is_large(draft.record), ending in (".html", ".zip")
    async with app.progress(_("Writing %(name)s…", name=name), at_once=large) as step:
        if reports:
            await work_out(draft, step, figures=True, split=coverage_of(draft.assessment))
        operations, data = len(draft.record.history), (write or WRITERS[ending])(draft.assessment)
        await step(1)
    host.download(name, data)
    if ending in (".json", ".zip"):
        draft.mark_filed(operations)
        await draft.store_meta()
    app.notify(_("Downloaded %(name)s.", name=name))


@action
async def download(app: App, event: Event) -> None:
    await download_as(app, event.data["ending"])


@action
async def copy_summary(app: App, event: Event) -> None:
    await host.copy(WRITERS[".md"](app.assessment).decode())
    app.notify(_("Copied."))
