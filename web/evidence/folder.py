"""The files that the user has opened beside a record. They stay where they are."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from hashlib import sha256
from typing import Any

from js import browser

from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError, RefusedError
from evalcore.evidence.files import EvidenceFile, is_clutter
from evalcore.evidence.inventory import Inventory, Standing
from evalcore.evidence.matching import Match, match
from evalcore.evidence.telemetry import Telemetry
from evalcore.i18n import _
from evalcore.record import Evidence, Record
from web.app import App
from web.events import Event, action
from web.evidence.blobs import Reader


class Folder:
    """The browser's handles to some files, and what has been learnt of them."""

    def __init__(self, blobs: Mapping[EvidenceFile, Any], *, filtered: bool = False) -> None:
        self.blobs = blobs
        self.filtered = filtered
        """Whether the browser may have left out files for their names."""
        self.files = sorted(blobs, key=lambda file: file.path)
        self.hashes: dict[str, str] = {}
        self.chosen: dict[str, int | None] = {}
        """The user's decisions: an episode's position by path."""
        self.previewed = ""
        self.columns: dict[str, str] = {}
        """The telemetry column that the user chose, by spec."""
        self.telemetry: tuple[list[Match], Telemetry] | None = None
        """The last check, with the matches that it rested on."""
        self._addresses: dict[EvidenceFile, str] = {}
        self._inventory: Inventory | None = None

    def matches(self, assessment: Assessment) -> list[Match]:
        """Which episode each file belongs to."""
        key = ("matches", self, *self.chosen.items())
        return assessment.cached(key, lambda: match(assessment, self.files, self.chosen))

    def inventory(self, record: Record, needed: Iterable[Evidence] | None = None) -> Inventory:
        """The record's evidence against these files. An earlier one does for entries it lists."""
        if not (self._inventory and needed and all(map(self._inventory.lists, needed))):
            self._inventory = Inventory(record, self.files)
            self._inventory.learn(self.hashes)
        return self._inventory

    def standings(self, assessment: Assessment) -> list[Standing]:
        """How each file that the record lists stands."""
        key = ("standings", self, len(self.hashes))
        return assessment.cached(key, lambda: self.inventory(assessment.record).standings())

    def strays(self, assessment: Assessment) -> list[EvidenceFile]:
        """The files that could be listed ones under another name."""
        key = ("strays", self)
        return assessment.cached(key, lambda: self.inventory(assessment.record).strays())

    def checkable(self, assessment: Assessment) -> bool:
        """Whether hashing could tell more about the listed files."""
        unread = any(each.state == "unread" for each in self.standings(assessment))
        return unread or any(file.path not in self.hashes for file in self.strays(assessment))

    async def hash(self, app: App, files: Iterable[EvidenceFile]) -> None:
        """Hash files, showing progress. After a cancel, it goes on from the file it was at.

        What is learnt holds until the folder is opened again.
        """
        files = [file for file in files if file.path not in self.hashes]
        done, total = 0, sum(file.size for file in files) or 1
        self._inventory = None
        async with app.progress(_("Hashing the files…")) as step:
            for file in files:
                digest = sha256()
                with closing(Reader(self.blobs[file], file.path)) as reader:
                    while data := await reader.read():
                        digest.update(data)
                        done += len(data)
                        await step(done / total)
                self.hashes[file.path] = digest.hexdigest()
        self._inventory = None

    def address(self, file: EvidenceFile) -> str:
        """What a video element plays a file from."""
        if file not in self._addresses:
            kind = "video/webm" if file.ending in ("webm", "mkv") else "video/mp4"
            self._addresses[file] = browser.evidence.videoAddress(self.blobs[file], kind)
        return self._addresses[file]

    def close(self) -> None:
        """Let go of the videos."""
        for address in self._addresses.values():
            browser.evidence.forget(address)


def folder_of(app: App) -> Folder | None:
    """The folder that is open beside the record."""
    return app.draft.state.get("evidence")


def open_one(app: App) -> Folder:
    """The same, for an action that needs one."""
    if folder := folder_of(app):
        return folder
    raise RefusedError(_("Open the evidence folder"))


def replace_folder(app: App, folder: Folder | None) -> None:
    """Put a folder, or none, in the place of the open one."""
    if before := folder_of(app):
        before.close()
    app.draft.state["evidence"] = folder


@action
async def take(app: App, event: Event) -> None:
    """Open the chosen or dropped files. With `data-stay`, the screen stays."""
    by_path = {blob.webkitRelativePath or blob.name: blob for blob in event.files}
    blobs = {
        EvidenceFile(path, blob.size, blob.lastModified / 1000): blob
        for path, blob in by_path.items()
        if not any(map(is_clutter, path.split("/")[1:] or [path]))
    }
    if not blobs and "filtered" not in event.data:
        raise InputError(_("The folder is empty, or cannot be read."))
    replace_folder(app, Folder(blobs, filtered="filtered" in event.data))
    if "stay" not in event.data:
        await app.go("evidence.screen")


@action
def close(app: App, event: Event) -> None:
    replace_folder(app, None)
