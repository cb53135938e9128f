"""What to test next, by a fixed rule. The same record always gives the same advice.

For each policy, in this order:

1. Attempts whose success is unknown are to be judged.
2. Target cells, then other cells, that are empty or thin get attempts up to the plan's least.
3. The other cell with the widest interval gets attempts until that is within `MARGIN`.
4. The commonest failure mode is to be probed in the cell where it occurs most.
5. If more failures are unclassified than have that mode, they are to be classified.

Where figures are withheld, only the second step applies: the others would give them away.
"""

from collections.abc import Iterator
from typing import NamedTuple

from evalcore.capability.cells import Coverage, CoverageCell, coverage_of, target_cells
from evalcore.capability.figures import capability_of
from evalcore.capability.tables import cell_query, mode_query
from evalcore.checks.findings import listed
from evalcore.figures.shares import UNCLASSIFIED
from evalcore.figures.summary import PolicyTally, Summary
from evalcore.i18n import _
from evalcore.query import Query
from evalcore.record.vocabulary import FAILURE_MODES, word
from evalcore.stats.planning import trials_for_margin
from evalcore.writers.results import attempts_of
from evalcore.writers.tables import Cell, Row, Table
from evalcore.writers.wording import NOTHING, span

MARGIN = 0.1
MOST_CELLS = 5
"""Further empty and thin cells share one row."""


class Advice(NamedTuple):
    """One thing to do next, why, and how many attempts it takes."""

    what: str
    why: str
    query: Query | None = None
    attempts: int | None = None


def _targets(policy: PolicyTally) -> Iterator[CoverageCell]:
    for target in target_cells(policy.assessment.record.plan):
        cells = coverage_of(policy.assessment, list(target)).cells
        yield from (cell for cell in cells if cell.levels == target)


def _thin(policy: PolicyTally, coverage: Coverage) -> Iterator[Advice]:
    def attempts(cell: CoverageCell) -> int:
        return cell.tallies[policy].attempts

    targets = sorted(_targets(policy), key=attempts)
    aimed = [cell.levels for cell in targets]
    others = (c for c in coverage.cells if c.levels not in aimed and all(c.levels.values()))
    cells = [cell for cell in (*targets, *sorted(others, key=attempts)) if cell.flag(policy)]
    for cell in cells[:MOST_CELLS]:
        why = _("Thin: under %(least)s attempts.", least=cell.least)
        why = why if attempts(cell) else _("Empty.")
        if cell.levels in aimed:
            why = _("A target cell. %(why)s", why=why)
        query = cell_query(policy, cell) if attempts(cell) else None
        yield Advice(cell.label, why, query, cell.least - attempts(cell))
    if rest := cells[MOST_CELLS:]:
        more = sum(cell.least - attempts(cell) for cell in rest)
        yield Advice(listed((c.label for c in rest), 3, "; "), _("Also empty or thin."), None, more)


def _widest(policy: PolicyTally, coverage: Coverage) -> Iterator[Advice]:
    cells = (cell for cell in coverage.cells if not cell.flag(policy) and all(cell.levels.values()))
    shares = [(cell, cell.tallies[policy].figures["success"]) for cell in cells]
    widths = [(share.ci95[1] - share.ci95[0], cell, share) for cell, share in shares if share.ci95]
    if widths:
        _width, cell, share = max(widths, key=lambda entry: entry[0])
        more = (trials_for_margin(share.value or 0, MARGIN) or 0) - share.of
        if more > 0:
            why = _(
                "To narrow the widest interval, %(range)s, to ±10 points.", range=span(share.ci95)
            )
            yield Advice(cell.label, why, cell_query(policy, cell), more)


def _failures(policy: PolicyTally, coverage: Coverage) -> Iterator[Advice]:
    modes = capability_of(policy.assessment, policy).failure_modes
    commonest = next((mode for mode in modes if mode != UNCLASSIFIED), None)
    most = len(modes[commonest].counted) if commonest else 0
    for mode in filter(None, (commonest, UNCLASSIFIED if UNCLASSIFIED in modes else None)):
        found = modes[mode]
        values = {"count": found.count, "of": found.of}
        query = mode_query(attempts_of(policy), found)
        if mode == commonest:
            hit = {attempt[0] for attempt in found.counted}
            where = max(
                coverage.cells,
                key=lambda c: sum(len(hit & g.members) for g in c.tallies[policy].groups),
            )
            what = word(FAILURE_MODES, mode)
            if len(coverage.cells) > 1:
                what = _("%(mode)s, most often in %(cell)s", mode=what, cell=where.label)
            yield Advice(what, _("The commonest failure mode: %(count)s/%(of)s.", **values), query)
        elif len(found.counted) > most:
            why = _("Failures with no mode: %(count)s/%(of)s.", **values)
            yield Advice(_("Classify the failures"), why, query)


def advice_for(policy: PolicyTally) -> Iterator[Advice]:
    """What to do next for one policy, the most pressing first."""
    coverage = coverage_of(policy.assessment)
    if not policy.withheld and (unknown := policy.figures["success"].unknown):
        why = _("Attempts whose success is unknown: %(count)s.", count=unknown)
        yield Advice(_("Settle the verdicts"), why, attempts_of(policy, unknown="success"))
    yield from _thin(policy, coverage)
    if not policy.withheld:
        yield from _widest(policy, coverage)
        yield from _failures(policy, coverage)


def allocation_table(summary: Summary) -> Table:
    """The advice for every policy, once there are attempts to go by."""
    several, started = len(summary.policies) > 1, any(p.attempts for p in summary.policies)
    rows: list[Row] = [
        [
            *["" if at else policy.label] * several,
            Cell(advice.what, advice.query),
            advice.why,
            NOTHING if advice.attempts is None else str(advice.attempts),
        ]
        for policy in summary.policies
        # Trials with a code each are of several policies, so their counts advise none.
        if started and (policy.id or not policy.withheld)
        for at, advice in enumerate(advice_for(policy))
    ]
    headers = [*[_("Policy")] * several, _("Run next"), _("Why"), _("More attempts")]
    note = _(
        "The rule, in order: unknown verdicts, then empty and thin cells, then the "
        "widest interval, then the commonest failure mode."
    )
    return Table(_("Next allocation"), headers, rows, note, len(headers) - 1)
