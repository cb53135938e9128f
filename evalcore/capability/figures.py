"""The capability figures, each defined once, and their values for some attempts of one policy."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from typing import Any, Literal

from evalcore.capability import interventions, recovery, times
from evalcore.capability.failures import failure_modes
from evalcore.capability.measure import Attempts, Measure, attempts_in
from evalcore.capability.progress import progress
from evalcore.checks.assessment import Assessment
from evalcore.figures.summary import Tally, summary_of
from evalcore.i18n import N_
from evalcore.record import Plan

Unit = Literal["share", "seconds", "ratio", "rate"]
Input = Literal["subtasks", "durations", "limit", "reference", "events", "paths", "mistakes"]


@dataclass(frozen=True)
class Figure:
    """The definition of a figure. It is shown for records that have all that it `needs`."""

    label: str
    unit: Unit
    needs: set[Input]
    measure: Callable[["Capability"], Measure]


FIGURES = {
    "progress": Figure(
        N_("Partial progress"), "share", {"subtasks"}, lambda c: progress(c.attempts, c.plan)
    ),
    "medianTimeS": Figure(
        N_("Time to success, median"), "seconds", {"durations"}, lambda c: c.timing.quantile(0.5)
    ),
    "p95TimeS": Figure(
        N_("Time to success, p95"), "seconds", {"durations"}, lambda c: c.timing.quantile(0.95)
    ),
    "restrictedMeanS": Figure(
        N_("Time to success, restricted mean"),
        "seconds",
        {"durations", "limit"},
        lambda c: c.timing.restricted_mean(c.limit),
    ),
    "successesPerHour": Figure(
        N_("Successes an hour"), "rate", {"durations"}, lambda c: times.throughput(c.attempts)
    ),
    "relativeThroughput": Figure(
        N_("Throughput relative to a person"),
        "ratio",
        {"durations", "reference"},
        lambda c: times.relative_throughput(c.attempts, c.plan),
    ),
    "interventionsPerAttempt": Figure(
        N_("Interventions an attempt"),
        "rate",
        {"events"},
        lambda c: interventions.per_attempt(c.attempts),
    ),
    "interventionsPerHour": Figure(
        N_("Interventions an autonomous hour"),
        "rate",
        {"events", "durations"},
        lambda c: interventions.per_hour(c.attempts),
    ),
    "recoveryByEpisode": Figure(
        N_("Recovery by episode"), "share", {"paths"}, lambda c: recovery.by_episode(c.attempts)
    ),
    "recoveryByEvent": Figure(
        N_("Recovery by event"), "share", {"mistakes"}, lambda c: recovery.by_event(c.attempts)
    ),
}


class Capability:
    """The figures of a tally, each worked out when it is first asked for."""

    def __init__(self, assessment: Assessment, tally: Tally) -> None:
        self.assessment = assessment
        self.plan: Plan = assessment.record.plan
        self.tally = tally
        self._measures: dict[str, Measure] = {}

    @cached_property
    def attempts(self) -> Attempts:
        """Its attempts; none while they are withheld, so that no figure can give them away."""
        return () if self.tally.withheld else attempts_in(self.assessment, self.tally)

    @cached_property
    def timing(self) -> times.Timing:
        """What its attempts tell of the time to success."""
        return times.Timing.of(self.assessment, self.attempts)

    @property
    def limit(self) -> float:
        """Where the restricted mean ends: the same for every policy and cell of a record."""
        return self.assessment.cached("limit", lambda: times.shortest_limit(self.assessment))

    @cached_property
    def failure_modes(self) -> dict[str, Measure]:
        """The share of each failure mode."""
        return failure_modes(self.attempts)

    def __getitem__(self, name: str) -> Measure:
        if self.tally.withheld:
            return Measure(self.tally.attempts, withheld=self.tally.withheld)
        if name not in self._measures:
            found = FIGURES[name].measure(self)
            by_model = self.tally.figures["success"].modelVerdicts
            self._measures[name] = found if by_model else replace(found, by_model=0)
        return self._measures[name]

    def to_json(self) -> dict[str, Any]:
        """Success and every other figure, as `results --json` gives them."""
        figures = {"success": self.tally.figures["success"].to_json()}
        figures |= {name: self[name].to_json() for name in FIGURES}
        modes = {mode: measure.to_json() for mode, measure in self.failure_modes.items()}
        return {"attempts": self.tally.attempts, "figures": figures, "failureModes": modes}


def capability_of(assessment: Assessment, tally: Tally) -> Capability:
    """The figures of a policy, or of a part of one."""
    return assessment.cached(("capability", tally), lambda: Capability(assessment, tally))


def _inputs(assessment: Assessment) -> set[Input]:
    record = assessment.record
    groups = [group for group in assessment.groups if group.verdict.standing == "attempt"]
    tried = {group.task for group in groups}
    tasks = [task for task in record.plan.tasks if task.id in tried]
    logs = [
        episode.events
        for episode, group in zip(record.episodes, assessment.group_at, strict=True)
        if episode.events is not None and group.verdict.standing == "attempt"
    ]
    present: dict[Input, bool] = {
        "subtasks": any(task.subtasks for task in tasks),
        "durations": any(group.facts.timed for group in groups),
        "limit": isfinite(times.shortest_limit(assessment)),
        "reference": any(task.humanReferenceS for task in tasks),
        "events": bool(logs),
        "paths": any(logs) or any(group.facts.path != "UNKNOWN" for group in groups),
        "mistakes": any(event.kind == "MISTAKE" for log in logs for event in log),
    }
    return {name for name, there in present.items() if there}


def filled_figures(assessment: Assessment) -> list[str]:
    """The names of the figures that this record has data for and may show."""
    if all(policy.withheld for policy in summary_of(assessment).policies):
        return []
    inputs = assessment.cached("capability inputs", lambda: _inputs(assessment))
    return [name for name, figure in FIGURES.items() if figure.needs <= inputs]
