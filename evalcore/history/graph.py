"""A history as a graph: which operation knew of which."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence

from evalcore.record import Operation


def in_order(operations: Iterable[Operation]) -> list[Operation]:
    """Parents first, otherwise by time and hash: the same order however they were gathered.

    The order is for reading. Which value wins never depends on it.
    """
    by_hash = {operation.hash: operation for operation in operations}
    waiting = {name: len(set(operation.parents)) for name, operation in by_hash.items()}
    children = defaultdict(list)
    for name, operation in by_hash.items():
        for parent in set(operation.parents):
            children[parent].append(name)
    ready = sorted((by_hash[name].at or "", name) for name, count in waiting.items() if not count)
    ordered = []
    while ready:
        _at, name = heapq.heappop(ready)
        ordered.append(by_hash[name])
        for child in children[name]:
            waiting[child] -= 1
            if not waiting[child]:
                heapq.heappush(ready, (by_hash[child].at or "", child))
    return ordered


class Graph:
    """Operations are named by their positions. `end` stands for one that knows of them all."""

    def __init__(self, history: Sequence[Operation]) -> None:
        self.history = history
        self.end = len(history)
        self.position: dict[str, int] = {}
        self.orphans: list[int] = []
        """Operations that name a parent which does not stand before them."""
        # The history is cut into unbranched chains. Each operation has its chain, and the last
        # position that it knows of in each other chain.
        self._chain: list[int] = []
        self._knows: list[dict[int, int]] = []
        tips: set[int] = set()
        for at, operation in enumerate(history):
            parents = [self.position[name] for name in operation.parents if name in self.position]
            if len(parents) < len(operation.parents):
                self.orphans.append(at)
                parents = sorted(tips)  # So that one gap is reported once, not in all that follows.
            tip = next((parent for parent in parents if parent in tips), None)
            self._chain.append(at if tip is None else self._chain[tip])
            unbranched = tip is not None and len(parents) == 1
            self._knows.append(self._knows[parents[0]] if unbranched else self._joined(parents))
            tips.difference_update(parents)
            tips.add(at)
            self.position[operation.hash] = at

    def _joined(self, parents: list[int]) -> dict[int, int]:
        knows: dict[int, int] = {}
        for parent in parents:
            for chain, last in (*self._knows[parent].items(), (self._chain[parent], parent)):
                knows[chain] = max(last, knows.get(chain, -1))
        return knows

    def before(self, first: int, second: int) -> bool:
        """Whether `second` was made in the knowledge of `first`."""
        if first >= second or second == self.end:
            return first < second
        chain = self._chain[first]
        return chain == self._chain[second] or self._knows[second].get(chain, -1) >= first

    def concurrent(self, first: int, second: int) -> bool:
        """Whether two operations were made on different copies, neither knowing of the other."""
        return first != second and not self.before(min(first, second), max(first, second))

    def latest(self, positions: Sequence[int], seen_from: int) -> list[int]:
        """Of some ascending positions, those known at `seen_from` that no other there follows."""
        found: list[int] = []
        for at in reversed(positions):
            if self.before(at, seen_from) and not any(self.before(at, other) for other in found):
                found.append(at)
        return found[::-1]
