"""Finding what was edited outside the tool, by replaying the history and comparing."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from evalcore.errors import RefusedError
from evalcore.history.canonical import digest, operation_hash
from evalcore.history.graph import Graph
from evalcore.history.ledger import (
    NEVER_DELETED,
    OWN_LIMITS,
    PRACTICE_AFTERWARDS,
    Entry,
    Ledger,
    Stamp,
    hashed,
    header_of,
)
from evalcore.history.replay_episodes import (
    Data,
    Write,
    in_force,
    origin_of,
    resolved,
    writes_by_episode,
)
from evalcore.history.replay_header import HeaderReplay
from evalcore.i18n import N_, _
from evalcore.record import Change, Episode, Record
from evalcore.record.fields import fields_of
from evalcore.record.operation import Path
from evalcore.record.validation import pointer, quoted

_MOST_GUESSED = 500

_CHANGED = N_("The history says %(old)s, but the file says %(new)s.")
_ALTERED = N_("Episode %(id)s is not as it was when it came into the record.")
_ADDED = N_("Episode %(id)s was added outside evalcore.")
_REMOVED = N_("Episode %(id)s was removed outside evalcore.")
_JUMPED = N_("This was changed outside evalcore before a later edit.")
_REWRITTEN = N_("This operation does not match its hash.")
_ORPHANED = N_("An operation before this one is missing or out of order.")
_UNKEYED = N_("This unblinding does not follow the key that the lock committed to.")


def old_and_new(change: Change) -> list[str]:
    """A change's two values as a message shows them."""
    return [_("nothing") if value is None else quoted(value) for value in (change.old, change.new)]


@dataclass(frozen=True)
class OutsideEdit:
    """One place where the file is not what its history says."""

    pointer: str
    text: str
    change: Change | None = None
    """What adopting it would put in the history."""

    @property
    def message(self) -> str:
        """What is different, in the current language."""
        if self.change is None:
            return _(self.text)
        old, new = old_and_new(self.change)
        return _(self.text, old=old, new=new, id=quoted(self.change.path[-1]))


