"""Replays summed up by role and configuration. They count in no other figure."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from evalcore.record import Record
from evalcore.record.replay import COMPARISONS, ROLES, Grade, Replay
from evalcore.replays.rubrics import Scheme, rubric_name
from evalcore.replays.rules import Judge, Rules, plain
from evalcore.stats.times import quantile


def _median(values: Iterable[float | None]) -> float | None:
    """The median, unless a value is missing: the rest may be the cheap or the quick ones."""
    every = list(values)
    known = sorted(value for value in every if value is not None)
    return quantile(known, 0.5) if len(known) == len(every) else None


def has_run(replay: Replay) -> bool:
    """Whether anything is known of the replay's run."""
    signs = replay.output, replay.ranModel, replay.durationS, replay.cost, replay.grade
    return any(sign is not None for sign in signs)


@dataclass
class Configuration:
    """The replays of one role, agent and model, under one rubric and one judge."""

    scheme: Scheme
    judge: Judge
    replays: list[Replay] = field(default_factory=list)

    @property
    def grades(self) -> list[Grade]:
        """The grades that have come in."""
        return [replay.grade for replay in self.replays if replay.grade]

    @property
    def scores(self) -> dict[str, float | None]:
        """Each criterion's mean over the graded replays."""
        grades = self.grades
        return {
            name: sum(grade.scores[name] for grade in grades) / len(grades) if grades else None
            for name in self.scheme.criteria
        }

    @property
    def comparisons(self) -> dict[str, int]:
        """How many were worse than, the same as and better than the original."""
        counts: Counter[str] = Counter(grade.comparison for grade in self.grades)
        return {name: counts[name] for name in COMPARISONS}

    @property
    def ran_models(self) -> Counter[str | None]:
        """The models that actually ran. It is never assumed to be the one asked for."""
        return Counter(replay.ranModel or None for replay in self.replays if has_run(replay))

    @property
    def medians(self) -> dict[str, float | None]:
        """Time and the role's cost over the replays that ran; the judge's over the graded."""
        ran = list(filter(has_run, self.replays))
        return {
            "durationS": _median(replay.durationS for replay in ran),
            "cost": _median(replay.cost for replay in ran),
            "judgeCost": _median(replay.judgeCost for replay in ran if replay.grade),
        }

    def to_json(self) -> dict[str, Any]:
        """The row as `summary --json` gives it."""
        first = self.replays[0]
        return {
            "role": first.role,
            "rubric": self.scheme.id,
            "agent": first.agent,
            "model": first.model,
            "judge": self.judge.name,
            "judgeModel": self.judge.model,
            "n": len(self.replays),
            "graded": len(self.grades),
            "scores": self.scores,
            "comparisons": self.comparisons,
            "ranModels": [{"model": name, "count": n} for name, n in self.ran_models.items()],
            "medians": self.medians,
        }


def configurations(record: Record) -> list[Configuration]:
    """The rows of the table, by role. A replay that breaks a rule is in none of them."""
    rules = Rules(record)
    rows: dict[tuple[object, ...], Configuration] = {}
    for replay in filter(rules.is_sound, record.replays):
        judge, rubric = rules.judge_of(replay), rubric_name(replay)
        if replay.grade and not judge.model:
            judge = judge._replace(model=replay.grade.judgeModel)
        names = map(plain, (replay.agent, replay.model, *judge))
        key = (list(ROLES).index(replay.role), rubric, *names)
        rows.setdefault(key, Configuration(rules.schemes[rubric], judge)).replays.append(replay)
    return [rows[key] for key in sorted(rows)]
