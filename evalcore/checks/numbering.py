"""What people call each episode: "4", "4 (rerun)", "Practice 1" or "Unscheduled 1".

Under a schedule, a trial's number is its number there, and the entries outside it are counted
apart. Without one, it is the entry's place in the record.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from evalcore.checks.facts import given
from evalcore.i18n import _
from evalcore.record import Episode, Record


def took_place(episode: Episode) -> bool:
    """Whether the entry is more than a start that was made by mistake."""
    return not (given(episode.withdrawn) and episode.outcome == "NOT_RECORDED")


class Numbering:
    """Names episodes by position. It follows each change by reading only what that touched."""

    def __init__(self, record: Record) -> None:
        self._record = record

    def update(self, record: Record, touched: Iterable[int] | None) -> None:
        """Follow one operation of a ledger, given the positions that it touched."""
        before, self._record, known = self._record, record, vars(self)
        parts = ("plan", "policies", "blind")
        replanned = any(getattr(record, part) is not getattr(before, part) for part in parts)
        known.pop("_by_number", None)
        if replanned or (record.history and record.history[-1].kind == "LOCK"):
            known.pop("_slots", None)
        if touched is None or "_slots" not in known:
            known.pop("_outside", None)
        elif "_outside" in known:
            for at in touched:
                self._recount(at)

    def number(self, at: int) -> int | None:
        """The trial's number, which its rerun shares. Outside the schedule there is none."""
        if not self._slots:
            return at + 1
        episode = self._record.episodes[at]
        return None if episode.practice else self._slots.get(episode.slotId or "")

    def label(self, at: int, form: str = "%(number)s") -> str:
        """The name in a list of trials. `form` is how a trial's number is written."""
        episode, number = self._record.episodes[at], self.number(at)
        if number is None:
            name = self._name_outside(at, practice=episode.practice)
        elif episode.practice:
            name = _("%(trial)s (practice)", trial=form % {"number": number})
        else:
            name = form % {"number": number}
        return _("%(trial)s (rerun)", trial=name) if episode.rerunOf else name

    def title(self, at: int) -> str:
        """The name on its own, as in a heading."""
        return self.label(at, _("Trial %(number)s"))

    def next_title(self) -> str:
        """The title of the next entry that is made by hand."""
        at = len(self._record.episodes)
        if self._slots:
            return self._name_outside(at, practice=False)
        return _("Trial %(number)s", number=at + 1)

    def positions(self, number: int) -> list[int]:
        """The episodes that a trial's number may mean, in the order they were run."""
        episodes = self._record.episodes
        if not self._slots:
            return [number - 1] if 1 <= number <= len(episodes) else []
        found = self._by_number.get(number, [])
        return [at for at in found if took_place(episodes[at])] or found

    def _name_outside(self, at: int, *, practice: bool) -> str:
        nth = bisect_left(self._outside[practice], at) + 1
        if practice:
            return _("Practice %(number)s", number=nth)
        return _("Unscheduled %(number)s", number=nth)

    def _recount(self, at: int) -> None:
        for positions in self._outside.values():
            place = bisect_left(positions, at)
            if positions[place : place + 1] == [at]:
                del positions[place]
        if at < len(self._record.episodes) and self.number(at) is None:
            insort(self._outside[self._record.episodes[at].practice], at)

    @cached_property
    def _slots(self) -> dict[str, int]:
        """Each slot's number, once the schedule is in force."""
        record = self._record
        if record.plan.schedule is None:
            return {}
        from evalcore.cell.schedule import schedule, too_large

        locked = any(operation.kind == "LOCK" for operation in record.history)
        if too_large(record) or not (locked or any(each.slotId for each in record.episodes)):
            return {}
        return {slot.id: slot.number for slot in schedule(record)}

    @cached_property
    def _outside(self) -> dict[bool, list[int]]:
        """The positions that have no number, by whether they are practice."""
        found: dict[bool, list[int]] = {True: [], False: []}
        for at, episode in enumerate(self._record.episodes):
            if self.number(at) is None:
                found[episode.practice].append(at)
        return found

    @cached_property
    def _by_number(self) -> dict[int | None, list[int]]:
        found = defaultdict(list)
        for at in range(len(self._record.episodes)):
            found[self.number(at)].append(at)
        return found
