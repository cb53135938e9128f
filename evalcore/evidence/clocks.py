"""Matching by time. A camera's clock may be hours off, so one confirmed pair gives its offset."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache

from evalcore.evidence.files import EvidenceFile
from evalcore.evidence.names import Clues
from evalcore.record import Episode

CLEAR_WITHIN_S = 20
"""A clear match is this close to one trial, and `CLEAR_MARGIN` times as far from any other."""
CLEAR_MARGIN = 3
SUGGESTED_WITHIN_S = 600


def _moment(episode: Episode, at_end: bool) -> float | None:
    text = (episode.startedAt or "").strip()
    if len(text) <= len("2027-01-31"):
        return None
    started = datetime.fromisoformat(text)
    # With no UTC offset any zone will do: the camera's offset takes up the difference.
    seconds = started.replace(tzinfo=started.tzinfo or UTC).timestamp()
    return seconds + (episode.durationS or 0) * at_end


def _clock(file: EvidenceFile) -> tuple[Hashable, bool, float | None]:
    """A file's camera, whether its time is an end, and that time.

    A camera names a file when it starts recording, and last writes to it when it stops.
    """
    clues = Clues(file.path)
    named = clues.time
    return (clues.series, file.ending), named is None, file.modified if named is None else named


def _nearest(moments: Sequence[tuple[float, int]], time: float) -> tuple[int, bool] | None:
    middle = bisect(moments, (time, 0))
    around = moments[max(middle - 2, 0) : middle + 2]
    (gap, at), *others = sorted((abs(moment - time), at) for moment, at in around)
    alone = all(other > gap * CLEAR_MARGIN for other, _at in others)
    return (at, alone and gap <= CLEAR_WITHIN_S) if gap <= SUGGESTED_WITHIN_S else None


def by_time(
    episodes: Sequence[Episode], files: Iterable[EvidenceFile], pairs: Mapping[EvidenceFile, int]
) -> Iterator[tuple[EvidenceFile, int, bool]]:
    """Each file of a camera that has a pair, with its nearest episode and whether that is clear."""

    @cache
    def moments(at_end: bool) -> list[tuple[float, int]]:
        timed = ((_moment(episode, at_end), at) for at, episode in enumerate(episodes))
        return sorted((moment, at) for moment, at in timed if moment is not None)

    offsets: dict[Hashable, float] = {}
    claims: defaultdict[Hashable, Counter[int]] = defaultdict(Counter)
    for file, at in pairs.items():
        camera, at_end, time = _clock(file)
        claims[camera][at] += 1
        if time is not None and (moment := _moment(episodes[at], at_end)) is not None:
            offsets.setdefault((camera, at_end), time - moment)
    found = []
    for file in files if offsets else ():
        camera, at_end, time = _clock(file)
        offset = offsets.get((camera, at_end))
        if time is None or offset is None:
            continue
        if nearest := _nearest(moments(at_end), time - offset):
            claims[camera][nearest[0]] += 1
            found.append((file, camera, *nearest))
    for file, camera, at, clear in found:
        yield file, at, clear and claims[camera][at] == 1
