"""Some rows of a listing, sorted by their headers or keys into the kinds of value.

What only may be of a kind, such as a column `scene_location` or the key of an object, is a hint.
A hint can show an overlap, but it never makes a kind count as checked.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from typing import Any

from evalcore.cohorts.values import SHA256
from evalcore.errors import InputError
from evalcore.record.validation import parse_json

HINT = "?"
"""Before a kind, a hint of that kind. Alone, anything else: it may still hold a hash."""
FIELDS = "fields"
"""The kind of an object whose keys say what it holds."""

_MOST_COLUMNS = 256
_EPISODE = "episode|sequence|trial|demo|trajectory"
_HEADERS = {
    "episode": rf"({_EPISODE})?(u{{0,2}}ids?)|episodes?",
    "evidence": r".*(sha256|hash|checksum|digest).*|evidence|files|videos",
    "location": r"(location|site)s?(ids?|names?)?",
    "objectSet": r"object(sets?|s)?(ids?|names?)?",
    "mechanism": r"mechanisms?(ids?|names?)?",
    "operator": r"(tele)?operators?(ids?|names?)?",
    "environmentFamily": r"env(ironment)?(family|families)?",
    FIELDS: r"(leakage)?groups|meta(data)?",
}
_MENTIONS = {
    "location": "location|site",
    "objectSet": "object",
    "mechanism": "mechanism",
    "operator": "operator",
    "environmentFamily": "environment|envfamil",
    "episode": _EPISODE,
}
_HEADER = re.compile("|".join(f"(?P<{kind}>{names})" for kind, names in _HEADERS.items()))
_MENTION = re.compile("|".join(f".*(?P<{kind}>{words})" for kind, words in _MENTIONS.items()))
_GROUP_PREFIX = re.compile(r"^(leakagegroups?|groups?|metadata)(?!s$)(?=.)")
_NOT_IN_NAMES = re.compile(r"[\W_]")
_NUMBER = re.compile(r"[\d.eE+-]+")


@lru_cache(maxsize=4096)
def kind_or_hint(header: str) -> str:
    """What a column or key holds or may hold, however it is spelt.

    >>> list(map(kind_or_hint, ["Episode ID", "leakage_groups.object", "location_2", "notes"]))
    ['episode', 'objectSet', '?location', '?']
    """
    name = _NOT_IN_NAMES.sub("", header[:200].casefold())
    if match := _HEADER.fullmatch(name) or _HEADER.fullmatch(_GROUP_PREFIX.sub("", name)):
        return str(match.lastgroup)
    match = _MENTION.match(name)
    return f"{HINT}{match.lastgroup}" if match else HINT


def kind_of(header: str) -> str | None:
    """What a column or key surely holds."""
    kind = kind_or_hint(header)
    return None if kind.startswith(HINT) else kind


@dataclass
class Column:
    """Values of one kind, each with the number of its row. A row may have several, or none."""

    rows: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)


class Batch:
    """A column for each kind of value, and for each kind of hint."""

    def __init__(self, numbers: Sequence[int]) -> None:
        self.numbers = list(numbers)
        self.columns: defaultdict[str, Column] = defaultdict(Column)

    def add(self, kind: str, rows: Sequence[int], values: Sequence[Any]) -> None:
        """Take in a column whose cells may be plain, or hold lists and objects."""
        if _is_plain(kind, values):
            self._add_texts(kind, rows, values)
            return
        if kind in (FIELDS, HINT) and self._add_in_bulk(kind, rows, values):
            return
        texts = Column()
        parts: defaultdict[str, tuple[list[int], list[Any]]] = defaultdict(lambda: ([], []))
        for row, value in zip(rows, values, strict=True):
            if isinstance(value, str):
                texts.rows.append(row)
                texts.texts.append(value)
            for inner, part in _parts(kind, value) if value is not None else ():
                parts[inner][0].append(row)
                parts[inner][1].append(part)
        self._add_texts(kind, texts.rows, texts.texts)
        for inner, column in parts.items():
            self.add(inner, *column)

    def _add_in_bulk(self, kind: str, rows: Sequence[int], values: Sequence[Any]) -> bool:
        """Take in objects of one shape, flags or lists of numbers without a look at each."""
        types = set(map(type, values))
        if types == {dict} and len(keys := set().union(*values)) <= _MOST_COLUMNS:
            for key in keys:
                inner, parts = kind_or_hint(key), list(map(dict.get, values, repeat(key)))
                self.add(inner if kind == FIELDS else _as_hint(inner), rows, parts)
                if inner.startswith(HINT):
                    first = next(at for at, value in enumerate(values) if key in value)
                    self.add(HINT + "episode", [rows[first]], [key])
            return True
        if types == {list}:
            with suppress(TypeError):
                digits = "".join(map("".join, values)).encode(errors="replace")
                return not digits.translate(None, b"0123456789.eE+-")
        return types <= {bool, type(None)}

    def _add_texts(self, kind: str, rows: Sequence[int], texts: Sequence[str]) -> None:
        if kind.startswith(HINT) or kind == FIELDS:
            self._add_hashes(rows, texts)
            if kind in (FIELDS, HINT, HINT + "evidence"):
                return
            # `episode_length` and `object_count` hold neither ids nor names.
            numbers = set(filter(_NUMBER.fullmatch, set(texts)))
            rows = [row for row, text in zip(rows, texts, strict=True) if text not in numbers]
            texts = [text for text in texts if text not in numbers]
        if texts:
            self.columns[kind].rows += rows
            self.columns[kind].texts += texts

    def _add_hashes(self, rows: Sequence[int], texts: Sequence[str]) -> None:
        if max(map(len, texts), default=0) >= 64:
            column = self.columns[HINT + "evidence"]
            for row, found in zip(rows, map(SHA256.findall, texts), strict=True):
                column.rows += [row] * len(found)
                column.texts += found


def _is_plain(kind: str, values: Sequence[Any]) -> bool:
    """Whether each is one text, which is the usual case and needs no look at each."""
    try:
        joined = "".join(values)
    except TypeError:
        return False
    return kind == HINT or ("[" not in joined and "{" not in joined)


def _as_hint(kind: str) -> str:
    return HINT if kind == FIELDS else HINT + kind.removeprefix(HINT)


def _entries(kind: str, value: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, part in value.items():
        inner = kind_or_hint(key)
        if kind == FIELDS or inner == kind:
            yield inner, part
        elif kind not in (HINT, "evidence") and inner in (HINT, "episode"):
            yield kind if isinstance(part, str) else _as_hint(kind), part
        else:
            yield _as_hint(inner), part
        if inner.startswith(HINT):
            yield _as_hint("episode" if kind in (FIELDS, HINT) else kind), key


def _parts(kind: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The values that a cell holds besides its own text, each with its kind."""
    if isinstance(value, dict):
        yield from _entries(kind, value)
    elif isinstance(value, list):
        for part in value:
            yield HINT + "episode" if kind == HINT and isinstance(part, str) else kind, part
    elif not isinstance(value, str):
        yield kind, str(value)
    elif kind != HINT and value.lstrip().startswith(("[", "{")):
        # With single quotes, it is a list as pandas writes one.
        for text in (value, value.replace("'", '"')):
            try:
                yield kind, parse_json(text)
            except InputError:
                continue
            return
