"""Two shares against each other. Every difference is the first less the second."""

from bisect import bisect_left
from math import exp, hypot, sqrt

from evalcore.stats.distributions import (
    binomial_at_least,
    crossing,
    falling_sum,
    log_choose,
    z_for,
)
from evalcore.stats.wilson import Interval, wilson

# Tables whose chances differ by less than this, in logarithms, are equally likely.
_TIE = 1e-7


def newcombe(k1: int, n1: int, k2: int, n2: int, confidence: float = 0.95) -> Interval | None:
    """The interval for the difference of two independent shares.

    >>> [round(end, 3) for end in newcombe(16, 20, 10, 20)]
    [0.005, 0.534]
    """
    z = z_for(confidence)
    first, second = wilson(k1, n1, z), wilson(k2, n2, z)
    if first is None or second is None:
        return None
    p1, p2 = k1 / n1, k2 / n2
    below, above = hypot(p1 - first[0], second[1] - p2), hypot(first[1] - p1, p2 - second[0])
    return p1 - p2 - below, p1 - p2 + above


def _tango_low(won: int, lost: int, pairs: int, z: float) -> float:
    def plausible(x: float) -> bool:
        b = -won - lost + (2 * pairs - won + lost) * x
        q = (sqrt(max(0, b * b + 8 * pairs * lost * x * (1 - x))) - b) / (4 * pairs)
        return won - lost - pairs * x < z * sqrt(max(0, pairs * (2 * q + x * (1 - x))))

    return -1.0 if lost == pairs else crossing(plausible, -1, (won - lost) / pairs)


def tango(only1: int, only2: int, pairs: int, confidence: float = 0.95) -> Interval | None:
    """The score interval for a paired difference, from the pairs that only one side won."""
    if pairs == 0:
        return None
    z = z_for(confidence)
    return _tango_low(only1, only2, pairs, z), -_tango_low(only2, only1, pairs, z)


def fisher(k1: int, n1: int, k2: int, n2: int) -> float | None:
    """The two-sided p of Fisher's exact test: the chance of a table no likelier than this.

    >>> round(fisher(16, 20, 10, 20), 4)
    0.0958
    """
    if n1 == 0 or n2 == 0:
        return None
    total = k1 + k2
    ways = log_choose(n1 + n2, total)
    seen = log_choose(n1, k1) + log_choose(n2, k2) + _TIE

    def tail(mine: int, other: int) -> float:
        """The tables in which the arm of size `mine` has more than its part of the successes."""

        def log_ways(k: int) -> float:
            return log_choose(mine, k) + log_choose(other, total - k)

        counts = range(-(-total * mine // (mine + other)), min(mine, total) + 1)
        rare = counts[bisect_left(counts, True, key=lambda k: log_ways(k) <= seen) :]
        ratios = ((mine - k) * (total - k) / ((k + 1) * (other - total + k + 1)) for k in rare)
        return falling_sum(exp(log_ways(rare[0]) - ways), ratios) if rare else 0.0

    likeliest = (total + 1) * (n1 + 1) // (n1 + n2 + 2)
    if log_choose(n1, likeliest) + log_choose(n2, total - likeliest) <= seen:
        return 1.0
    return min(1.0, tail(n1, n2) + tail(n2, n1))


def mcnemar(only1: int, only2: int, pairs: int) -> float | None:
    """The two-sided p of the exact McNemar test.

    >>> round(mcnemar(6, 0, 20), 5)
    0.03125
    """
    if pairs == 0:
        return None
    if abs(only1 - only2) <= 1:
        return 1.0
    return 2 * binomial_at_least(max(only1, only2), only1 + only2, 0.5)
