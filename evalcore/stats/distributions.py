"""Tails of the counting distributions, in logarithms so that any size stays quick and finite."""

from collections.abc import Callable, Iterable
from itertools import count
from math import exp, lgamma, log, log1p

from evalcore.stats.wilson import Z95

_NEGLIGIBLE = 1e-17


def z_for(confidence: float) -> float:
    """The normal quantile of a two-sided interval."""
    if confidence == 0.95:
        return Z95
    from statistics import NormalDist  # Slow to import, and seldom needed.

    return NormalDist().inv_cdf((1 + confidence) / 2)


def crossing(is_past: Callable[[float], bool], low: float, high: float) -> float:
    """The point between `low` and `high` from which `is_past` holds. The ends are never tried."""
    for _halving in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return (low + high) / 2


def log_choose(n: int, k: int) -> float:
    """The logarithm of the binomial coefficient."""
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def falling_sum(first: float, ratios: Iterable[float]) -> float:
    """The sum of a series, given each term's ratio to the one before, until it stops growing."""
    total = term = first
    for ratio in ratios:
        term *= ratio
        total += term
        if term <= total * _NEGLIGIBLE:
            break
    return total


def binomial_exactly(k: int, n: int, rate: float) -> float:
    """The chance of `k` successes in `n` trials."""
    if rate in (0, 1):
        return float(k == n * rate)
    return exp(log_choose(n, k) + k * log(rate) + (n - k) * log1p(-rate))


def binomial_at_least(k: int, n: int, rate: float) -> float:
    """The chance of `k` successes or more in `n` trials."""
    if k <= 0 or k > n:
        return float(k <= 0)
    if k <= n * rate:
        return 1 - binomial_at_least(n - k + 1, n, 1 - rate)
    odds = rate / (1 - rate)
    ratios = (odds * (n - i) / (i + 1) for i in range(k, n))
    return falling_sum(binomial_exactly(k, n, rate), ratios)


def poisson_at_least(k: int, mean: float) -> float:
    """The chance of `k` events or more, for a positive `k` and `mean`."""
    exactly = exp(k * log(mean) - mean - lgamma(k + 1))
    if k > mean:
        return falling_sum(exactly, (mean / i for i in count(k + 1)))
    return 1 - falling_sum(exactly * k / mean, (i / mean for i in range(k - 1, 0, -1)))
