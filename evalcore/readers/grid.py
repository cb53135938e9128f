"""A CSV, a TSV, pasted cells or a workbook as a header and its columns.

    grid = text_grid(text, known=lambda header: header.lower() in ("time", "force"))
    at = grid.header.index("force")
    forces = grid.parsed(at, cells.numbers(grid.columns[at], grid.decimal))

Every cell is text, as it was saved. Rows are numbered as a spreadsheet shows them.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from io import BytesIO, TextIOWrapper
from itertools import chain, islice, repeat
from operator import iadd, itemgetter
from typing import TypeVar

from evalcore.errors import InputError
from evalcore.i18n import N_, _
from evalcore.limits import MAX_EPISODES, MAX_TEXT
from evalcore.readers.cells import mark_of_file
from evalcore.readers.reading import LeftOut

T = TypeVar("T")
Known = Callable[[str], object]
"""Whether a cell is a header that the caller looks for."""

MAX_CELLS = 100_000_000
MAX_COLUMNS = 16_384

EMPTY = N_("Empty")
ABOVE_HEADER = N_("Above the header")
REPEATED_HEADER = N_("The header again")

_TOP_ROWS = 60
_HEAD = 50_000
_BATCH = 256
_MANY_VALUES = 4096
_NUMERIC = re.compile(r"[\s\d.,:/+%-]+")
_BLANK = re.compile(r"\s*|```\s*|[-=_]{3}[-=_\s]*")
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\r?\n')


@dataclass
class Grid:
    """A table by columns. A column with no header is named by its letter, as `(C)`."""

    header: list[str]
    columns: list[list[str]]
    numbers: list[int] = field(default_factory=list)
    """The number of each row."""
    left_out: list[LeftOut] = field(default_factory=list)
    decimal: str | None = None
    """The decimal mark for columns that show none."""
    ends_short: bool = False
    """The last row has fewer cells than the header, as in a file that was cut off."""

    @property
    def rows(self) -> Iterator[tuple[str, ...]]:
        """The cells of each row."""
        return zip(*self.columns, strict=True)

    def place(self, index: int, at: int) -> str:
        """Where the cell at `index` of column `at` is, for a message."""
        return _("Row %(row)s, column %(column)s", row=self.numbers[index], column=self.header[at])

    def parsed(self, at: int, parse: Callable[[str], T]) -> list[T | None]:
        """A column's values, `None` where empty. Each distinct text is parsed once."""
        column = self.columns[at]
        values: dict[str, T | None] = dict.fromkeys(column)
        try:
            for text in filter(None, values):
                values[text] = parse(text)
        except InputError as error:
            error.args = (f"{self.place(column.index(text), at)}: {error}",)
            raise
        return list(map(values.__getitem__, column))

    def only(self, indexes: Sequence[int]) -> "Grid":
        """The grid of some of the rows."""
        columns = [list(map(column.__getitem__, indexes)) for column in self.columns]
        numbers = list(map(self.numbers.__getitem__, indexes))
        return Grid(self.header, columns, numbers, list(self.left_out), self.decimal)


def is_constant(cells: Sequence[str]) -> bool:
    """Whether all the cells are the same."""
    return not cells or (cells[0] == cells[-1] and cells.count(cells[0]) == len(cells))


