"""Writing a BagIt bag (RFC 8493) into a zip file, one slice at a time."""

import re
import stat
from collections.abc import Iterable, Mapping
from hashlib import sha256
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from evalcore.writers.tables import printable

DECLARATION = "bagit.txt"
PAYLOAD = "data/"

# What some file system refuses, and the percent sign, on which BagIt readers disagree.
_NOT_PORTABLE = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff<>:"\\|?*%]|[\s.]$')


def _lines(pairs: Iterable[tuple[str, str]], between: str) -> bytes:
    return "".join(f"{first}{between}{second}\n" for first, second in pairs).encode()


class BagWriter:
    """A bag in the zip's one top-level folder. Add the payload, then `finish`."""

    def __init__(self, archive: ZipFile, folder: str) -> None:
        self._archive = archive
        self._folder = folder
        self._payload: list[tuple[str, str]] = []
        self._taken: set[str] = set()
        self._octets = 0

    def add(self, name: str, content: bytes) -> None:
        """Add a payload file, compressed."""
        self._payload.append(self._compressed(PAYLOAD + name, content))
        self._octets += len(content)

    def stream(self, name: str, size: int, slices: Iterable[bytes]) -> str:
        """Add a payload file of any size and give its SHA-256.

        It is stored as it is: video does not shrink, and the page can then play it in place.
        """
        from concurrent.futures import ThreadPoolExecutor

        name, digest = self._portable(PAYLOAD + name), sha256()
        entry = self._entry(name)
        entry.file_size = size  # Tells zipfile whether it needs the 64-bit form.
        with self._archive.open(entry, "w") as target, ThreadPoolExecutor(1) as hasher:
            for data in slices:
                hashing = hasher.submit(digest.update, data)
                self._octets += target.write(data)
                hashing.result()
        self._payload.append((digest.hexdigest(), name))
        return digest.hexdigest()

    def finish(self, info: Mapping[str, str | None], readme: str) -> None:
        """Write the tag files."""
        facts = {label: printable(text).strip() for label, text in info.items() if text}
        facts["Payload-Oxum"] = f"{self._octets}.{len(self._payload)}"
        tags = {
            DECLARATION: b"BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
            "bag-info.txt": _lines(facts.items(), ": "),
            "manifest-sha256.txt": _lines(self._payload, "  "),
            "README.txt": readme.encode(),
        }
        hashes = [self._compressed(name, content) for name, content in tags.items()]
        self._compressed("tagmanifest-sha256.txt", _lines(hashes, "  "))

    def _portable(self, name: str) -> str:
        """A name that unpacks on every system, and beside the names before it."""
        *folders, last = (_NOT_PORTABLE.sub("_", p) for p in normalize("NFC", name).split("/"))
        name = "/".join([*folders, last])
        while name.casefold() in self._taken:
            last = f"{len(self._payload)}-{last}"
            name = "/".join([*folders, last])
        self._taken.add(name.casefold())
        return name

    def _entry(self, name: str) -> ZipInfo:
        entry = ZipInfo(f"{self._folder}/{name}")
        entry.compress_type = ZIP_STORED
        entry.create_system = 3  # Unix, wherever it is written, so that the mode is read.
        entry.external_attr = (stat.S_IFREG | 0o644) << 16
        return entry

    def _compressed(self, name: str, content: bytes) -> tuple[str, str]:
        self._archive.writestr(self._entry(name), content, ZIP_DEFLATED, compresslevel=3)
        return sha256(content).hexdigest(), name
