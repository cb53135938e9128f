"""A CSV or JSONL file of samples, as named columns of numbers."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat
from math import isfinite
from typing import Any, NamedTuple

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.readers import cells
from evalcore.readers.grid import ABOVE_HEADER, Known, refuse_huge, text_grid
from evalcore.readers.text import decode
from evalcore.record.validation import parse_json, quoted

ENDINGS = ("csv", "tsv", "jsonl", "ndjson")

_LOOKS_LIKE_JSON = re.compile(r'\A\s*(?:\{|\[\s*[\d{\]])|^\{"', re.MULTILINE)
# How a CSV writer tells a row with no value from an empty line, where there is one column.
_LONE_EMPTY_CELL = re.compile(r'^""(?=\r?$)', re.MULTILINE)
# After the unit may come what tells a repeated header from the first: ` (C)`, or pandas's `.1`.
_UNIT = re.compile(r"(.*?\S) ?[(\[]([^()\[\]]*)[)\]](?: ?[(\[][^()\[\]]*[)\]])*(?:\.\d+)?")
_UNIT_WORD = "units?|uom|einheit|unidad(?:es)?|[單单]位"
_UNIT_HEADER = re.compile(
    rf"(?:meta(?:data)?|header|value|measurement)?(.*?)(?:{_UNIT_WORD})(?:of)?(?:measure\w*)?(.*)"
)
_UNIT_ABOVE = re.compile(rf"^\W*(?:{_UNIT_WORD}) ?[:=,;\t] *([^\s,;\"]+)\W*$", re.IGNORECASE)


class Column(NamedTuple):
    """A value for each row, `None` where it has none."""

    values: Sequence[float | None]
    unreadable: dict[int, InputError]
    """Why a row's cell is no number, by the row's index."""


@dataclass(frozen=True)
class Series:
    """The samples of one file."""

    names: Sequence[str]
    cells_of: Callable[[str], Sequence[Any]]
    rows: Sequence[int]
    """The number of each row, as an editor shows it."""
    decimal: str | None = None
    damage: str | None = None
    """Why the file may not be whole."""
    preamble: Sequence[str] = ()
    """The lines above the header."""
    unit_row: Mapping[str, str] = field(default_factory=dict)
    """By column, what a row of units under the header says."""

    def place(self, index: int, name: str) -> str:
        """Where a cell is, for a message."""
        return _("Row %(row)s, column %(column)s", row=self.rows[index], column=name)

    def texts(self, name: str) -> list[str]:
        """A column as text."""
        return ["" if cell is None else str(cell).strip() for cell in self.cells_of(name)]

    def units(self, name: str) -> dict[str, str]:
        """The units that the file gives a column outside its header, each with where."""
        stem = squashed(name_and_unit(name)[0])
        units = {found[1]: found[0] for found in map(_UNIT_ABOVE.match, self.preamble) if found}
        if unit := self.unit_row.get(name):
            units[unit] = unit
        for other in self.names:
            found = _UNIT_HEADER.fullmatch(squashed(other[:200]))
            if found and other != name and found[1] in stem and found[2] in stem:
                units |= {text: f"{other}: {text}" for text in dict.fromkeys(self.texts(other))}
        # A number is that of a machine.
        return {
            unit: where
            for unit, where in units.items()
            if cells.plain(unit) not in cells.NO_VALUE and not unit.isdecimal()
        }

    def numbers(self, name: str) -> Column:
        """A column as numbers. One bad cell must not hide what the others show."""
        column = self.cells_of(name)
        if plain := _plain_numbers(column, self.decimal):
            return Column(plain, {})
        texts = self.texts(name)
        parse = partial(_number, cells.numbers(texts, self.decimal))
        parsed = {text: parse(text) for text in set(texts)}
        found = list(map(parsed.__getitem__, texts))
        return Column(
            [None if isinstance(value, InputError) else value for value in found],
            {at: value for at, value in enumerate(found) if isinstance(value, InputError)},
        )


def _plain_numbers(column: Sequence[Any], decimal: str | None) -> list[float] | None:
    """The usual column, as a program writes it, without a Python call for each cell."""
    kinds = set(map(type, column))
    doubtful = "_" if decimal in (None, ".") else "_."
    try:
        if kinds <= {int, float} or (
            kinds == {str} and not any(map("".join(column).__contains__, doubtful))
        ):
            values = list(map(float, column))
            return values if isfinite(sum(values)) else None
    except (ValueError, OverflowError):
        pass
    return None


def _number(parse: Callable[[str], float | None], text: str) -> float | InputError | None:
    # NaN is not an empty cell: a sensor gives it when it has lost the signal or is saturated.
    if text.lower() == "nan":
        return InputError(_("%(value)s is not a number.", value=quoted(text)))
    try:
        return parse(text)
    except InputError as error:
        return error.with_traceback(None)


def name_and_unit(header: str) -> tuple[str, str | None]:
    """A header without the unit that it gives in brackets, and that unit.

    >>> name_and_unit("Wrist force [N]"), name_and_unit("force")
    (('Wrist force', 'N'), ('force', None))
    """
    found = _UNIT.fullmatch(header[:200])
    return (found[1], found[2]) if found else (header, None)


def squashed(name: str) -> str:
    """A name as letters and digits alone, so that `wristForce` is `Wrist force`."""
    return re.sub(r"[\W_]", "", cells.plain(name))


def _flat(sample: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in sample.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _json_lines(text: str) -> tuple[dict[int, Any], str | None]:
    """Each line's value by its number. A logger that was killed leaves a last line cut off."""
    samples, damage = {}, None
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        try:
            if line := line.strip().removeprefix("\ufeff"):
                samples[number] = parse_json(line)
        except InputError as error:
            damage = damage or _("Line %(line)s: %(problem)s", line=number, problem=error)
            if not samples:
                raise InputError(damage) from None
    return samples, damage


