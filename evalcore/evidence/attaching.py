"""The edits that attach matched files to their episodes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from evalcore.evidence.files import EvidenceFile
from evalcore.evidence.inventory import hash_in, locate
from evalcore.evidence.matching import Match
from evalcore.record import Episode, Evidence, Record
from evalcore.record.operation import Path


def _completed(
    items: Sequence[Evidence], located: Mapping[str, EvidenceFile], hashes: Mapping[str, str]
) -> list[Evidence]:
    """Entries with their blanks filled in. What an entry already says is never replaced."""
    done = []
    for item in items:
        file = located.get(item.uri or "")
        if file and not hash_in(item) and item.bytes in (None, file.size):
            said = {name: value for name, value in vars(item).items() if name != "sha256"}
            done.append(file.as_evidence(hashes[file.path]).changed(**said))
        else:
            done.append(item)
    return done


def with_files(
    items: Sequence[Evidence], files: Iterable[EvidenceFile], hashes: Mapping[str, str]
) -> list[Evidence]:
    """The entries, then one for each file whose content is not among them."""
    known = set(map(hash_in, items))
    new = {hashes[file.path]: file for file in files if hashes[file.path] not in known}
    return [*items, *(file.as_evidence(sha256) for sha256, file in new.items())]


def _filling_in(
    episode: Episode, files: Sequence[EvidenceFile], hashes: Mapping[str, str]
) -> dict[str, Any]:
    events = episode.events or ()
    items = (*episode.evidence, *(item for event in events for item in event.evidence))
    located = locate((item.uri for item in items if item.uri), files)
    fields: dict[str, Any] = {"evidence": _completed(episode.evidence, located, hashes)}
    if any(event.evidence for event in events):
        fields["events"] = [
            event.changed(evidence=_completed(event.evidence, located, hashes) or None)
            for event in events
        ]
    return fields


def attaching(
    record: Record, matches: Iterable[Match], hashes: Mapping[str, str]
) -> dict[Path, Any]:
    """Edits for the ledger, given the SHA-256 by path of each match that is ready."""
    by_episode: defaultdict[int, list[Match]] = defaultdict(list)
    for match in matches:
        for at in match.positions if match.ready else ():
            by_episode[at].append(match)
    edits: dict[Path, Any] = {}
    for at, some in by_episode.items():
        episode = record.episodes[at]
        listed = [match.file for match in some if match.reason == "listed"]
        fields = _filling_in(episode, listed, hashes) if listed else {}
        new = (match.file for match in some if match.reason != "listed")
        fields["evidence"] = (
            with_files(fields.get("evidence", episode.evidence), new, hashes) or None
        )
        edits |= {("episodes", episode.id, name): value for name, value in fields.items()}
    return edits
