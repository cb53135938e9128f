"""What the `comparison` macro draws."""

from typing import Any

from evalcore.compare import tables, wording
from evalcore.compare.comparison import Comparison


def shown(comparison: Comparison) -> dict[str, Any]:
    """The verdicts, what qualifies them, and the tables."""
    return {
        "conclusions": wording.conclusions(comparison),
        "decided": any(contrast.winner for contrast in comparison.contrasts),
        "watched": comparison.reading and wording.watch_line(comparison.reading),
        "cautions": list(wording.cautions(comparison)),
        "tables": tables.tables(comparison),
    }
