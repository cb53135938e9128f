"""Locking the plan, stopping short of it and unblinding: one operation each."""

from typing import Any

from evalcore.cell.key import (
    Key,
    checked,
    policies_by_slot,
    public_part,
    refuse_stale,
    revealed,
)
from evalcore.cell.schedule import is_blind, is_keyed, obstacle, policy_ids
from evalcore.checks.facts import given
from evalcore.errors import RefusedError
from evalcore.history.canonical import fingerprint
from evalcore.history.ledger import Edits, Ledger, Stamp
from evalcore.history.verify import refuse_edited
from evalcore.i18n import _
from evalcore.record import Record
from evalcore.record.operation import Path
from evalcore.record.schedule import Schedule

SEEDS = 1_000_000
"""A plan that has no seed is given a random one below this."""


def default_schedule(record: Record) -> Schedule | None:
    """The schedule that locking gives if nobody chooses: the plan's own, or a shuffled one."""
    if obstacle(record) or (record.run.subject == "AGENT" and not record.plan.schedule):
        return None
    return record.plan.schedule or Schedule(order="SHUFFLED")


def scheduling(record: Record, schedule: Schedule | None, seed: int) -> Edits:
    """The edits that give the plan this schedule, and `seed` if it needs one and has none."""
    if schedule is None:
        return {("plan", "schedule"): None}
    if problem := obstacle(record):
        raise RefusedError(problem)
    if schedule.blinding and len(policy_ids(record)) < 2:
        raise RefusedError(_("Blinding needs a schedule with at least two policies."))
    edits: dict[Path, Any] = {("plan", "schedule"): schedule.changed(order=schedule.order)}
    return edits | ({("plan", "seed"): seed} if record.plan.seed is None else {})


def refuse_locked(ledger: Ledger) -> None:
    """Refuse what can only be done before the lock."""
    if ledger.timeline.lock or ledger.timeline.seal or ledger.record.blind:
        raise RefusedError(_("The plan is already locked."))
    refuse_edited(ledger.record)


def lock(
    ledger: Ledger, stamp: Stamp, schedule: Schedule | None, seed: int, key: Key | None = None
) -> str:
    """Lock the plan with this schedule, or with none, and give the fingerprint.

    A blind schedule needs its `key`, read back from the saved file: that is the only proof that
    a copy of it exists.
    """
    record = ledger.record
    refuse_locked(ledger)
    edits = dict(scheduling(record, schedule, seed))
    if key:
        refuse_stale(record, schedule, key)
        edits["blind",] = public_part(key)
    elif schedule and schedule.blinding:
        raise RefusedError(_("A blind plan is locked by opening its saved key file."))
    ledger.commit(edits, stamp, kind="LOCK")
    return fingerprint(ledger.record.history[-1].hash)


def stop(ledger: Ledger, stamp: Stamp, reason: str) -> None:
    """Record that the run ends short of its plan, and why."""
    if not given(reason):
        raise RefusedError(_("Say why the run stops."))
    ledger.commit({("run", "countReason"): reason.strip()}, stamp, kind="STOP", why=reason)


def unblind(ledger: Ledger, stamp: Stamp, key: Key, why: str | None = None) -> int:
    """Check the key, name the policy of every coded episode, and say how many those were.

    It can be done again for episodes that have come in since with only a code.
    """
    record = ledger.record
    by_slot = policies_by_slot(record, key)
    by_code = {trial.code: trial.policyId for trial in checked(record, key).trials}
    edits: dict[Path, Any] = {}
    for episode in record.episodes:
        if is_keyed(episode):
            policy = by_slot.get(episode.slotId or "") or by_code.get(episode.blindCode or "")
            # The key overrules a guess made while blind, but not a later amendment.
            if policy and (is_blind(record) or not episode.policyId):
                edits["episodes", episode.id, "policyId"] = policy
    if not edits and not is_blind(record):
        raise RefusedError(_("This record is not blind."))
    ledger.commit({("blind",): revealed(key), **edits}, stamp, kind="UNBLIND", why=why)
    return len(edits)
