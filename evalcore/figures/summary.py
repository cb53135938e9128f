"""The figures of a record: for each policy, and within it for each suite and task."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evalcore.checks.assessment import Assessment, Group
from evalcore.checks.counting import Verdict
from evalcore.checks.findings import Status
from evalcore.figures.shares import SAFETY_CELLS, SHARES, Share, safety_cell
from evalcore.figures.violations import Violations, violations
from evalcore.i18n import _
from evalcore.record.vocabulary import OUTCOMES


class Tally:
    """The counts and shares of some entries of one policy."""

    def __init__(
        self, name: str | None, groups: Sequence[Group], withheld: str | None, pooled: bool = False
    ) -> None:
        self.id = name
        self.groups = groups
        self.withheld = withheld
        """Why all that rests on verdicts is held back, the outcomes and safety cells too."""
        self.verdicts: Counter[Verdict] = Counter()
        """The attempts, by how they count."""
        self.standings: Counter[str] = Counter()
        for group in groups:
            self.standings[group.verdict.standing] += len(group.members)
            if group.verdict.standing == "attempt":
                self.verdicts[group.verdict] += len(group.members)
        self.attempts = self.standings["attempt"]
        self._pooled = pooled

    @cached_property
    def figures(self) -> dict[str, Share]:
        """Each share by its name."""
        everything = self.withheld if self._pooled else None
        return {
            name: figure.over(self.verdicts, self.withheld).held_back(everything)
            for name, figure in SHARES.items()
        }

    @property
    def outcomes(self) -> dict[str, int]:
        """Attempts by outcome, for the outcomes that occur."""
        counts: Counter[str] = Counter()
        for verdict, times in self.verdicts.items():
            counts[verdict.outcome] += times
        return {} if self.withheld else {name: counts[name] for name in OUTCOMES if counts[name]}

    @property
    def safety(self) -> dict[str, int]:
        """Attempts by safety cell. The five add up to the attempts."""
        cells = dict.fromkeys(SAFETY_CELLS, 0)
        for verdict, times in self.verdicts.items():
            cells["undetermined" if self.withheld else safety_cell(verdict)] += times
        return cells

    def positions(self) -> list[int]:
        """Where its attempts are in `record.episodes`."""
        groups = (group for group in self.groups if group.verdict.standing == "attempt")
        return sorted(at for group in groups for at in group.members)

    def to_json(self) -> dict[str, Any]:
        """The tally as `summary --json` gives it."""
        return {
            "id": self.id,
            "attempts": self.attempts,
            "outcomes": self.outcomes,
            "safety": self.safety,
            "figures": {name: share.to_json() for name, share in self.figures.items()},
        }


def _grouped(
    names: Iterable[str | None], pairs: Iterable[tuple[str | None, Group]]
) -> dict[str | None, list[Group]]:
    """Groups under the plan's names in its order, then under any others, the unnamed last."""
    found: defaultdict[str | None, list[Group]] = defaultdict(list)
    for name, group in pairs:
        found[name].append(group)
    others = sorted(found, key=lambda name: (name is None, name))
    return {name: found[name] for name in dict.fromkeys([*names, *others])}


class PolicyTally(Tally):
    """One policy's figures. Its `id` is `None` for entries that name no policy."""

    def __init__(self, name: str | None, groups: Sequence[Group], assessment: Assessment) -> None:
        blind = name is None and any(group.facts.marks.blind for group in groups)
        reason = _("Blind: these trials are of several policies.") if blind else assessment.withheld
        super().__init__(name, groups, reason, blind)
        self.assessment = assessment
        self.label = name or (_("Blind trials") if blind else _("Policy not recorded"))
        counts = [task.episodes or 0 for task in assessment.record.plan.tasks]
        in_plan = name is not None or not assessment.record.policies
        self.planned = sum(counts) if in_plan and counts and all(counts) else None

    @cached_property
    def tasks(self) -> list[Tally]:
        """A tally for each task."""
        planned = (task.id for task in self.assessment.record.plan.tasks)
        return self._split(_grouped(planned, ((group.task, group) for group in self.groups)))

    @cached_property
    def suites(self) -> list[Tally]:
        """A tally for each suite that the plan names."""
        tasks = self.assessment.record.plan.tasks
        suite: dict[str | None, str] = {task.id: task.suite for task in tasks if task.suite}
        pairs = ((suite[group.task], group) for group in self.groups if group.task in suite)
        return self._split(_grouped(suite.values(), pairs))

    @property
    def task_mean(self) -> dict[str, Any]:
        """Success as the mean over tasks with equal weights. A task not yet run is unknown."""
        planned = {task.id for task in self.assessment.record.plan.tasks}
        tasks = [task for task in self.tasks if task.attempts or task.id in planned]
        shares = [task.figures["success"] for task in tasks]
        ends = zip(*(share.bounds or (0.0, 1.0) for share in shares), strict=True)
        bounds = [sum(end) / len(shares) for end in ends]
        known = self.attempts and not self.withheld
        exact = known and all(share.value is not None for share in shares)
        value = bounds[0] if exact else None
        return {"tasks": len(shares), "value": value, "bounds": bounds if known else None}

    @cached_property
    def violations(self) -> list[Violations]:
        """For each spec, the episodes that violated it."""
        return violations(self.assessment.record, self.groups)

    def _split(self, groups: dict[str | None, list[Group]]) -> list[Tally]:
        return [Tally(name, some, self.withheld, self._pooled) for name, some in groups.items()]

    def to_json(self) -> dict[str, Any]:
        """The policy as `summary --json` gives it."""
        return super().to_json() | {
            "planned": self.planned,
            "practice": self.standings["practice"],
            "withdrawn": self.standings["withdrawn"],
            "successMeanOverTasks": self.task_mean,
            "specs": [spec.to_json(self.assessment.record) for spec in self.violations],
            "suites": [suite.to_json() for suite in self.suites],
            "tasks": [task.to_json() for task in self.tasks],
        }


@dataclass(frozen=True)
class Summary:
    """A record's status and figures. Policies are never pooled."""

    assessment: Assessment
    policies: list[PolicyTally]

    @property
    def status(self) -> Status:
        """The record's status."""
        return self.assessment.status


def summary_of(assessment: Assessment) -> Summary:
    """The figures of an assessed record."""

    def compute() -> Summary:
        groups, listed = assessment.groups, assessment.basis.policies
        found = _grouped(listed, ((group.policy, group) for group in groups))
        # While blind, an empty row under a policy's own name would only mislead.
        blind = any(group.facts.marks.blind and group.policy not in listed for group in groups)
        shown = {name: some for name, some in found.items() if some or not blind}
        return Summary(assessment, [PolicyTally(*item, assessment) for item in shown.items()])

    return assessment.cached("summary", compute)
