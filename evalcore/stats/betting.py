"""A test of paired scores that stays valid however often it is read.

Each side stakes a tenth, two tenths, … nine tenths of its wealth on every pair. If neither is
better, the mean of those nine fortunes reaches 2/α with a chance of at most α/2, ever.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import exp, log, log1p
from typing import Literal

from evalcore.stats.distributions import crossing
from evalcore.stats.wilson import Interval

STAKES = tuple(tenths / 10 for tenths in range(1, 10))
Side = Literal["A", "B"]


def log_wealth(gains: Mapping[float, int]) -> float:
    """The logarithm of the mean fortune, given how many pairs ended with each gain."""
    fortunes = [
        sum(times * log1p(stake * gain) for gain, times in gains.items()) for stake in STAKES
    ]
    top = max(fortunes)
    return top + log(sum(exp(fortune - top) for fortune in fortunes) / len(STAKES))


def log_goal(alpha: float) -> float:
    """The logarithm of the wealth that decides."""
    return log(2 / alpha)


def _lowest(gains: Mapping[float, int], alpha: float) -> float:
    def plausible(x: float) -> bool:
        shifted = {(gain - x) / (1 + x): times for gain, times in gains.items()}
        return log_wealth(shifted) < log_goal(alpha)

    return -1.0 if max(gains) == -1 else crossing(plausible, -1, 1)


class Betting:
    """The test of B against A, fed with each pair's score of B less its score of A.

    >>> test = Betting(0.05, [1] * 12)
    >>> test.winner, test.decided_at
    ('B', 8)
    """

    def __init__(self, alpha: float = 0.05, differences: Iterable[float] = ()) -> None:
        self.alpha = alpha
        self.pairs = 0
        self.winner: Side | None = None
        """The side that reached the goal first. Later pairs do not change it."""
        self.decided_at: int | None = None
        self._gains: Counter[float] = Counter()
        self._peak = self._ceiling = 0.0
        for difference in differences:
            self.add(difference)

    def add(self, difference: float) -> None:
        """Take in the next pair."""
        self.pairs += 1
        self._gains[difference] += 1
        # No fortune grows faster than the boldest stake, so most pairs cannot set a new peak.
        self._ceiling += log1p(STAKES[-1] * abs(difference))
        if self._ceiling > self._peak:
            a, b = self.log_wealth("A"), self.log_wealth("B")
            self._ceiling = max(a, b)
            self._peak = max(self._peak, self._ceiling)
            if self.winner is None and self._peak >= log_goal(self.alpha):
                self.winner, self.decided_at = "B" if b > a else "A", self.pairs

    def _gains_of(self, side: Side) -> Mapping[float, int]:
        return self._gains if side == "B" else {-gain: n for gain, n in self._gains.items()}

    def log_wealth(self, side: Side) -> float:
        """The logarithm of the evidence that this side is the better."""
        return log_wealth(self._gains_of(side))

    @property
    def p(self) -> float | None:
        """The least α at which the test would have decided by now."""
        return min(1.0, 2 * exp(-self._peak)) if self.pairs else None

    @property
    def mean(self) -> float | None:
        """The mean difference so far."""
        total = sum(gain * times for gain, times in self._gains.items())
        return total / self.pairs if self.pairs else None

    def interval(self, alpha: float | None = None) -> Interval | None:
        """The interval for the mean difference that holds whenever the trials stop."""
        if not self.pairs:
            return None
        risk = alpha or self.alpha
        return _lowest(self._gains_of("B"), risk), -_lowest(self._gains_of("A"), risk)
