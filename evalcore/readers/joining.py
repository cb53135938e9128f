"""Bringing the episodes of some files into one record, without changing how any of them counts."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import Any

from evalcore.cell.schedule import is_blind
from evalcore.checks.basis import Basis
from evalcore.errors import RefusedError
from evalcore.history.ledger import Ledger, Stamp
from evalcore.history.timeline import Timeline
from evalcore.i18n import _
from evalcore.readers.identity import Identities
from evalcore.readers.reading import EPISODES_CSV, SHEET, Arrival, Reading
from evalcore.readers.union import Union
from evalcore.record import FORMAT, Episode, Operation, Record, Source
from evalcore.record.operation import Path

UNNAMED = "unnamed"


class Joining:
    """An import that is worked out, and not yet made."""

    def __init__(self, record: Record, readings: Sequence[Reading]) -> None:
        self._record, self._several = record, len(readings) > 1
        self._union = Union(record, locked=Timeline(record.history).lock is not None)
        self._identities = Identities(record)
        self._basis = Basis.of(record)
        self._new: dict[str, Episode] = {}
        self._edits: dict[Path, Any] = {}
        self.arrivals = [self._arrive(reading) for reading in readings]
        if self._new:
            self._keep_apart("policyId", self._basis.only_policy, self._union.policies)
            self._keep_apart("taskId", self._basis.only_task, self._union.tasks)

    @property
    def episodes(self) -> list[Episode]:
        """The episodes that are new."""
        return list(self._new.values())

    @property
    def changes_anything(self) -> bool:
        """False for files that were imported before."""
        empty = any(not arrival.reading.record.episodes for arrival in self.arrivals)
        finished = any(self._union.sources[source.id] != source for source in self._record.sources)
        return bool(self._new or self._edits or finished or (empty and self._union.edits()))

    def commit(self, ledger: Ledger, stamp: Stamp, why: str | None = None) -> Operation | None:
        """Make the import as one operation on the ledger of the record."""
        if not self.changes_anything:
            return None
        edits = self._union.edits() | self._edits
        return ledger.commit(edits, stamp, kind="IMPORT", why=why, episodes=self.episodes)

    def as_record(self) -> Record:
        """The result with no history, for a record that had no episodes."""
        return Record.trusted(**vars(self._union.header()) | {"episodes": self.episodes})

    def _arrive(self, reading: Reading) -> Arrival:
        arrival, source = Arrival(reading), reading.source
        if source is None:
            raise RefusedError(_("A whole record cannot be imported. Open it, or merge it."))
        if twin := self._imported_as(source, reading.record):
            arrival.known = len(reading.record.episodes)
            if twin.name != source.name:
                message = _(
                    "It has the same content as %(name)s. "
                    "If it is another policy's, give that policy.",
                    name=twin.name,
                )
                arrival.notices.append(message)
            return arrival
        try:
            self._take(arrival, source)
        except RefusedError as error:
            raise RefusedError(f"{source.name}: {error}") from None
        return arrival

    def _imported_as(self, source: Source, record: Record) -> Source | None:
        """The earlier file with this content. Two policies can fill in a template alike."""
        content, _dash, given_policy = source.id.partition("-")
        twins = {s.id: s for s in self._union.sources.values() if s.id.partition("-")[0] == content}
        if source.id in twins or source.kind == EPISODES_CSV:
            return twins.get(source.id)
        if twins and given_policy:
            episodes = (*self._record.episodes, *self._new.values())
            counted_for = {self._basis.policy_of(e) for e in episodes if e.sourceId in twins}
            if counted_for.isdisjoint((None, *(policy.id for policy in record.policies))):
                return None
        return next(iter(twins.values()), None)

    def _take(self, arrival: Arrival, source: Source) -> None:
        reading, union = arrival.reading, self._union
        alone = not (self._record.episodes or self._new)
        union.admit(reading.record, source, first=alone)
        stand_in = self._stand_in(reading, source, alone)
        episodes = union.fitted(reading, stand_in, self._basis.only_task, first=alone)
        if stand_in:
            arrival.notices.append(
                _("It names no policy, so it counts for %(name)s.", name=stand_in)
            )
        new, known = self._identities.sort_out(reading, source, episodes, arrival.notices)
        if not alone and not self._identities.knows_run(reading) and any(map(_is_blind, new)):
            raise RefusedError(_("Blind trials of another run cannot join. Unblind them first."))
        if is_blind(self._record) and any(episode.policyId for episode in new):
            raise RefusedError(_("Its trials name their policies. Unblind the record first."))
        if completed := sum(self._complete(old, episode) for old, episode in known):
            arrival.notices.append(
                _("Verdicts filled in on earlier trials: %(count)s.", count=completed)
            )
        for name in {old.sourceId or "" for old, _episode in known} & union.sources.keys():
            if not source.unfinished and source.kind == union.sources[name].kind:
                union.sources[name] = union.sources[name].changed(unfinished=None)
        self._new |= {episode.id: episode for episode in new}
        union.sources[source.id] = self._identities.remember(reading, source, new)
        arrival.added, arrival.known = len(new), len(known)

    def _stand_in(self, reading: Reading, source: Source, alone: bool) -> str | None:
        """The policy of a file that names none. Two such files may be of different policies."""
        record = reading.record
        if record.policies or not any(_loose(record.episodes, "policyId")):
            return None
        if any(episode.policyId for episode in record.episodes):
            return None
        same_run = self._identities.knows_run(reading)
        typed = source.kind in (SHEET, EPISODES_CSV)
        if self._basis.only_policy and (typed or not self._record.sources):
            return self._basis.only_policy
        if same_run:
            return self._identities.policy_of_run(reading)
        if not self._union.policies and not self._several and (alone or typed):
            return None
        name = PurePath(source.name or source.id).stem
        return f"{name}@{source.id[:6]}" if name in self._union.policies else name

    def _complete(self, old: Episode, new: Episode) -> bool:
        """A later file of the same run has the verdict of a trial that was still in flight."""
        if old.outcome != "NOT_RECORDED" or new.outcome == "NOT_RECORDED":
            return False
        evidence = (*old.evidence, *(item for item in new.evidence if item not in old.evidence))
        fields = vars(new) | vars(old) | {"outcome": new.outcome, "evidence": evidence or None}
        self._replace(old, fields)
        return True

    def _replace(self, old: Episode, fields: dict[str, Any]) -> None:
        if old.id in self._new:
            self._new[old.id] = self._new[old.id].changed(**fields)
        else:
            self._edits |= {("episodes", old.id, name): value for name, value in fields.items()}

    def _keep_apart(self, name: str, only: str | None, listed: dict[str, Any]) -> None:
        """An episode that names no policy or task counts for the only one, if there is just one.

        So a longer list must not take those that relied on it, nor a first entry win those that
        had none.
        """
        loose = list(_loose(self._record.episodes, name))
        if only and len(listed) > 1:
            for episode in loose:
                self._replace(episode, {name: only})
        elif not only and len(listed) == 1:
            loose += _loose(self.episodes, name)
            if loose:
                self._union.list_name(name, UNNAMED + "+" * (UNNAMED in listed))
                for episode in loose:
                    self._replace(episode, {name: list(listed)[-1]})


def _is_blind(episode: Episode) -> bool:
    return bool(episode.blindCode) and not episode.policyId


def _loose(episodes: Sequence[Episode], name: str) -> Iterator[Episode]:
    unnamed = (episode for episode in episodes if not vars(episode).get(name))
    return (episode for episode in unnamed if name != "policyId" or not episode.blindCode)


def concatenated(parts: Sequence[Record], name: str) -> tuple[Record, list[str]]:
    """The one record of several episodes CSVs that were joined end to end, and any notices."""
    sources = [
        Source(id=f"part-{number}", name=part.run.id or f"{name} {number}", kind=EPISODES_CSV)
        for number, part in enumerate(parts, 1)
    ]
    readings = [Reading(part, source) for part, source in zip(parts, sources, strict=True)]
    joining = Joining(Record(format=FORMAT), readings)
    notices = [notice for arrival in joining.arrivals for notice in arrival.notices]
    if repeats := sum(arrival.known for arrival in joining.arrivals):
        notices.append(_("Rows that repeat an episode count once: %(count)s.", count=repeats))
    record, ours = joining.as_record(), {source.id for source in sources}
    kept = tuple(source for source in record.sources if source.id not in ours)
    return Record.trusted(**vars(record) | {"sources": kept or None}), notices
