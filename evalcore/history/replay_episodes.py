"""What a history says that each episode should be.

A field holds the value of its latest write. Where copies wrote it apart, there are several
latest writes: lists of labels and of evidence are united, and any other difference is a conflict.

An episode that arrived whole is in the history only as a digest. Its first version, its origin,
is found by taking back the writes since then, and is right only if it has that digest.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from evalcore.history.canonical import canonical, digest
from evalcore.history.graph import Graph
from evalcore.history.paths import value_at
from evalcore.history.replay_header import distinct
from evalcore.record.vocabulary import UNRECORDED

Data = dict[str, Any]
_UNITED = ("labels", "evidence")


class Write(NamedTuple):
    """What one operation did to one episode. Its dictionaries may be the history's own."""

    at: int
    digest: str | None = None
    """The episode arrived with this digest."""
    whole: bool = False
    """It was made, replaced or removed as a whole: fields that `new` lacks are cleared."""
    old: Data = {}  # noqa: RUF012
    new: Data = {}  # noqa: RUF012

    @property
    def removes(self) -> bool:
        """Whether the episode is gone after it."""
        return self.whole and not self.new and not self.digest


def _data(value: Any) -> Data:
    return value if isinstance(value, dict) else {}


def writes_by_episode(graph: Graph) -> dict[str, list[Write]]:
    """Each episode's writes in order, the episodes in the order in which they arrived."""
    writes: defaultdict[str, list[Write]] = defaultdict(list)
    for at, operation in enumerate(graph.history):
        for name, value in (operation.digests or {}).items():
            writes[name].append(Write(at, value, True))
        if (undone := graph.position.get(operation.undoes or "")) is not None:
            for name in graph.history[undone].digests or ():
                writes[name].append(Write(at, whole=True))
        for change in operation.changes:
            if change.path[0] != "episodes" or len(change.path) < 2:
                continue
            own = writes[str(change.path[1])]
            if len(change.path) == 2:
                own.append(Write(at, None, True, _data(change.old), _data(change.new)))
                continue
            last, name = own.pop() if own and own[-1].at == at else Write(at), str(change.path[2])
            old, new = last.old | {name: change.old}, last.new | {name: change.new}
            own.append(Write(at, last.digest, last.whole, old, new))
    return writes


def in_force(graph: Graph, writes: list[Write]) -> list[Write]:
    """The writes that still matter. A removal yields to what another copy did meanwhile."""
    if len(writes) == 1:
        return writes
    kept = [
        write
        for write in writes
        if not (write.removes and any(graph.concurrent(write.at, other.at) for other in writes))
    ]
    wholes = [write.at for write in kept if write.whole]
    return [write for write in kept if not any(graph.before(write.at, at) for at in wholes)]


def origin_of(arrival: Write, writes: list[Write], now: Data) -> Data | None:
    """The version that arrived, given the episode as it is now. `None` if that does not fit."""
    origin, disputed = dict(now), dict(_data(now.get("conflicts")))
    for write in reversed(writes):
        if not write.whole:
            origin |= write.old
            # Going back, a conflict returns where it was settled, and goes where it was caused.
            disputed = {name: v for name, v in disputed.items() if name not in write.new}
            disputed |= _data(write.old.get("conflicts"))
    origin = {k: v for k, v in (origin | {"conflicts": disputed or None}).items() if v is not None}
    return origin if digest(origin) == arrival.digest else None


def _said(write: Write, values: Data) -> Iterator[tuple[str, list[Any]]]:
    """The fields that a write sets, each with its value, or its values if it is in conflict."""
    before, after = _data(write.old.get("conflicts")), _data(values.get("conflicts"))
    said: dict[str, list[Any]] = {name: [None] for name in before.keys() - after.keys()}
    said |= {name: [value] for name, value in values.items() if name != "conflicts"}
    for name, several in after.items():
        if write.whole or before.get(name) != several:
            said[name] = several if isinstance(several, list) else [several]
    if write.whole and values:
        # Practice is declared beforehand, so an entry that is silent on it was an attempt.
        said.setdefault("practice", [None])
    return iter(said.items())


def _united(name: str, lists: list[Any]) -> list[Any]:
    items = {canonical(item): item for some in lists if isinstance(some, list) for item in some}
    when = {form: str(value_at(item, ("at",)) or "") for form, item in items.items()}
    return [
        items[form] for form in (sorted(items, key=when.__getitem__) if name == "labels" else items)
    ]


def _supersedes(graph: Graph, later: Write, write: Write, writes: list[Write]) -> bool:
    """Two copies that took in the same version of an episode count as having one arrival."""
    twins = [other for other in writes if write.digest and other.digest == write.digest] or [write]
    return not later.whole and any(graph.before(twin.at, later.at) for twin in twins)


def resolved(graph: Graph, writes: list[Write], origins: Mapping[str, Data]) -> Data:
    """The episode that the writes in force add up to. Empty if it was removed."""
    latest: defaultdict[str, list[tuple[Write, list[Any]]]] = defaultdict(list)
    for write in sorted(writes, key=lambda write: not write.whole):
        for name, values in _said(write, origins[write.digest] if write.digest else write.new):
            standing = [(w, v) for w, v in latest[name] if not _supersedes(graph, write, w, writes)]
            latest[name] = [*standing, (write, values)]
    episode, conflicts = {}, {}
    for name, said in sorted(latest.items()):
        values = [value for _write, some in said for value in some]
        if len(said) > 1:
            # "Not recorded" contradicts nothing, unless somebody took a value away to say it.
            quiet = [v for write, some in said if write.whole for v in some if v in UNRECORDED]
            values = distinct([value for value in values if value not in quiet] or values)
            if name == "practice" and True not in values:
                values = values[:1]
        if len(values) > 1 and name in _UNITED:
            episode[name] = _united(name, values)
        elif len(values) != 1:
            conflicts[name] = values
        elif values[0] is not None:
            episode[name] = values[0]
    return episode | {"conflicts": conflicts} if conflicts else episode
