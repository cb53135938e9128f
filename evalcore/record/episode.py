"""One entry: what happened in an attempt, and the evidence for it."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from evalcore.i18n import N_
from evalcore.record.base import (
    Amount,
    Count,
    Extra,
    Flag,
    Id,
    Integer,
    Json,
    Model,
    Number,
    Text,
    Time,
    about,
)
from evalcore.record.cohort import LeakageGroups
from evalcore.record.scoring import Label, Settlement
from evalcore.record.vocabulary import (
    EventKind,
    Membership,
    Outcome,
    RecoveryPath,
    Safety,
    VerdictSource,
)

__all__ = ["Episode", "Event", "Evidence", "Excuse", "Label", "Limits"]

Excuse = Literal["evidence", "duration", "safety", "violation"]
_Rivals = Annotated[tuple[Json, ...], Field(min_length=2)]


class Evidence(Model):
    """A file that shows what happened. A `uri` or a `sha256` is enough."""

    uri: Text | None = about(N_("File or address"))
    sha256: Text | None = about(N_("SHA-256"))
    bytes: Count | None = about(N_("Size in bytes"))
    kind: Text | None = about(N_("Kind"), N_("For example video, telemetry or log."))


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        return [{"uri": value}] if value else []
    return [value] if isinstance(value, (dict, Evidence)) else value


class Event(Model):
    """Something that happened during an attempt."""

    atS: Amount | None = about(N_("At (s)"))
    kind: EventKind | None = about(N_("Kind"))
    recovered: Flag | None = about(N_("Recovered"), N_("Only for a mistake."))
    label: Text | None = about(N_("Label"), N_("For a mistake: what was done about it."))
    evidence: Annotated[
        tuple[Evidence, ...],
        BeforeValidator(_listed, json_schema_input_type=tuple[Evidence, ...] | Evidence | str),
    ] = about(N_("Evidence"), default=())


class Limits(Model):
    """What an attempt is judged by."""

    timeLimitS: Amount | None = None
    stepLimit: Count | None = None
    maxRetries: Count | None = None
    maxResets: Count | None = None
    recoveryTimeCounts: Flag = True
    safetySpecIds: tuple[Id, ...] = ()


class Episode(Model):
    """One attempt, or a practice or withdrawn entry."""

    id: Id = Field(title=N_("Id"))
    policyId: Text | None = about(N_("Policy"))
    taskId: Text | None = about(N_("Task"))
    sceneId: Text | None = about(N_("Scene"))
    outcome: Outcome = about(N_("Outcome"), default="NOT_RECORDED")
    recoveryPath: RecoveryPath = about(N_("Recovery"), default="UNKNOWN")
    durationS: Amount | None = about(N_("Duration (s)"))
    safety: Safety = about(N_("Safety"), default="NOT_ASSESSED")
    violatedSafetySpecIds: tuple[Id, ...] = about(N_("Violated specs"), default=())
    worstViolations: dict[Id, Number] | None = about(
        N_("Worst values"), N_("The worst value seen for each violated spec, in its unit.")
    )
    failureMode: Text | None = about(N_("Failure mode"), N_("A first label, not a diagnosis."))
    failureStage: Text | None = about(N_("Failure stage"))
    recoveryS: Amount | None = about(
        N_("Recovery time (s)"), N_("The part of the duration spent recovering.")
    )
    steps: Count | None = about(N_("Steps"))
    subtasksDone: Count | None = about(N_("Subtasks done"))
    notes: Text | None = about(N_("Notes"))
    evidence: tuple[Evidence, ...] = about(N_("Evidence"), default=())
    events: tuple[Event, ...] | None = about(
        N_("Events"), N_("Absent: nobody logged events. Empty: there were none.")
    )
    eventKinds: tuple[EventKind, ...] | None = about(
        N_("Kinds of event counted"), N_("Set where only these kinds were logged.")
    )
    seed: Integer | None = about(N_("Seed"))
    operator: Text | None = about(N_("Operator"))
    startedAt: Time | None = about(N_("Started at"))
    durationEstimated: Flag = about(N_("The duration is an estimate"), default=False)
    conditions: Text | None = about(N_("Conditions"), N_("What differed from the usual set-up."))
    verdictSource: VerdictSource | None = about(N_("Verdict by"))
    slotId: Text | None = about(N_("Slot"), N_("Its place in the schedule."))
    blindCode: Text | None = about(N_("Code"), N_("Stands in for the policy while blind."))
    rerunOf: Text | None = about(N_("Rerun of"), N_("The rig error that this attempt repeats."))
    practice: Flag = about(N_("Practice"), N_("Declared before it starts. Not an attempt."), False)
    withdrawn: Text | None = about(N_("Withdrawn"), N_("Why this entry never happened."))
    explained: dict[Excuse, Text] | None = about(
        N_("Explained gaps"), N_("Why a gap can never be filled.")
    )
    labels: tuple[Label, ...] = about(N_("Labels"), default=())
    settled: Settlement | None = about(N_("Settled dispute"))
    membership: Membership | None = about(N_("Membership"))
    leakageGroups: LeakageGroups | None = about(N_("Leakage groups"))
    claimedSuccess: Flag | None = about(N_("Claimed success"), N_("What it reported of itself."))
    cost: Amount | None = about(N_("Cost"))
    tokens: Count | None = about(N_("Tokens"))
    sourceId: Text | None = about(N_("Imported from"))
    limits: Limits | None = about(
        N_("Own limits"), N_("Set where a CSV row was judged by other limits than its task's.")
    )
    conflicts: Annotated[dict[Id, _Rivals], Field(min_length=1)] | None = about(
        N_("Conflicts"), N_("Each field on which merged copies differ, with all its values.")
    )
    extra: Extra | None = about(N_("Your own data"))
