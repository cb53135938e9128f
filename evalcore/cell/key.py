"""The key to a blind schedule, which only whoever launches the policies holds.

Its secret assigns the policies to the slots, also to those that an amendment adds later, and
salts the commitment that the record keeps. The list of trials is for the launcher to read.
"""

from typing import Annotated, Final, Literal

from pydantic import Field

from evalcore.cell.codes import Codes
from evalcore.cell.names import locked_names
from evalcore.cell.schedule import Arms, obstacle, policy_ids, schedule
from evalcore.errors import InputError, RefusedError
from evalcore.history.canonical import hash_of
from evalcore.history.editing import POLICIES
from evalcore.i18n import N_, _
from evalcore.record import Record
from evalcore.record.base import Id, Many, Model, Positive, Text
from evalcore.record.schedule import Blind, Blinding, Schedule
from evalcore.record.validation import parse_json, validate

KEY_FORMAT: Final = "evalcore-key/1"
SECRET_BYTES = 32
_FOREIGN = N_("This key belongs to another record, or has been edited.")


class KeyTrial(Model):
    """Which policy to launch for one trial."""

    trial: Positive
    code: Id
    policyId: Id
    taskId: Id
    sceneId: Id | None = None


class Key(Model):
    """A key file."""

    format: Literal["evalcore-key/1"]
    runId: Text | None = None
    blinding: Blinding
    policies: tuple[Id, ...]
    secret: Annotated[Text, Field(min_length=2 * SECRET_BYTES)]
    trials: Many[KeyTrial] = ()


def commitment(key: Key) -> str:
    """The hash that binds a record to this key."""
    return hash_of({"blinding": key.blinding, "policies": key.policies, "secret": key.secret})


def key_name(promise: str) -> str:
    """How the names of a key's files end. It comes from the commitment, so no two keys share it."""
    return f"key-{promise[:8]}"


def public_part(key: Key) -> Blind:
    """What a blind record keeps of its key."""
    promise = commitment(key)
    codes = Codes(promise, key.policies)
    aliases = sorted(codes.aliases(len(key.policies) if key.blinding == "ALIASES" else 0))
    return Blind(commitment=promise, size=len(key.policies)).changed(aliases=aliases or None)


def revealed(key: Key) -> Blind:
    """What an unblinded record keeps: enough for a reviewer to work out the assignment again."""
    return public_part(key).changed(policies=key.policies, secret=key.secret)


def opened_key(record: Record) -> Key | None:
    """The key of a record that has been unblinded."""
    blind = record.blind
    if not (blind and blind.secret):
        return None
    blinding = "ALIASES" if blind.aliases else "CODES"
    return Key.trusted(
        format=KEY_FORMAT, blinding=blinding, policies=blind.policies, secret=blind.secret
    )


def _opened(record: Record, key: Key) -> Record:
    return Record.trusted(**vars(record) | {"blind": revealed(key)})


def with_trials(record: Record, key: Key) -> Key:
    """The key with the trials of the record's schedule as it stands."""
    trials = [
        KeyTrial.trusted(
            trial=s.number, code=s.code, policyId=s.policy, taskId=s.task, sceneId=s.scene
        )
        for s in schedule(_opened(record, key))
        if s.code
    ]
    return Key.trusted(**vars(key) | {"trials": trials})


def new_key(record: Record, randomness: bytes) -> Key:
    """A key for a plan that asks for blinding, from `SECRET_BYTES` of fresh randomness."""
    blinding = record.plan.schedule and record.plan.schedule.blinding
    if problem := obstacle(record):
        raise RefusedError(problem)
    if not blinding or len(policy_ids(record)) < 2:
        raise RefusedError(_("Blinding needs a schedule with at least two policies."))
    key = Key(
        format=KEY_FORMAT,
        runId=record.run.id,
        blinding=blinding,
        policies=tuple(policy_ids(record)),
        secret=randomness.hex(),
    )
    return with_trials(record, key)


def read_key(data: bytes) -> Key:
    """The key in a JSON key file."""
    text = data.decode("utf-8-sig", errors="replace")
    parsed = parse_json(text) if text.lstrip().startswith("{") else {}
    if parsed.get("format") != KEY_FORMAT:
        raise InputError(_("This is not a key. Open the key file whose name ends in .json."))
    return validate(Key, parsed)


def refuse_stale(record: Record, wanted: Schedule | None, key: Key) -> None:
    """Refuse to lock with a key that was made for another record, or before the plan changed."""
    if key.runId != record.run.id:
        raise RefusedError(_(_FOREIGN))
    made_for = record.plan.schedule or Schedule()
    same_arms = key.blinding == made_for.blinding and list(key.policies) == policy_ids(record)
    same_choice = wanted and (wanted.order, wanted.blinding) == (made_for.order, made_for.blinding)
    same_trials = list(map(vars, key.trials)) == list(map(vars, with_trials(record, key).trials))
    if not (same_arms and same_choice and same_trials):
        raise RefusedError(
            _("The plan or the key has changed since the key was made. Make a new key.")
        )


def checked(record: Record, key: Key) -> Key:
    """The record's own key with today's trials. Another key, or an edited one, is refused."""
    if not (record.blind and record.blind.commitment):
        raise RefusedError(_("This record is not blind."))
    if commitment(key) != record.blind.commitment:
        raise RefusedError(_(_FOREIGN))
    today = with_trials(record, key)
    first = locked_names(record, POLICIES, policy_ids(record))
    assigned = {(trial.code, trial.taskId, trial.sceneId): trial.policyId for trial in today.trials}
    for trial in key.trials:
        policy = assigned.get((trial.code, trial.taskId, trial.sceneId), trial.policyId)
        if trial.policyId not in (policy, first.get(policy)):
            raise RefusedError(_(_FOREIGN))
    return today


def policies_by_slot(record: Record, key: Key) -> dict[str, str]:
    """The policy of each slot, by slot id, once the key is checked. The record stays blind."""
    opened = _opened(record, checked(record, key))
    policies = {slot.id: slot.policy for slot in schedule(opened) if slot.policy}
    arms = Arms(opened)
    for episode in record.episodes:
        slot = episode.slotId
        if slot and slot not in policies and (policy := arms.keyed_policy(slot)):
            policies[slot] = policy
    return policies
