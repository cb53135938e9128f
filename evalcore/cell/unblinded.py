"""Whether an unblinding did what its key says. It may follow the seal, so no fingerprint shows."""

from collections.abc import Iterator
from functools import cache

from evalcore.cell.key import commitment, opened_key, with_trials
from evalcore.cell.schedule import Arms, is_keyed
from evalcore.history.editing import POLICIES
from evalcore.history.paths import value_at
from evalcore.record import Change, Record


def _amended(record: Record) -> tuple[set[object], set[object]]:
    """The names of renamed policies, and the episodes whose slot or code was changed."""
    names: set[object] = set()
    episodes: set[object] = set()
    for change in (change for operation in record.history for change in operation.changes):
        path = change.path
        if path[:1] == POLICIES and path[2:] == ("id",):
            names.update(name for name in (change.old, change.new) if isinstance(name, str))
        elif path[0] == "episodes" and (
            path[2:] in (("slotId",), ("blindCode",)) or (len(path) == 2 and change.old)
        ):
            episodes.add(path[1])
    return names, episodes


def unfaithful(record: Record) -> Iterator[int]:
    """The places in the history of unblindings with another key, or other policies than its own."""
    key = opened_key(record)
    if key is None:
        return
    arms, (renamed, moved) = Arms(record), _amended(record)
    episodes = {episode.id: episode for episode in record.episodes}
    by_code = cache(lambda: {t.code: t.policyId for t in with_trials(record, key).trials})

    def follows_key(change: Change) -> bool:
        if change.path == ("blind",):
            promised = (value_at(blind, ("commitment",)) for blind in (change.old, change.new))
            return all(promise == commitment(key) for promise in promised)
        episode = episodes.get(str(change.path[1])) if change.path[2:] == ("policyId",) else None
        if episode is None or episode.id in moved:
            return True
        if not is_keyed(episode) or not isinstance(change.new, str):
            return False
        slot = episode.slotId
        keyed = arms.keyed_policy(slot) if slot else by_code().get(episode.blindCode or "")
        return keyed in (None, change.new) or {keyed, change.new} <= renamed

    for at, operation in enumerate(record.history):
        if operation.kind == "UNBLIND" and not all(map(follows_key, operation.changes)):
            yield at
