"""The report's plots and capability tables, each where the record's data fills it."""

from collections.abc import Iterator
from typing import Any

from evalcore.capability import tables
from evalcore.capability.allocation import allocation_table
from evalcore.capability.cells import coverage_of, default_factors, named_factors
from evalcore.capability.figures import filled_figures
from evalcore.compare.comparison import comparison_of
from evalcore.figures.summary import Summary, summary_of
from evalcore.i18n import _
from evalcore.report import curves, plots
from evalcore.report.blocks import Block
from evalcore.report.sections import cell_details, filled
from evalcore.report.terms import is_agent
from evalcore.writers.results import specs_table
from web.app import App
from web.events import Event, action
from web.waiting import work_out

FACTORS, DETAILS = "report.factors", "report.details"


def _cards(summary: Summary) -> Iterator[list[Block | None]]:
    policies, comparison = summary.policies, comparison_of(summary.assessment)
    if plots.shown(policies):
        yield [plots.success_plot(policies, notes=False), curves.differences_plot(comparison)]
    yield [curves.running_plot(comparison)]
    yield [plots.outcomes_plot(policies)]
    yield [plots.safety_plot(policies), specs_table(policies)]
    if not is_agent(summary.assessment.record):
        yield [tables.capability_table(summary), curves.time_plot(summary)]
        yield [tables.recovery_table(summary)]
    if tables.has_failure_modes(summary):
        yield [tables.failure_table(summary)]


def _chosen(app: App) -> list[str]:
    """The factors to split by. One that has left the plan is forgotten."""
    plan = app.record.plan
    wanted = app.draft.state.get(FACTORS, default_factors(plan))
    return [name for name in named_factors(plan) if name in wanted]


def view(app: App) -> dict[str, Any] | None:
    summary = summary_of(app.assessment)
    if not any(policy.attempts for policy in summary.policies):
        # A violation in practice is listed even before the first attempt.
        specs = [*filled(app.record, [specs_table(summary.policies)])]
        return {"cards": [specs]} if specs and app.record.episodes else None
    chosen, opened = _chosen(app), app.draft.state.get(DETAILS, False)

    def context() -> dict[str, Any]:
        coverage, factors = coverage_of(app.assessment, chosen), named_factors(app.record.plan)
        heat_map = plots.heat_map(summary.policies, coverage)
        details = cell_details(summary, coverage) if opened else []
        return {
            "cards": [card for some in _cards(summary) if (card := [*filled(app.record, some)])],
            "heat_map": heat_map,
            "factors": {name: name in chosen for name in factors},
            "has_details": heat_map and filled_figures(app.assessment) and not is_agent(app.record),
            "opened": opened,
            "details": [*filled(app.record, details)],
            "allocation": [*filled(app.record, [allocation_table(summary)])] if factors else [],
        }

    return app.assessment.cached(("report", opened, *chosen), context)


@action
def split_by(app: App, event: Event) -> None:
    app.draft.state[FACTORS] = set(_chosen(app)) ^ {event.data["factor"]}


@action
async def toggle_details(app: App, event: Event) -> None:
    """They are worked out only on request: each needs its own bootstrap."""
    draft, opening = app.draft, not app.draft.state.get(DETAILS)
    if opening:
        async with app.progress(_("Results")) as step:
            split = coverage_of(draft.assessment, _chosen(app))
            await work_out(draft, step, figures=True, split=split)
    draft.state[DETAILS] = opening
