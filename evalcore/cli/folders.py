"""The evidence on a disk. Only what lies inside the chosen folders is ever listed or opened."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from evalcore.archive.unpacking import SLICE
from evalcore.cli.output import warn
from evalcore.errors import InputError
from evalcore.evidence.files import EvidenceFile, is_clutter
from evalcore.evidence.inventory import Inventory, Standing
from evalcore.files import read_bytes
from evalcore.i18n import _
from evalcore.record import Record


class Folder:
    """The files under some folders, and any files named outright."""

    def __init__(self, *chosen: str) -> None:
        self._real: dict[EvidenceFile, str] = {}
        self._paths: set[str] = set()
        try:
            for name in chosen:
                root = Path(os.path.realpath(name, strict=True))
                if root.is_dir():
                    self._walk(root)
                else:
                    self._add(Path(name).name, root)
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from None
        self.files = sorted(self._real, key=lambda file: file.path)

    def read(self, file: EvidenceFile) -> bytes:
        """The whole of a file that is within the size limit."""
        return read_bytes(self._real[file])

    def slices(self, file: EvidenceFile) -> Iterator[bytes]:
        """A file of any size, piece by piece."""
        try:
            with Path(self._real[file]).open("rb", buffering=0) as source:
                while data := source.read(SLICE):
                    yield data
                if source.tell() != file.size:
                    raise InputError(_("%(name)s changed while it was read.", name=file.path))
        except OSError as error:
            raise InputError(f"{self._real[file]}: {error.strerror}") from None

    def hashes(self, files: Iterable[EvidenceFile]) -> dict[str, str]:
        """The SHA-256 of each file, by path. Large files are hashed side by side."""
        stopped = Event()

        def sha256(file: EvidenceFile) -> str:
            digest = hashlib.sha256()
            for data in self.slices(file):
                if stopped.is_set():
                    break
                digest.update(data)
            return digest.hexdigest()

        files = list(files)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            try:
                large = {f.path: pool.submit(sha256, f) for f in files if f.size > SLICE}
                small = {f.path: sha256(f) for f in files if f.path not in large}
                return small | {path: future.result() for path, future in large.items()}
            finally:
                stopped.set()  # So that Ctrl-C, or one bad file, need not wait for the rest.

    def check(self, record: Record) -> list[Standing]:
        """How each file that a record lists stands here."""
        inventory = Inventory(record, self.files)
        inventory.learn(self.hashes([*inventory.named(), *inventory.strays()]))
        return inventory.standings()

    def _walk(self, root: Path) -> None:
        waiting = [(str(root), root.name)]
        while waiting:
            folder, prefix = waiting.pop()
            with os.scandir(folder) as entries:
                for entry in entries:
                    path = f"{prefix}/{entry.name}".lstrip("/")
                    if is_clutter(entry.name):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append((entry.path, path))
                    elif entry.is_symlink():
                        self._follow(root, entry.path, path)
                    elif entry.is_file():
                        self._add(path, entry.path)

    def _follow(self, root: Path, link: str, path: str) -> None:
        target = Path(os.path.realpath(link))
        if not target.is_relative_to(root):
            warn(_("%(name)s links outside the folder, so it is left out.", name=path))
        elif target.is_file():
            self._add(path, target)

    def _add(self, path: str, real: str | Path) -> None:
        # A name need not be valid Unicode on a disk, but it must be in a record.
        path = os.fsencode(path).decode(errors="backslashreplace").replace("\\", "%")
        facts = Path(real).stat()
        if not stat.S_ISREG(facts.st_mode):
            raise InputError(_("%(name)s is not a regular file.", name=path))
        if path in self._paths:
            raise InputError(
                _("Two files would be listed as %(name)s. Give the folder above them.", name=path)
            )
        self._paths.add(path)
        self._real[EvidenceFile(path, facts.st_size, facts.st_mtime)] = str(real)
