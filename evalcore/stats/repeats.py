"""Success on every repeat."""

from collections import Counter
from collections.abc import Iterable
from math import fsum, prod


def pass_hat_k(cases: Iterable[tuple[int, int]], k: int) -> float | None:
    """The chance that `k` repeats of a case all succeed, from each case's successes and repeats.

    It is `None` if any case has fewer than `k` repeats.

    >>> pass_hat_k([(5, 5), (4, 5)], 5)
    0.5
    """
    kinds = Counter(cases)
    if not kinds or any(repeats < k for _successes, repeats in kinds):
        return None
    chances = (
        times * prod(max(0, successes - drawn) / (repeats - drawn) for drawn in range(k))
        for (successes, repeats), times in kinds.items()
    )
    return fsum(chances) / kinds.total()
