"""Exact intervals for a share and for a rate of events."""

from math import sqrt

from evalcore.stats.distributions import binomial_at_least, crossing, poisson_at_least
from evalcore.stats.wilson import Interval


def lower_bound(count: int, total: int, confidence: float = 0.95) -> float | None:
    """The one-sided Clopper-Pearson bound that a share is at least."""
    if total == 0:
        return None
    if count == 0:
        return 0.0
    return crossing(lambda rate: binomial_at_least(count, total, rate) > 1 - confidence, 0, 1)


def upper_bound(count: int, total: int, confidence: float = 0.95) -> float | None:
    """The one-sided Clopper-Pearson bound that a share is at most.

    >>> round(upper_bound(0, 29), 3)
    0.098
    """
    others = lower_bound(total - count, total, confidence)
    return None if others is None else 1 - others


def poisson_interval(count: int, exposure: float, confidence: float = 0.95) -> Interval | None:
    """The exact interval for events in each unit of exposure.

    >>> [round(end, 2) for end in poisson_interval(3, 2.0)]
    [0.31, 4.38]
    """
    if exposure == 0:
        return None
    tail, far = (1 - confidence) / 2, count + 10 * sqrt(count) + 50
    low = crossing(lambda mean: poisson_at_least(count, mean) > tail, 0, far) if count else 0.0
    high = crossing(lambda mean: poisson_at_least(count + 1, mean) > 1 - tail, 0, far)
    return low / exposure, high / exposure
