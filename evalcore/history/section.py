"""What a locked record's history adds to its summary."""

from collections.abc import Iterator
from typing import Any

from evalcore.figures.summary import Summary
from evalcore.writers.tables import Table


def tables(summary: Summary) -> Iterator[Table]:
    yield from ()


def extend_json(summary: Summary, data: dict[str, Any]) -> None:
    return
