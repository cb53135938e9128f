"""Durations: quantiles, and the time to success where some attempts never succeed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from math import exp, log, sqrt
from typing import NamedTuple

from evalcore.stats.distributions import binomial_at_least, z_for
from evalcore.stats.wilson import Interval


def quantile(ordered: Sequence[float], q: float) -> float | None:
    """The linearly interpolated quantile of values in ascending order.

    >>> quantile([10, 20, 40], 0.75)
    30.0
    """
    if not ordered:
        return None
    place = (len(ordered) - 1) * q
    below = int(place)
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + (ordered[above] - ordered[below]) * (place - below)


def quantile_interval(
    ordered: Sequence[float], q: float = 0.5, confidence: float = 0.95
) -> Interval | None:
    """The order-statistic interval for a quantile of values in ascending order.

    At 95% the median has one from 6 values, and the 95th percentile from 72.
    """
    n, tail = len(ordered), (1 - confidence) / 2

    def rank(share: float) -> int:
        """How many values lie from the end that has this share up to the interval's far end."""
        return bisect_left(range(n + 1), True, key=lambda k: binomial_at_least(k, n, share) <= tail)

    low, high = n - rank(1 - q), rank(q) - 1
    return None if low < 0 or high >= n else (ordered[low], ordered[high])


class Step(NamedTuple):
    """From `time` on, this share has not yet succeeded; with its log-log Greenwood interval."""

    time: float
    survival: float
    low: float
    high: float


class Curve(NamedTuple):
    """A Kaplan-Meier curve. It is 1 before the first step."""

    steps: list[Step]

    @property
    def median(self) -> float | None:
        """When half have succeeded, if they ever have."""
        return next((step.time for step in self.steps if step.survival <= 0.5 + 1e-12), None)

    def restricted_mean(self, limit: float) -> float:
        """The mean time to success, counting no attempt for more than `limit`."""
        area, since, level = 0.0, 0.0, 1.0
        for step in self.steps:
            if step.time > limit:
                break
            area += level * (step.time - since)
            since, level = step.time, step.survival
        return area + level * (limit - since)


def kaplan_meier(
    successes: Iterable[float], censored: Iterable[float], failed: int, confidence: float = 0.95
) -> Curve | None:
    """The curve from the times of successes and of time-outs.

    The `failed` attempts can never succeed, so they stay at risk to the end.

    >>> [step.survival for step in kaplan_meier([10, 20], [], failed=2).steps]
    [0.75, 0.5]
    """
    done, cut = Counter(successes), sorted(censored)
    left = done.total() + len(cut) + failed
    if left == 0:
        return None
    z, survival, variance, steps = z_for(confidence), 1.0, 0.0, []
    for time in sorted(done):
        at_risk, now = left - bisect_left(cut, time), done[time]
        if now == at_risk:
            steps.append(Step(time, 0.0, 0.0, 0.0))
            break
        survival *= (at_risk - now) / at_risk
        variance += now / (at_risk * (at_risk - now))
        spread = exp(-z * sqrt(variance) / log(survival))
        steps.append(Step(time, survival, survival**spread, survival ** (1 / spread)))
        left -= now
    return Curve(steps)
