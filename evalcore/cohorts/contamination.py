"""Whether a training release shares episodes, evidence or groups with what is held out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any
from unicodedata import normalize

from evalcore.cohorts.cohort import NOT_HELD_OUT, Cohort, HeldEpisode, held_episodes, scene_names
from evalcore.cohorts.listing import Column, Listing
from evalcore.history.canonical import hash_of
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

_SAYS_NOTHING = frozenset({"", "-", "?", "n/a", "#n/a", "nan", "none", "null", "unknown"})
_SHA256_DIGITS = 64


def keys_of(texts: Sequence[str]) -> list[str]:
    """The texts without letter case and spacing. One call for many is several times faster.

    >>> keys_of(["Küche  A", "ＬＡＢ 2", "SHA256:AB"])
    ['küchea', 'lab2', 'ab']
    """
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join(text.replace("\0", "") for text in texts)
    folded = "".join(normalize("NFKC", joined).casefold().split())
    for noise in ("sha256:", "\u200b", "\ufeff"):
        folded = folded.replace(noise, "")
    return folded.split("\0") if texts else []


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
        if kind in ("episode", "evidence"):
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
    """The held-out values of one kind, by their keys."""

    def __init__(self, holders: Iterable[tuple[str, Sequence[str]]]) -> None:
        holders = list(holders)
        held = [(at, value) for at, (_name, values) in enumerate(holders) for value in values]
        keyed = zip(keys_of([value for _at, value in held]), held, strict=True)
        self.first: dict[str, tuple[str, str]] = {}
        with_value = set()
        for key, (at, value) in keyed:
            if key not in _SAYS_NOTHING:
                self.first.setdefault(key, (value, holders[at][0]))
                with_value.add(at)
        self.held, self.with_value = len(holders), len(with_value)


class Contamination:
    """One pass over a listing, against any number of cohorts."""

    def __init__(self, listing: Listing, against: Sequence[HeldOut]) -> None:
        self._listing, self._against = listing, against
        self._watches = [{kind: _Watch(held.values(kind)) for kind in LEAKS} for held in against]
        self._wanted = {
            kind: {key for watches in self._watches for key in watches[kind].first}
            for kind in LEAKS
        }
        self._rows = 0
        self._rows_with_value: Counter[str] = Counter()
        self._hits: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._first_rows: dict[tuple[str, str], int] = {}

    def steps(self) -> Iterator[int]:
        """Read the listing, giving the bytes read after each batch so that a page can show it."""
        for batch in self._listing.batches():
            self._rows += batch.size
            for kind, column in batch.columns.items():
                self._compare(kind, column)
            yield self._listing.bytes_read

    def _compare(self, kind: str, column: Column) -> None:
        texts = list(set(column.texts))
        keys = keys_of(texts)
        if kind == "evidence":
            # Another kind of hash can never match, so it must not pass for a clean one.
            all_usable = set(map(len, keys)) == {_SHA256_DIGITS}
            usable = (len(key) == _SHA256_DIGITS for key in keys)
        else:
            all_usable = _SAYS_NOTHING.isdisjoint(keys)
            usable = (key not in _SAYS_NOTHING for key in keys)
        rows: Iterable[int] = column.rows
        if not all_usable:
            rows = compress(rows, map(set(compress(texts, usable)).__contains__, column.texts))
        self._rows_with_value[kind] += len(set(rows))
        if shared := self._wanted[kind].intersection(keys):
            hit = {text: key for text, key in zip(texts, keys, strict=True) if key in shared}
            cells = zip(column.rows, column.texts, strict=True)
            for row, key in sorted({(row, hit[text]) for row, text in cells if text in hit}):
                self._hits[kind][key] += 1
                self._first_rows.setdefault((kind, key), row)

    def _overlaps(self, kind: str, watch: _Watch) -> Iterator[Overlap]:
        for key, rows in self._hits[kind].items():
            if key in watch.first:
                value, holder = watch.first[key]
                first = self._first_rows[kind, key]
                yield Overlap.trusted(
                    kind=kind, value=value, heldBy=holder, rows=rows, firstRow=first
                )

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
            found = {kind: list(self._overlaps(kind, watch)) for kind, watch in watches.items()}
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
