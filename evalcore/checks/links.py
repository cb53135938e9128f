"""How episodes refer to each other: by id, as reruns, through a slot or a file's hash."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Generic, TypeVar

from evalcore.checks.basis import Basis
from evalcore.checks.facts import Link, given
from evalcore.record import Episode, Evidence

K = TypeVar("K", bound=Hashable)


class Index(Generic[K]):
    """The positions of the episodes that have each key."""

    def __init__(self) -> None:
        self.positions: defaultdict[K, set[int]] = defaultdict(set)
        self.shared: dict[K, set[int]] = {}
        """The keys that several episodes have."""

    def get(self, key: K) -> set[int]:
        """The positions with this key."""
        return self.positions.get(key, set())

    def note(self, key: K, at: int, present: bool) -> None:
        """Enter or remove a position."""
        positions = self.positions[key]
        (positions.add if present else positions.discard)(at)
        if len(positions) > 1:
            self.shared[key] = positions
        else:
            self.shared.pop(key, None)


def _slot(episode: Episode) -> tuple[str | None, ...] | None:
    """The scheduled trial that an episode claims to be."""
    void = given(episode.withdrawn) and episode.outcome == "NOT_RECORDED"
    if not episode.slotId or episode.rerunOf or episode.practice or void:
        return None
    return episode.slotId, episode.blindCode or episode.policyId, episode.taskId


class Links:
    """The indexes, kept up to date one episode at a time."""

    def __init__(self, episodes: Sequence[Episode], basis: Basis) -> None:
        self._episodes, self._basis = episodes, basis
        self.by_id: dict[str, int] = {}
        self.reruns: Index[str] = Index()
        self.slots: Index[tuple[str | None, ...]] = Index()
        self.hashes: Index[str] = Index()
        for at, fields in enumerate(map(vars, episodes)):
            self.by_id[fields["id"]] = at
            if "slotId" in fields or "rerunOf" in fields:
                self._note_links(at, episodes[at], True)
            if "evidence" in fields:
                self._note_hashes(at, fields["evidence"], True)

    def replace(self, at: int, old: Episode | None, new: Episode | None) -> set[int]:
        """Swap one episode, and give the positions of those whose link may have changed."""
        affected: set[int] = set()
        if old:
            self.by_id.pop(old.id, None)
            affected.update(self._relatives(old))
            self._note(at, old, False)
        if new:
            self.by_id[new.id] = at
            self._note(at, new, True)
            affected.update(self._relatives(new))
        return affected

    def link(self, at: int, episode: Episode) -> Link:
        """How the episode stands to the others."""
        if episode.rerunOf:
            return "rerun" if self._may_rerun(episode, episode.rerunOf) else "bad rerun"
        if self.slots.shared and (rivals := self.slots.shared.get(_slot(episode) or ())):
            return "contested" if at == min(rivals) else "second result"
        return ""

    def _may_rerun(self, episode: Episode, target: str) -> bool:
        if target not in self.by_id or len(self.reruns.get(target)) > 1:
            return False
        error, basis = self._episodes[self.by_id[target]], self._basis
        return (
            error.outcome == "ERROR"
            and error.rerunOf != episode.id
            and error.practice == episode.practice
            and basis.policy_of(error) == basis.policy_of(episode)
            and basis.task_of(error) == basis.task_of(episode)
            and (error.sceneId or None) == (episode.sceneId or None)
        )

    def _relatives(self, episode: Episode) -> Iterator[int]:
        yield from self.reruns.get(episode.id)
        yield from self.reruns.get(episode.rerunOf or "")
        yield from self.slots.get(_slot(episode) or ())

    def _note(self, at: int, episode: Episode, present: bool) -> None:
        self._note_links(at, episode, present)
        self._note_hashes(at, episode.evidence, present)

    def _note_links(self, at: int, episode: Episode, present: bool) -> None:
        if episode.rerunOf and not (episode.withdrawn and episode.outcome == "NOT_RECORDED"):
            self.reruns.note(episode.rerunOf, at, present)
        if slot := _slot(episode):
            self.slots.note(slot, at, present)

    def _note_hashes(self, at: int, evidence: Sequence[Evidence], present: bool) -> None:
        for item in evidence:
            # A harness's log is evidence for all of its episodes, so sharing it says nothing.
            if item.sha256 and item.kind != "log":
                self.hashes.note(item.sha256.lower(), at, present)
