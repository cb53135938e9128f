"""The columns of a sheet of replays, and the values in them."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple

from evalcore.errors import InputError
from evalcore.i18n import _, gettext
from evalcore.readers import cells
from evalcore.readers.grid import Grid
from evalcore.readers.headers import key_of
from evalcore.readers.options import Options
from evalcore.record.operation import Path
from evalcore.record.replay import COMPARISONS, ROLES
from evalcore.record.validation import quoted
from evalcore.replays.rubrics import Scheme

_SPELLINGS = {
    "originalId": "request original originalid work issue",
    "role": "role",
    "agent": "agent",
    "model": "model",
    "rubric": "rubric",
    "judge": "judge",
    "judgeModel": "judgemodel judgesmodel",
    "ranModel": "ranmodel modelthatran actualmodel",
    "durationS": "duration time",
    "cost": "cost rolecost rolescost",
    "judgeCost": "judgecost judgescost",
    "output": "output",
    "gradedBy": "gradedby",
    "comparison": "comparison againsttheoriginal vsoriginal",
    "reasons": "reasons",
    "changedLines": "changedlines lineschanged",
}
_FIELDS = {name: field for field, names in _SPELLINGS.items() for name in names.split()}
REQUIRED = ("originalId", "role", "agent", "model")
_BRACKETED_UNIT = re.compile(r"(.+?)[(\[](.*)[)\]]")
_TRAILING_UNIT = re.compile(
    rf"(duration|time)(?:in)?({'|'.join(cells.SECONDS_IN)})|((?:roles?|judges?)?cost)([a-z]{{3}})"
)


def _heading(header: str) -> tuple[str, str]:
    """A header's name and its unit.

    >>> _heading("Judge's cost (USD)"), _heading("duration_min"), _heading("Scope (1-5)")
    (('judgescost', 'usd'), ('duration', 'min'), ('scope', '15'))
    """
    found = _BRACKETED_UNIT.fullmatch(header[:200]) or _TRAILING_UNIT.fullmatch(key_of(header))
    name, unit = (part for part in found.groups() if part is not None) if found else (header, "")
    return key_of(name), key_of(unit)


def field_of(header: str) -> str | None:
    """The field that a header means."""
    return _FIELDS.get(_heading(header)[0])


def holds_replays(headers: Collection[str]) -> bool:
    """Whether a sheet with these headers is one of replays rather than of attempts."""
    return set(REQUIRED) <= set(map(field_of, headers))


def _choice(words: Mapping[str, str]) -> Callable[[str], str | None]:
    values = {cells.plain(text): key for key in words for text in (key, gettext(words[key]))}

    def parse(text: str) -> str | None:
        if cells.plain(text) in values or cells.plain(text) in cells.NO_VALUE:
            return values.get(cells.plain(text))
        expected = ", ".join(words).lower()
        raise InputError(
            _("%(value)s is not one of %(expected)s.", value=quoted(text), expected=expected)
        )

    return parse


def _name(text: str) -> str | None:
    return None if cells.plain(text) in cells.NO_VALUE else " ".join(text.split())


def _text(text: str) -> str | None:
    return text.strip() or None


class Row(NamedTuple):
    """The filled cells of one row."""

    number: int
    values: dict[str, Any]
    scores: dict[str, Any]
    extra: dict[str, Any]
    place: Callable[[Path], str]
    """Names the cell that a field came from."""


class Columns:
    """A grid whose columns have been recognised. Each mapping leads to a column's position."""

    def __init__(self, grid: Grid, schemes: Collection[Scheme], options: Options) -> None:
        self.grid, self._options = grid, options
        self.fields: dict[str, int] = {}
        self.criteria: dict[str, int] = {}
        self.others: dict[str, int] = {}
        for at, header in enumerate(grid.header):
            name, field = _heading(header)[0], field_of(header)
            # People also call worse, same or better the verdict.
            if name == "verdict" and any(_text(c.upper()) in COMPARISONS for c in grid.columns[at]):
                field = "comparison"
            if field:
                self._claim(self.fields, field, at)
            elif any(scheme.criterion_named(name) for scheme in schemes):
                self._claim(self.criteria, name, at)
            else:
                self.others[header] = at
        if missing := [_SPELLINGS[name].split()[0] for name in REQUIRED if name not in self.fields]:
            raise InputError(
                _("A sheet of replays needs these columns: %(names)s.", names=", ".join(missing))
            )

    def _claim(self, columns: dict[str, int], name: str, at: int) -> None:
        if columns.setdefault(name, at) != at:
            one, other = self.grid.header[columns[name]], self.grid.header[at]
            raise InputError(
                _("The columns %(one)s and %(other)s mean the same.", one=one, other=other)
            )

    def unit(self, field: str) -> str:
        """The unit in a field's header."""
        return _heading(self.grid.header[self.fields[field]])[1] if field in self.fields else ""

    def _seconds_in_unit(self) -> float:
        unit = self.unit("durationS")
        if unit and unit not in (*cells.SECONDS_IN, "mss", "mmss", "hmmss", "hhmmss"):
            raise InputError(
                _("%(value)s is not one of %(expected)s.", value=quoted(unit), expected="s, min, h")
            )
        return cells.SECONDS_IN.get(unit, 1)

    def _parser(self, field: str, column: list[str]) -> Callable[[str], Any]:
        mark = {"comma": ",", "point": ".", None: self.grid.decimal}[self._options.decimal]
        match field:
            case "role" | "comparison":
                return _choice(ROLES if field == "role" else COMPARISONS)
            case "changedLines":
                return cells.whole
            case "cost" | "judgeCost":
                return cells.numbers(column, mark)
            case "durationS":
                return cells.durations(column, mark, self._seconds_in_unit(), self._options.clock)
        return _text if field in ("output", "reasons") else _name

    def _place(self, index: int) -> Callable[[Path], str]:
        def place(path: Path) -> str:
            name = str(path[-1]) if path else ""
            at = self.fields.get(name, self.criteria.get(key_of(name)))
            if at is not None:
                return self.grid.place(index, at)
            return _("Row %(row)s, column %(column)s", row=self.grid.numbers[index], column=name)

        return place

    def rows(self) -> Iterator[Row]:
        """Each row, parsed."""
        grid = self.grid
        parts = (
            {
                f: grid.parsed(at, self._parser(f, grid.columns[at]))
                for f, at in self.fields.items()
            },
            {name: grid.parsed(at, cells.whole) for name, at in self.criteria.items()},
            {name: grid.parsed(at, _text) for name, at in self.others.items()},
        )
        for index, number in enumerate(grid.numbers):
            values, scores, extra = (
                {name: column[index] for name, column in part.items() if column[index] is not None}
                for part in parts
            )
            yield Row(number, values, scores, extra, self._place(index))
