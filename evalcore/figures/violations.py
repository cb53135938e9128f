"""The violations of each safety spec, in that spec's own unit. There is no combined score."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from evalcore.checks.assessment import Group
from evalcore.record import Record, SafetySpec


@dataclass(frozen=True)
class Violations:
    """The entries that violated one spec, attempts or not. No `id`: they name no spec."""

    id: str | None
    spec: SafetySpec | None
    positions: list[int]
    practice: int
    """How many of them are not attempts."""
    worst: float | None

    def to_json(self, record: Record) -> dict[str, Any]:
        """The spec as `summary --json` gives it."""
        return {
            "id": self.id,
            "episodes": [record.episodes[at].id for at in self.positions],
            "notAttempts": self.practice,
            "worst": self.worst,
            "unit": self.spec.unit if self.spec else None,
        }


def _worst(values: list[float], spec: SafetySpec | None) -> float | None:
    if spec and spec.bound and values:
        return max(values) if spec.bound == "MAX" else min(values)
    return values[0] if len(set(values)) == 1 else None


def violations(record: Record, groups: Iterable[Group]) -> list[Violations]:
    """Every spec of the plan, then any other that these entries say they violated."""
    specs: dict[str | None, SafetySpec] = {spec.id: spec for spec in record.plan.safetySpecs}
    by_spec: dict[str | None, list[Group]] = {name: [] for name in specs}
    for group in groups:
        if group.facts.safety == "VIOLATION_OBSERVED":
            named: list[str | None] = [*sorted(group.facts.marks.named_specs)]
            for name in named or [None]:
                by_spec.setdefault(name, []).append(group)
    found = []
    for name, some in by_spec.items():
        positions = sorted(at for group in some for at in group.members)
        others = sum(len(group.members) for group in some if group.verdict.standing != "attempt")
        seen = (record.episodes[at].worstViolations or {} for at in positions)
        worst = _worst([values[name] for values in seen if name in values], specs.get(name))
        found.append(Violations(name, specs.get(name), positions, others, worst))
    return found
