"""The counting rules. Each attempt is yes, no or unknown (`None`) on three questions."""

from typing import Literal, NamedTuple

from evalcore.checks.facts import Facts
from evalcore.record.vocabulary import Outcome, RecoveryPath, VerdictSource

Standing = Literal["attempt", "practice", "withdrawn", "second result"]

_SUCCESS_RESTS_ON = frozenset(
    {"recoveryPath", "events", "durationS", "recoveryS", "steps"}
    | {"policyId", "taskId", "limits", "practice"}
)
_NO_VIOLATION_RESTS_ON = frozenset({"violatedSafetySpecIds", "worstViolations"})


class Verdict(NamedTuple):
    """How an entry counts."""

    standing: Standing
    outcome: Outcome
    succeeded: bool | None
    path: RecoveryPath | None
    """Known only for a success."""
    violated: bool | None
    source: VerdictSource | None


def standing(facts: Facts) -> Standing:
    """Whether an entry is an attempt. A result cannot be withdrawn."""
    if facts.marks.practice:
        return "practice"
    if facts.marks.withdrawn and facts.outcome == "NOT_RECORDED" and not facts.marks.conflicts:
        return "withdrawn"
    return "second result" if facts.marks.link == "second result" else "attempt"


def was_helped(facts: Facts) -> bool:
    """A person touched it."""
    return facts.path == "HUMAN_ASSIST" or facts.marks.helped


def too_many_retries(facts: Facts) -> bool:
    """More retries than the plan allows. The path alone tells of at least one."""
    retries = max(facts.marks.retries, facts.path == "RETRY")
    return facts.max_retries is not None and retries > facts.max_retries


def too_many_resets(facts: Facts) -> bool:
    """More resets than the plan allows. The path alone tells of at least one."""
    resets = max(facts.marks.resets, facts.path == "RESET")
    return facts.max_resets is not None and resets > facts.max_resets


def path_denies_events(facts: Facts) -> bool:
    """The path says that there was no recovery, beside a retry or a reset."""
    return facts.path == "NONE" and bool(facts.marks.retries or facts.marks.resets)


def _succeeded(facts: Facts) -> bool | None:
    if facts.outcome != "SUCCESS":
        return None if facts.outcome == "NOT_RECORDED" else False
    contradicted = (
        was_helped(facts)
        or facts.marks.stopped
        or facts.late
        or facts.marks.recovery_outlasts
        or facts.over_steps
        or too_many_retries(facts)
        or too_many_resets(facts)
    )
    return None if contradicted or facts.marks.conflicts & _SUCCESS_RESTS_ON else True


def _violated(facts: Facts) -> bool | None:
    if facts.safety != "NO_VIOLATION_OBSERVED":
        return True if facts.safety == "VIOLATION_OBSERVED" else None
    doubted = facts.marks.named_specs or facts.marks.conflicts & _NO_VIOLATION_RESTS_ON
    return False if facts.specs and facts.evidenced and not doubted else None


def verdict_of(facts: Facts) -> Verdict:
    """Answer the three questions."""
    if facts.marks.link == "contested":
        return Verdict(standing(facts), "NOT_RECORDED", None, None, None, None)
    succeeded = _succeeded(facts)
    path_known = succeeded and facts.path != "UNKNOWN" and not path_denies_events(facts)
    path = facts.path if path_known else None
    return Verdict(standing(facts), facts.outcome, succeeded, path, _violated(facts), facts.source)


def both(first: bool | None, second: bool | None) -> bool | None:
    """No if either is no, else unknown if either is unknown.

    >>> both(None, False), both(None, True), both(True, True)
    (False, None, True)
    """
    if first is False or second is False:
        return False
    return first and second
