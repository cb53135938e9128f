"""CSV that is safe to open in a spreadsheet: no cell is a formula, and Chinese text is intact."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from pydantic_core import to_json

from evalcore.readers.layout import ESCAPED


def csv_cell(value: Any) -> str:
    """A value as it stands between the commas. What is not text is JSON, and `None` is empty.

    >>> [csv_cell(value) for value in ("=1+1", -1.5, None, ["a"])]
    ["'=1+1", '-1.5', '', '"[""a""]"']
    """
    if isinstance(value, str):
        text = "'" + value if value.startswith(ESCAPED) else value
    else:
        text = "" if value is None else to_json(value).decode()
    # Some spreadsheets also split at semicolons and tabs, and would find a formula after one.
    if '"' in text or "," in text or ";" in text or "\t" in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def csv_file(lines: Iterable[str]) -> bytes:
    """The file of some lines. Its byte order mark makes Excel read it as UTF-8."""
    return "\r\n".join([*lines, ""]).encode("utf-8-sig")


def csv_bytes(headers: Iterable[str], rows: Iterable[Iterable[Any]]) -> bytes:
    """The file of a table."""
    return csv_file(",".join(map(csv_cell, row)) for row in chain([headers], rows))
