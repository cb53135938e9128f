"""The capability figures as tables, for the terminal, the page and the report."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from evalcore.capability.behind import NOT_SUCCEEDED
from evalcore.capability.cells import FLAGS, Coverage, CoverageCell
from evalcore.capability.figures import FIGURES, Unit, capability_of, filled_figures
from evalcore.capability.measure import Measure, has_logged
from evalcore.capability.wording import between, brief_text, count_text, value_text
from evalcore.figures.shares import UNCLASSIFIED
from evalcore.figures.summary import PolicyTally, Summary
from evalcore.i18n import N_, _
from evalcore.query import Query
from evalcore.record.vocabulary import FAILURE_MODES, word
from evalcore.writers.results import attempts_of, share_cell
from evalcore.writers.tables import Cell, Row, Table
from evalcore.writers.wording import fraction, number, rate, span

EXAMPLES = 3
RECOVERY = ("recoveryByEpisode", "recoveryByEvent")

_NOTES = {
    "progress": N_("Partial progress is the mean share of subtasks done."),
    "medianTimeS": N_("The median and p95 are over successes only."),
    "restrictedMeanS": N_(
        "The restricted mean is over all attempts, and counts none for more than %(limit)s s."
    ),
    "successesPerHour": N_("Throughput counts the time of failed attempts too."),
    "recoveryByEpisode": N_(
        "By episode: unaided successes, of the attempts in which something went wrong."
    ),
    "recoveryByEvent": N_(
        "By event: recovered mistakes, of those logged. One without its time, its remedy or "
        "its own evidence is unknown."
    ),
}


class _Entry(NamedTuple):
    """A row: its labels, its figure, and what leads to the attempts behind that."""

    labels: Row
    measure: Measure
    unit: Unit
    query: Query
    behind: str

    def row(self) -> Row:
        measure = self.measure

        def lead(text: str, some: Sequence[object], part: str) -> Cell:
            # The unknowns are those of every failure mode alike.
            kept = {k: v for k, v in self.query.items() if k != "failureMode" or part == ".count"}
            return Cell(text, {**kept, "behind": [self.behind + part]} if some else None)

        value = (measure.among, "") if self.behind in FIGURES else (measure.counted, ".count")
        return [
            *self.labels,
            lead(value_text(measure, self.unit), *value),
            between(measure.ci95, self.unit),
            lead(count_text(measure), measure.counted, ".count"),
            lead("?" if measure.withheld else str(measure.unknown), measure.unknowns, ".unknown"),
        ]


def _table(title: str, labels: Sequence[str], entries: Iterable[_Entry], note: str) -> Table:
    listed = list(entries)
    headers = [*labels, _("Value"), _("95% interval"), _("Count"), _("Unknown")]
    rows = [entry.row() for entry in listed]
    by_model = [entry.measure.model_verdicts for entry in listed]
    if any(by_model):
        headers.append(_("Verdicts by a model"))
        rows = [[*row, str(count)] for row, count in zip(rows, by_model, strict=True)]
    return Table(title, headers, rows, note, len(labels))


def _figures_table(summary: Summary, title: str, names: Sequence[str]) -> Table:
    policies = [policy for policy in summary.policies if policy.attempts]
    figures = {policy: capability_of(summary.assessment, policy) for policy in policies}
    several = len(summary.policies) > 1
    entries = [
        _Entry(
            ["" if at else _(FIGURES[name].label), *[policy.label] * several],
            figures[policy][name],
            FIGURES[name].unit,
            attempts_of(policy),
            name,
        )
        for name in names
        for at, policy in enumerate(policies)
    ]
    limit = number(next((each.limit for each in figures.values()), None))
    notes = [_(_NOTES[name], limit=limit) for name in names if name in _NOTES]
    if "recoveryByEvent" in names:
        attempts = (attempt for each in figures.values() for attempt in each.attempts)
        if unlogged := sum(not has_logged(e, group, "MISTAKE") for _at, e, group in attempts):
            notes.append(_("Attempts whose events were not logged: %(count)s.", count=unlogged))
    return _table(title, [_("Figure"), *[_("Policy")] * several], entries, " ".join(notes))


def capability_table(summary: Summary) -> Table:
    """Progress, time, throughput and interventions, where the record has data for them."""
    names = [name for name in filled_figures(summary.assessment) if name not in RECOVERY]
    return _figures_table(summary, _("Capability"), names)


def recovery_table(summary: Summary) -> Table:
    """Recovery by episode and by event."""
    names = [name for name in filled_figures(summary.assessment) if name in RECOVERY]
    return _figures_table(summary, _("Recovery"), names)


def mode_query(query: Query, mode: Measure) -> Query:
    """The query narrowed to the attempts that failed in this mode, however they spell it."""
    spellings = {episode.failureMode or "" for _at, episode, _group in mode.counted}
    return {**query, "behind": [f"{NOT_SUCCEEDED}.count"], "failureMode": sorted(spellings)}


def _mode_entries(labels: Row, modes: dict[str, Measure], query: Query) -> Iterator[_Entry]:
    for at, (mode, measure) in enumerate(modes.items()):
        first = [*([""] * len(labels) if at else labels), word(FAILURE_MODES, mode)]
        yield _Entry(first, measure, "share", mode_query(query, measure), NOT_SUCCEEDED)


def has_failure_modes(summary: Summary) -> bool:
    """Whether any attempt that did not succeed is classified, and may be shown."""
    modes = (capability_of(summary.assessment, each).failure_modes for each in summary.policies)
    return any(mode != UNCLASSIFIED for some in modes for mode in some)


def _examples(summary: Summary, measure: Measure) -> Cell:
    some = measure.counted[:EXAMPLES]
    ids = [episode.id for _at, episode, _group in some]
    names = (summary.assessment.numbers.label(at, "#%(number)s") for at, _episode, _group in some)
    return Cell(", ".join(names), {"id": ids})


def failure_table(summary: Summary) -> Table:
    """Each policy's failure modes, with example episodes."""
    several = len(summary.policies) > 1
    entries = [
        entry
        for policy in summary.policies
        for entry in _mode_entries(
            [policy.label] * several,
            capability_of(summary.assessment, policy).failure_modes,
            attempts_of(policy),
        )
    ]
    note = _("Shares of the attempts that did not succeed. A mode is a label, not a diagnosis.")
    table = _table(_("Failure modes"), [*[_("Policy")] * several, _("Failure mode")], entries, note)
    rows = [
        [*row, _examples(summary, entry.measure)]
        for row, entry in zip(table.rows, entries, strict=True)
    ]
    return Table(table.title, [*table.headers, _("Examples")], rows, note, table.labels)


