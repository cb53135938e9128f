"""The audit's seeded random sample, drawn from all attempts."""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from evalcore.record import Episode, Plan
from evalcore.scoring.ratings import cannot_be_scored, model_rating
from evalcore.seeded import draw

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment

DEFAULT_SIZE = 20


@dataclass(frozen=True)
class Sample:
    """Positions in `record.episodes`."""

    once: frozenset[int]
    """Every episode of the sample."""
    twice: frozenset[int]
    """Those of them that two people score."""


def planned_sizes(plan: Plan) -> tuple[int, int]:
    """How many episodes one person scores, and how many of those a second one scores too."""
    audit = plan.audit
    twice = (audit and audit.doubleScored) or 0
    return max((audit and audit.sampleSize) or DEFAULT_SIZE, twice), twice


class _Order:
    """All positions in seeded order. A new trial is put in its place without sorting again."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._ranked: list[tuple[bytes, int]] = []
        self._last_id = ""

    def of(self, episodes: Sequence[Episode]) -> list[tuple[bytes, int]]:
        known = len(self._ranked)
        if known and (known > len(episodes) or episodes[known - 1].id != self._last_id):
            known, self._ranked = 0, []
        new = range(known, len(episodes))
        ranks = [(draw(self._seed, "audit", episodes[at].id), at) for at in new]
        if len(ranks) == 1:
            insort(self._ranked, ranks[0])
        elif ranks:
            self._ranked = sorted(self._ranked + ranks)
        self._last_id = episodes[-1].id if episodes else ""
        return self._ranked


def model_rated_count(assessment: Assessment) -> int:
    """How many attempts a model has rated."""
    return sum(
        len(group.members)
        for group in assessment.groups
        if group.verdict.standing == "attempt"
        and (
            group.facts.marks.model_labelled
            or (group.facts.source == "MODEL" and group.facts.outcome != "NOT_RECORDED")
        )
    )


def sample_of(assessment: Assessment) -> Sample:
    """The sample that the plan's seed and sizes give.

    The next episode in seeded order stands in for one that a reviewer could not score. Where a
    model left some unrated, the sample grows until it holds enough of those that it did rate.
    """
    episodes, plan = assessment.record.episodes, assessment.record.plan
    seed = plan.seed or 0
    order = assessment.kept(("audit order", seed), lambda: _Order(seed)).of(episodes)

    def first(count: int, fits: Callable[[Episode], object], people: int = 1) -> frozenset[int]:
        attempts = (at for _, at in order if assessment.group_at[at].verdict.standing == "attempt")
        usable = (at for at in attempts if not cannot_be_scored(episodes[at], people))
        return frozenset(islice((at for at in usable if fits(episodes[at])), count))

    size, double = planned_sizes(plan)
    twice = first(double, lambda _episode: True, people=2)
    rated = first(min(size, model_rated_count(assessment)), model_rating)
    return Sample(first(size, lambda _episode: True) | rated | twice, twice)
