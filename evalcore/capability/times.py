"""How long success takes, and how many successes an hour brings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from math import fsum, inf, isfinite

from evalcore.capability.measure import HOUR, Attempt, Attempts, Measure, duration_of
from evalcore.checks.assessment import Assessment
from evalcore.record import Plan
from evalcore.stats.bootstrap import ratio_interval
from evalcore.stats.times import Curve, kaplan_meier, quantile, quantile_interval

_INSTANT = 1e-9
"""Less time than this counts as none, so that no rate overflows."""


def quantile_measure(ordered: Sequence[float], unknown: int, q: float) -> Measure:
    """A quantile of ascending times, where `unknown` more could have taken any time.

    >>> quantile_measure([10, 20, 30], 0, 0.5).value, quantile_measure([10, 20, 30], 1, 0.5).bounds
    (20.0, (15.0, 25.0))
    """
    total = len(ordered) + unknown
    low = quantile([*[0.0] * unknown, *ordered], q)
    if low is None:
        return Measure(0)
    if not unknown:
        return Measure(total, value=low, ci95=quantile_interval(ordered, q), bounds=(low, low))
    bounded = (total - 1) * q <= len(ordered) - 1
    high = quantile([*ordered, *[ordered[-1]] * unknown], q) if bounded else None
    return Measure(total, unknown, bounds=(low, high))


@dataclass(frozen=True)
class Timing:
    """Some attempts, sorted by what they tell of the time to success."""

    attempts: Attempts
    successes: Attempts
    """Those that succeeded or may have."""
    seconds: list[float]
    """Of the successes that were timed, ascending."""
    unknowns: Attempts
    """Successes with no duration, and attempts that may or may not have succeeded."""
    censored: list[float]
    """When the time-outs were ended."""

    @classmethod
    def of(cls, assessment: Assessment, attempts: Attempts) -> "Timing":
        """The timing of these attempts."""
        successes, seconds, unknowns, censored = [], [], [], []
        for attempt in attempts:
            _at, episode, group = attempt
            took, verdict = duration_of(episode, group), group.verdict
            if verdict.succeeded is not False:
                successes.append(attempt)
                if verdict.succeeded and took is not None:
                    seconds.append(took)
                else:
                    unknowns.append(attempt)
            elif verdict.outcome == "TIMEOUT":
                # With no duration and no limit it stays at risk, as a failure does.
                ended = assessment.limits_of(episode).timeLimitS if took is None else took
                censored.append(inf if ended is None else ended)
        return cls(attempts, successes, sorted(seconds), unknowns, censored)

    def quantile(self, q: float) -> Measure:
        """A quantile over the successes."""
        found = quantile_measure(self.seconds, len(self.unknowns), q)
        return replace(found, among=self.successes, unknowns=self.unknowns)

    @cached_property
    def curves(self) -> tuple[Curve, Curve] | None:
        """The Kaplan-Meier curve if no unknown attempt succeeded, and if all did at once."""
        failed = len(self.attempts) - len(self.successes) - len(self.censored)
        unknown = len(self.unknowns)
        slowest = fastest = kaplan_meier(self.seconds, self.censored, failed + unknown)
        if unknown:
            fastest = kaplan_meier([0.0] * unknown + self.seconds, self.censored, failed)
        return slowest and fastest and (slowest, fastest)

    def restricted_mean(self, limit: float) -> Measure:
        """The area under the curve up to `limit`. The curve's own band gives its interval."""
        if not self.curves or not isfinite(limit):
            return Measure(0)
        slowest, fastest = self.curves
        total, mean = len(self.attempts), slowest.restricted_mean(limit)
        found = Measure(total, len(self.unknowns), among=self.attempts, unknowns=self.unknowns)
        found = replace(found, bounds=(fastest.restricted_mean(limit), mean))
        if self.unknowns:
            return found
        low = Curve([step._replace(survival=step.low) for step in slowest.steps])
        high = Curve([step._replace(survival=step.high) for step in slowest.steps])
        band = low.restricted_mean(limit), high.restricted_mean(limit)
        return replace(found, value=mean, ci95=band if band[0] < band[1] else None)


def shortest_limit(assessment: Assessment) -> float:
    """The time that every attempt was allowed; infinite if the plan sets no limit."""
    limits = assessment.basis.limits
    tasks = {group.task if group.task in limits else None for group in assessment.groups}
    return min((limits[task].timeLimitS or inf for task in tasks), default=inf)


def throughput(attempts: Attempts, per_seconds: float = HOUR) -> Measure:
    """Successes in so many seconds, over the time of every attempt, the failed ones too."""
    wins: list[float] = []
    seconds: list[float] = []
    unknowns: list[Attempt] = []
    undecided = untimed = 0
    for attempt in attempts:
        _at, episode, group = attempt
        took, succeeded = duration_of(episode, group), group.verdict.succeeded
        wins.append(1.0 if succeeded else 0.0)
        seconds.append(took if took and took > _INSTANT else 0.0)
        if took is None or succeeded is None:
            unknowns.append(attempt)
            undecided += succeeded is None
            untimed += took is None
    won, spent = fsum(wins), fsum(seconds) / per_seconds
    counted = list(compress(attempts, wins))
    found = Measure(len(attempts), len(unknowns), len(counted), hours=fsum(seconds) / HOUR)
    found = replace(found, among=attempts, counted=counted, unknowns=unknowns)
    if not spent:
        return found
    low, high = 0.0 if untimed else won / spent, (won + undecided) / spent
    if unknowns:
        return replace(found, bounds=(low, high))
    ends = ratio_interval(wins, seconds)
    ci95 = ends and (ends[0] * per_seconds, ends[1] * per_seconds)
    return replace(found, value=low, ci95=ci95, bounds=(low, high))


def relative_throughput(attempts: Attempts, plan: Plan) -> Measure:
    """Throughput over that of a person who does the same attempts, at tasks with a reference."""
    references: dict[str | None, float] = {
        task.id: task.humanReferenceS for task in plan.tasks if task.humanReferenceS
    }
    among = [attempt for attempt in attempts if attempt[2].task in references]
    if not among:
        return Measure(0)
    person = fsum(references[group.task] for _at, _episode, group in among) / len(among)
    return throughput(among, per_seconds=person)
