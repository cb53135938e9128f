"""Avala's outcome labels: one episode for each sequence, and a label for each version."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from evalcore.checks.findings import listed
from evalcore.i18n import _
from evalcore.readers.logs import Foreign, Json, by_column, log_record, present
from evalcore.readers.mapping import given_meanings
from evalcore.readers.options import OTHERS, AmbiguousError, Mapped, MappedValue
from evalcore.readers.reading import AVALA, Reading, Upload
from evalcore.readers.words import value_key
from evalcore.record.base import Fraction, Id, Time
from evalcore.record.validation import quoted, validate
from evalcore.record.vocabulary import MEMBERSHIPS

_OUTCOMES = {
    "expert_success": "SUCCESS",
    "slow_success": "SUCCESS",
    "novel_strategy": "SUCCESS",
    "inefficient_strategy": "SUCCESS",
    "mistake_and_recovery": "SUCCESS",
    "intervention": "OPERATOR_ASSIST",
    "aborted": "ABORTED",
    "failure": "FAILURE",
    "partial_success": "FAILURE",
    "unsafe": "NOT_RECORDED",
}
_HELPED = ("teleoperation", "humandemonstration", "sharedautonomy", "intervention")
_UNAIDED = ("autonomous", "")
_GROUPS = {
    "location": "location",
    "object": "objectSet",
    "mechanism": "mechanism",
    "operator": "operator",
    "environment_family": "environmentFamily",
}
_SOURCES = {"human": "HUMAN", "model": "MODEL"}
_NO_VERDICT = dict.fromkeys(("outcome", "source", "mistake_type", "failure_stage"))
_A_DAY_S = 86_400

Meanings = dict[str | None, str | None]


class _Subtask(Foreign):
    label: str | None = None
    start_ts: float | None = None
    end_ts: float | None = None
    outcome: str | None = None


class _Label(Foreign):
    sequence_uid: Id
    version: int | None = None
    is_current: bool | None = None
    outcome: str | None = None
    subtasks: list[_Subtask] | None = None
    mistake_type: str | None = None
    failure_stage: str | None = None
    recovery_type: str | None = None
    autonomy_level: str | None = None
    model_version: str | None = None
    evaluation_membership: str | None = None
    leakage_groups: dict[str, str | None] | None = None
    source: str | None = None
    confidence: Fraction | None = None
    labeled_by: Any = None
    created_at: Time | None = None


class _Page(Foreign):
    results: list[_Label]


def _offset(stamp: float | None) -> float | None:
    """A time on some other clock than the episode's is only kept."""
    return stamp if stamp is not None and 0 <= stamp <= _A_DAY_S else None


def _outcome(label: _Label, meanings: Meanings, level: str) -> str | None:
    """Avala's success says that the task got done, whoever did it."""
    outcome = meanings.get(label.outcome)
    if outcome != "SUCCESS" or level in _UNAIDED:
        return outcome
    return "OPERATOR_ASSIST" if level in _HELPED else "NOT_RECORDED"


def _level(label: _Label, versions: list[_Label]) -> str:
    """A version that leaves the autonomy level blank has the latest one given."""
    levels = (value_key(each.autonomy_level or "") for each in (label, *reversed(versions)))
    return next(filter(None, levels), "")


def _label(label: _Label, meanings: Meanings, level: str) -> Json:
    subtasks = [
        {
            "label": s.label,
            "startS": _offset(s.start_ts),
            "endS": _offset(s.end_ts),
            "outcome": s.outcome,
        }
        for s in label.subtasks or ()
    ]
    return {
        "source": _SOURCES.get((label.source or "").lower()),
        "by": None if label.labeled_by is None else str(label.labeled_by),
        "at": label.created_at,
        "outcome": _outcome(label, meanings, level),
        "confidence": label.confidence,
        "failureMode": label.mistake_type or None,
        "failureStage": label.failure_stage or None,
        "subtasks": subtasks or None,
    }


def _implied(label: _Label, level: str) -> Json:
    """What Avala's outcome says besides success."""
    if label.outcome == "mistake_and_recovery" and level in _UNAIDED:
        mistake = {"kind": "MISTAKE", "recovered": True, "label": label.recovery_type}
        return {"events": [mistake], "eventKinds": ["MISTAKE"]}
    if label.outcome == "unsafe":
        return {"safety": "VIOLATION_OBSERVED"}
    return {}