def _repeated_key(texts: Iterable[str]) -> str | None:
    """Why the samples may not be whole: of a key that an object gives twice, one value is lost."""
    repeated: list[str] = []

    def note(pairs: list[tuple[str, Any]]) -> None:
        if len(dict(pairs)) < len(pairs):
            repeated.append(Counter(key for key, _value in pairs).most_common(1)[0][0])

    decoder = json.JSONDecoder(object_pairs_hook=note, parse_int=str, parse_float=str)
    for text in texts:
        with suppress(ValueError):
            decoder.decode(text.removeprefix("\ufeff"))
        if repeated:
            return _("The key %(name)s is given twice in one row.", name=quoted(repeated[0]))
    return None


def _json_series(text: str) -> Series:
    if is_list := text.lstrip().startswith("["):
        numbered, damage = dict(enumerate(parse_json(text), 1)), None
    else:
        refuse_huge(text.count("\n"), 1)
        numbered, damage = _json_lines(text)
    samples = [s if isinstance(s, dict) else {"(A)": s} for s in numbered.values()]
    if not damage and text.count('":') != sum(map(len, samples)):
        damage = _repeated_key([text] if is_list else re.split("[\r\n]", text))
    if any(dict in map(type, sample.values()) for sample in samples):
        samples = [dict(_flat(sample)) for sample in samples]
    names = list({name: None for keys in dict.fromkeys(map(tuple, samples)) for name in keys})
    refuse_huge(len(samples), len(names))

    def cells_of(name: str) -> list[Any]:
        return list(map(dict.get, samples, repeat(name)))

    return Series(names, cells_of, list(numbered), damage=damage)


def _unit_row(columns: Mapping[str, Sequence[str]], known: Known, is_unit: Known) -> dict[str, str]:
    """The first row, if it has no number and gives a unit for a column that is looked for."""
    row = {name: column[0].strip().strip("()[]") for name, column in columns.items() if column}
    if any(re.match(r"[-+.,]?\d", text) and "/" not in text for text in row.values()):
        return {}
    return row if any(known(name) and is_unit(text) for name, text in row.items()) else {}


def read_series(data: bytes, known: Known, is_unit: Known, decimal: str | None = None) -> Series:
    """The samples in a file. `known` tells the headers that are looked for, `is_unit` their units.

    `decimal`, "comma" or "point", decides a column that does not show its decimal mark.
    """
    text = decode(data)
    if _LOOKS_LIKE_JSON.search(text[:1000]):
        return _json_series(text)
    grid = text_grid(text, known)
    if len(grid.header) == 1 and _LONE_EMPTY_CELL.search(text):
        grid = text_grid(_LONE_EMPTY_CELL.sub("n/a", text), known)
    damage = _("The last row is cut off.") if grid.ends_short else None
    columns = dict(zip(grid.header, grid.columns, strict=True))
    mark = grid.decimal if decimal is None else "," if decimal == "comma" else "."
    above = max((row for row, why in grid.left_out if why == ABOVE_HEADER), default=0)
    preamble = text[:10_000].splitlines()[:above]
    rows = grid.numbers
    if units := _unit_row(columns, known, is_unit):
        columns, rows = {name: column[1:] for name, column in columns.items()}, rows[1:]
    return Series(grid.header, columns.__getitem__, rows, mark, damage, preamble, units)
