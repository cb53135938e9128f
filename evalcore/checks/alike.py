"""Which episodes are sure to be judged alike, found a column at a time.

That takes a third of the time of judging each, so only the first of a kind is judged.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat
from operator import mul, not_
from typing import Any

from evalcore.checks.basis import Basis
from evalcore.checks.facts import INSTANT_STEPS, MARKED_BY, has_evidence
from evalcore.record import Episode

_LINKED_BY = frozenset({"slotId", "rerunOf"})
_COMPARED = ("policyId", "taskId", "outcome", "recoveryPath", "safety", "verdictSource")
_ABSENT = -1


def _telling(rows: Sequence[dict[str, Any]], basis: Basis) -> Iterator[Iterable[object]]:
    """Columns in which two episodes differ if their facts can."""
    present: set[str] = set().union(*rows)

    def column(name: str, absent: object = None) -> Iterator[Any]:
        return map(dict.get, rows, repeat(name), repeat(absent))

    def side_of(name: str, limits: Iterable[float | None]) -> Iterator[int]:
        edges = sorted({_ABSENT, *(limit for limit in limits if limit is not None)})
        return map(bisect_left, repeat(edges), column(name, _ABSENT))

    yield from (column(name) for name in _COMPARED if name in present)
    yield side_of("durationS", (limits.timeLimitS for limits in basis.limits.values()))
    if basis.scenes:
        yield column("sceneId")
    if "steps" in present:
        yield side_of("steps", (INSTANT_STEPS, *(each.stepLimit for each in basis.limits.values())))
    if "evidence" in present:
        yield map(has_evidence, column("evidence", ()))
    if rare := present & (MARKED_BY | _LINKED_BY):
        # An episode with any of these is the only one of its kind.
        yield map(mul, count(1), map(not_, map(rare.isdisjoint, rows)))


def first_alike(episodes: Sequence[Episode], basis: Basis) -> list[int]:
    """For each episode, the position of the first that the plan's rules cannot tell from it."""
    first: dict[tuple[object, ...], int] = {}
    kinds = zip(*_telling(list(map(vars, episodes)), basis), strict=False)
    return list(map(first.setdefault, kinds, count()))
