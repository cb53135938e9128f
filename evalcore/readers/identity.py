"""Which of a file's episodes a record already has, and ids for the others that do not collide.

- A log's ids are its own run's, so a known id is a known trial.
- An episodes CSV's ids are known only within its run.
- A sheet has no such ids. It is known if it starts with all the rows of one of the same name.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePath

from evalcore.checks.findings import listed
from evalcore.errors import RefusedError
from evalcore.history.amendments import only_adds
from evalcore.history.canonical import canonical
from evalcore.i18n import _
from evalcore.readers.reading import EPISODES_CSV, SHEET, Reading
from evalcore.record import Episode, Record, Source
from evalcore.record.validation import quoted

Pair = tuple[Episode, Episode]
"""An episode of the record, and the same trial in the file."""

_RUN = "runId"
_BARE = {"id", "sourceId", "outcome"}
_ENOUGH_OUTCOMES = 10
_NOT_CELLS = {"id", "sourceId", "policyId", "taskId", "limits"}


def _stem(source: Source) -> str:
    return PurePath(source.name or "").stem.casefold()


def _marks(row: Episode) -> tuple[object, ...]:
    return row.sceneId, row.startedAt, row.extra


def _same_row(old: Episode, new: Episode) -> bool:
    """Whether a row is as it was, but for blanks filled in."""
    marked_alike = all(map(only_adds, (*_marks(old), old.durationS), (*_marks(new), new.durationS)))
    return marked_alike and _agree(old, new) and _same_place(old, new)


def _are_telling(rows: Sequence[Episode]) -> bool:
    """A few outcomes and nothing else may well come again on another day."""
    return len(rows) >= _ENOUGH_OUTCOMES or any(vars(row).keys() - _BARE for row in rows)


def _agree(old: Episode, new: Episode) -> bool:
    return old.outcome == new.outcome or "NOT_RECORDED" in (old.outcome, new.outcome)


def _same_place(old: Episode, new: Episode) -> bool:
    pairs = ((old.policyId, new.policyId), (old.taskId, new.taskId))
    return all(not one or not other or one == other for one, other in pairs)


def _refuse_corrected(earlier: Sequence[Episode], rows: Sequence[Episode]) -> None:
    """A sheet that is nearly the one imported before would count most trials twice."""
    alike: dict[bytes, dict[object, Episode]] = defaultdict(dict)
    for row in rows:
        alike[canonical(_marks(row))][row.policyId, row.taskId, row.outcome, row.durationS] = row

    def stays(at: int, old: Episode) -> bool:
        moved = alike[canonical(_marks(old))].values() if any(_marks(old)) else ()
        return any(_same_row(old, row) for row in (*rows[at : at + 1], *islice(moved, 99)))

    gone = [at for at, old in enumerate(earlier) if not stays(at, old)]
    # Trials of different days often share a number and an outcome, but seldom a time.
    timed = any(old.durationS or old.startedAt for old in earlier)
    allowed = max(1, len(earlier) // (2 if timed else 10))
    if len(earlier) > 2 and len(gone) <= allowed and _are_telling(earlier):
        raise RefusedError(
            _(
                "This is nearly the sheet of this name that is already in, so its trials would "
                "count twice. Its trials that differ: %(numbers)s. Make them agree, or rename "
                "the file if these are other trials.",
                numbers=listed(at + 1 for at in gone) or _("their order"),
            )
        )


def _not_taken(known: Sequence[Pair]) -> Iterator[str]:
    changed = [
        number
        for number, (old, new) in enumerate(known, 1)
        if old.outcome != "NOT_RECORDED"
        and any(vars(old).get(name) != vars(new)[name] for name in vars(new).keys() - _NOT_CELLS)
    ]
    if changed:
        message = _(
            "These of its trials differ in other cells, where the record stays as it is: "
            "%(numbers)s.",
            numbers=listed(changed),
        )
        yield message


def _prefixed(episode: Episode, prefix: str) -> Episode:
    names = ("id", "rerunOf", "slotId")
    return episode.changed(**{n: prefix + text for n in names if (text := getattr(episode, n))})


class Identities:
    """The episodes so far: the record's, and those of the files that have been taken in."""

    def __init__(self, record: Record) -> None:
        self._by_id = {episode.id: episode for episode in record.episodes}
        self._runs = {record.run.id, *(str((s.extra or {}).get(_RUN)) for s in record.sources)}
        self._sheets = {s.id: _stem(s) for s in record.sources if s.kind == SHEET}
        self._rows: defaultdict[str | None, list[Episode]] = defaultdict(list)
        for episode in record.episodes if self._sheets else ():
            self._rows[episode.sourceId].append(episode)

    def knows_run(self, reading: Reading) -> bool:
        """Whether an earlier file, or the record itself, is of the same run."""
        if reading.kind == EPISODES_CSV:
            return reading.record.run.id is not None and reading.record.run.id in self._runs
        return bool(self._earlier_rows(reading) if reading.kind == SHEET else self._twin(reading))

    def policy_of_run(self, reading: Reading) -> str | None:
        """The policy that the run's known trials count for."""
        known = self._earlier_rows(reading)[:1] if reading.kind == SHEET else [self._twin(reading)]
        return known[0].policyId if known and known[0] else None

    def _twin(self, reading: Reading) -> Episode | None:
        return next(filter(None, (self._by_id.get(e.id) for e in reading.record.episodes)), None)

    def _rows_of_namesakes(self, reading: Reading) -> list[Episode]:
        stem = _stem(reading.source) if reading.source else None
        return [e for name, old in self._sheets.items() if old == stem for e in self._rows[name]]

    def _earlier_rows(self, reading: Reading) -> list[Episode]:
        """The rows that a sheet had when it was imported before, if it has only grown since."""
        rows, episodes = self._rows_of_namesakes(reading), reading.record.episodes
        if len(rows) > len(episodes) or not _are_telling(rows):
            return []
        return rows if all(map(_same_row, rows, episodes)) else []

    def sort_out(
        self, reading: Reading, source: Source, episodes: Sequence[Episode], notices: list[str]
    ) -> tuple[Sequence[Episode], list[Pair]]:
        """The episodes that are new, with free ids, and those that are known."""
        if not self._by_id:
            return episodes, []
        prefix = f"{(source.kind == EPISODES_CSV and reading.record.run.id) or source.id}:"
        if source.kind == SHEET:
            return self._of_sheet(reading, episodes, prefix, notices)
        if source.kind == EPISODES_CSV and self._is_foreign(reading, episodes, prefix):
            episodes = [_prefixed(episode, prefix) for episode in episodes]
        known = [(self._by_id[e.id], e) for e in episodes if e.id in self._by_id]
        for old, new in known:
            if not _agree(old, new):
                raise RefusedError(
                    _(
                        "Episode %(id)s is already there as %(old)s, and this says %(new)s. "
                        "Correct one of them.",
                        id=quoted(old.id),
                        old=old.outcome,
                        new=new.outcome,
                    )
                )
        return [episode for episode in episodes if episode.id not in self._by_id], known

    def _is_foreign(self, reading: Reading, episodes: Sequence[Episode], prefix: str) -> bool:
        """Whether the CSV's ids or slots would be mistaken for those of another run."""
        if any(prefix + episode.id in self._by_id for episode in episodes):
            return True
        clashes = [(self._by_id[e.id], e) for e in episodes if e.id in self._by_id]
        if self.knows_run(reading):
            return not all(_same_place(old, new) for old, new in clashes)
        if reading.record.run.id is None and len(clashes) == len(episodes):
            return any(old != new for old, new in clashes)
        return bool(clashes) or any(episode.slotId for episode in episodes)

    def _of_sheet(
        self, reading: Reading, episodes: Sequence[Episode], prefix: str, notices: list[str]
    ) -> tuple[Sequence[Episode], list[Pair]]:
        known = list(zip(self._earlier_rows(reading), episodes, strict=False))
        if known:
            message = _(
                "Rows that an earlier sheet of this name had: %(count)s. "
                "If they are other trials, rename the file.",
                count=len(known),
            )
            notices.append(message)
            notices += _not_taken(known)
        elif earlier := self._rows_of_namesakes(reading):
            _refuse_corrected(earlier, reading.record.episodes)
            notices.append(_("A sheet of this name, with other rows, is already in. Both count."))
        new = episodes[len(known) :]
        if any(episode.id in self._by_id for episode in new):
            new = [_prefixed(episode, prefix) for episode in new]
        return new, known

    def remember(self, reading: Reading, source: Source, added: Sequence[Episode]) -> Source:
        """Note what a file added, and give its source as the record should list it."""
        self._by_id |= {episode.id: episode for episode in added}
        if source.kind == SHEET:
            self._sheets[source.id], self._rows[source.id] = _stem(source), list(added)
        if source.kind == EPISODES_CSV and reading.record.run.id:
            self._runs.add(reading.record.run.id)
            return source.changed(extra={_RUN: reading.record.run.id})
        return source
