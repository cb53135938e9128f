"""A table of results, defined once and shown in the terminal, Markdown, the page and the report.

HTML comes from the `table` macro in `templates/tables.html`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import combining, east_asian_width

from evalcore.query import Query

# Controls, and the marks that reorder or break a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Underscores inside a word have no effect. A colon, a dot or an at sign may start a link.
_MARKUP = re.compile(r"(?i)[\\`*\[\]|#~${}!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


@dataclass(frozen=True)
class Cell:
    """Text that leads to the episodes behind it."""

    text: str
    query: Query | None = None

    def __str__(self) -> str:
        return self.text


Row = Sequence[Cell | str]


@dataclass(frozen=True)
class Table:
    """Translated plain text throughout. The first `labels` columns are words; others, numbers."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Row]
    note: str = ""
    labels: int = 1


def printable(text: object) -> str:
    r"""Text on one line that cannot steer a terminal.

    >>> print(printable("a\nb\x1b[2J"))
    a b\x1b[2J
    """
    return _UNPRINTABLE.sub(lambda m: " " if m[0] in "\t\r\n" else ascii(m[0])[1:-1], str(text))


def markdown_text(text: object) -> str:
    r"""Text that stays text in Markdown.

    >>> print(markdown_text("<b>*a*|snake_case"))
    &lt;b&gt;\*a\*\|snake_case
    """
    return _MARKUP.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _aligned(rows: list[list[str]], labels: int) -> Iterable[str]:
    widths = [min(max(map(_width, column)), 100) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        pads = (" " * (width - _width(text)) for text, width in zip(row, widths, strict=True))
        pairs = enumerate(zip(row, pads, strict=True))
        yield "  ".join(t + pad if at < labels else pad + t for at, (t, pad) in pairs).rstrip()


def as_text(table: Table) -> str:
    """The table for a terminal."""
    rows = [list(map(printable, row)) for row in (table.headers, *table.rows)]
    lines = [printable(table.title), *_aligned(rows, table.labels), printable(table.note)]
    return "\n".join(filter(None, lines))


def as_markdown(table: Table) -> str:
    """The table in GitHub's Markdown."""
    rows = [list(map(markdown_text, row)) for row in (table.headers, *table.rows)]
    rows.insert(1, ["---" if at < table.labels else "---:" for at in range(len(table.headers))])
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    title = f"## {markdown_text(table.title)}" if table.title else ""
    return "\n\n".join(filter(None, (title, grid, markdown_text(table.note))))
