"""A training release's listing of ids, hashes and groups, read in batches of rows.

A release may list millions of episodes, so no more than one batch is ever in memory.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from io import BufferedReader, RawIOBase, TextIOWrapper
from itertools import chain, count, islice
from typing import Any, BinaryIO, TextIO

from evalcore.cohorts.batch import FIELDS, HINT, Batch, kind_of, kind_or_hint
from evalcore.cohorts.json_rows import Aside, JsonRows
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.limits import MAX_NESTING
from evalcore.readers.grid import header_index, rows_of
from evalcore.readers.text import encoding_of

_HEAD = 2**20
_BATCH = 2_000
_TOP_ROWS = 60


class _Hashed(RawIOBase):
    """A file that is hashed as it is read, so that a pipe works as well."""

    def __init__(self, file: BinaryIO) -> None:
        self.hash, self.bytes_read = sha256(), 0
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self.hash.update(data)
        self.bytes_read += len(data)
        return len(data)


def _json_batch(entries: list[Any], first: int) -> Batch:
    rows, places, asides = [], [], []
    for entry in entries:
        if type(entry) is dict:
            rows.append(entry)
        elif isinstance(entry, Aside):
            places.append(first + len(rows))
            asides.append(entry)
        else:
            # A bare value could be either, and can match only as the one that it is.
            rows.append({"id": entry, "sha256": entry})
    batch = Batch(range(first, first + len(rows)))
    batch.add(FIELDS, batch.numbers, rows)
    batch.add(HINT, places, asides)
    return batch


def _json_batches(file: TextIO) -> Iterator[Batch]:
    entries, first = iter(JsonRows(file, kind_of)), 1
    while some := list(islice(entries, _BATCH)):
        batch = _json_batch(some, first)
        first += len(batch.numbers)
        yield batch


def _even(rows: list[list[str]], first: int, width: int) -> tuple[Sequence[int], list[list[str]]]:
    """The rows that are not empty, each as wide as the header, and their numbers."""
    if set(map(len, rows)) == {width} and all(map(any, rows)):
        return range(first, first + len(rows)), rows
    filled = {number: row for number, row in enumerate(rows, first) if "".join(row).strip()}
    for number, row in filled.items():
        if "".join(row[width:]).strip():
            raise InputError(
                _(
                    "Row %(row)s has more cells than the header. "
                    "Put quotes around text that holds the separator.",
                    row=number,
                )
            )
    return list(filled), [(row + [""] * width)[:width] for row in filled.values()]


def _sheet_batches(file: TextIO, head: str) -> Iterator[Batch]:
    rows = rows_of(file, head, kind_of)
    top = list(islice(rows, _TOP_ROWS))
    if not top:
        return
    at = header_index(top, kind_of)
    kinds, rows = list(map(kind_or_hint, top[at])), chain(top[at + 1 :], rows)
    for first in count(at + 2, _BATCH):
        if not (some := list(islice(rows, _BATCH))):
            return
        numbers, some = _even(some, first, len(kinds))
        batch = Batch(numbers)
        for kind, column in zip(kinds, zip(*some, strict=True), strict=False):
            batch.add(kind, batch.numbers, column)
        yield batch


class Listing:
    """A CSV, JSON or JSONL listing. The format is recognised by its content."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self.name = name
        self._raw = _Hashed(file)

    @property
    def bytes_read(self) -> int:
        """How far the reading is."""
        return self._raw.bytes_read

    @property
    def fingerprint(self) -> str:
        """The SHA-256 of the file, once it has been read to its end."""
        return self._raw.hash.hexdigest()

    def batches(self) -> Iterator[Batch]:
        """Read the file, once."""
        try:
            yield from self._read()
        except UnicodeError:
            problem = _("This is not text in a known encoding. Save it as UTF-8.")
            raise InputError(f"{self.name}: {problem}") from None
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        except RecursionError:
            problem = _("This is nested more than %(depth)s levels deep.", depth=MAX_NESTING)
            raise InputError(f"{self.name}: {problem}") from None

    def _read(self) -> Iterator[Batch]:
        stream = BufferedReader(self._raw, _HEAD)
        head = stream.peek(_HEAD)
        encoding = encoding_of(head, whole=len(head) < _HEAD)
        start = head.decode(encoding, "ignore").lstrip("\ufeff")
        file = TextIOWrapper(stream, encoding, newline="")
        is_json = start.lstrip().startswith(("[", "{"))
        return _json_batches(file) if is_json else _sheet_batches(file, start)
