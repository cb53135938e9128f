"""What the report and the Results screen are made of, beside tables.

Each block has a macro of its `kind` in `templates/plots.html`. Text is translated and plain.
Positions run from 0 to 100, so a plot takes any width and its text keeps one size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from evalcore.writers.tables import Cell, Table

Span = tuple[float, float]


class Tick(NamedTuple):
    """A mark on an axis."""

    at: float
    text: str


@dataclass(frozen=True)
class IntervalRow:
    """A point with its interval. With no point, the span is the range that it could be in."""

    label: str
    value: Cell
    detail: Sequence[Cell]
    point: float | None
    span: Span | None
    notes: Sequence[Cell] = ()


@dataclass(frozen=True)
class Intervals:
    """Estimates on one axis."""

    kind: ClassVar = "intervals"
    title: str
    ticks: Sequence[Tick]
    rows: Sequence[IntervalRow]
    note: str
    zero: float | None = None


class Segment(NamedTuple):
    """A part of a bar. Its `style` names a colour and a pattern."""

    style: str
    start: float
    width: float
    label: str
    attempts: Cell


@dataclass(frozen=True)
class Stacks:
    """A bar for each label."""

    kind: ClassVar = "stacks"
    title: str
    bars: Sequence[tuple[str, Sequence[Segment]]]
    note: str


class Tile(NamedTuple):
    """A square whose `shade`, from 0 to 1, repeats what its text says."""

    value: Cell
    lines: Sequence[str] = ()
    shade: float | None = None
    tone: str = "accent"
    flag: str = ""


class Grid(NamedTuple):
    """Tiles in rows. The first header stands over the rows' labels; a lone tile fills its row."""

    headers: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Tile]]]


@dataclass(frozen=True)
class Grids:
    """Grids side by side."""

    kind: ClassVar = "grids"
    title: str
    grids: Sequence[Grid]
    note: str


class Line(NamedTuple):
    """SVG paths. A line with no `path` is known only to lie within its band."""

    label: Cell
    path: str
    band: str


@dataclass(frozen=True)
class Lines:
    """Curves on two axes. `description` says in words what they show."""

    kind: ClassVar = "lines"
    title: str
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick]
    x_label: str
    lines: Sequence[Line]
    description: str
    note: str
    zero: float | None = None
    mark: Tick | None = None


@dataclass(frozen=True)
class Facts:
    """Labelled values."""

    kind: ClassVar = "facts"
    title: str
    items: Sequence[tuple[str, str]]
    note: str = ""


@dataclass(frozen=True)
class Points:
    """Sentences, as a list or as one paragraph."""

    kind: ClassVar = "points"
    title: str
    items: Sequence[str]
    note: str = ""


@dataclass(frozen=True)
class Folded:
    """Detail that is closed, and not printed, until the reader opens it."""

    kind: ClassVar = "folded"
    title: str
    blocks: Sequence["Block"]


Block = Table | Intervals | Stacks | Grids | Lines | Facts | Points | Folded
