"""The evidence that a record lists, held against the files that are at hand.

A `uri` is only ever compared with the paths of those files. It is never opened, so no entry can
reach outside the chosen folder or cause a request.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from evalcore.checks.facts import has_evidence
from evalcore.checks.numbering import Numbering
from evalcore.evidence.files import EvidenceFile, steps_of
from evalcore.i18n import N_
from evalcore.record import Episode, Evidence, Record

State = Literal["changed", "missing", "elsewhere", "unhashed", "unread", "renamed", "intact"]
STATES: dict[State, str] = {
    "changed": N_("Changed"),
    "missing": N_("Not found"),
    "elsewhere": N_("An address, not checked"),
    "unhashed": N_("Found, but no hash is recorded"),
    "unread": N_("Found, not yet checked"),
    "renamed": N_("Intact under another name"),
    "intact": N_("Intact"),
}
FAULTS = ("changed", "missing")

_ADDRESS = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_DEEPEST = 12


class Standing(NamedTuple):
    """How one listed file stands."""

    item: Evidence
    episodes: dict[str, str]
    """What people call those that list it, by id."""
    state: State
    file: EvidenceFile | None

    def to_json(self) -> dict[str, Any]:
        """The entry as `verify --json` gives it."""
        ids, found = list(self.episodes), self.file.path if self.file else None
        return self.item.dump() | {"episodes": ids, "state": self.state, "found": found}


def hash_in(item: Evidence) -> str:
    """An entry's SHA-256 as evalcore spells it, or nothing."""
    return (item.sha256 or "").strip().lower().removeprefix("sha256:")


def evidence_of(episode: Episode) -> Iterator[Evidence]:
    """All that an episode and its events list."""
    yield from episode.evidence
    for event in episode.events or ():
        yield from event.evidence


def _by_ending(paths: Iterable[tuple[str, ...]], depth: int) -> dict[Any, list[tuple[str, ...]]]:
    groups = defaultdict(list)
    for path in paths:
        groups[path[-depth:]].append(path)
    return groups


def locate(uris: Iterable[str], files: Iterable[EvidenceFile]) -> dict[str, EvidenceFile]:
    """The file that each `uri` names, though its folder was moved or renamed.

    A pair is made where one `uri` and one file, and no others, end in the same names. The
    longest endings are paired first.

    >>> files = [EvidenceFile("stick/a/1.mp4", 0), EvidenceFile("stick/b/1.mp4", 0)]
    >>> {uri: file.path for uri, file in locate(["videos/b/1.mp4", "2.mp4"], files).items()}
    {'videos/b/1.mp4': 'stick/b/1.mp4'}
    """
    spelt = {uri: steps_of(uri) for uri in uris}
    unpaired, at_hand = set(spelt.values()), {steps_of(file.path): file for file in files}
    pairs = {}
    for depth in range(min(max(map(len, at_hand), default=0), _DEEPEST), 0, -1):
        offered = _by_ending(at_hand, depth)
        for ending, wanted in _by_ending(unpaired, depth).items():
            if len(wanted) == 1 and len(offered.get(ending, ())) == 1:
                pairs[wanted[0]] = at_hand.pop(offered[ending][0])
                unpaired.remove(wanted[0])
    return {uri: pairs[steps] for uri, steps in spelt.items() if steps in pairs}


def _key(item: Evidence) -> tuple[Any, ...]:
    return item.uri, hash_in(item), item.bytes


class Inventory:
    """Hash what `named` and `strays` give, let it `learn` that, and ask for the `standings`."""

    def __init__(self, record: Record, files: Collection[EvidenceFile]) -> None:
        self.files = files
        self._numbers = Numbering(record)
        self._hashes: dict[str, str] = {}
        self._by_hash: dict[str, EvidenceFile] = {}
        self._items: dict[tuple[Any, ...], tuple[Evidence, dict[int, str]]] = {}
        for at, episode in enumerate(record.episodes):
            for item in evidence_of(episode):
                self._list(item)[at] = episode.id
        for trace in record.latency.traces if record.latency else ():
            if trace.source:
                self._list(trace.source)
        self.located = locate(filter(None, (uri for uri, *_rest in self._items)), files)
        """By `uri`."""

    def named(self) -> list[EvidenceFile]:
        """The files that the record names with a hash."""
        hashed = (uri for uri, sha256, _size in self._items if sha256 and uri in self.located)
        return list(dict.fromkeys(self.located[uri] for uri in hashed))

    def strays(self) -> list[EvidenceFile]:
        """The other files that could, by their size, be a listed one under another name."""
        sizes = {size for uri, sha256, size in self._items if sha256 and uri not in self.located}
        named = set(self.named())
        return [f for f in self.files if (f.size in sizes or None in sizes) and f not in named]

    def learn(self, hashes: Mapping[str, str]) -> None:
        """Take in the SHA-256 of some of the files, by path."""
        self._hashes |= hashes
        self._by_hash = {self._hashes[f.path]: f for f in self.files if self._hashes.get(f.path)}

    def lists(self, item: Evidence) -> bool:
        """Whether the record listed this entry when the inventory was made."""
        return _key(item) in self._items

    def state_of(self, item: Evidence) -> tuple[State, EvidenceFile | None]:
        """How an entry stands by the hashes learnt so far, and its file."""
        file, sha256 = self.located.get(item.uri or ""), hash_in(item)
        if file is None:
            if sha256 in self._by_hash:
                return "renamed" if item.uri else "intact", self._by_hash[sha256]
            return "elsewhere" if _ADDRESS.match(item.uri or "") else "missing", None
        if item.bytes not in (None, file.size):
            return "changed", file
        if not sha256:
            return "unhashed", file
        if file.path not in self._hashes:
            return "unread", file
        return "intact" if self._hashes[file.path] == sha256 else "changed", file

    def standings(self) -> list[Standing]:
        """How each listed file stands, the worst first."""
        label = self._numbers.label
        found = [
            Standing(item, {name: label(at) for at, name in episodes.items()}, *self.state_of(item))
            for item, episodes in self._items.values()
            if has_evidence((item,))
        ]
        order = list(STATES)
        return sorted(found, key=lambda standing: order.index(standing.state))

    def _list(self, item: Evidence) -> dict[int, str]:
        return self._items.setdefault(_key(item), (item, {}))[1]


def counted(standings: Iterable[Standing]) -> dict[State, int]:
    """How many are in each state that occurs."""
    return dict(Counter(standing.state for standing in standings))
