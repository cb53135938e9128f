"""Every file that is dropped or chosen starts here."""

from collections.abc import Sequence
from typing import Any

from evalcore.errors import RefusedError
from evalcore.i18n import _
from evalcore.readers.options import AmbiguousError
from web import host
from web.app import App
from web.evidence.archives import open_archive
from web.history.joining import open_record
from web.imports.pending import Pending, pending_files

PREVIEW = "imports.preview"
LARGE_BYTES = 1_000_000


async def preview(app: App, files: Sequence[Pending]) -> None:
    """Open the whole records among some files, and show the others in the preview."""
    large = sum(len(file.data) for file in files) > LARGE_BYTES
    async with app.progress(_("Reading…"), at_once=large) as step:
        for done, file in enumerate(files):
            await step(done / len(files))
            file.read()
            await file.recall()
        await step(1)
    waiting = [file for file in files if not file.reading or file.reading.source]
    wrong = [f for f in waiting if f.problem and not isinstance(f.problem, AmbiguousError)]
    if wrong and len(wrong) == len(files):
        raise RefusedError("\n".join(str(file.problem) for file in wrong))
    for file in files:
        if file.reading and not file.reading.source:
            await open_record(app, file.reading.record)
    if waiting:
        earlier = pending_files(app) if app.route.screen == PREVIEW else []
        app.state["imports"] = [*earlier, *waiting]
        await app.go(PREVIEW)


async def open_files(app: App, files: Sequence[Any]) -> None:
    """Open what the user gave. Nothing changes in the open record before the preview."""
    others = [file for file in files if not await open_archive(app, file)]
    if others:
        await preview(app, [Pending(file.name, await host.read_file(file)) for file in others])