def cell_query(policy: PolicyTally, cell: CoverageCell, **filters: str) -> Query:
    """The query for a policy's attempts in a cell."""
    return {**attempts_of(policy, **filters), **cell.filters}


def cell_success_table(summary: Summary, coverage: Coverage) -> Table:
    """Success in each cell, with thin and empty cells flagged."""
    rows: list[Row] = []
    for cell in coverage.cells:
        for policy, tally in cell.tallies.items():
            share, query = tally.figures["success"], cell_query(policy, cell, figure="success")
            labels = cell.label, policy.label, word(FLAGS, cell.flag(policy))
            unknown = "?" if share.withheld else str(share.unknown)
            numbers = unknown, rate(share), span(share.ci95), str(share.modelVerdicts)
            rows.append((*labels, share_cell(fraction(share), share, query), *numbers))
    headers = [coverage.heading, _("Policy"), _("Coverage"), _("Count"), _("Unknown"), _("Share")]
    headers.append(_("95% interval"))
    if any(policy.figures["success"].modelVerdicts for policy in summary.policies):
        headers.append(_("Verdicts by a model"))
    return Table(_("Success by cell"), headers, [row[: len(headers)] for row in rows], labels=3)


def cell_tables(summary: Summary, coverage: Coverage) -> Iterator[Table]:
    """For each other figure that the record fills, a table of cells against policies."""
    assessment = summary.assessment
    policies = [policy for policy in summary.policies if policy.attempts and not policy.withheld]
    cells = [cell for cell in coverage.cells if any(cell.tallies[p].attempts for p in policies)]

    def entry(name: str, cell: CoverageCell, policy: PolicyTally) -> Cell:
        measure = capability_of(assessment, cell.tallies[policy])[name]
        query = cell_query(policy, cell, behind=name) if measure.of else None
        return Cell(brief_text(measure, FIGURES[name].unit), query)

    headers = [coverage.heading, *(policy.label for policy in policies)]
    note = _("In brackets: the 95% interval, and what the figure is counted from.")
    for at, name in enumerate(filled_figures(assessment)):
        rows: list[Row] = [[c.label, *(entry(name, c, p) for p in policies)] for c in cells]
        yield Table(_(FIGURES[name].label), headers, rows, "" if at else note)
    if has_failure_modes(summary):
        several = len(policies) > 1
        entries = (
            each
            for cell in cells
            for policy in policies
            for each in _mode_entries(
                [cell.label, *[policy.label] * several],
                capability_of(assessment, cell.tallies[policy]).failure_modes,
                cell_query(policy, cell),
            )
        )
        labels = [coverage.heading, *[_("Policy")] * several, _("Failure mode")]
        yield _table(_("Failure modes"), labels, entries, "")


def capability_json(summary: Summary, coverage: Coverage) -> dict[str, Any]:
    """Every figure for each policy and each of its cells, as `results --json` gives them."""
    assessment = summary.assessment

    def cells(policy: PolicyTally) -> Iterator[dict[str, Any]]:
        for cell in coverage.cells:
            figures = capability_of(assessment, cell.tallies[policy]).to_json()
            levels = {name: level or None for name, level in cell.levels.items()}
            yield {"cell": levels, "flag": cell.flag(policy), **figures}

    policies = [
        {"id": policy.id, **capability_of(assessment, policy).to_json(), "cells": [*cells(policy)]}
        for policy in summary.policies
    ]
    return {"factors": list(coverage.factors), "policies": policies}
