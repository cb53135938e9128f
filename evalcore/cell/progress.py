"""How far a schedule has been run. It follows each change by reading only what that touched."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from evalcore.cell.schedule import Slot, schedule, too_large
from evalcore.checks.facts import given
from evalcore.record import Episode, Record


class Turn(NamedTuple):
    """A slot to run, afresh or as the rerun of a rig error."""

    slot: Slot
    rerun_of: Episode | None = None


def _never_happened(episode: Episode) -> bool:
    return given(episode.withdrawn) and episode.outcome == "NOT_RECORDED"


class Progress:
    """Which slots are filled, which trials owe a verdict, and what comes next.

    `others` are the ids of trials that were run at another desk. They fill their slots, and have
    no bearing on where this one is.
    """

    def __init__(self, record: Record, others: Container[str] = ()) -> None:
        self.record = record
        self._others = others
        self._read_all()

    def update(self, record: Record, touched: Iterable[int] | None) -> None:
        """Follow one operation of a ledger, given the positions that it touched."""
        before, self.record = self.record, record
        parts = ("plan", "policies", "blind")
        if touched is None or any(getattr(record, p) is not getattr(before, p) for p in parts):
            self._read_all()
            return
        for at in sorted(touched):
            if old := self._seen.pop(at, None):
                self._count(old, -1)
            if at < len(record.episodes):
                self._enter(at)
            else:
                self._places.pop(at, None)

    def owed(self) -> Iterator[Episode]:
        """This desk's trials that have no verdict, the one touched last first."""
        return reversed(self._owed.values())

    def owed_by_others(self) -> Iterator[Episode]:
        """The same for the other desks, where they may still be running."""
        return reversed(self._owed_by_others.values())

    def owing(self, episode_id: str) -> Episode | None:
        """That trial, if it has no verdict."""
        return self._owed.get(episode_id)

    @property
    def last(self) -> Episode | None:
        """This desk's latest scheduled or practice trial that took place."""
        while self._order and self._order[-1] not in self._seen:
            self._order.pop()
        return self._seen[self._order[-1]] if self._order else None

    def slot_of(self, episode: Episode | None) -> Slot | None:
        """The episode's slot, if the schedule has it."""
        return self._by_id.get(episode.slotId or "") if episode else None

    def is_filled(self, slot: Slot) -> bool:
        """Whether the slot has been started."""
        return bool(self._filled[slot.number - 1])

    def next_turn(self, start: int | None = None) -> Turn | None:
        """A rerun that is due, or else the next free slot from where the operator last was.

        `start` is a trial number to look from instead. Slots that were passed over come last,
        and after them the reruns that another desk has left.
        """
        rerun = self._rerun(self._due)
        if rerun and start is None:
            return rerun
        at = self._filled.find(0, (start or next(reversed(self._places.values()), 1)) - 1)
        at = at if at >= 0 else self._filled.find(0)
        return Turn(self.slots[at]) if at >= 0 else rerun or self._rerun(self._due_to_others)

    def _rerun(self, due: dict[str, Turn]) -> Turn | None:
        return next(iter(due.values()), None) if self.record.plan.rerunErrors else None

    def _read_all(self) -> None:
        self.slots = () if too_large(self.record) else schedule(self.record)
        self._by_id = {slot.id: slot for slot in self.slots}
        self._filled = bytearray(len(self.slots))
        self.done = 0
        """How many of the schedule's slots have been started."""
        self._claims: Counter[str] = Counter()
        self._reruns: Counter[str] = Counter()
        self._errors: dict[str, Turn] = {}
        """The rerun that each rig error may have, by the error's id."""
        self._due: dict[str, Turn] = {}
        """Those of them that have not been started."""
        self._due_to_others: dict[str, Turn] = {}
        self._owed: dict[str, Episode] = {}
        self._owed_by_others: dict[str, Episode] = {}
        self._seen: dict[int, Episode] = {}
        self._order: list[int] = []
        self._places: dict[int, int] = {}
        """By position, the trial number of each start at this desk, withdrawn or not."""
        for at in range(len(self.record.episodes)):
            self._enter(at)

    def _enter(self, at: int) -> None:
        episode = self.record.episodes[at]
        ours = episode.id not in self._others
        if ours and (slot := self.slot_of(episode)):
            self._places[at] = slot.number
        else:
            self._places.pop(at, None)
        pressed = episode.slotId or episode.rerunOf or (episode.practice and episode.startedAt)
        if pressed and not _never_happened(episode):
            self._seen[at] = episode
            self._count(episode, 1)
            if ours and (not self._order or at > self._order[-1]):
                self._order.append(at)

    def _count(self, episode: Episode, step: int) -> None:
        owed = self._owed_by_others if episode.id in self._others else self._owed
        if step > 0 and episode.outcome == "NOT_RECORDED" and not episode.conflicts:
            owed[episode.id] = episode
        else:
            owed.pop(episode.id, None)
        if episode.practice:
            return
        if episode.rerunOf:
            self._reruns[episode.rerunOf] += step
        elif slot := self.slot_of(episode):
            self._claims[slot.id] += step
            filled = self._claims[slot.id] > 0
            self.done += filled - self._filled[slot.number - 1]
            self._filled[slot.number - 1] = filled
            if episode.outcome == "ERROR" and step > 0:
                self._errors[episode.id] = Turn(slot, episode)
            else:
                self._errors.pop(episode.id, None)
        first = episode.rerunOf or episode.id
        due = self._due_to_others if first in self._others else self._due
        if first in self._errors and not self._reruns[first]:
            due[first] = self._errors[first]
        else:
            due.pop(first, None)
