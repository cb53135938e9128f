"""Two policies against each other, by the test that their trials allow."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from evalcore.compare.arms import Arm
from evalcore.compare.comparability import kind_of
from evalcore.compare.terms import has_ended, terms_of
from evalcore.compare.watch import Watch, read
from evalcore.i18n import _
from evalcore.stats.differences import fisher, mcnemar, newcombe, tango
from evalcore.stats.wilson import Interval

ALPHA = 0.05
Test = Literal["FISHER", "MCNEMAR", "BETTING"]


@dataclass(frozen=True)
class Contrast:
    """The success of `b` less that of `a`. With a `reason`, there is no test and no number."""

    a: Arm
    b: Arm
    reason: str | None = None
    test: Test | None = None
    pairs: int | None = None
    difference: float | None = None
    ci95: Interval | None = None
    p: float | None = None
    p_holm: float | None = None
    ahead: Arm | None = None
    """The policy that the evidence leans to, however slightly."""
    alpha: float = ALPHA

    @property
    def paired(self) -> bool:
        """Whether the trials match one to one."""
        return self.pairs is not None

    @property
    def winner(self) -> Arm | None:
        """The better policy, if the test decides. The interval has no say."""
        return self.ahead if self.p_holm is not None and self.p_holm <= self.alpha else None

    def to_json(self) -> dict[str, Any]:
        """The contrast as `compare --json` gives it."""
        return {
            "a": self.a.label,
            "b": self.b.label,
            "paired": self.paired,
            "pairs": self.pairs,
            "test": self.test,
            "difference": self.difference,
            "ci95": self.ci95,
            "p": self.p,
            "pHolm": self.p_holm,
            "better": self.winner and self.winner.label,
            "reason": self.reason,
        }


def _tested(
    a: Arm, b: Arm, test: Test, difference: float, p: float | None, **more: Any
) -> Contrast:
    more.setdefault("ahead", b if difference > 0 else a)
    return Contrast(a, b, test=test, difference=difference, p=p, p_holm=p, **more)


def _matched(a: Arm, b: Arm) -> int | None:
    """How many pairs the trials make, if they match one to one."""
    first, second = a.lineup, b.lineup
    return first.size if first and second and first.places == second.places else None


def fixed_size(a: Arm, b: Arm) -> Contrast:
    """The exact test and its interval, for a number of trials that the results did not decide."""
    if (pairs := _matched(a, b)) and a.lineup and b.lineup:
        only_a = (a.lineup.successes & ~b.lineup.successes).bit_count()
        only_b = (b.lineup.successes & ~a.lineup.successes).bit_count()
        p, interval = mcnemar(only_b, only_a, pairs), tango(only_b, only_a, pairs)
        return _tested(a, b, "MCNEMAR", (only_b - only_a) / pairs, p, ci95=interval, pairs=pairs)
    k_a, n_a, k_b, n_b = a.success.count or 0, a.success.of, b.success.count or 0, b.success.of
    p, interval = fisher(k_b, n_b, k_a, n_a), newcombe(k_b, n_b, k_a, n_a)
    return _tested(a, b, "FISHER", (k_b * n_a - k_a * n_b) / (n_a * n_b), p, ci95=interval)


def _betting(a: Arm, b: Arm, watch: Watch) -> Contrast:
    test = watch.on_success(a.cell)
    if test.mean is None or (interval := test.interval(ALPHA)) is None:
        return Contrast(a, b, _("No pair is finished yet."), pairs=0)
    mean, (low, high), sides = test.mean, interval, {"A": a, "B": b}
    if a.policy.id != watch.a:
        mean, low, high, sides = 0 - mean, -high, -low, {"A": b, "B": a}
    found = _tested(a, b, "BETTING", mean, test.p, ci95=(low, high), pairs=test.pairs)
    return replace(
        found, alpha=test.alpha, ahead=sides[test.winner] if test.winner else found.ahead
    )


def no_figure(arm: Arm) -> str | None:
    """Why the policy has no success rate, if it has none."""
    share = arm.success
    if share.withheld:
        return share.withheld
    if share.unknown:
        return _(
            "“%(policy)s” has attempts whose success is unknown (%(count)s).",
            policy=arm.label,
            count=share.unknown,
        )
    return None if share.of else _("“%(policy)s” has no attempts.", policy=arm.label)


def trials_run(arm: Arm) -> int:
    """The planned places that the whole policy has filled."""
    attempts = (group for group in arm.policy.groups if group.verdict.standing == "attempt")
    return sum(len(group.members) for group in attempts if group.facts.marks.link != "rerun")


def _within_one_record(a: Arm, b: Arm) -> Contrast:
    """Trials that may have stopped on their own results get only the test that allows for it."""
    assessment = a.assessment
    terms, run = terms_of(assessment), min(trials_run(a), trials_run(b))
    short = run < terms.pairs
    if terms.lapsed and short:
        return Contrast(
            a, b, _("Watching no longer holds, so only all the planned trials can decide.")
        )
    stopped = short and has_ended(assessment)
    watch = read(assessment).watch if terms.analysis.watch or stopped else None
    scheduled = watch and {a.policy.id, b.policy.id} == {watch.a, watch.b}
    if watch and scheduled and (terms.analysis.watch or watch.test.pairs == run):
        return _betting(a, b, watch)
    return fixed_size(a, b)


def contrast(a: Arm, b: Arm) -> Contrast:
    """`b` against `a`, or the reason why there can be no verdict."""
    if kind_of(a.assessment.record) != kind_of(b.assessment.record):
        return Contrast(a, b, _("The records differ in mode, evidence level or subject."))
    if reason := no_figure(a) or no_figure(b):
        return Contrast(a, b, reason, pairs=_matched(a, b))
    return _within_one_record(a, b) if a.assessment is b.assessment else fixed_size(a, b)