def _current(versions: list[_Label]) -> _Label:
    """Where every version is superseded, the last one still says what was run, but not how."""
    current = max(reversed(versions), key=lambda x: (bool(x.is_current), x.is_current is None))
    return current.model_copy(update=_NO_VERDICT) if current.is_current is False else current


def _episode(versions: list[_Label], meanings: Meanings) -> Json:
    current = _current(versions)
    level = _level(current, versions)
    own, groups = _label(current, meanings, level), current.leakage_groups or {}
    helped = level in _HELPED or own["outcome"] == "OPERATOR_ASSIST"
    # The other versions are labels. What is not a field of ours is kept from the current one.
    kept = current.model_dump(exclude={"sequence_uid", "confidence", "source", "is_current"})
    membership = current.evaluation_membership
    return _implied(current, level) | {
        "id": current.sequence_uid,
        "policyId": current.model_version or None,
        "outcome": own["outcome"],
        "recoveryPath": "HUMAN_ASSIST" if helped else None,
        "verdictSource": own["source"],
        "failureMode": own["failureMode"],
        "failureStage": own["failureStage"],
        "labels": [_label(label, meanings, _level(label, versions)) for label in versions],
        "membership": membership if membership in MEMBERSHIPS else None,
        "leakageGroups": present({to: groups.get(name) for name, to in _GROUPS.items()}) or None,
        "extra": present(kept),
    }


def _meanings(upload: Upload, labels: list[_Label]) -> tuple[Meanings, Mapped]:
    given = given_meanings("outcome", upload.options)
    counts = Counter(label.outcome for label in labels if label.outcome)
    meanings: Meanings = {
        text: given.get(value_key(text)) or _OUTCOMES.get(text) or given.get(OTHERS)
        for text in counts
    }
    mapped = Mapped(values=[MappedValue("outcome", t, n, meanings[t]) for t, n in counts.items()])
    if unknown := [quoted(text) for text, meaning in meanings.items() if meaning is None]:
        message = _("Say what these values mean: %(values)s.", values=listed(unknown, 20))
        raise AmbiguousError(message, "values", mapped)
    return meanings, mapped


def _notices(sequences: dict[str, list[_Label]], meanings: Meanings) -> Iterator[str]:
    """Which outcomes do not count as the file gives them."""
    helped: list[str] = []
    unknown: list[str] = []
    for uid, versions in sequences.items():
        current = _current(versions)
        level = _level(current, versions)
        if meanings.get(current.outcome) == "SUCCESS" and level not in _UNAIDED:
            stated = current.autonomy_level or level
            (helped if level in _HELPED else unknown).append(f"{uid} ({stated})")
    if stale := [uid for uid, some in sequences.items() if _current(some).is_current is False]:
        yield _("These have no current label, so no outcome: %(ids)s.", ids=listed(stale))
    if helped:
        yield _("Help is not success, so these count as helped: %(ids)s.", ids=listed(helped))
    if unknown:
        yield _(
            "These successes count as not recorded, as their autonomy level is unknown: %(ids)s.",
            ids=listed(unknown),
        )


def read(upload: Upload, data: Any) -> Reading:
    """The current version of each sequence's label gives its outcome."""
    page = validate(_Page, data if isinstance(data, dict) else {"results": data})
    meanings, mapped = _meanings(upload, page.results)
    sequences: dict[str, list[_Label]] = {}
    for label in sorted(page.results, key=lambda label: label.version or 0):
        sequences.setdefault(label.sequence_uid, []).append(label)
    order = dict.fromkeys(label.sequence_uid for label in page.results)
    episodes = [_episode(sequences[uid], meanings) for uid in order]
    names = dict.fromkeys(episode["policyId"] for episode in episodes)
    # With one policy listed, the episodes that name none would count for it.
    listable = len(names) > 2 or None not in names
    policies = [{"id": name, "checkpoint": name} for name in names if name and listable]
    paged = page.rest.get("next") or page.rest.get("previous")
    source = upload.source(AVALA, unfinished="one page of several" if paged else None)
    record = log_record(upload, source, {"policies": policies or None}, by_column(episodes))
    return Reading(record, source, notices=list(_notices(sequences, meanings)), mapped=mapped)
