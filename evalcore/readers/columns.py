"""A grid whose columns have been given fields, as values and then as episodes.

The work is done by column, on distinct values, because most columns have few.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.readers import cells
from evalcore.readers.bulk import Values, episodes_of, objects
from evalcore.readers.grid import Grid
from evalcore.readers.headers import COUNTED_EVENTS, DURATIONS, column_fields, unit_of
from evalcore.readers.layout import ESCAPED
from evalcore.readers.options import Options
from evalcore.readers.words import FLAGS, choices_of, is_yes_or_no, meaning_of
from evalcore.record import Episode
from evalcore.record.operation import Path
from evalcore.record.validation import parse_json, quoted

_FLAG_VALUES = {"true": True, "false": False}
_MARKS = {"comma": ",", "point": "."}


def _unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and text.startswith(ESCAPED, 1) else text


def _or_none(texts: list[str]) -> list[Any]:
    return texts if all(texts) else [text or None for text in texts]


def _listed(name: str, text: str) -> Any:
    """JSON or, as people type them, one file's name or ids with commas between."""
    if text.startswith("["):
        return parse_json(text)
    text = text.strip()
    if cells.plain(text[:9]) in cells.NO_VALUE:
        return None
    if name == "evidence" and not text.startswith(("[", "{")):
        return [{"uri": text}]
    if name.endswith("Ids") and not text.startswith("["):
        return [item.strip() for item in text.replace(";", ",").split(",") if item.strip()]
    return parse_json(text)


def _count(text: str) -> int | None:
    return meaning_of("violation", text) == "true" if is_yes_or_no(text) else cells.whole(text)


@dataclass(frozen=True)
class Columns:
    """The columns of a grid, by the field that each holds."""

    grid: Grid
    places: Mapping[str, int]
    options: Options
    meanings: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)
    """For a field with choices, what each text means, where that is already settled."""

    def texts(self, name: str) -> list[str]:
        """The cells of a field as they are written."""
        return self.grid.columns[self.places[name]]

    def only(self, indexes: Sequence[int]) -> "Columns":
        """The same columns for some of the rows."""
        return replace(self, grid=self.grid.only(indexes))

    def values(self, name: str) -> list[Any]:
        """The values of a field, `None` where a cell is empty."""
        texts = self.texts(name)
        if column_fields()[name].shape != "text" or name == "startedAt":
            return self.grid.parsed(self.places[name], self._parser(name))
        texts = list(map(_unescaped, texts)) if "'" in "".join(texts) else texts
        return _or_none(texts)

    def _parser(self, name: str) -> Callable[[str], Any]:
        shape, options, texts = column_fields()[name].shape, self.options, self.texts(name)
        mark = _MARKS[options.decimal] if options.decimal else self.grid.decimal
        if name == "startedAt":
            return cells.times(texts, options.dates)
        if name in DURATIONS:
            unit = cells.SECONDS_IN.get(unit_of(self.grid.header[self.places[name]]), 1)
            return cells.durations(set(texts), mark, unit, options.clock)
        if shape in ("choice", "flag"):
            return partial(self._choice, name)
        if shape == "integer":
            return _count if name in COUNTED_EVENTS else cells.whole
        return cells.numbers(set(texts), mark) if shape == "number" else partial(_listed, name)

    def _choice(self, name: str, text: str) -> str | bool | None:
        choices = choices_of(name)
        meaning = self.meanings.get(name, {}).get(text) or meaning_of(name, text)
        if meaning is None and text.strip():
            values = {"value": quoted(text), "expected": ", ".join(choices)}
            raise InputError(_("%(value)s is not one of %(expected)s.", **values))
        return _FLAG_VALUES.get(meaning or "") if choices is FLAGS else meaning

    def place(self, index: int, name: str | int) -> str:
        """Where a row's value of a field is, for a message."""
        if name in self.places:
            return self.grid.place(index, self.places[str(name)])
        return _("Row %(row)s, column %(column)s", row=self.grid.numbers[index], column=name)

    def episodes(self, values: Values) -> Sequence[Episode]:
        """An episode for each row, from the values of each field."""

        def place(path: Path) -> str:
            if len(path) < 3:
                return "/episodes"
            return "/".join([self.place(int(path[1]), path[2]), *map(str, path[3:])])

        typed = () if "extra" in self.places else ("extra",)
        return episodes_of(values, place, valid=typed)


def with_kept(
    extras: Sequence[Any] | None, grid: Grid, kept: Sequence[int]
) -> Sequence[Any] | None:
    """Each row's `extra`, with its cells of the columns that have no field."""
    if not kept:
        return extras
    texts = {grid.header[at]: _or_none(grid.columns[at]) for at in kept}
    rows = objects(texts, len(grid.numbers))
    if extras is None:
        return rows if all(rows) else [row or None for row in rows]
    pairs = zip(extras, rows, strict=True)
    return [row | own if isinstance(own, dict) else own or row or None for own, row in pairs]
