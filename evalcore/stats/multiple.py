"""Several comparisons at once."""

from collections.abc import Iterable, Iterator, Sequence
from string import ascii_letters


def holm(p_values: Sequence[float]) -> list[float]:
    """The p values adjusted so that the risk of any false winner stays at the level.

    >>> holm([0.04, 0.01])
    [0.04, 0.02]
    """
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[at]))
    return adjusted


def _cliques(
    near: Sequence[set[int]], chosen: list[int], free: set[int], spent: set[int]
) -> Iterator[list[int]]:
    """Bron and Kerbosch's search for the largest sets in which all are near each other."""
    if not free and not spent:
        yield sorted(chosen)
        return
    pivot = max(free | spent, key=lambda item: len(near[item] & free))
    for item in free - near[pivot]:
        yield from _cliques(near, [*chosen, item], free & near[item], spent & near[item])
        free, spent = free - {item}, spent | {item}


def compact_letters(count: int, separated: Iterable[Sequence[int]]) -> list[str]:
    """Letters for items listed best first. Two share one unless their pair is separated.

    >>> compact_letters(3, [(0, 2)])
    ['a', 'ab', 'b']
    """
    near = [set(range(count)) - {item} for item in range(count)]
    for first, second in separated:
        near[first].discard(second)
        near[second].discard(first)
    letters = [""] * count
    for at, clique in enumerate(sorted(_cliques(near, [], set(range(count)), set()))):
        lap, place = divmod(at, len(ascii_letters))
        for item in clique:
            letters[item] += ascii_letters[place] + "′" * lap
    return letters