def refuse_huge(rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    """Refuse a table that is past the limits."""
    if rows > MAX_EPISODES + _TOP_ROWS or columns > MAX_COLUMNS or rows * columns > most_cells:
        raise InputError(
            _(
                "The sheet reaches row %(rows)s and column %(columns)s, which is over the limit. "
                "Delete any stray cells, or split it.",
                rows=rows,
                columns=columns,
            )
        )


def _letter(at: int) -> str:
    return (_letter(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)


def _clean(cell: str) -> str:
    return " ".join(cell.strip('\ufeff"').split())


def _likeness_to_header(row: Sequence[str], known: Known) -> tuple[int, bool, int]:
    filled = {at: cell for at, cell in enumerate(map(_clean, row[:200])) if cell}
    hits = len({cell for cell in filled.values() if known(cell[:200])})
    worded = len(filled) > 1 and not any(map(_NUMERIC.fullmatch, filled.values()))
    return hits, worded, max(filled) + 1 if len(filled) > 1 else len(filled)


def header_index(top: Sequence[Sequence[str]], known: Known) -> int:
    """The row most like a header. A title such as "Task: pick" is too narrow to be one."""
    likeness = [_likeness_to_header(row, known) for row in top]
    widest = max(width for _hits, _worded, width in likeness)
    wide = [(like[0] > 1 or like[2] * 2 > widest, *like) for like in likeness]
    return wide.index(max(wide))


def _tidied(grid: Grid, batch: list[list[str]], first: int) -> Iterator[list[str]]:
    """The rows that hold data, each as wide as the header."""
    width, names = len(grid.header), [name.lower() for name in grid.header]
    for number, row in enumerate(batch, first):
        if _BLANK.fullmatch("".join(row)):
            grid.left_out.append(LeftOut(number, EMPTY))
        elif _clean(row[0]).lower() == names[0] and [_clean(c).lower() for c in row] == names:
            grid.left_out.append(LeftOut(number, REPEATED_HEADER))
        elif "".join(row[width:]).strip():
            raise InputError(
                _(
                    "Row %(row)s has more cells than the header. "
                    "Put quotes around text that holds the separator.",
                    row=number,
                )
            )
        else:
            grid.numbers.append(number)
            grid.ends_short = len(row) < width
            yield row[:width] + [""] * (width - len(row))


def _extend(column: list[str], cells: Sequence[str], seen: dict[str, str]) -> None:
    """Equal cells become one object: that saves most of the memory, and speeds every later pass."""
    if is_constant(cells):
        column += [seen.setdefault(cells[0], cells[0])] * len(cells)
    else:
        column += map(seen.setdefault, cells, cells) if len(seen) < _MANY_VALUES else cells


def grid_of(rows: Iterable[list[str]], known: Known, decimal: str | None = None) -> Grid:
    """The table in some rows of cells, without its title, empty rows and empty columns."""
    rows = iter(rows)
    top = list(islice(rows, _TOP_ROWS))
    if not any(cell.strip() for row in top for cell in row):
        raise InputError(_("The file is empty."))
    at = header_index(top, known)
    grid = Grid(list(map(_clean, top[at])), [[] for _cell in top[at]], decimal=decimal)
    for number, row in enumerate(top[:at], 1):
        grid.left_out.append(LeftOut(number, ABOVE_HEADER if "".join(row).strip() else EMPTY))
    rows, number, width = chain(top[at + 1 :], rows), at + 2, len(grid.header)
    seen: list[dict[str, str]] = [{} for _name in grid.header]
    odd_starts = {"", grid.header[0].lower()}
    while batch := list(islice(rows, _BATCH)):
        first, number = number, number + len(batch)
        refuse_huge(number - 1, width)
        even = set(map(len, batch)) == {width}
        starts = map(str.strip, map(itemgetter(0), batch), repeat('\ufeff" \t\xa0'))
        if even and odd_starts.isdisjoint(map(str.lower, starts)):
            grid.numbers += range(first, number)
            grid.ends_short = False
        else:
            batch = list(_tidied(grid, batch, first))
        cells: list[str] = reduce(iadd, batch, [])
        for at, column in enumerate(grid.columns if cells else ()):
            _extend(column, cells[at::width], seen[at])
    _name_columns(grid)
    return grid


def _name_columns(grid: Grid) -> None:
    named: dict[str, list[str]] = {}
    for at, (name, column) in enumerate(zip(grid.header, grid.columns, strict=True)):
        if name or any(map(str.strip, column)):
            distinct = name if name and name not in named else f"{name} ({_letter(at)})".lstrip()
            named[distinct] = column
    grid.header, grid.columns = list(named), list(named.values())


def _lines(text: str) -> Iterator[str]:
    # Unlike StringIO, this keeps no copy of four bytes for each character.
    return TextIOWrapper(BytesIO(text.encode()), "utf-8", newline="")


def _separator(text: str, known: Known) -> str:
    """The separator that gives the best header, and then the most even rows.

    `csv.Sniffer` is misled by a title, by decimal commas and by JSON in cells.
    """
    if declared := _DECLARED_SEPARATOR.match(text):
        return declared[1] if declared[1] in ",;\t|" else ","

    def merit(separator: str) -> tuple[int, int, int]:
        top = list(islice(csv.reader(_lines(text), delimiter=separator), _TOP_ROWS))
        widths = Counter(len(row) for row in top if len(row) > 1)
        width, times = widths.most_common(1)[0] if widths else (0, 0)
        return max(_likeness_to_header(row, known)[0] for row in top), times, width

    return max((mark for mark in ",\t;|" if mark in text), key=merit, default=",")


def _refuse_swallowed(row: list[str], separator: str, line: int) -> None:
    """Between two stray quotes, such as ditto marks, whole rows would be read as one cell."""
    first, *_between, last = re.split("\r\n?|\n", separator.join(row))
    even = len(row) > 1 and first.count(separator) == last.count(separator) == len(row) - 1
    # A list in a note has a space after each comma, which the file's own rows lack.
    if even and (f"{separator} " in last) == (f"{separator} " in first):
        problem = _("A quote here takes the next rows into one cell. Remove it, or double it.")
        raise InputError(_("Line %(line)s: %(problem)s", line=line, problem=problem))


def _records(lines: Iterable[str], head: str, separator: str) -> Iterator[list[str]]:
    # Room for a list of texts as JSON. The models hold each text to the limit itself.
    csv.field_size_limit(16 * MAX_TEXT)
    spaced = head.count(f"{separator} ") * 2 > head.count(separator)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=spaced)
    line = 0
    try:
        for row in reader:
            if reader.line_num > line + 1:
                _refuse_swallowed(row, separator, line + 1)
            line = reader.line_num
            yield row
    except csv.Error as error:
        if "limit" in str(error):
            problem = _("This is over the limit of %(max_length)s.", max_length=MAX_TEXT)
        else:
            problem = _("A quote is not closed where its cell ends, or the file is cut off.")
        message = _("Line %(line)s: %(problem)s", line=reader.line_num, problem=problem)
        raise InputError(message) from None


def rows_of(lines: Iterable[str], head: str, known: Known) -> Iterator[list[str]]:
    """The cells of separated text that is too large to hold. `head` is how it starts."""
    return _records(lines, head[:_HEAD], _separator(head[:_HEAD], known))


def text_grid(text: str, known: Known = lambda _header: False) -> Grid:
    """The table in separated text."""
    separator = _separator(text[:_HEAD], known)
    rows = _records(_lines(text), text[:_HEAD], separator)
    grid = grid_of(rows, known)
    grid.decimal = mark_of_file(
        (cell for each in grid.columns for cell in each[:_BATCH]), separator
    )
    return grid
