"""Coverage cells: a policy's attempts split by the factors of their tasks and scenes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any, Literal

from evalcore.checks.assessment import Assessment, Group
from evalcore.checks.findings import listed
from evalcore.errors import InputError
from evalcore.figures.summary import PolicyTally, Tally, summary_of
from evalcore.i18n import N_, _
from evalcore.record import Plan
from evalcore.record.analysis import Analysis
from evalcore.record.validation import quoted

MAX_COMBINATIONS = 200
"""Past this many, only the combinations that are planned or were run are cells."""

Flag = Literal["empty", "thin"]
FLAGS = {"empty": N_("Empty"), "thin": N_("Thin")}

_Levels = tuple[str, ...]


@dataclass(frozen=True)
class CoverageCell:
    """One combination of levels, with a tally for each policy. A blank level was not recorded."""

    levels: dict[str, str]
    filters: dict[str, list[str]]
    """The part of a query that finds its attempts."""
    tallies: dict[PolicyTally, Tally]
    least: int

    @property
    def label(self) -> str:
        """Its levels."""
        return " · ".join(level or _("Not recorded") for level in self.levels.values())

    def flag(self, policy: PolicyTally) -> Flag | None:
        """Whether a policy has no attempts here, or too few."""
        attempts = self.tallies[policy].attempts
        return "empty" if not attempts else "thin" if attempts < self.least else None


@dataclass(frozen=True)
class Coverage:
    """The cells of some factors. With no factors, each task is a cell."""

    factors: tuple[str, ...]
    cells: list[CoverageCell]

    @property
    def heading(self) -> str:
        """What a cell's label is made of."""
        return " · ".join(self.factors) or _("Task")


def least_attempts(plan: Plan) -> int:
    """A cell with fewer attempts is thin."""
    return (plan.analysis or Analysis.trusted()).minCellSize


def target_cells(plan: Plan) -> list[dict[str, str]]:
    """The cells that the plan's cohort must cover."""
    return [cell for cell in plan.cohort.targetCells if cell] if plan.cohort else []


def named_factors(plan: Plan) -> tuple[str, ...]:
    """Every factor that the plan names, the chosen ones first."""
    sets: list[Any] = [plan.analysis.factors if plan.analysis else ()]
    sets += [task.factors for task in plan.tasks] + [scene.factors for scene in plan.scenes]
    return tuple(dict.fromkeys(name for some in sets + target_cells(plan) for name in some or ()))


def default_factors(plan: Plan) -> tuple[str, ...]:
    """The factors that the plan splits results by: those that it chose, or else all."""
    chosen = plan.analysis.factors if plan.analysis else ()
    return tuple(dict.fromkeys(chosen)) or named_factors(plan)


def _combinations(plan: Plan, factors: _Levels, run: Sequence[_Levels]) -> list[_Levels]:
    lookup = plan.factors_lookup()
    planned = [lookup(task.id, scene) for task in plan.tasks for scene in task.scenes or (None,)]
    named = [tuple(cell.get(name, "") for name in factors) for cell in planned + target_cells(plan)]
    every = [*named, *sorted(run)]
    axes = [dict.fromkeys(cell[at] for cell in every if cell[at]) for at in range(len(factors))]
    crossed = product(*axes) if prod(map(len, axes)) <= MAX_COMBINATIONS else filter(all, named)
    ranks = [{level: rank for rank, level in enumerate(axis)} for axis in axes]
    return sorted(
        {*crossed, *run},
        key=lambda cell: [rank.get(lvl, len(rank)) for rank, lvl in zip(ranks, cell, strict=True)],
    )


def _split(assessment: Assessment, policy: PolicyTally, factors: _Levels) -> dict[_Levels, Tally]:
    lookup, episodes = assessment.record.plan.factors_lookup(), assessment.record.episodes
    found: defaultdict[_Levels, list[Group]] = defaultdict(list)
    for group in policy.groups:
        if group.verdict.standing != "attempt":
            continue
        by_scene: defaultdict[str | None, list[int]] = defaultdict(list)
        for at in group.members:
            by_scene[episodes[at].sceneId].append(at)
        by_cell: defaultdict[_Levels, set[int]] = defaultdict(set)
        for scene, members in by_scene.items():
            levels = lookup(group.task, scene)
            by_cell[tuple(levels.get(name, "") for name in factors)].update(members)
        for cell, some in by_cell.items():
            found[cell].append(replace(group, members=some))
    return {cell: Tally(None, groups, policy.withheld) for cell, groups in found.items()}


def _coverage(assessment: Assessment, factors: _Levels) -> Coverage:
    plan, policies = assessment.record.plan, summary_of(assessment).policies
    if factors:
        split = {policy: _split(assessment, policy, factors) for policy in policies}
        keys = _combinations(plan, factors, [cell for some in split.values() for cell in some])
    else:
        split = {policy: {(task.id or "",): task for task in policy.tasks} for policy in policies}
        keys = list(dict.fromkeys(cell for some in split.values() for cell in some))
    cells = []
    for key in keys:
        levels = dict(zip(factors or ("task",), key, strict=True))
        pairs = [f"{name}={level}" for name, level in levels.items()]
        tallies = {p: split[p].get(key) or Tally(None, (), p.withheld) for p in policies}
        filters = {"cell": pairs} if factors else {"task": list(key)}
        cells.append(CoverageCell(levels, filters, tallies, least_attempts(plan)))
    return Coverage(factors, cells)


def coverage_of(assessment: Assessment, factors: Sequence[str] | None = None) -> Coverage:
    """The cells of these factors, of "task" alone, or of those that the plan splits results by."""
    plan = assessment.record.plan
    chosen = default_factors(plan) if factors is None else tuple(dict.fromkeys(factors))
    named = named_factors(plan)
    if chosen == ("task",) and "task" not in named:
        chosen = ()
    for name in chosen:
        if name not in named:
            message = _(
                "%(name)s is not a factor of the plan. It has: %(factors)s.",
                name=quoted(name),
                factors=listed(named, 10) or _("none"),
            )
            raise InputError(message)
    return assessment.cached(("coverage", chosen), lambda: _coverage(assessment, chosen))
