"""Opening an archive: every hash and figure is checked first, and the result is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import IO, Any, cast

from evalcore.archive.contents import evidence_in, record_in
from evalcore.archive.unpacking import SLICE, ZIP_START, Bag, open_bag
from evalcore.archive.verification import Verification
from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.files import refuse_large
from evalcore.i18n import _, language
from evalcore.record import Record
from web.app import App
from web.events import Event, action
from web.evidence.blobs import PIECE, Window, piece
from web.evidence.folder import Folder, folder_of, replace_folder
from web.history.joining import open_archived

NEEDS_RECORD = False
MOST_LISTED = 200


@dataclass
class Opened:
    """The archive that this tab checked last."""

    name: str
    record: Record
    result_in: Callable[[str], Verification]
    """The result, worded for a language."""
    folder: Folder | None
    draft: str = ""
    """The draft that it was opened as."""


def archive_of(app: App) -> Opened | None:
    """The archive that was checked, for as long as the open record is the one in it."""
    opened: Opened | None = app.state.get("archive")
    if opened is None or opened.draft != app.route.draft:
        return None
    changed = app.has_draft and len(app.record.history) != len(opened.record.history)
    return None if changed else opened


def view(app: App) -> dict[str, Any]:
    if (opened := archive_of(app)) is None:
        return {"opened": None}
    result, folder = opened.result_in(language.get()), folder_of(app) if app.has_draft else None
    if folder:
        result = result.with_evidence(folder.standings(app.assessment))
    return {
        "opened": opened,
        "result": result,
        "details": result.details(MOST_LISTED),
        "checkable": folder and folder.checkable(app.assessment),
    }


async def _indexed(window: Window, name: str) -> Bag | None:
    """Read a zip file's index, which is at its end and of a length that only it tells."""
    start: int | None = max(window.size - PIECE, 0)
    while start is not None:
        refuse_large(name, window.size - start)
        await window.move(start, window.size - start)
        try:
            return open_bag(cast(IO[bytes], window))
        except InputError:
            if (start := window.missed) is None:
                raise
    return None


def _carried(bag: Bag, file: Any) -> Folder | None:
    """The evidence that can be played straight from the zip file."""
    files = {name: each for name, each in evidence_in(bag).items() if name in bag.starts}
    folder = Folder(
        {f: file.slice(bag.starts[n], bag.starts[n] + f.size) for n, f in files.items()}
    )
    folder.hashes = {each.path: bag.sha256(name) for name, each in files.items()}
    return folder if files else None


async def open_archive(app: App, file: Any) -> bool:
    """Check and open a file if it is an archive, of whatever size, and say whether it was."""
    if await piece(file, file.name, 0, len(ZIP_START)) != ZIP_START:
        return False
    window = Window(file)
    bag = await _indexed(window, file.name)
    if bag is None:
        return False
    async with app.progress(_("Checking %(name)s…", name=file.name)) as step:
        for place in bag.steps():
            if place >= 0 and not window.holds(place, 2 * SLICE):
                await window.move(place)
            await step(place / window.size)
        record = record_in(bag)
        await step(1)
        result_in = cache(lambda _language: Verification(Assessment(record), bag))
        result = result_in(language.get())
    opened = app.state["archive"] = Opened(file.name, record, result_in, _carried(bag, file))
    if result.holds:
        await _open(app, opened)
    await app.go("evidence.archives", opened.draft)
    return True


async def _open(app: App, opened: Opened) -> None:
    await open_archived(app, opened.record, opened.name)
    opened.draft = app.route.draft
    if opened.folder:
        replace_folder(app, opened.folder)


@action
async def open_anyway(app: App, event: Event) -> None:
    await _open(app, app.state["archive"])
