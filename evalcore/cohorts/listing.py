"""A training release's listing of ids, hashes and groups, read in batches of rows.

A release may list millions of episodes, so no more than one batch is ever in memory.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from io import BufferedReader, RawIOBase, TextIOWrapper
from itertools import chain, count, islice, repeat
from typing import Any, BinaryIO, TextIO

from evalcore.cohorts.json_rows import JsonRows
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.limits import MAX_NESTING
from evalcore.readers.grid import header_index, rows_of
from evalcore.readers.text import encoding_of
from evalcore.record.validation import parse_json

_HEAD = 2**20
_BATCH = 2_000
_TOP_ROWS = 60
_GROUPS = "groups"
_HEADERS = {
    "episode": r"(episode|sequence|trial|demo|trajectory)?(u{0,2}ids?)|episodes?",
    "evidence": r".*(sha256(sums?)?|hash(es)?|checksums?|digests?)|evidence|files|videos",
    "location": r"(location|site)s?(ids?|names?)?",
    "objectSet": r"object(sets?|s)?(ids?|names?)?",
    "mechanism": r"mechanisms?(ids?|names?)?",
    "operator": r"(tele)?operators?(ids?|names?)?",
    "environmentFamily": r"env(ironment)?(family|families)?",
    _GROUPS: r"(leakage)?groups|meta(data)?",
}
_HEADER = re.compile("|".join(f"(?P<{kind}>{names})" for kind, names in _HEADERS.items()))
_GROUP_PREFIX = re.compile(r"^(leakagegroups?|groups?|metadata)(?!s$)(?=.)")
_SEVERAL = re.compile(r"[;|]")


@lru_cache(maxsize=4096)
def kind_of(header: str) -> str | None:
    """What a column or key holds, however it is spelt.

    >>> kind_of("Episode ID"), kind_of("leakage_groups.object"), kind_of("notes")
    ('episode', 'objectSet', None)
    """
    name = re.sub(r"[\W_]", "", header[:200].casefold())
    match = _HEADER.fullmatch(name) or _HEADER.fullmatch(_GROUP_PREFIX.sub("", name))
    return match.lastgroup if match else None


@dataclass
class Column:
    """Values of one kind, each with the number of its row. A row may have several, or none."""

    rows: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)


class Batch:
    """Some rows of a listing, as a column for each kind of value."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.columns: defaultdict[str, Column] = defaultdict(Column)

    def add(self, kind: str, rows: Sequence[int], values: Sequence[Any]) -> None:
        """Take in a column whose cells may be plain, or hold lists and objects."""
        if _is_plain(values):
            if kind != _GROUPS:
                self.columns[kind].rows += rows
                self.columns[kind].texts += values
            return
        parts: defaultdict[str, tuple[list[int], list[Any]]] = defaultdict(lambda: ([], []))
        for row, value in zip(rows, values, strict=True):
            if isinstance(value, str) and kind != _GROUPS:
                self.columns[kind].rows.append(row)
                self.columns[kind].texts.append(value)
            for inner, part in _parts(kind, value):
                parts[inner][0].append(row)
                parts[inner][1].append(part)
        for inner, column in parts.items():
            self.add(inner, *column)


def _is_plain(values: Sequence[Any]) -> bool:
    """Whether each is one text, which is the usual case and needs no look at each."""
    try:
        return not any(map("".join(values).__contains__, ";|[{"))
    except TypeError:
        return False


def _parts(kind: str, value: Any) -> list[tuple[str, Any]]:
    """The values that a cell holds besides its own text, each with its kind."""
    if isinstance(value, dict):
        named = [(inner, part) for key, part in value.items() if (inner := kind_of(key))]
        if kind in (_GROUPS, "evidence"):
            return [(inner, part) for inner, part in named if kind in (_GROUPS, inner)]
        return [(kind, part) for part in value.values()]
    if isinstance(value, list):
        return [(kind, part) for part in value]
    if not isinstance(value, str):
        return [] if value is None else [(kind, str(value))]
    if value.lstrip().startswith(("[", "{")):
        # With single quotes, it is a list as pandas writes one.
        for text in (value, value.replace("'", '"')):
            try:
                return [(kind, parse_json(text))]
            except InputError:
                continue
    return [(kind, part) for part in _SEVERAL.split(value)] if _SEVERAL.search(value) else []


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


def _json_batches(file: TextIO) -> Iterator[Batch]:
    entries = iter(JsonRows(file, kind_of))
    for first in count(1, _BATCH):
        # A bare value could be either, and can match only as the one that it is.
        rows = [
            row if isinstance(row, dict) else {"id": row, "sha256": row}
            for row in islice(entries, _BATCH)
        ]
        if not rows:
            return
        batch, numbers = Batch(len(rows)), range(first, first + len(rows))
        for key in set().union(*rows):
            if kind := kind_of(key):
                batch.add(kind, numbers, list(map(dict.get, rows, repeat(key))))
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
    kinds, rows = list(map(kind_of, top[at])), chain(top[at + 1 :], rows)
    for first in count(at + 2, _BATCH):
        if not (some := list(islice(rows, _BATCH))):
            return
        numbers, some = _even(some, first, len(kinds))
        batch = Batch(len(some))
        for kind, column in zip(kinds, zip(*some, strict=True), strict=False):
            if kind:
                batch.add(kind, numbers, column)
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
        usable = False
        for batch in _json_batches(file) if is_json else _sheet_batches(file, start):
            usable = usable or any(column.rows for column in batch.columns.values())
            yield batch
        if not usable:
            raise InputError(
                _(
                    "There are no rows to check. A listing needs one of these headers: %(names)s.",
                    names="id, sha256, location, objectSet, mechanism, operator, environmentFamily",
                )
            )
