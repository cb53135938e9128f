"""Reading a zipped BagIt bag of any size. Nothing in it is ever written to a disk."""

import hashlib
import re
import stat
import struct
import zlib
from collections import deque
from collections.abc import Iterator
from io import SEEK_END
from typing import IO, Literal
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from evalcore.archive.packing import DECLARATION, PAYLOAD
from evalcore.errors import InputError
from evalcore.files import refuse_large
from evalcore.i18n import _
from evalcore.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from evalcore.record.validation import quoted

Fault = Literal["missing", "changed", "unlisted"]

SLICE = 2**20
"""The most that is read from a file in one step."""
MANIFEST, FIGURES, EPISODES = "manifest.json", "figures.json", "episodes.csv"
ZIP_START = b"PK\x03\x04"

_HASH_LIST = re.compile(r"(tag)?manifest-(md5|sha1|sha256|sha512)\.txt")
_LINE = re.compile(r"([0-9a-fA-F]+)[ \t]+\*?(.+)")
_ESCAPED = re.compile("%(0A|0D|25)", re.IGNORECASE)
_LEAVES = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
_DAMAGE = (BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, OverflowError)
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


def _contained(name: str) -> str:
    """A name in its one spelling, if unpacking it could not reach outside the folder."""
    name = normalize("NFC", name.replace("\\", "/")).removeprefix("./")
    if _LEAVES.search(name):
        raise InputError(_("The path %(name)s leads outside the archive.", name=quoted(name)))
    return name


def _name_of(entry: ZipInfo) -> str:
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    # `zip` and macOS write UTF-8 without saying so.
    return entry.filename.encode("cp437", "replace").decode(errors="replace")


def _entries(archive: ZipFile) -> dict[str, ZipInfo]:
    entries: dict[str, ZipInfo] = {}
    for entry in sorted(archive.infolist(), key=lambda entry: entry.header_offset):
        name = _contained(_name_of(entry))
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise InputError(_("The path %(name)s leads outside the archive.", name=quoted(name)))
        if name in entries:
            raise InputError(_("The archive holds %(name)s twice.", name=quoted(name)))
        if entry.flag_bits & _ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(
                _("%(name)s is encrypted, or packed in an unusual way.", name=quoted(name))
            )
        if not name.endswith("/"):
            entries[name] = entry
    return entries


class Bag:
    """The files of a bag, by their paths from its base folder."""

    def __init__(self, file: IO[bytes], archive: ZipFile, entries: dict[str, ZipInfo]) -> None:
        self.entries = entries
        self.hashes: dict[str, dict[str, str]] = {}
        """Of each file that could be read, by algorithm."""
        self.contents: dict[str, bytes] = {}
        """Of the hash lists, the manifest, the figures and the CSV."""
        self.starts: dict[str, int] = {}
        """Where in the zip file each uncompressed file starts."""
        self._file, self._archive = file, archive
        self._lists = [found for name in entries if (found := _HASH_LIST.fullmatch(name))]
        self._kept = {PAYLOAD + MANIFEST, PAYLOAD + FIGURES, *(found[0] for found in self._lists)}
        for name in self._kept & entries.keys():
            refuse_large(name, entries[name].file_size)
        if (rows := entries.get(PAYLOAD + EPISODES)) and rows.file_size <= MAX_FILE_BYTES:
            self._kept.add(PAYLOAD + EPISODES)

    def steps(self) -> Iterator[int]:
        """Hash every file. Before each read it yields the place, so that a page can fetch it."""
        for name, entry in self.entries.items():
            yield entry.header_offset
            try:
                yield from self._hash(name, entry)
            except (*_DAMAGE, ValueError, OSError):
                continue  # It has no hash, so `faults` reports it.

    def read(self) -> None:
        """Hash every file, without a pause."""
        deque(self.steps(), maxlen=0)

    def sha256(self, name: str) -> str:
        """A file's SHA-256, or nothing if it could not be read."""
        return self.hashes.get(name, {}).get("sha256", "")

    def faults(self) -> dict[str, Fault]:
        """The files that are not as the bag's hash lists say, once all are read."""
        required = ("manifest-sha256.txt", "tagmanifest-sha256.txt")
        faults: dict[str, Fault] = {n: "missing" for n in required if n not in self.entries}
        faults |= {name: "changed" for name in self.entries if name not in self.hashes}
        payload = [name for name in self.entries if name.startswith((PAYLOAD, "../"))]
        for found in self._lists:
            lines = self.contents.get(found[0], b"").decode("utf-8-sig", "replace")
            named = set()
            for line in filter(None, re.split("[\r\n]", lines)):
                if not (parts := _LINE.fullmatch(line)):
                    faults[found[0]] = "changed"
                    continue
                name = _contained(_ESCAPED.sub(lambda code: chr(int(code[1], 16)), parts[2]))
                named.add(name)
                if self.hashes.get(name, {}).get(found[2]) != parts[1].lower():
                    faults[name] = "changed" if name in self.entries else "missing"
            if not found[1] and found[0] in self.contents:
                faults |= {name: "unlisted" for name in payload if name not in named}
        return faults

    def _hash(self, name: str, entry: ZipInfo) -> Iterator[int]:
        digests = {kind: hashlib.new(kind) for kind in {"sha256", *(f[2] for f in self._lists)}}
        slices = []
        with self._archive.open(entry) as member:
            if entry.compress_type == ZIP_STORED:
                self.starts[name] = self._file.tell()
            while data := member.read(SLICE):
                for digest in digests.values():
                    digest.update(data)
                if name in self._kept:
                    slices.append(data)
                yield self._file.tell()
        self.hashes[name] = {kind: digest.hexdigest() for kind, digest in digests.items()}
        if name in self._kept:
            self.contents[name] = b"".join(slices)


def open_bag(file: IO[bytes]) -> Bag | None:
    """The bag in a zip file, or `None` for another kind of zip file. Only its index is read."""
    size = file.seek(0, SEEK_END)
    try:
        archive = ZipFile(file)
    except (*_DAMAGE, ValueError, OSError):
        raise InputError(_("This zip file is cut off or damaged.")) from None
    if not any(re.search(r"(^|[/\\])bagit\.txt$", name) for name in archive.namelist()):
        return None
    entries = _entries(archive)
    # Evidence is stored as it is, so it may be of any size. Only what inflates is limited.
    if sum(entry.file_size for entry in entries.values()) > size + MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 2**20
        raise InputError(
            _("Unpacked, this archive grows by more than the limit of %(limit)s MB.", limit=limit)
        )
    declared = (name for name in entries if name.rpartition("/")[2] == DECLARATION)
    base, *others = sorted((name.removesuffix(DECLARATION) for name in declared), key=len) or [""]
    if not all(other.startswith(base) for other in others):
        raise InputError(_("This zip file holds several archives. Open them one at a time."))
    # A file beside the base folder is no part of the bag, yet would be unpacked with it.
    named = {
        name.removeprefix(base) if name.startswith(base) else f"../{name}": entry
        for name, entry in entries.items()
        if not name.startswith("__MACOSX/") and not name.endswith(".DS_Store")
    }
    return Bag(file, archive, named)
