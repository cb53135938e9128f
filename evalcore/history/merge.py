"""Joining copies of one record.

The result is the union of their operations, replayed. It depends on that set alone, so the order
of the copies does not matter and merging again changes nothing.
"""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_jsonable_python

from evalcore.errors import RefusedError
from evalcore.history.canonical import canonical
from evalcore.history.graph import Graph, in_order
from evalcore.history.ledger import Ledger, Stamp, header_of, starting_point
from evalcore.history.paths import value_at
from evalcore.history.replay_episodes import Data, in_force, origin_of, resolved, writes_by_episode
from evalcore.history.replay_header import HeaderReplay, meaning
from evalcore.history.verify import differences, old_and_new, origins_of, outside_edits
from evalcore.i18n import N_, _
from evalcore.record import FORMAT, Episode, Operation, Record
from evalcore.record.operation import Path
from evalcore.record.validation import pointer, to_record

Origins = dict[str, Data | Episode]
"""The episodes as they arrived, by digest."""

_MUST_AGREE: dict[Path, str] = {
    ("run", "mode"): N_("These records are of different modes."),
    ("run", "evidenceLevel"): N_("These records are of different evidence levels."),
    ("run", "id"): N_("These are different runs, not copies of one. Import one into the other."),
    ("plan",): N_("These copies have different plans."),
    ("policies",): N_("These copies have different policies."),
    ("blind",): N_("These copies have different keys."),
}
_COMPARED = {path[0] for path in _MUST_AGREE}


def operations_of(record: Record) -> Sequence[Operation]:
    """A record's history, or the operation that would start it."""
    return record.history or [starting_point(record)]


def _refuse_unsound(record: Record, number: int) -> None:
    if len({episode.id for episode in record.episodes}) < len(record.episodes):
        raise RefusedError(_("In copy %(number)s, some episodes share an id.", number=number))
    if edits := outside_edits(record):
        message = _(
            "Copy %(number)s was edited outside evalcore, at %(path)s. Adopt the edit first.",
            number=number,
            path=edits[0].pointer,
        )
        raise RefusedError(message)


def _refuse_unlike(records: Sequence[Record]) -> None:
    first, *others = (
        {name: meaning(name, part) for name, part in header_of(record).items() if name in _COMPARED}
        for record in records
    )
    if len({record.run.subject for record in records}) > 1:
        raise RefusedError(_("A robot run and an agent run cannot be merged."))
    if len({bool(record.blind.secret) for record in records if record.blind}) > 1:
        raise RefusedError(_("Only one copy is unblinded. Unblind the other with the key first."))
    for path, reason in _MUST_AGREE.items():
        for other in others:
            for change in differences(value_at(first, path), value_at(other, path), path):
                old, new = old_and_new(change)
                raise RefusedError(f"{_(reason)} {pointer(change.path)}: {old} ≠ {new}")


def _origins(record: Record, history: Sequence[Operation]) -> Origins:
    """Of a sound record, in which an episode that nothing has touched is its own origin."""
    graph = Graph(history)
    origins: Origins = {}
    writes = writes_by_episode(graph)
    for episode in record.episodes:
        own = in_force(graph, writes[episode.id])
        if len(own) == 1 and own[0].digest:
            origins[own[0].digest] = episode
        else:
            origins |= origins_of(own, episode.dump(), record) or {}
    return origins


def _replayed(history: list[Operation], found: Origins) -> Record:
    graph, kept = Graph(history), {}
    episodes: list[Data | Episode] = []
    for all_writes in writes_by_episode(graph).values():
        writes = in_force(graph, all_writes)
        if len(writes) == 1 and writes[0].digest:
            episodes.append(found[writes[0].digest])
            continue
        origins = {w.digest: to_jsonable_python(found[w.digest]) for w in writes if w.digest}
        if not (episode := resolved(graph, writes, origins)):
            continue
        episodes.append(episode)
        for write in writes if len(writes) > 1 else ():
            if write.digest and origin_of(write, writes, episode) is None:
                kept[write.digest] = origins[write.digest]
    parts = {
        "episodes": episodes,
        "history": history,
        "origins": dict(sorted(kept.items())) or None,
    }
    return to_record({"format": FORMAT, **HeaderReplay(graph).header(), **parts})


def merge(records: Sequence[Record]) -> Record:
    """One record with all the work of these copies. Differing results become conflicts."""
    for number, record in enumerate(records, 1):
        _refuse_unsound(record, number)
    histories = [operations_of(record) for record in records]
    union = {operation.hash: operation for history in histories for operation in history}
    whole = [r for r, history in zip(records, histories, strict=True) if len(history) == len(union)]
    if whole:
        return max(whole, key=lambda r: (len(r.history), canonical(r))) if whole[1:] else whole[0]
    _refuse_unlike(records)
    origins: Origins = {}
    for record, history in zip(records, histories, strict=True):
        origins |= _origins(record, history)
    return _replayed(in_order(union.values()), origins)


def _reason(why: str | None) -> str:
    if not (why and why.strip()):
        raise RefusedError(_("Say why the conflict is settled this way."))
    return why


def settle_fields(
    ledger: Ledger, episode_id: str, values: dict[str, Any], stamp: Stamp, why: str | None
) -> None:
    """Give fields that are in conflict their values."""
    edits: dict[Path, Any] = {
        ("episodes", episode_id, name): value for name, value in values.items()
    }
    ledger.commit(edits, stamp, kind="SETTLE", why=_reason(why))


def settle_slot(
    ledger: Ledger, keep: str, others: Sequence[str], stamp: Stamp, why: str | None, *, ran: bool
) -> None:
    """Settle several results for one scheduled trial.

    If the others `ran` too, they stay, as attempts outside the schedule. If they only described
    the same run again, they leave the record, and the history keeps them.
    """
    tail = ("slotId",) if ran else ()
    edits: dict[Path, Any] = {("episodes", name, *tail): None for name in others if name != keep}
    ledger.commit(edits, stamp, kind="SETTLE", why=_reason(why))
