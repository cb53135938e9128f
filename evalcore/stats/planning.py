"""How many trials a question needs, from the exact power of the tests that will answer it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, islice
from math import ceil, log, log1p, sqrt
from typing import NamedTuple

from evalcore.stats.betting import log_goal, log_wealth
from evalcore.stats.differences import fisher, mcnemar
from evalcore.stats.distributions import binomial_at_least, binomial_exactly, z_for
from evalcore.stats.wilson import wilson

MAX_POWERED = 5_000
"""The most trials for each policy that exact power is worked out for."""
MAX_PLANNED = 1_000_000
# Exact power rises in a sawtooth, so sizes just under one that is enough may be enough too.
# Past a few hundred trials that saves little, which is not worth the wait.
_TOOTH, _TOOTHED_UP_TO = 20, 500


def _smallest(enough: Callable[[int], bool], most: int, tooth: int = 0) -> int | None:
    high = 1
    while not enough(high):
        if high == most:
            return None
        high = min(2 * high, most)
    found = bisect_left(range(high), True, lo=high // 2 + 1, key=enough)
    nearby = range(max(1, found - tooth), found) if found <= _TOOTHED_UP_TO else ()
    return next(filter(enough, nearby), found)


def _likely(n: int, rate: float) -> Iterator[tuple[int, float]]:
    """Each number of successes that has any real chance, with that chance."""
    reach = 6 * sqrt(n * rate * (1 - rate)) + 6
    for k in range(max(0, int(n * rate - reach)), min(n, ceil(n * rate + reach)) + 1):
        yield k, binomial_exactly(k, n, rate)


def fisher_power(worse: float, better: float, n: int, alpha: float = 0.05) -> float:
    """The chance that `n` unpaired trials of each policy name the better one."""
    power, needed = 0.0, 0
    for k, chance in _likely(n, worse):
        needed = max(needed, k + 1)
        while needed <= n and (fisher(needed, n, k, n) or 0) > alpha:
            needed += 1
        power += chance * binomial_at_least(needed, n, better)
    return power


def _split(a: float, b: float) -> tuple[float, float]:
    """The chance that just one policy wins a pair, and that it is then B."""
    uneven = a * (1 - b) + b * (1 - a)
    return uneven, b * (1 - a) / uneven if uneven else 0.5


def mcnemar_power(worse: float, better: float, pairs: int, alpha: float = 0.05) -> float:
    """The chance that this many pairs name the better policy, if a pair's trials are unrelated."""
    uneven, favoured = _split(worse, better)
    power, needed = 0.0, 0
    for split, chance in _likely(pairs, uneven):
        needed = max(needed, split // 2 + 1)
        while needed <= split and (mcnemar(needed, split - needed, pairs) or 0) > alpha:
            needed += 1
        power += chance * binomial_at_least(needed, split, favoured)
    return power


def trials_for_power(power_at: Callable[[int], float], power: float) -> int | None:
    """The size at which a test reaches this power; `None` past `MAX_POWERED`.

    >>> trials_for_power(lambda n: fisher_power(0.5, 0.8, n), 0.8)
    44
    """
    return _smallest(cache(lambda n: power_at(n) >= power), MAX_POWERED, _TOOTH)


class Outlook(NamedTuple):
    """How a watched comparison with a cap on its pairs will end."""

    declare_a: float
    declare_b: float
    mean_pairs: float


def _betting_walk(favoured: float, alpha: float) -> Iterator[tuple[float, float]]:
    """The chances that A, and that B, is declared at each pair that just one of them wins."""
    goal, fewest, split = log_goal(alpha), 0, 0
    running = [1.0]  # The chance of being undecided with `fewest`, `fewest` + 1, … wins for B.
    while True:
        split += 1
        steps = zip([*running, 0.0], [0.0, *running], strict=True)
        running = [lost * (1 - favoured) + won * favoured for lost, won in steps]
        most, for_a, for_b = fewest + len(running) - 1, 0.0, 0.0
        if log_wealth({1: most, -1: split - most}) >= goal:
            for_b = running.pop()
        if log_wealth({1: split - fewest, -1: fewest}) >= goal:
            for_a, fewest = running.pop(0), fewest + 1
        yield for_a, for_b


def betting_outlook(a: float, b: float, alpha: float = 0.05) -> Callable[[int], Outlook]:
    """A function from the cap on pairs to the outlook, for policies with these success rates.

    >>> round(betting_outlook(0.5, 0.8)(200).mean_pairs, 1)
    45.1
    """
    uneven, favoured = _split(a, b)
    walk = _betting_walk(favoured, alpha)
    stops: list[tuple[float, float]] = []

    def outlook(cap: int) -> Outlook:
        if not uneven:
            return Outlook(0.0, 0.0, cap)
        stops.extend(islice(walk, max(0, cap - len(stops))))
        reached = list(accumulate(binomial_exactly(k, cap, uneven) for k in range(cap, 0, -1)))
        declare_a = declare_b = pairs = 0.0
        undecided = 1.0
        for (for_a, for_b), chance in zip(stops, reversed(reached), strict=False):
            pairs += undecided * chance / uneven
            declare_a += for_a * chance
            declare_b += for_b * chance
            undecided -= for_a + for_b
        return Outlook(declare_a, declare_b, pairs)

    return outlook


def trials_for_margin(rate: float, margin: float, confidence: float = 0.95) -> int | None:
    """The trials at which the Wilson interval of this rate is no wider than twice the margin.

    >>> trials_for_margin(0.5, 0.1)
    93
    """
    z = z_for(confidence)

    def enough(n: int) -> bool:
        low, high = wilson(rate * n, n, z) or (0, 1)
        return high - low <= 2 * margin

    return _smallest(enough, MAX_PLANNED)


def trials_for_bound(bound: float, confidence: float = 0.95) -> int | None:
    """The trials that, if none fails, put the failure rate under this bound.

    >>> [trials_for_bound(bound) for bound in (0.1, 0.05, 0.01)]
    [29, 59, 299]
    """
    return _smallest(lambda n: n * log1p(-bound) <= log(1 - confidence), MAX_PLANNED)