def differences(old: Any, new: Any, path: Path = ()) -> Iterator[Change]:
    """The smallest changes that turn one JSON value into another."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from differences(old.get(name), new.get(name), (*path, name))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, (*path, at))
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield Change(path=path, old=old, new=new)


def origins_of(writes: list[Write], now: Data, record: Record) -> dict[str, Data] | None:
    """The versions that arrived, by digest, or `None` if one cannot be found."""
    origins = {}
    for write in writes:
        if write.digest:
            kept = (record.origins or {}).get(write.digest)
            fits = isinstance(kept, dict) and digest(kept) == write.digest
            if (origin := kept if fits else origin_of(write, writes, now)) is None:
                return None
            origins[write.digest] = origin
    return origins


def _guesses(now: Data) -> Iterator[Data]:
    """What an episode was, if one field was added since or one choice was changed."""
    for name, field in fields_of(Episode).items():
        choices = (True, False) if field.shape == "flag" else field.choices
        for value in (None, *choices):
            if value != now.get(name):
                yield now | {name: value}


class _Verifier:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.graph = Graph(record.history)
        self.adoptions = [at for at, op in enumerate(record.history) if op.kind == "ADOPT"]
        self._guessed = 0

    def damage(self) -> Iterator[OutsideEdit]:
        for at, operation in enumerate(self.record.history):
            if (
                operation_hash(operation) != operation.hash
                or self.graph.position[operation.hash] != at
            ):
                yield OutsideEdit(f"/history/{at}", _REWRITTEN)
        for at in self.graph.orphans:
            yield OutsideEdit(f"/history/{at}/parents", _ORPHANED)

    def unblinding(self) -> Iterator[OutsideEdit]:
        if self.record.blind and self.record.blind.secret:
            from evalcore.cell.unblinded import unfaithful

            yield from (OutsideEdit(f"/history/{at}", _UNKEYED) for at in unfaithful(self.record))

    def header(self) -> Iterator[OutsideEdit]:
        try:
            replay = HeaderReplay(self.graph)
            expected = replay.header()
        except RefusedError:
            yield OutsideEdit("/history", _ORPHANED)
            return
        for change in differences(expected, header_of(self.record)):
            yield OutsideEdit(pointer(change.path), _CHANGED, change)
        for at, path in replay.jumps:
            if not self._adopted(at):
                yield OutsideEdit(pointer(path), _JUMPED)

    def episodes(self) -> Iterator[OutsideEdit]:
        unseen = writes_by_episode(self.graph)
        for at, episode in enumerate(self.record.episodes):
            yield from self._episode(at, episode, in_force(self.graph, unseen.pop(episode.id, [])))
        for name, all_writes in unseen.items():
            writes = in_force(self.graph, all_writes)
            if not all(write.removes for write in writes):
                origins = origins_of(writes, {}, self.record)
                old = None if origins is None else resolved(self.graph, writes, origins)
                yield OutsideEdit("/episodes", _REMOVED, Change(path=("episodes", name), old=old))

    def _episode(self, at: int, episode: Episode, writes: list[Write]) -> Iterator[OutsideEdit]:
        if len(writes) == 1 and writes[0].digest and writes[0].digest == digest(episode):
            return
        now, path, place = episode.dump(), ("episodes", episode.id), f"/episodes/{at}"
        if "extra" not in now and self._plainly(writes) == now:
            return
        origins = self._origins(writes, now)
        expected = {} if origins is None else resolved(self.graph, writes, origins)
        if origins is None or not expected:
            yield OutsideEdit(
                place, _ALTERED if origins is None else _ADDED, Change(path=path, new=now)
            )
            return
        for name in expected | now:
            old, new = expected.get(name), now.get(name)
            if next(differences(old, new, (name,)), None):
                change = Change(path=(*path, name), old=old, new=new)
                yield OutsideEdit(place + pointer([name]), _CHANGED, change)
        for name in self._jumps(writes, origins):
            yield OutsideEdit(place + pointer([name]), _JUMPED)

    def _origins(self, writes: list[Write], now: Data) -> dict[str, Data] | None:
        """A digest does not say which field was edited, but it confirms a right guess."""
        origins = origins_of(writes, now, self.record)
        if origins is None and self._guessed < _MOST_GUESSED:
            self._guessed += 1
            return next(
                filter(None, (origins_of(writes, g, self.record) for g in _guesses(now))), None
            )
        return origins

    def _plainly(self, writes: list[Write]) -> Data | None:
        """The episode, if it was recorded and then only edited in turn, as nearly all are."""
        if not writes or not writes[0].whole or writes[0].digest:
            return None
        if len(writes) == 1:
            return writes[0].new
        found = writes[0].new
        for earlier, write in pairwise(writes):
            follows = not write.whole and self.graph.before(earlier.at, write.at)
            if not follows or "conflicts" in found or "conflicts" in write.new:
                return None
            if any(found.get(name) != old for name, old in write.old.items()):
                return None
            found = found | write.new
        return {name: value for name, value in found.items() if value is not None}

    def _jumps(self, writes: list[Write], origins: dict[str, Data]) -> Iterator[str]:
        """Fields whose old value, in some write, is not what the writes before had left."""
        found: Data = {}
        previous = -1
        for write in writes:
            if previous >= 0 and not self.graph.before(previous, write.at):
                return  # From here on, copies differed in what they had seen.
            if not write.whole and not self._adopted(write.at):
                yield from (name for name, old in write.old.items() if found.get(name) != old)
            found, previous = (
                found | (origins[write.digest] if write.digest else write.new),
                write.at,
            )

    def _adopted(self, at: int) -> bool:
        return any(at == adoption or self.graph.before(at, adoption) for adoption in self.adoptions)


def outside_edits(record: Record) -> list[OutsideEdit]:
    """Where a record departs from its history. With no history there is nothing to depart from."""
    if not record.history:
        return []
    verifier = _Verifier(record)
    edits = [*verifier.damage(), *verifier.header(), *verifier.episodes()]
    # The key is held against today's episodes, so an edit to one would be blamed on the history.
    return edits or list(verifier.unblinding())


def can_be_adopted(edits: list[OutsideEdit]) -> bool:
    """Whether only the record was edited, and not the history itself."""
    return not any(edit.pointer.startswith("/history") for edit in edits)


def _rule_against(edit: OutsideEdit, *, locked: bool) -> str | None:
    """What no reason can change."""
    change = edit.change
    if change is None or change.path[0] != "episodes":
        return None
    if edit.text == _REMOVED:
        # With only its digest in the history, nothing would be left of the attempt.
        return None if change.old else NEVER_DELETED
    if change.path[2:] == ("practice",) and bool(change.old) != bool(change.new):
        return PRACTICE_AFTERWARDS
    added_with_limits = edit.text == _ADDED and "limits" in change.new
    return OWN_LIMITS if locked and (change.path[2:] == ("limits",) or added_with_limits) else None


def adopt(ledger: Ledger, stamp: Stamp, why: str | None) -> None:
    """Take the outside edits into the history, as one amendment."""
    edits = outside_edits(ledger.record)
    if not edits:
        raise RefusedError(_("Nothing was edited outside evalcore."))
    if not can_be_adopted(edits):
        raise RefusedError(_("The history itself was edited. Go back to a copy that verifies."))
    for edit in edits:
        if rule := _rule_against(edit, locked=ledger.timeline.lock is not None):
            raise RefusedError(f"{edit.pointer}: {edit.message} {_(rule)}")
    if not (why and why.strip()):
        raise RefusedError(_("Say why the record was edited outside evalcore."))
    ledger.refuse_shared_ids()
    changes = [edit.change for edit in edits if edit.change]
    parents = sorted(ledger.timeline.heads)
    fields = {"kind": "ADOPT", "why": why.strip(), "changes": changes, **stamp._asdict()}
    ledger.apply(Entry(hashed(parents=parents, **fields)))


def refuse_edited(record: Record) -> None:
    """A fingerprint vouches for the whole record, so the record must verify before it gets one."""
    if outside_edits(record):
        raise RefusedError(_("The file was edited outside evalcore. Adopt the edit first."))


def seal(ledger: Ledger, stamp: Stamp, why: str | None = None) -> None:
    """Close a record."""
    if ledger.timeline.seal:
        raise RefusedError(_("This record is already sealed."))
    refuse_edited(ledger.record)
    ledger.commit({}, stamp, kind="SEAL", why=why)
