"""The slow figures behind the plots and tables, one at a time, so that a page can show progress.

The assessment keeps each, and whatever shows it later finds it there.
"""

from collections.abc import Iterator

from evalcore.capability.cells import Coverage, coverage_of
from evalcore.capability.figures import capability_of, filled_figures
from evalcore.checks.assessment import Assessment
from evalcore.compare.comparison import comparison_of
from evalcore.figures.summary import Tally, summary_of
from evalcore.report.sections import MAX_DETAILED
from evalcore.report.terms import is_agent


def groundwork(assessment: Assessment, split: Coverage | None = None) -> Iterator[float]:
    """Work them out for each policy and each cell of `split`, giving the share done so far."""
    _contrasts = comparison_of(assessment).contrasts
    yield 0
    if is_agent(assessment.record):
        return
    tallies: list[Tally] = list(summary_of(assessment).policies)
    coverage_of(assessment)
    if split and 1 < len(split.cells) <= MAX_DETAILED // max(len(tallies), 1):
        tallies += [tally for cell in split.cells for tally in cell.tallies.values()]
    pieces = [(tally, name) for tally in tallies for name in filled_figures(assessment)]
    for done, (tally, name) in enumerate(pieces):
        yield done / len(pieces)
        capability_of(assessment, tally)[name]
