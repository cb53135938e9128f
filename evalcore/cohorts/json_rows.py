"""The rows of JSON or JSONL text of any size, read a piece at a time.

`json` can only parse a whole value, so this steps through the lists and the objects that wrap
the rows, and hands `json` a run of rows at a time.
"""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from itertools import chain
from json import JSONDecodeError, JSONDecoder
from typing import Any, TextIO

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.limits import MAX_NESTING, MAX_TEXT

_PIECE = 2**18
_LONGEST_ROW = 8 * MAX_TEXT
_BETWEEN_ROWS = {
    ",": re.compile(r".*\}(?=\s*,\s*\{)", re.DOTALL),
    "\n": re.compile(r".*\}(?=\r?\n)", re.DOTALL),
}
_MARK = re.compile(r"[^ \t\r\n]")
# Numbers stay text: an id is compared as it was written.
_scan = JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _name: None).raw_decode


def _is_lines(head: str) -> bool:
    """Whether another value follows the first."""
    try:
        return bool(head[_scan(head)[1] :].strip())
    except (JSONDecodeError, RecursionError):
        return False


class Aside(dict[str, Any]):
    """What stands between the rows: the key of one, or a value of the object around them."""


class JsonRows:
    """Every line of JSONL, or the items of the lists in a JSON text.

    `is_field` tells a row's own keys from those of a wrapper such as `{"release": {…}}`.
    """

    def __init__(self, file: TextIO, is_field: Callable[[str], object]) -> None:
        self._file, self._is_field = file, is_field
        self._text, self._at, self._line = "", 0, 1
        self._tried_run = False

    def __iter__(self) -> Iterator[Any]:
        lines = self._peek() == "{" and _is_lines(self._text[self._at :])
        while mark := self._peek():
            if mark == "[":
                yield from self._items()
            elif mark == "{" and not lines:
                yield from self._wrapped(depth=1)
            else:
                yield from self._run("\n")

    def _more(self) -> bool:
        # At least as much again as is waiting, so that a long row is not parsed many times over.
        piece = self._file.read(max(_PIECE, len(self._text) - self._at))
        self._line += self._text.count("\n", 0, self._at)
        self._text, self._at = self._text[self._at :] + piece, 0
        self._tried_run = False
        return bool(piece)

    def _peek(self) -> str:
        while not (found := _MARK.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._more():
                return ""
        self._at = found.start()
        return found[0]

    def _error(self, offset: int, problem: str) -> InputError:
        line = self._line + self._text.count("\n", 0, self._at + offset)
        return InputError(_("Line %(line)s: %(problem)s", line=line, problem=problem))

    def _invalid(self, offset: int, detail: str) -> InputError:
        if self._text[self._at + offset :].strip():
            return self._error(offset, _("This is not valid JSON: %(detail)s.", detail=detail))
        return self._error(offset, _("The JSON is cut off: %(detail)s.", detail=detail))

    def _too_deep(self) -> InputError:
        message = _("This is nested more than %(depth)s levels deep.", depth=MAX_NESTING)
        return self._error(0, message)

    def _take(self, marks: str) -> str:
        mark = self._peek()
        if not mark or mark not in marks:
            raise self._invalid(0, "Expecting " + " or ".join(map(repr, marks)))
        self._at += 1
        return mark

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _scan(self._text, self._at)
            except JSONDecodeError as error:
                offset = error.pos - self._at
                if len(self._text) - self._at > _LONGEST_ROW or not self._more():
                    raise self._invalid(offset, error.msg.removesuffix(" starting at")) from None
            except RecursionError:
                raise self._too_deep() from None
            else:
                # A number near the end of a piece may go on in the next.
                length = end - self._at
                if end + 2 < len(self._text) or not self._more():
                    self._at += length
                    return value

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        """Stop at the start of each entry of a list or an object, for the caller to read it."""
        self._take(opening)
        if self._peek() == closing:
            self._take(closing)
            return
        yield
        while self._take("," + closing) == ",":
            yield

    def _run(self, between: str) -> list[Any]:
        """The rows from here to the last whole one in this piece, or else the next value alone.

        Where the last one ends is a guess, and the run parses only if the guess is right.
        """
        if not self._tried_run and (found := _BETWEEN_ROWS[between].match(self._text, self._at)):
            text = f"[{found[0].replace(between, ',')}]"
            with suppress(JSONDecodeError, RecursionError):
                rows, end = _scan(text)
                if end == len(text):
                    self._at = found.end()
                    return list(rows)
        self._tried_run = True
        return [self._value()]

    def _items(self) -> Iterator[Any]:
        return chain.from_iterable(self._run(",") for _entry in self._entries("[", "]"))

    def _flat_row(self) -> dict[str, Any] | None:
        """The object here, if it is a row of plain values that ends in this piece."""
        with suppress(JSONDecodeError, RecursionError):
            row, end = _scan(self._text, self._at)
            if {dict, list}.isdisjoint(map(type, row.values())) and any(map(self._is_field, row)):
                self._at = end
                return dict(row)
        return None

    def _named(self, row: dict[str, Any], name: str | None) -> dict[str, Any]:
        unnamed = name and "episode" not in map(self._is_field, row)
        return row | {"id": name} if unnamed else row

    def _listed(self, key: str) -> Generator[Any, None, bool]:
        """What is in the list under a key, and then whether that was rows."""
        field, holds_rows = self._is_field(key), False
        for item in self._items():
            if isinstance(item, dict) and any(map(self._is_field, item)):
                holds_rows = field != "evidence"
                yield item
            else:
                yield {key: item} if field else Aside({key: [item]})
        return holds_rows

    def _wrapped(self, depth: int, name: str | None = None, of_ids: bool = False) -> Iterator[Any]:
        """The rows inside an object. One that holds no rows is itself a row.

        `name` is its id unless it has one. `of_ids`: it is under a key such as `episodes`.
        """
        if depth > MAX_NESTING:
            raise self._too_deep()
        own: dict[str, Any] = {}
        holds_rows = False
        for _entry in self._entries("{", "}"):
            key = str(self._value())
            self._take(":")
            mark, field = self._peek(), self._is_field(key)
            if mark in ("[", "{"):
                yield Aside(id=key)
            if mark == "[":
                holds_rows |= yield from self._listed(key)
            elif mark == "{" and field in (None, "episode"):
                inner = key if not field and (of_ids or key.isdecimal()) else None
                if row := self._flat_row():
                    yield self._named(row, inner)
                else:
                    yield from self._wrapped(depth + 1, inner, of_ids=bool(field))
            elif field:
                own[key] = self._value()
            else:
                value = self._value()
                yield Aside({key: [value] if of_ids else value})
        if own := self._named(own, name):
            yield Aside(own) if holds_rows else own
