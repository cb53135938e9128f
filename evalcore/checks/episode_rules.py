"""What one episode's own fields contradict, lack or suggest."""

from collections.abc import Iterator
from functools import lru_cache

from evalcore.checks import counting
from evalcore.checks.facts import Facts
from evalcore.checks.findings import Rule
from evalcore.i18n import N_

Hit = tuple[Rule, str]
"""A rule, and the field at fault."""

SUCCESS_WITH_HELP = Rule(
    "SUCCESS_WITH_HELP",
    "ERROR",
    N_("A success had help from a person. Record it as helped by operator."),
)
SUCCESS_WITH_SAFETY_STOP = Rule(
    "SUCCESS_WITH_SAFETY_STOP",
    "ERROR",
    N_("A success has a safety stop among its events. Correct the outcome or the event."),
)
SUCCESS_OVER_TIME = Rule(
    "SUCCESS_OVER_TIME",
    "ERROR",
    N_("A success came after the time limit. Record it as timed out, or correct the duration."),
)
SUCCESS_OVER_STEPS = Rule(
    "SUCCESS_OVER_STEPS",
    "ERROR",
    N_("A success came after the step limit. Record it as timed out, or correct the steps."),
)
SUCCESS_OVER_RETRIES = Rule(
    "SUCCESS_OVER_RETRIES",
    "ERROR",
    N_("A success took more retries than the plan allows. Correct the outcome or the recovery."),
)
SUCCESS_OVER_RESETS = Rule(
    "SUCCESS_OVER_RESETS",
    "ERROR",
    N_("A success took more resets than the plan allows. Correct the outcome or the recovery."),
)
PATH_DENIES_EVENTS = Rule(
    "PATH_DENIES_EVENTS",
    "ERROR",
    N_("A success with no recovery has a retry or reset event. Correct one of them."),
)
RECOVERY_OUTLASTS_TRIAL = Rule(
    "RECOVERY_OUTLASTS_TRIAL",
    "ERROR",
    N_("The recovery time is longer than the whole trial. Correct one of them."),
)
EVENT_AFTER_END = Rule(
    "EVENT_AFTER_END",
    "NOTE",
    N_("An event comes after the end of the trial. Correct the duration or the event."),
)
SPEC_WITHOUT_VIOLATION = Rule(
    "SPEC_WITHOUT_VIOLATION",
    "ERROR",
    N_("A violated spec is named, but no violation is recorded. Correct one of them."),
)
SPEC_NOT_IN_PLAN = Rule(
    "SPEC_NOT_IN_PLAN", "ERROR", N_("A violated spec is not in the plan. Correct its name.")
)
SPEC_NOT_FOR_TASK = Rule(
    "SPEC_NOT_FOR_TASK",
    "ERROR",
    N_("A violated spec does not apply to the task. Correct the spec or the task."),
)
RESULT_WITHDRAWN = Rule(
    "RESULT_WITHDRAWN",
    "ERROR",
    N_("An entry with an outcome is withdrawn. It still counts: take the withdrawal back."),
)
RERUN_NOT_ALLOWED = Rule(
    "RERUN_NOT_ALLOWED",
    "ERROR",
    N_("Only a rig error can be rerun, once, with the same policy, task and scene. Fix the link."),
)
MERGE_CONFLICT = Rule(
    "MERGE_CONFLICT",
    "ERROR",
    N_("Two copies differ on one trial, so what they dispute is unknown. Settle the conflict."),
)
OUTCOME_MISSING = Rule("OUTCOME_MISSING", "GAP", N_("No verdict yet. Record the outcome."))
PATH_MISSING = Rule(
    "PATH_MISSING", "GAP", N_("A success does not say whether it needed recovery. Choose a path.")
)
DURATION_MISSING = Rule(
    "DURATION_MISSING",
    "GAP",
    N_("A success has no duration or steps. Add one, or explain why not."),
)
EVIDENCE_MISSING = Rule(
    "EVIDENCE_MISSING",
    "GAP",
    N_("No evidence. Attach a video or log, or explain why there is none."),
)
SAFETY_NOT_ASSESSED = Rule(
    "SAFETY_NOT_ASSESSED", "GAP", N_("Safety is not assessed. Give a verdict, or explain why not.")
)
SAFETY_WITHOUT_SPEC = Rule(
    "SAFETY_WITHOUT_SPEC",
    "GAP",
    N_("“No violation seen” counts only against a safety spec. Add one for this task."),
)
VIOLATION_WITHOUT_SPEC = Rule(
    "VIOLATION_WITHOUT_SPEC",
    "GAP",
    N_("A violation names no spec. Name one, or explain what no spec foresaw."),
)
VERDICT_DISPUTED = Rule(
    "VERDICT_DISPUTED", "GAP", N_("A person's label disputes the outcome. Settle it with a reason.")
)
GAP_EXPLAINED = Rule(
    "GAP_EXPLAINED", "NOTE", N_("A gap that cannot be filled is explained. Read the reason.")
)
WITHDRAWN_WITH_TRACES = Rule(
    "WITHDRAWN_WITH_TRACES",
    "NOTE",
    N_("A withdrawn entry has evidence, events or a duration. Check that it never ran."),
)
VIOLATION_NOT_COUNTED = Rule(
    "VIOLATION_NOT_COUNTED",
    "NOTE",
    N_("A violation was seen in practice or in a withdrawn entry, so no rate counts it."),
)
INSTANT_SUCCESS = Rule(
    "INSTANT_SUCCESS",
    "NOTE",
    N_("A success took no more than one step. Check that the scene did not start solved."),
)
OWN_LIMITS = Rule(
    "OWN_LIMITS", "NOTE", N_("An episode carries limits of its own. Compare them with the plan's.")
)


