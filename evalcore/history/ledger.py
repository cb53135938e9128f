"""The one place where a record changes.

Every change is an `Operation`: a list of paths with their old and new values, with who, when
and why, linked by hash to the operations before it. A path starts at a part of the manifest:

    ("plan", "tasks", 0, "timeLimitS")      by position
    ("sources", "9f2c")                     by id: add, replace or remove that item
    ("episodes", "t-51be")                  a whole episode, always by id
    ("episodes", "t-51be", "outcome")       one field of an episode, and no deeper

A record with no history gets a START operation at its first change. That depends on the record
alone, so two laptops that began with the same file share it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from evalcore.cell.schedule import breaks_blinding, is_blind
from evalcore.errors import ReasonNeededError, RefusedError
from evalcore.history.amendments import amends, changes_method
from evalcore.history.canonical import digest, hash_of
from evalcore.history.paths import value_at, values_at, with_values
from evalcore.history.timeline import Timeline, taking_back
from evalcore.i18n import N_, _
from evalcore.limits import MAX_EPISODES
from evalcore.record import FORMAT, Change, Episode, Operation, Record
from evalcore.record.operation import Kind, Path
from evalcore.record.validation import pointer, quoted, validate

Edits = Mapping[Path, Any]
"""New values by path, as JSON values or models. `None` clears."""

NEVER_DELETED = N_("An episode is never deleted. Withdraw it, with a reason.")
PRACTICE_AFTERWARDS = N_("Practice is declared before a trial, not afterwards.")
OWN_LIMITS = N_("An attempt is judged by the locked plan, not by limits of its own.")

_NOT_HEADER = ("format", "episodes", "history", "origins")
_UNDOABLE = ("EDIT", "RECORD", "AMEND", "IMPORT", "LABEL", "STOP")
_MAY_REWRITE = ("UNDO", "SETTLE", "ADOPT")


class Stamp(NamedTuple):
    """Who makes a change, and when (ISO 8601 with its offset). The caller owns the clock."""

    by: str | None
    at: str | None


class Entry(NamedTuple):
    """An operation, with the episodes that it names by digest. Enough to apply it again."""

    operation: Operation
    episodes: Sequence[Episode] = ()


@dataclass
class _Staged:
    parts: dict[str, Any] = field(default_factory=dict)
    episodes: dict[str, Episode | None] = field(default_factory=dict)


def header_of(record: Record) -> dict[str, Any]:
    """Everything but the episodes and the history, as JSON values."""
    parts = {name: part for name, part in vars(record).items() if name not in _NOT_HEADER}
    return {name: part for name, part in to_jsonable_python(parts).items() if part}


def hashed(**fields: Any) -> Operation:
    """An operation with these fields and their hash."""
    fields = {name: value for name, value in fields.items() if value}
    operation = validate(Operation, fields | {"hash": "to come"})
    return Operation.trusted(**vars(operation) | {"hash": hash_of(fields)})


def starting_point(record: Record, digest: Callable[[Episode], str] = digest) -> Operation:
    """The START operation of a record that has no history."""
    changes = [Change(path=(name,), new=part) for name, part in sorted(header_of(record).items())]
    digests = {episode.id: digest(episode) for episode in record.episodes}
    return hashed(kind="START", changes=changes, digests=digests)


def _episode_value(episode: Episode | None, path: Path) -> Any:
    whole = episode is None or len(path) == 2
    return to_jsonable_python(episode if whole else vars(episode).get(str(path[2])))


class Ledger:
    """A record that is being changed. The record passed in is left as it is."""

    def __init__(self, record: Record) -> None:
        self._episodes = list(record.episodes)
        self._history = list(record.history)
        self._fields = vars(record) | {"episodes": self._episodes}
        self.record = record
        """The record as it stands. It shares its lists with the ledger, so read it afresh."""
        self.timeline = Timeline(self._history)
        self.positions: dict[str, int] = {}
        """Each episode's place in `record.episodes`, by id."""
        self.listeners: list[Callable[[Entry, list[int] | None], None]] = []
        """Called after each change with the places that changed, or `None` if they all moved."""
        self.merged_in: frozenset[str] = frozenset()
        """The ids of the episodes that came from another copy since this one was opened."""
        self._ahead: dict[str, tuple[Episode, str]] = {}
        self._index()

    def after_merge(self, merged: Record) -> "Ledger":
        """The ledger that goes on from this one's record merged with another copy."""
        ledger = Ledger(merged)
        ledger.merged_in = self.merged_in.union(ledger.positions.keys() - self.positions.keys())
        return ledger

    @cached_property
    def start(self) -> Operation | None:
        """The START operation that the first change will add, if one is needed."""
        return None if self._history else starting_point(self.record, self._digest)

    def hash_ahead(self, episodes: Iterable[Episode]) -> None:
        """Do a part of the hashing that `start` or an import will need, so that neither is long."""
        self._ahead |= {episode.id: (episode, digest(episode)) for episode in episodes}

    def episode(self, episode_id: str) -> Episode | None:
        """The episode with that id."""
        at = self.positions.get(episode_id)
        return None if at is None else self._episodes[at]

    def read(self, path: Path) -> Any:
        """The JSON value at a path, or `None`."""
        if path[0] == "episodes":
            return _episode_value(self.episode(str(path[1])), path)
        return value_at(to_jsonable_python(self._fields.get(str(path[0]))), path[1:])

    def add(self, episode: Episode, stamp: Stamp, why: str | None = None) -> None:
        """Record one new episode."""
        self._refuse_known([episode])
        self.commit({("episodes", episode.id): episode}, stamp, kind="RECORD", why=why)

    def commit(
        self,
        edits: Edits,
        stamp: Stamp,
        *,
        kind: Kind = "EDIT",
        why: str | None = None,
        episodes: Sequence[Episode] = (),
        lax: bool = False,
    ) -> Operation | None:
        """Make the edits as one operation, or raise and change nothing.

        `episodes` arrive whole, as in an import: the operation holds only their digests.
        `lax` accepts numbers and flags as text. An EDIT that changes nothing returns `None`.
        """
        self.refuse_shared_ids()
        self._refuse_known(episodes)
        edits = {**self._settled_by(edits), **edits}
        staged = self._stage(edits.items(), lax=lax)
        changes = self._changes(edits, staged)
        if kind == "EDIT" and not changes and not episodes:
            return None
        why = why.strip() if why else None
        if kind not in _MAY_REWRITE:
            self._refuse_rewriting(staged, kind)
        if self._is_amendment(kind, changes):
            if not why:
                raise self._reason_needed(changes, episodes)
            kind = "AMEND" if kind == "EDIT" else kind
        digests = {episode.id: self._digest(episode) for episode in episodes}
        operation = self._next(stamp, kind=kind, why=why, changes=changes, digests=digests)
        if staged.parts:  # Exactly as a replay would, which drops no-op edits.
            self.apply(Entry(operation, episodes))
        else:
            self._land(Entry(operation, episodes), staged)
        return operation

    @property
    def undoable(self) -> Operation | None:
        """The operation that `undo` would take back: only ever the last one."""
        last = self._history[-1] if len(self.timeline.heads) == 1 else None
        return last if last and last.kind in _UNDOABLE else None

    def undo(self, stamp: Stamp) -> Operation:
        """Take back the last operation. Both stay in the history."""
        last = self.undoable
        if last is None:
            raise RefusedError(_("There is nothing to undo."))
        operation = self._next(stamp, kind="UNDO", undoes=last.hash, changes=taking_back(last))
        self.apply(Entry(operation))
        return operation

    def apply(self, entry: Entry) -> None:
        """Apply an operation that was made before, such as one that a browser stored."""
        operation = entry.operation
        changes = () if operation.kind == "START" else operation.changes
        staged = self._stage((change.path, change.new) for change in changes)
        if operation.undoes and self._history:
            staged.episodes |= dict.fromkeys(self._history[-1].digests or ())
        self._land(entry, staged)

    def _digest(self, episode: Episode) -> str:
        hashed_as, found = self._ahead.pop(episode.id, (None, ""))
        return found if hashed_as is episode else digest(episode)

    def _next(self, stamp: Stamp, **fields: Any) -> Operation:
        start = None if self._history else self.start
        parents = [start.hash] if start else sorted(self.timeline.heads)
        operation = hashed(parents=parents, **stamp._asdict(), **fields)
        if start:
            self.apply(Entry(start))
        return operation

    def _stage(self, edits: Iterable[tuple[Path, Any]], *, lax: bool = False) -> _Staged:
        by_part: dict[str, list[tuple[Path, Any]]] = {}
        episodes: dict[str, Any] = {}
        for path, value in edits:
            part = str(path[0])
            if part == "episodes" and len(path) in (2, 3):
                key = str(path[1])
                if len(path) == 3:
                    known = episodes.get(key) or self.episode(key)
                    if known is None:
                        raise RefusedError(_("There is no episode %(id)s.", id=quoted(key)))
                    fields = vars(known) if isinstance(known, Episode) else dict(known)
                    value = fields | {path[2]: value}  # noqa: PLW2901
                episodes[key] = value
            elif part in _NOT_HEADER:
                raise RefusedError(_("%(path)s cannot be edited.", path=pointer(path)))
            else:
                by_part.setdefault(part, []).append((path[1:], to_jsonable_python(value)))
        parts = {part: with_values(self.read((part,)), some) for part, some in by_part.items()}
        header = vars(validate(Record, {"format": FORMAT, **parts}, lax=lax)) if parts else {}
        return _Staged(
            {name: header.get(name) for name in parts},
            {k: None if v is None else self._valid(k, v, lax) for k, v in episodes.items()},
        )

    def _valid(self, key: str, data: Any, lax: bool) -> Episode:
        at = self.positions.get(key, len(self._episodes))
        episode = validate(Episode, data, lambda path: pointer(("episodes", at, *path)), lax=lax)
        if episode.id != key:
            raise RefusedError(_("An episode's id cannot be changed."))
        return episode

    def _changes(self, edits: Edits, staged: _Staged) -> list[Change]:
        """The edits that change something, with the values as validation left them."""
        pairs: dict[Path, tuple[Any, Any]] = {}
        for part, new in staged.parts.items():
            paths = [path for path in edits if path[0] == part]
            inner = [path[1:] for path in paths]
            olds, news = (
                values_at(self.read((part,)), inner),
                values_at(to_jsonable_python(new), inner),
            )
            pairs |= zip(paths, zip(olds, news, strict=True), strict=True)
        changes = []
        for path in edits:
            if path[0] == "episodes":
                pairs[path] = self.read(path), _episode_value(staged.episodes[str(path[1])], path)
            old, new = pairs[path]
            if old != new:
                changes.append(Change(path=path, old=old, new=new))
        return changes

    def refuse_shared_ids(self) -> None:
        """Refuse to change a record in which an id does not name one episode."""
        if len(self.positions) != len(self._episodes):
            raise RefusedError(_("Some episodes share an id. Give them distinct ids first."))

    def _settled_by(self, edits: Edits) -> dict[Path, Any]:
        """Setting a field that is in conflict settles it."""
        settled: dict[Path, Any] = {}
        for path in edits:
            episode = self.episode(str(path[1])) if path[0] == "episodes" and path[2:] else None
            if episode and episode.conflicts and path[2] in episode.conflicts:
                key = (*path[:2], "conflicts")
                left = settled.get(key, episode.conflicts)
                settled[key] = {name: v for name, v in left.items() if name != path[2]} or None
        return settled

    def _refuse_known(self, episodes: Sequence[Episode]) -> None:
        if len(self._episodes) + len(episodes) > MAX_EPISODES:
            raise RefusedError(_("A record holds at most %(limit)s episodes.", limit=MAX_EPISODES))
        seen: set[str] = set()
        for episode in episodes:
            if episode.id in self.positions or episode.id in seen:
                raise RefusedError(_("There is already an episode %(id)s.", id=quoted(episode.id)))
            seen.add(episode.id)

    def _refuse_rewriting(self, staged: _Staged, kind: Kind) -> None:
        for key, new in staged.episodes.items():
            old = self.episode(key)
            if old and new is None:
                raise RefusedError(_(NEVER_DELETED))
            if old and new and old.practice != new.practice:
                raise RefusedError(_(PRACTICE_AFTERWARDS))
            # An import gives limits only where they are no looser than the locked plan's.
            judged = new and self.timeline.lock and kind != "IMPORT"
            if judged and new and new.limits != (old and old.limits):
                raise RefusedError(_(OWN_LIMITS))
            blind = kind != "UNBLIND" and is_blind(self.record)
            if blind and breaks_blinding(new) and not breaks_blinding(old):
                raise RefusedError(_("While blind, a scheduled trial has its code and no policy."))

    def _is_amendment(self, kind: Kind, changes: list[Change]) -> bool:
        if kind in ("LOCK", "SEAL", "UNBLIND"):
            return False
        return bool(self.timeline.seal or (self.timeline.lock and any(map(amends, changes))))

    def _reason_needed(self, changes: list[Change], added: Sequence[Episode]) -> ReasonNeededError:
        pending = Operation.trusted(
            kind="AMEND",
            changes=sorted(changes, key=amends, reverse=True),
            digests={episode.id: "" for episode in added},
        )
        if self.timeline.seal:
            message = _("This record is sealed. Say why it must change.")
            return ReasonNeededError(message, pending=pending)
        # An import can change the method without the user having touched it, so say where.
        places = [pointer(change.path) for change in changes if changes_method(change)][:5]
        message = _("The plan is locked, so this is an amendment. Say why.")
        return ReasonNeededError(message, places, pending)

    def _land(self, entry: Entry, staged: _Staged) -> None:
        touched = self._place(staged.episodes | {episode.id: episode for episode in entry.episodes})
        self._history.append(entry.operation)
        self.timeline.advance(self._history)
        self._fields |= staged.parts | {"history": self._history}
        self.record = Record.trusted(**self._fields)
        for listener in self.listeners:
            listener(entry, touched)

    def _place(self, episodes: Mapping[str, Episode | None]) -> list[int] | None:
        touched, removed = [], set()
        for key, episode in episodes.items():
            if episode is None:
                removed.add(key)
                continue
            at = self.positions.setdefault(key, len(self._episodes))
            self._episodes[at : at + 1] = [episode]
            touched.append(at)
        while removed and self._episodes and self._episodes[-1].id in removed:
            key = self._episodes.pop().id
            removed.remove(key)
            touched.append(self.positions.pop(key))
        if not removed:
            return touched
        self._episodes[:] = [episode for episode in self._episodes if episode.id not in removed]
        self._index()
        return None

    def _index(self) -> None:
        self.positions = {episode.id: at for at, episode in enumerate(self._episodes)}
