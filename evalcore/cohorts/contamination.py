"""Whether a training release shares episodes, evidence or groups with what is held out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from evalcore.cohorts.batch import HINT, Batch, Column
from evalcore.cohorts.cohort import NOT_HELD_OUT, Cohort, HeldEpisode, held_episodes, scene_names
from evalcore.cohorts.listing import Listing
from evalcore.cohorts.values import (
    SAYS_NOTHING,
    SHA256,
    is_hex,
    keys_of,
    listed_in,
    pieces_of,
    same_numbers,
)
from evalcore.errors import InputError
from evalcore.history.canonical import hash_of
from evalcore.i18n import _
from evalcore.record import Record
from evalcore.record.cohort import (
    LEAKS,
    CohortRef,
    ContaminationCheck,
    LeakageGroups,
    LeakCheck,
    Overlap,
)
from evalcore.record.operation import Path
from evalcore.record.plan import Scene

CHECK_VERSION = 1
"""Raised whenever the same files could give another result."""

MOST_KEPT = 1000
"""The overlaps of each kind that a record lists. It always has their count."""

_SHA256_DIGITS = 64
_OF_EPISODES = ("episode", "evidence")


@dataclass(frozen=True)
class HeldOut:
    """What one cohort or record keeps from training."""

    cohort: CohortRef | None
    scene_names: Sequence[str]
    scenes: Sequence[Scene]
    episodes: Sequence[HeldEpisode]
    recorded: int | None = None
    """For a record, all of its episodes."""

    @classmethod
    def of(cls, source: Record | Cohort) -> "HeldOut":
        """Everything in it that is not said to be for training, or for neither."""
        if isinstance(source, Cohort):
            return cls(source.ref, scene_names(source), source.scenes, source.episodes)
        plan = source.plan
        episodes = held_episodes(source)
        return cls(plan.cohort, scene_names(plan), plan.scenes, episodes, len(source.episodes))

    def values(self, kind: str) -> Iterator[tuple[str, Sequence[str]]]:
        """Each scene or episode that could have a value of this kind, with those that it has."""
        if kind in _OF_EPISODES:
            for episode in self.episodes:
                yield episode.id, (episode.id,) if kind == "episode" else episode.sha256
            return
        groups = {scene.id: scene.leakageGroups for scene in self.scenes}
        left_out = {scene.id for scene in self.scenes if scene.membership in NOT_HELD_OUT}
        held = (name for name in self.scene_names if name not in left_out)
        scenes = {name: _group(groups.get(name), kind) for name in held}
        # An episode with no value of its own has its scene's, and a scene with none its episodes'.
        told = {e.sceneId for e in self.episodes if _group(e.leakageGroups, kind)}
        yield from ((name, values) for name, values in scenes.items() if values or name not in told)
        for episode in self.episodes:
            own = _group(episode.leakageGroups, kind)
            if own or not scenes.get(episode.sceneId or ""):
                yield episode.id, own or _group(groups.get(episode.sceneId or ""), kind)


def _group(groups: LeakageGroups | None, kind: str) -> tuple[str, ...]:
    value = getattr(groups, kind, None)
    return (value,) if value else ()


class _Watch:
    """The held-out values of one kind, and the rows of the listing that share them."""

    def __init__(self, holders: Iterable[tuple[str, Sequence[str]]]) -> None:
        holders = list(holders)
        names: defaultdict[str, list[str]] = defaultdict(list)
        for name, some in holders:
            for value in dict.fromkeys(some):
                names[value].append(name)
        values = list(names)
        keys = dict(zip(values, keys_of(values), strict=True))
        self._holders = {value: names[value] for value in values if keys[value] not in SAYS_NOTHING}
        self.held = len(holders)
        self.with_value = sum(not self._holders.keys().isdisjoint(some) for _name, some in holders)
        pieces = [(piece, value) for value in self._holders for piece in {value, *listed_in(value)}]
        self.by_key: dict[str, list[tuple[str, str]]] = {}
        for key, (piece, value) in zip(keys_of([p for p, _v in pieces]), pieces, strict=True):
            if key not in SAYS_NOTHING:
                self.by_key.setdefault(key, []).append((piece, value))
        self._rows: Counter[str] = Counter()
        self._first_rows: dict[str, int] = {}

    def value_for(self, key: str, text: str) -> str | None:
        """The first held-out value that is this text, or lists it."""
        return next((value for own, value in self.by_key[key] if same_numbers(own, text)), None)

    def note(self, hits: Iterable[tuple[int, str]]) -> None:
        """Count rows, each with a held-out value that it has."""
        for row, value in sorted(hits):
            self._rows[value] += 1
            self._first_rows.setdefault(value, row)

    def overlaps(self, kind: str) -> Iterator[Overlap]:
        """Each value that some row has."""
        for value, rows in self._rows.items():
            holder, first = tuple(self._holders[value]), self._first_rows[value]
            yield Overlap.trusted(kind=kind, value=value, heldBy=holder, rows=rows, firstRow=first)


class _Values:
    """What a column says: each value and its key, beside the cell that holds it."""

    def __init__(self, kind: str, column: Column) -> None:
        self._column = column
        # Groups repeat, and ids and hashes hardly do.
        cells = several = column.texts if kind in _OF_EPISODES else list(set(column.texts))
        keys = keys_of(cells)
        if kind == "evidence":
            # Another kind of hash can never match, so it must not pass for a clean one.
            self._whole = set(map(len, keys)) == {_SHA256_DIGITS} and is_hex("".join(keys))
            usable = (len(key) == _SHA256_DIGITS and is_hex(key) for key in keys)
        else:
            self._whole = SAYS_NOTHING.isdisjoint(keys)
            usable = (key not in SAYS_NOTHING for key in keys)
        if not self._whole:
            flags = list(usable)
            cells, keys = list(compress(cells, flags)), list(compress(keys, flags))
        if kind != "evidence":
            pieces = list(pieces_of(kind, cells))
        else:
            pieces = [] if self._whole else [(c, h) for c in several for h in SHA256.findall(c)]
        texts = [piece for _cell, piece in pieces]
        self._cells = cells + [cell for cell, _piece in pieces]
        self._texts, self._keys = cells + texts, keys + keys_of(texts)

    def rows(self) -> list[int]:
        """The rows that have a value."""
        column = self._column
        if self._whole:
            return column.rows
        return list(compress(column.rows, map(set(self._cells).__contains__, column.texts)))

    def hits(self, watch: _Watch) -> set[tuple[int, str]]:
        """Each row that has a held-out value, with that value."""
        if watch.by_key.keys().isdisjoint(self._keys):
            return set()
        found = defaultdict(set)
        for cell, text, key in zip(self._cells, self._texts, self._keys, strict=True):
            if key in watch.by_key and (value := watch.value_for(key, text)):
                found[cell].add(value)
        cells = zip(self._column.rows, self._column.texts, strict=True)
        return {(row, value) for row, cell in cells for value in found.get(cell, ())}


class Contamination:
    """One pass over a listing, against any number of cohorts."""

    def __init__(self, listing: Listing, against: Sequence[HeldOut]) -> None:
        self._listing, self._against = listing, against
        self._watches = [{kind: _Watch(held.values(kind)) for kind in LEAKS} for held in against]
        self._rows = 0
        self._rows_with_value: Counter[str] = Counter()
        self._usable = False

    def steps(self) -> Iterator[int]:
        """Read the listing, giving the bytes read after each batch so that a page can show it."""
        for batch in self._listing.batches():
            self._rows += len(batch.numbers)
            for kind in LEAKS:
                self._compare(kind, batch)
            yield self._listing.bytes_read
        if not self._usable:
            problem = _(
                "There are no rows to check. A listing needs one of these headers: %(names)s.",
                names="id, sha256, location, objectSet, mechanism, operator, environmentFamily",
            )
            raise InputError(f"{self._listing.name}: {problem}")

    def _compare(self, kind: str, batch: Batch) -> None:
        sure, hints = (_Values(kind, batch.columns[name]) for name in (kind, HINT + kind))
        rows = sure.rows()
        self._rows_with_value[kind] += len(rows if rows == batch.numbers else set(rows))
        self._usable |= bool(batch.columns[kind].rows)
        for watch in (watches[kind] for watches in self._watches):
            if hits := sure.hits(watch) | hints.hits(watch):
                watch.note(hits)
                self._usable = True

    def _outcome(self, kind: str, watch: _Watch, overlaps: int) -> LeakCheck:
        listed = self._rows_with_value[kind]
        if overlaps:
            result = "OVERLAP"
        elif not listed or not watch.with_value:
            result = "NOT_CHECKED"
        elif listed < self._rows or watch.with_value < watch.held:
            result = "PARTLY_CHECKED"
        else:
            result = "CLEAN"
        return LeakCheck.trusted(
            kind=kind,
            result=result,
            overlaps=overlaps,
            rowsWithValue=listed,
            heldWithValue=watch.with_value,
            held=watch.held,
        )

    def results(self, at: str | None) -> list[ContaminationCheck]:
        """A result for each cohort, once `steps` has ended."""
        checks = []
        for held, watches in zip(self._against, self._watches, strict=True):
            found = {kind: list(watch.overlaps(kind)) for kind, watch in watches.items()}
            ref = held.cohort
            fields = {
                "checkVersion": CHECK_VERSION,
                "at": at,
                "release": self._listing.name,
                "releaseFingerprint": self._listing.fingerprint,
                "rows": self._rows,
                "cohort": ref and ref.changed(targetCells=None),
                "episodes": held.recorded,
                "kinds": tuple(self._outcome(k, watches[k], len(found[k])) for k in LEAKS),
            }
            overlaps = tuple(overlap for some in found.values() for overlap in some)
            name = hash_of(fields)[:16]
            checks.append(ContaminationCheck.trusted(id=name, overlaps=overlaps, **fields))
        return checks


def check_release(
    listing: Listing, against: Sequence[HeldOut], at: str | None = None
) -> list[ContaminationCheck]:
    """Check a listing against each cohort or record."""
    contamination = Contamination(listing, against)
    for _bytes_read in contamination.steps():
        pass
    return contamination.results(at)


def keeping(checks: Iterable[ContaminationCheck]) -> dict[Path, Any]:
    """The edits that keep these results in a record."""
    edits: dict[Path, Any] = {}
    for check in checks:
        by_kind = ([o for o in check.overlaps if o.kind == kind][:MOST_KEPT] for kind in LEAKS)
        kept = [overlap for some in by_kind for overlap in some]
        edits["contaminationChecks", check.id] = check.changed(overlaps=kept or None)
    return edits
