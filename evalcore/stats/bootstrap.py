"""A seeded percentile bootstrap over episodes, at nearly the same cost for any number of them.

Up to `BUNDLES` episodes are resampled one by one. More are first dealt at random into that many
bundles, which are resampled whole; the replicates are then scaled to the spread that the single
episodes give, so that the luck of the deal does not move the interval.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import fsum, hypot
from operator import itemgetter
from random import Random

from evalcore.stats.wilson import Interval

BUNDLES = 64
REPLICATES = 1999
_TAIL = (REPLICATES + 1) // 40


@lru_cache(maxsize=BUNDLES)
def _resamplers(size: int, seed: int) -> list[Callable[[Sequence[float]], Sequence[float]]]:
    """The draws are shared by all samples of one size: a report has hundreds."""
    draws = Random(seed).choices(range(size), k=size * REPLICATES)
    return [itemgetter(*draws[at : at + size]) for at in range(0, len(draws), size)]


def _bundled(values: Sequence[float], seed: int) -> Sequence[float]:
    if len(values) <= BUNDLES:
        return values
    sums = [0.0] * BUNDLES
    for value, lot in zip(values, Random(seed + 1).randbytes(len(values)), strict=True):
        sums[lot % BUNDLES] += value
    return sums


def ratio_interval(
    numerators: Sequence[float], denominators: Sequence[float], seed: int = 0
) -> Interval | None:
    """The 95% interval for one sum over another, given each episode's part in both.

    No part is negative. Episodes that are all alike give `None`: resampling them would claim a
    certainty that they cannot give.
    """
    total = fsum(denominators)
    if total == 0:
        return None
    ratio = fsum(numerators) / total
    excess = [top - ratio * bottom for top, bottom in zip(numerators, denominators, strict=True)]
    excesses, weights = _bundled(excess, seed), _bundled(denominators, seed)
    spread, bundled_spread = hypot(*excess), hypot(*excesses)
    if len(excess) < 2 or min(spread, bundled_spread) <= 1e-12 * ratio * total:
        return None
    shifts = sorted(
        sum(draw(excesses)) / weight
        for draw in _resamplers(len(weights), seed)
        if (weight := sum(draw(weights)))
    )
    scale = spread / bundled_spread
    return max(0.0, ratio + scale * shifts[_TAIL - 1]), ratio + scale * shifts[-_TAIL]


def mean_interval(values: Sequence[float], seed: int = 0) -> Interval | None:
    """The 95% interval for the mean of values that are not negative.

    >>> [round(end, 1) for end in mean_interval([0, 0.5, 0.5, 1, 1] * 20)]
    [0.5, 0.7]
    """
    ends = ratio_interval(values, [1.0] * len(values), seed)
    return ends and (max(ends[0], min(values)), min(ends[1], max(values)))
