"""How far raters agree, beyond what chance would give."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate
from typing import Any, Literal, NamedTuple

Level = Literal["nominal", "ordinal", "interval"]


class Agreement(NamedTuple):
    """Two raters on `n` items. Kappa is undefined where both used one and the same label."""

    n: int
    observed: float | None
    kappa: float | None


def cohen_kappa(pairs: Iterable[tuple[Hashable, Hashable]]) -> Agreement:
    """Observed agreement and kappa, from each item's two labels.

    >>> cohen_kappa(zip("SSFF", "SSFS"))
    Agreement(n=4, observed=0.75, kappa=0.5)
    """
    first: Counter[Hashable] = Counter()
    second: Counter[Hashable] = Counter()
    same = 0
    for (one, other), times in Counter(pairs).items():
        first[one] += times
        second[other] += times
        same += times * (one == other)
    n = first.total()
    chance = sum(times * second[label] for label, times in first.items())
    kappa = None if chance == n * n else (n * same - chance) / (n * n - chance)
    return Agreement(n, same / n if n else None, kappa)


def krippendorff_alpha(items: Iterable[Sequence[Any]], level: Level = "nominal") -> float | None:
    """Alpha, from the labels that each item was given. `None` is a missing label.

    >>> krippendorff_alpha([("S", "S", "S"), ("F", "F", None)])
    1.0
    """
    given = Counter(tuple(label for label in item if label is not None) for item in items)
    units = [(Counter(labels), times) for labels, times in given.items() if len(labels) > 1]
    totals: Counter[Any] = Counter()
    for unit, times in units:
        totals.update({label: count * times for label, count in unit.items()})
    if len(totals) < 2:
        return None
    order = sorted(totals) if level == "ordinal" else list(totals)
    ends = accumulate(totals[label] for label in order)
    midrank = {label: end - totals[label] / 2 for label, end in zip(order, ends, strict=True)}
    place = midrank if level == "ordinal" else {label: label for label in order}

    def disagreement(counts: Counter[Any]) -> float:
        """The distance between two of these labels, summed over pairs, for each partner."""
        n = counts.total()
        if level == "nominal":
            return (n * n - sum(count * count for count in counts.values())) / (n - 1)
        mean = sum(place[label] * count for label, count in counts.items()) / n
        squares = sum((place[label] - mean) ** 2 * count for label, count in counts.items())
        return 2 * n * squares / (n - 1)

    return 1 - sum(disagreement(unit) * times for unit, times in units) / disagreement(totals)
