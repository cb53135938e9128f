"""The report's sections. Each has only the blocks that the record fills."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from evalcore.capability import tables as capability
from evalcore.capability.allocation import allocation_table
from evalcore.capability.cells import Coverage, coverage_of
from evalcore.checks.findings import SEVERITIES
from evalcore.compare import tables as compared
from evalcore.compare.comparison import comparison_of
from evalcore.compare.wording import verdicts
from evalcore.figures.shares import SAFETY_CAVEAT
from evalcore.figures.summary import Summary
from evalcore.i18n import N_, _
from evalcore.record import Record
from evalcore.report import curves, plots, scope
from evalcore.report.blocks import Block, Folded, Points
from evalcore.report.episodes import explained_table
from evalcore.report.methods import methods_paragraph
from evalcore.report.terms import is_agent, term
from evalcore.stats.exact import upper_bound
from evalcore.writers import results
from evalcore.writers.summary import section_tables
from evalcore.writers.tables import Cell, Row, Table
from evalcore.writers.wording import NOTHING, brief, percent

MAX_ROWS = 300
MAX_DETAILED = 90
"""Cells times policies. Past this, the other figures by cell are left to the command."""

Blocks = Iterator[Block | None]


class Section(NamedTuple):
    """A part of the report, with the name that links to it use."""

    id: str
    title: str
    blocks: list[Block]


def _tried(summary: Summary) -> bool:
    return any(policy.attempts for policy in summary.policies)


def _of_robots(summary: Summary) -> bool:
    return _tried(summary) and not is_agent(summary.assessment.record)


def _with_model_note(summary: Summary, table: Table) -> Table:
    return replace(table, note=plots.sentences(table.note, plots.model_note(summary.policies)))


def _results(summary: Summary) -> Blocks:
    if summary.assessment.record.episodes:
        yield plots.success_plot(summary.policies)
    if _tried(summary):
        comparison = comparison_of(summary.assessment)
        yield Points(_("What the trials say"), verdicts(comparison))
        yield curves.differences_plot(comparison)
    yield from section_tables(summary, "evidence", "replays")
    yield Points(_("Limits"), [*scope.limits(summary)])


def _scope(summary: Summary) -> Blocks:
    record = summary.assessment.record
    yield scope.run_facts(summary.assessment)
    yield scope.policies_listing(record)
    yield scope.tasks_listing(record)
    yield scope.rule_facts(record)
    yield scope.specs_listing(record)
    yield from section_tables(summary, "cohorts")


def _summary(summary: Summary) -> Blocks:
    yield plots.outcomes_plot(summary.policies)
    for at, table in enumerate(section_tables(summary, "agents")):
        yield _with_model_note(summary, table) if at < len(summary.policies) else table
    if _of_robots(summary):
        for policy in plots.shown(summary.policies):
            title = _("Figures: %(policy)s", policy=policy.label)
            yield replace(
                results.figures_table(policy), title=title, note=plots.model_note([policy])
            )
        yield capability.capability_table(summary)
        yield curves.time_plot(summary)


def _comparison(summary: Summary) -> Blocks:
    if _tried(summary):
        comparison = comparison_of(summary.assessment)
        yield curves.running_plot(comparison)
        # With no letters, that table would only repeat the results.
        repeat = None if comparison.letters else compared.policies_table(comparison)
        yield from (table for table in compared.tables(comparison) if table != repeat)


def _violation_rates(summary: Summary) -> Table:
    rows: list[Row] = []
    for policy in filter(lambda policy: policy.attempts, summary.policies):
        share = policy.figures["violation"]
        seen, unknown = (
            results.attempts_of(policy, **{k: "violation"}) for k in ("figure", "unknown")
        )
        most = None if share.value is None else upper_bound(share.count or 0, share.of)
        rows.append(
            (
                policy.label,
                results.share_cell(brief(share), share, seen),
                results.share_cell(str(share.unknown), share, unknown),
                NOTHING if most is None else percent(most),
            )
        )
    headers = (_("Policy"), _("Violations seen"), _("Unknown"), _("Upper bound"))
    note = _("With 95% confidence (exact, one-sided), the rate is no higher than the bound.")
    return Table(_("Violation rate"), headers, rows, note)


def _safety(summary: Summary) -> Blocks:
    grid, specs = plots.safety_plot(summary.policies), results.specs_table(summary.policies)
    if _of_robots(summary) or grid or (specs.rows and summary.assessment.record.episodes):
        yield grid or Points("", [_(SAFETY_CAVEAT)])
        yield _violation_rates(summary)
        yield specs


def cell_details(summary: Summary, coverage: Coverage) -> list[Table | Points]:
    """The figures other than success, for each cell."""
    if len(coverage.cells) < 2 or not _of_robots(summary):
        return []
    if len(coverage.cells) * len(summary.policies) > MAX_DETAILED:
        return [Points("", [_("For the other figures of so many cells, run “evalcore results”.")])]
    return [*capability.cell_tables(summary, coverage)]


def _cells(summary: Summary) -> Blocks:
    coverage = coverage_of(summary.assessment)
    yield plots.heat_map(summary.policies, coverage)
    if _of_robots(summary):
        splits = ("suite", "task") if coverage.factors else ("suite",)
        for table in (results.split_table(summary.policies, by) for by in splits):
            yield _with_model_note(summary, table)
    if details := [*filled(summary.assessment.record, cell_details(summary, coverage))]:
        yield Folded(_("Other figures by cell"), details)


def _failures(summary: Summary) -> Blocks:
    if _of_robots(summary) or capability.has_failure_modes(summary):
        yield capability.failure_table(summary)


def _recovery(summary: Summary) -> Blocks:
    if _of_robots(summary):
        yield capability.recovery_table(summary)


def _scoring(summary: Summary) -> Blocks:
    yield from section_tables(summary, "scoring")


def _experiments(summary: Summary) -> Blocks:
    analysis = summary.assessment.record.plan.analysis
    if analysis and analysis.hypotheses:
        from evalcore.compare.hypotheses import hypotheses_table

        yield _with_model_note(summary, hypotheses_table(summary.assessment))


def _allocation(summary: Summary) -> Blocks:
    yield allocation_table(summary)


def _findings(summary: Summary) -> Table:
    """Some findings hit only successes, so none leads to its episodes while those are withheld."""
    withheld = any(policy.withheld for policy in summary.policies)
    rows: list[Row] = []
    for found in summary.assessment.findings:
        where: Cell | str = found.places[0] if found.places else ""
        if found.groups and not withheld:
            where = Cell(_("Episodes: %(n)s", n=found.episode_count), {"finding": [found.code]})
        rows.append((_(SEVERITIES[found.severity]), found.message, where))
    return Table(_("Findings"), (_("Kind"), _("Finding"), _("Where")), rows, labels=3)


def _gaps(summary: Summary) -> Blocks:
    yield _findings(summary) if summary.assessment.findings else Points("", [_("No findings.")])
    yield explained_table(summary)
    yield from section_tables(summary, "history")


def _methods(summary: Summary) -> Blocks:
    yield Points("", [methods_paragraph(summary)] * _tried(summary))


SECTIONS: dict[str, tuple[str, Callable[[Summary], Blocks]]] = {
    "results": (N_("Results"), _results),
    "scope": (N_("Scope"), _scope),
    "summary": (N_("Summary"), _summary),
    "comparison": (N_("Comparison"), _comparison),
    "safety": (N_("Safety"), _safety),
    "cells": (N_("Results by cell"), _cells),
    "failures": (N_("Failure modes"), _failures),
    "recovery": (N_("Recovery"), _recovery),
    "scoring": (N_("Scoring quality"), _scoring),
    "experiments": (N_("Experiments"), _experiments),
    "allocation": (N_("Next allocation"), _allocation),
    "gaps": (N_("Gaps and amendments"), _gaps),
    "methods": (N_("Methods"), _methods),
}


def shortened(table: Table) -> Table:
    """The table with at most `MAX_ROWS` rows, and a note if it had more."""
    if len(table.rows) <= MAX_ROWS:
        return table
    cut = _("The first %(shown)s of %(total)s rows.", shown=MAX_ROWS, total=len(table.rows))
    return replace(table, rows=table.rows[:MAX_ROWS], note=plots.sentences(table.note, cut))


def filled(record: Record, blocks: Iterable[Block | None]) -> Iterator[Block]:
    """The blocks that have something to show, in the words of the record's subject."""
    for block in blocks:
        if isinstance(block, Table):
            if block.rows:
                title, *headers = (term(record, text) for text in (block.title, *block.headers))
                yield replace(shortened(block), title=title, headers=headers)
        elif block and (not isinstance(block, Points) or block.items):
            yield block


def sections(summary: Summary) -> Iterator[Section]:
    """The sections that are not empty, in order."""
    for name, (label, build) in SECTIONS.items():
        if blocks := [*filled(summary.assessment.record, build(summary))]:
            title = _(label)
            if blocks[0].title == title:
                blocks[0] = replace(blocks[0], title="")
            yield Section(name, title, blocks)
