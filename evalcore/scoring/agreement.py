"""How well raters agree on the random sample, and whether that is enough to show figures.

Disputed episodes are left out: they were picked for disagreeing, so they say nothing of the rest.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from evalcore.i18n import N_
from evalcore.record.scoring import Label
from evalcore.scoring.ratings import first_ratings, model_labels, model_rating
from evalcore.scoring.sample import model_rated_count, planned_sizes, sample_of
from evalcore.stats.agreement import Agreement, cohen_kappa, krippendorff_alpha

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment

State = Literal["unused", "unscored", "below", "passed", "no threshold"]

PAIRINGS = {"modelHuman": N_("Model against person"), "humanHuman": N_("Person against person")}


class Pair(NamedTuple):
    """Two raters' outcomes for the episode at a position."""

    at: int
    first: str | None
    second: str | None


@dataclass(frozen=True)
class Pairing:
    """One kind of pair of raters, and their agreement on succeeded or not."""

    pairs: list[Pair]
    applies: bool
    owed: int
    """How many more episodes must be scored before it counts as measured."""
    threshold: float | None

    @cached_property
    def measured(self) -> Agreement:
        """The count, the observed agreement and Cohen's kappa."""
        return cohen_kappa((p.first == "SUCCESS", p.second == "SUCCESS") for p in self.pairs)

    @property
    def state(self) -> State:
        """Where it stands against the plan."""
        if not self.applies:
            return "unused"
        if self.owed:
            return "unscored"
        if self.threshold is None:
            return "no threshold"
        # Kappa is undefined only where every label gives one answer, which is full agreement.
        kappa = self.measured.kappa
        return "below" if kappa is not None and kappa < self.threshold else "passed"


def audited(assessment: Assessment) -> dict[int, list[Label]]:
    """Each person's first rating, for the attempts that were looked at as part of the sample."""

    def compute() -> dict[int, list[Label]]:
        groups = (g for g in assessment.groups if g.facts.marks.audited)
        places = sorted(at for g in groups if g.verdict.standing == "attempt" for at in g.members)
        return {at: first_ratings(assessment.record.episodes[at]) for at in places}

    return assessment.cached("audited", compute)


def _owed(assessment: Assessment, short_by: int, people: int) -> int:
    """A plan that gives a size has fixed which episodes they are, and not only how many."""
    audit = assessment.record.plan.audit
    if short_by > 0 or not audit or not (audit.sampleSize if people == 1 else audit.doubleScored):
        return max(short_by, 0)
    sample, ratings = sample_of(assessment), audited(assessment)
    planned = sample.once if people == 1 else sample.twice
    return sum(len(ratings.get(at, ())) < people for at in planned)


def model_verdicts(assessment: Assessment) -> list[set[int]]:
    """The attempts whose verdict is a model's, as they are grouped."""
    return [
        group.members
        for group in assessment.groups
        if group.verdict.source == "MODEL"
        and group.verdict.standing == "attempt"
        and group.verdict.outcome != "NOT_RECORDED"
    ]


def _in_force(assessment: Assessment) -> Counter[str | None]:
    """Verdicts by model, so that one tried on the sample alone does not vouch for another."""
    episodes = assessment.record.episodes
    if len({label.by for at in audited(assessment) for label in model_labels(episodes[at])}) < 2:
        return Counter()
    labels = (model_labels(episodes[at]) for some in model_verdicts(assessment) for at in some)
    return Counter(some[-1].by for some in labels if some)


def _model_human(assessment: Assessment, attempts: int) -> Pairing:
    record = assessment.record
    scored = {at: people[0].outcome for at, people in audited(assessment).items() if people}
    in_force = _in_force(assessment)
    models = ((at, model_rating(record.episodes[at], in_force)) for at in scored)
    pairs = [Pair(at, said, scored[at]) for at, said in models if said]
    size, _twice = planned_sizes(record.plan)
    rated = model_rated_count(assessment)
    short_by = max(min(size, attempts) - len(scored), min(size, rated) - len(pairs))
    applies = bool(model_verdicts(assessment))
    owed = _owed(assessment, short_by, 1) if applies else 0
    return Pairing(pairs, applies, owed, record.plan.minKappa)


def _human_human(assessment: Assessment, attempts: int) -> Pairing:
    pairs = []
    for at, people in audited(assessment).items():
        if len(people) > 1:
            # By name, so that each person keeps to one side whoever scored the episode first.
            one, other = sorted(people[:2], key=lambda label: label.by or "")
            pairs.append(Pair(at, one.outcome, other.outcome))
    plan = assessment.record.plan
    _size, twice = planned_sizes(plan)
    owed = _owed(assessment, min(twice, attempts) - len(pairs), 2)
    return Pairing(pairs, twice > 0, owed, plan.minKappa)


def agreements(assessment: Assessment) -> dict[str, Pairing]:
    """Each agreement by its name in `PAIRINGS`."""

    def compute() -> dict[str, Pairing]:
        groups = assessment.groups
        attempts = sum(len(g.members) for g in groups if g.verdict.standing == "attempt")
        return {
            "modelHuman": _model_human(assessment, attempts),
            "humanHuman": _human_human(assessment, attempts),
        }

    return assessment.cached("agreements", compute)


def alpha_of_people(assessment: Assessment) -> float | None:
    """Krippendorff's alpha, where three or more people share the double scoring."""
    shared = [people for people in audited(assessment).values() if len(people) > 1]
    if len({label.by for people in shared for label in people}) < 3:
        return None
    return krippendorff_alpha([one.outcome == "SUCCESS" for one in people] for people in shared)
