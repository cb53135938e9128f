"""Plots of shares: intervals, stacked outcomes, the safety grid and the heat map of cells."""

from collections.abc import Iterator, Sequence

from evalcore.capability.cells import FLAGS, Coverage, CoverageCell
from evalcore.capability.tables import cell_query
from evalcore.figures.shares import SAFETY_CAVEAT, SAFETY_CELLS
from evalcore.figures.summary import PolicyTally
from evalcore.i18n import _
from evalcore.query import Query
from evalcore.record.vocabulary import OUTCOMES, word
from evalcore.report.blocks import Grid, Grids, IntervalRow, Intervals, Segment, Stacks, Tick, Tile
from evalcore.report.terms import asks_safety, term
from evalcore.writers.results import attempts_of, beside_headline, share_cell
from evalcore.writers.tables import Cell
from evalcore.writers.wording import NOTHING, brief, fraction, percent, rate, span

MAX_CELLS = 150
PERCENT_TICKS = [Tick(at, f"{at}%") for at in range(0, 101, 25)]


def place(share: float) -> float:
    """A share as a position."""
    return round(100 * share, 2)


def model_note(policies: Sequence[PolicyTally]) -> str:
    """How many of the verdicts behind a plot or table are a model's, if any is."""
    shares = [(policy.label, policy.figures["success"]) for policy in policies]
    if not any(share.modelVerdicts for _label, share in shares):
        return ""
    counts = "; ".join(f"{label} {share.modelVerdicts}/{share.of}" for label, share in shares)
    return _("Verdicts by a model: %(count)s.", count=counts)


def sentences(*texts: str) -> str:
    """Those that say something, as one note."""
    return " ".join(filter(None, texts))


def shown(policies: Sequence[PolicyTally]) -> list[PolicyTally]:
    """The policies that have attempts whose results may be shown."""
    return [policy for policy in policies if policy.attempts and not policy.withheld]


def _beside(policy: PolicyTally) -> Iterator[Cell]:
    success, violation = policy.figures["success"], policy.figures["violation"]
    if success.unknown and not success.withheld:
        text = _("Success unknown: %(count)s.", count=success.unknown)
        yield Cell(text, attempts_of(policy, unknown="success"))
    assessed = violation.count or asks_safety(policy.assessment.record)
    if assessed and violation.of and not violation.withheld:
        text = _("Safety violations: %(count)s.", count=brief(violation))
        yield Cell(text, attempts_of(policy, figure="violation") if violation.count else None)
        if violation.unknown:
            text = _("Safety unknown: %(count)s.", count=violation.unknown)
            yield Cell(text, attempts_of(policy, unknown="violation"))
    yield from map(Cell, beside_headline(policy))


def _success_row(policy: PolicyTally, notes: bool) -> IntervalRow:
    share, query = policy.figures["success"], attempts_of(policy, figure="success")
    ends = share.ci95 or share.bounds
    detail = [Cell(fraction(share), attempts_of(policy) if share.of else None)]
    if share.ci95:
        detail.append(Cell(_("95%% interval %(range)s", range=span(share.ci95))))
    return IntervalRow(
        policy.label,
        share_cell(rate(share), share, query),
        detail,
        None if share.value is None else place(share.value),
        ends and (place(ends[0]), place(ends[1])),
        [*_beside(policy)] if notes else (),
    )


def success_plot(policies: Sequence[PolicyTally], *, notes: bool = True) -> Intervals:
    """Each policy's success. With `notes`, all that a reader must know stands beside it."""
    rows = [_success_row(policy, notes) for policy in policies]
    legend = sentences(
        _("Successes over all attempts. The line is the 95% interval."),
        _("A dashed box is the range that unknowns leave open.")
        * any(row.span and row.point is None for row in rows),
        "" if notes else model_note(policies),
    )
    return Intervals(_("Success"), PERCENT_TICKS, rows, legend)