def _contradicted_success(facts: Facts) -> Iterator[Hit]:
    if counting.was_helped(facts):
        yield SUCCESS_WITH_HELP, "outcome"
    if facts.marks.stopped:
        yield SUCCESS_WITH_SAFETY_STOP, "outcome"
    if facts.late:
        yield SUCCESS_OVER_TIME, "durationS"
    if facts.over_steps:
        yield SUCCESS_OVER_STEPS, "steps"
    if counting.too_many_retries(facts):
        yield SUCCESS_OVER_RETRIES, "recoveryPath"
    if counting.too_many_resets(facts):
        yield SUCCESS_OVER_RESETS, "recoveryPath"
    if counting.path_denies_events(facts):
        yield PATH_DENIES_EVENTS, "recoveryPath"


def _contradictions(facts: Facts) -> Iterator[Hit]:
    marks = facts.marks
    if marks.recovery_outlasts:
        yield RECOVERY_OUTLASTS_TRIAL, "recoveryS"
    if marks.event_after_end:
        yield EVENT_AFTER_END, "durationS"
    if marks.named_specs and facts.safety != "VIOLATION_OBSERVED":
        yield SPEC_WITHOUT_VIOLATION, "violatedSafetySpecIds"
    if marks.unlisted_spec:
        yield SPEC_NOT_IN_PLAN, "violatedSafetySpecIds"
    if marks.inapplicable_spec:
        yield SPEC_NOT_FOR_TASK, "violatedSafetySpecIds"
    if marks.link == "bad rerun":
        yield RERUN_NOT_ALLOWED, "rerunOf"
    if marks.conflicts or marks.link in ("contested", "second result"):
        yield MERGE_CONFLICT, "conflicts"


def _explainable_gaps(facts: Facts) -> Iterator[tuple[str, Hit]]:
    if facts.outcome == "SUCCESS" and not (facts.timed or facts.counted_steps):
        yield "duration", (DURATION_MISSING, "durationS")
    if not facts.evidenced:
        yield "evidence", (EVIDENCE_MISSING, "evidence")
    if facts.safety == "NOT_ASSESSED" and facts.specs:
        yield "safety", (SAFETY_NOT_ASSESSED, "safety")
    if facts.safety == "VIOLATION_OBSERVED" and not facts.marks.violated_specs:
        yield "violation", (VIOLATION_WITHOUT_SPEC, "violatedSafetySpecIds")


def _gaps(facts: Facts) -> Iterator[Hit]:
    if facts.outcome == "NOT_RECORDED":
        yield OUTCOME_MISSING, "outcome"
    if facts.outcome == "SUCCESS" and facts.path == "UNKNOWN":
        yield PATH_MISSING, "recoveryPath"
    if facts.safety == "NO_VIOLATION_OBSERVED" and not facts.specs:
        yield SAFETY_WITHOUT_SPEC, "safety"
    if facts.marks.disputed:
        yield VERDICT_DISPUTED, "labels"
    for gap, hit in _explainable_gaps(facts):
        yield (GAP_EXPLAINED, "explained") if gap in facts.marks.explained else hit


def _attempt(facts: Facts) -> Iterator[Hit]:
    if facts.outcome == "SUCCESS":
        yield from _contradicted_success(facts)
        if facts.instant:
            yield INSTANT_SUCCESS, "steps"
    if facts.marks.withdrawn:
        yield RESULT_WITHDRAWN, "withdrawn"
    if facts.marks.own_limits:
        yield OWN_LIMITS, "limits"
    yield from _gaps(facts)


@lru_cache(maxsize=4096)
def hits(facts: Facts) -> tuple[Hit, ...]:
    """Every finding on an episode with these facts. What is no attempt raises no gap."""
    found = list(_contradictions(facts))
    standing = counting.standing(facts)
    if standing == "attempt":
        found += _attempt(facts)
    elif standing == "withdrawn" and (facts.evidenced or facts.timed or facts.marks.eventful):
        found.append((WITHDRAWN_WITH_TRACES, "withdrawn"))
    if standing in ("practice", "withdrawn") and facts.safety == "VIOLATION_OBSERVED":
        found.append((VIOLATION_NOT_COUNTED, "safety"))
    return tuple(dict.fromkeys(found))
