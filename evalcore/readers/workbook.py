"""XLSX and ODS workbooks as grids of text."""

import re
from datetime import date, timedelta
from functools import reduce
from io import BytesIO
from typing import Any

from evalcore.errors import EvalcoreError, InputError
from evalcore.i18n import _
from evalcore.readers.grid import Grid, Known, grid_of, refuse_huge
from evalcore.readers.packed import zip_members, zip_names

_XLSX_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]{0,200}>""")
_ODS_ROWS = re.compile(rb"""rows-repeated=["'](\d{1,12})""")
_ODS_COLUMNS = re.compile(rb"""columns-repeated=["'](\d{1,12})""")
_FREE_CELLS = 2_000_000
_MOST_CELLS = 30_000_000


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    rows, letters = 0, set()
    for found in _XLSX_CELL.finditer(xml):
        letters.add(found[1])
        rows = max(rows, int(found[2]))
    widths = (reduce(lambda n, letter: n * 26 + letter - 64, name.upper(), 0) for name in letters)
    return rows, max(widths, default=0)


def _ods_extent(xml: bytes) -> tuple[int, int]:
    passed = rows = columns = 0
    for row in xml.split(b"<table:table-row")[1:]:
        repeated = _ODS_ROWS.search(row)
        passed += int(repeated[1]) if repeated else 1
        if (last := row.rfind(b"value-type=")) >= 0:
            used = row[: row.find(b">", last)]
            repeats = sum(int(times) - 1 for times in _ODS_COLUMNS.findall(used))
            rows, columns = passed, max(columns, used.count(b"<table:table-cell") + repeats)
    return rows, columns


def _refuse_absurd(data: bytes) -> None:
    """The reader makes room for every cell up to the farthest, so one stray cell could fill
    the memory. A sheet may span about as many cells as its XML has bytes."""
    for xml in zip_members(data):
        room = min(max(_FREE_CELLS, len(xml)), _MOST_CELLS)
        refuse_huge(*_xlsx_extent(xml), room)
        for table in xml.split(b"<table:table ")[1:]:
            refuse_huge(*_ods_extent(table), room)


def _text(value: Any) -> str:
    if isinstance(value, float):
        # A spreadsheet keeps 15 digits, and this shows where more were lost.
        return f"{value:.15G}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return value.isoformat() if isinstance(value, date) else str(value)


def _rows(book: Any, name: str, is_xlsx: bool) -> list[list[str]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=is_xlsx)
    values = sheet.to_python(skip_empty_area=False)
    rows = [[cell if type(cell) is str else _text(cell) for cell in row] for row in values]
    # A cell that is merged down over several rows, such as a policy's name, is true of each.
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges if is_xlsx else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def workbook_grids(data: bytes, known: Known) -> dict[str, Grid]:
    """The table of each sheet that has one, by the sheet's name."""
    from python_calamine import CalamineWorkbook

    _refuse_absurd(data)
    is_xlsx = "xl/workbook.xml" in zip_names(data)
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets = {name: _rows(book, name, is_xlsx) for name in book.sheet_names}
    except (EvalcoreError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in the library is not an Exception.
        raise InputError(_("The workbook cannot be read: %(detail)s.", detail=error)) from None
    filled = {name: rows for name, rows in sheets.items() if any("".join(r).strip() for r in rows)}
    if not filled:
        raise InputError(_("The file is empty."))
    return {name: grid_of(rows, known) for name, rows in filled.items()}