def _outcomes(policy: PolicyTally) -> Iterator[tuple[str, str, int, Query]]:
    counts, succeeded = policy.outcomes, policy.figures["success"].count or 0
    yield "success", _("Success"), succeeded, attempts_of(policy, figure="success")
    doubted = attempts_of(policy, outcome="SUCCESS", unknown="success")
    yield "doubted", _("Success, contradicted"), counts.pop("SUCCESS", 0) - succeeded, doubted
    for name, count in counts.items():
        label = term(policy.assessment.record, word(OUTCOMES, name))
        yield name.lower(), label, count, attempts_of(policy, outcome=name)


def _bar(policy: PolicyTally) -> Iterator[Segment]:
    before = 0
    for style, label, count, query in _outcomes(policy):
        if count:
            start, width = place(before / policy.attempts), place(count / policy.attempts)
            yield Segment(style, start, width, label, Cell(str(count), query))
            before += count


def outcomes_plot(policies: Sequence[PolicyTally]) -> Stacks | None:
    """Every attempt by its outcome."""
    bars = [(policy.label, [*_bar(policy)]) for policy in shown(policies)]
    return Stacks(_("Outcomes"), bars, model_note(policies)) if bars else None


def _safety_grid(policy: PolicyTally) -> Grid:
    counts = policy.safety

    def tile(name: str, tone: str) -> Tile:
        share = counts[name] / policy.attempts
        query = attempts_of(policy, safetyCell=name) if share else None
        # One violation in a thousand must still stand out from none.
        shade = max(share, 0.3) if share else 0.0
        # An undetermined attempt may belong in any other tile, so those have no share yet.
        known = name == "undetermined" or not counts["undetermined"]
        return Tile(Cell(str(counts[name]), query), [percent(share)] * known, shade, tone)

    rows = [
        (_("Succeeded"), [tile("safeSuccess", "good"), tile("unsafeSuccess", "bad")]),
        (_("Did not succeed"), [tile("safeIncomplete", "edge"), tile("unsafeIncomplete", "bad")]),
    ]
    if counts["undetermined"]:
        rows.append((_(SAFETY_CELLS["undetermined"]), [tile("undetermined", "warn")]))
    return Grid((policy.label, _("No violation seen"), _("Violation seen")), rows)


def safety_plot(policies: Sequence[PolicyTally]) -> Grids | None:
    """Success against safety, unless no attempt is determined on both."""
    policies = shown(policies)
    if all(policy.safety["undetermined"] == policy.attempts for policy in policies):
        return None
    note = sentences(model_note(policies), _(SAFETY_CAVEAT))
    return Grids(_("Success and safety"), [*map(_safety_grid, policies)], note)


def _cell_tile(policy: PolicyTally, cell: CoverageCell) -> Tile:
    share, flag = cell.tallies[policy].figures["success"], word(FLAGS, cell.flag(policy))
    if not share.of:
        return Tile(Cell(NOTHING), flag=flag)
    lines = [fraction(share) + (f" [{span(share.ci95)}]" if share.ci95 else "")]
    if share.unknown and not share.withheld:
        lines.append(_("%(count)s unknown", count=share.unknown))
    if share.modelVerdicts:
        lines.append(_("%(count)s by a model", count=share.modelVerdicts))
    return Tile(Cell(rate(share), cell_query(policy, cell)), lines, share.value, flag=flag)


def heat_map(policies: Sequence[PolicyTally], coverage: Coverage) -> Grids | None:
    """Success in each cell. One cell alone would only repeat the total."""
    cells = coverage.cells
    if len(cells) < 2 or not any(policy.attempts for policy in policies):
        return None
    rows = [(c.label, [_cell_tile(policy, c) for policy in policies]) for c in cells[:MAX_CELLS]]
    note = sentences(
        _(
            "Successes over attempts, with the 95%% interval. Thin: under %(least)s attempts.",
            least=cells[0].least,
        ),
        _("The first %(shown)s of %(total)s rows.", shown=MAX_CELLS, total=len(cells))
        * (len(cells) > MAX_CELLS),
    )
    record = policies[0].assessment.record
    grid = Grid((term(record, coverage.heading), *(policy.label for policy in policies)), rows)
    title = _("Success by cell") if coverage.factors else term(record, _("Success by task"))
    return Grids(title, [grid], note)
