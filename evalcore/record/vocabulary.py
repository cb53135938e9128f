"""The enum values that files hold, and the words that people see for them."""

from collections.abc import Mapping
from typing import Annotated, Literal

from evalcore.i18n import N_, gettext
from evalcore.record.base import Words

OUTCOMES = {
    "SUCCESS": N_("Success"),
    "FAILURE": N_("Failure"),
    "TIMEOUT": N_("Timed out"),
    "OPERATOR_ASSIST": N_("Helped by operator"),
    "SAFETY_STOP": N_("Safety stop"),
    "ERROR": N_("Rig error"),
    "ABORTED": N_("Given up"),
    "NOT_RECORDED": N_("No verdict"),
}
Outcome = Annotated[
    Literal[
        "SUCCESS",
        "FAILURE",
        "TIMEOUT",
        "OPERATOR_ASSIST",
        "SAFETY_STOP",
        "ERROR",
        "ABORTED",
        "NOT_RECORDED",
    ],
    Words(OUTCOMES),
]

PATHS = {
    "NONE": N_("No recovery"),
    "RETRY": N_("Policy retried"),
    "RESET": N_("Policy reset the scene"),
    "HUMAN_ASSIST": N_("Person helped"),
    "UNKNOWN": N_("Not known"),
}
RecoveryPath = Annotated[Literal["NONE", "RETRY", "RESET", "HUMAN_ASSIST", "UNKNOWN"], Words(PATHS)]

SAFETY = {
    "NO_VIOLATION_OBSERVED": N_("No violation seen"),
    "VIOLATION_OBSERVED": N_("Violation seen"),
    "NOT_ASSESSED": N_("Not assessed"),
}
Safety = Annotated[
    Literal["NO_VIOLATION_OBSERVED", "VIOLATION_OBSERVED", "NOT_ASSESSED"], Words(SAFETY)
]

SOURCES = {"HUMAN": N_("A person"), "MODEL": N_("A model"), "PROGRAM": N_("A program")}
VerdictSource = Annotated[Literal["HUMAN", "MODEL", "PROGRAM"], Words(SOURCES)]

EVENTS = {
    "MISTAKE": N_("Mistake"),
    "RETRY": N_("Retry"),
    "RESET": N_("Reset"),
    "INTERVENTION": N_("Intervention"),
    "APPROVAL": N_("Approval"),
    "SUBTASK_DONE": N_("Subtask done"),
    "SAFETY_STOP": N_("Safety stop"),
}
EventKind = Annotated[
    Literal["MISTAKE", "RETRY", "RESET", "INTERVENTION", "APPROVAL", "SUBTASK_DONE", "SAFETY_STOP"],
    Words(EVENTS),
]

SUBJECTS = {"ROBOT": N_("Robot policy"), "AGENT": N_("Software agent")}
Subject = Annotated[Literal["ROBOT", "AGENT"], Words(SUBJECTS)]

MODES = {"REAL_WORLD": N_("Real world"), "SIMULATION": N_("Simulation"), "HYBRID": N_("Hybrid")}
Mode = Annotated[Literal["REAL_WORLD", "SIMULATION", "HYBRID"], Words(MODES)]

EVIDENCE_LEVELS = {
    "BENCHMARK": N_("Benchmark"),
    "LATENCY_TRACE": N_("Latency trace"),
    "REAL_ROBOT_TRIAL": N_("Real robot trial"),
    "POC_ACCEPTANCE": N_("Proof-of-concept acceptance"),
}
EvidenceLevel = Annotated[
    Literal["BENCHMARK", "LATENCY_TRACE", "REAL_ROBOT_TRIAL", "POC_ACCEPTANCE"],
    Words(EVIDENCE_LEVELS),
]

BOUNDS = {"MAX": N_("At most"), "MIN": N_("At least")}
Bound = Annotated[Literal["MAX", "MIN"], Words(BOUNDS)]

MEMBERSHIPS = {"held_out_eval": N_("Held out"), "train": N_("Training"), "none": N_("Neither")}
Membership = Annotated[Literal["held_out_eval", "train", "none"], Words(MEMBERSHIPS)]

# Offered, not enforced: a team adds its own.
FAILURE_MODES = {
    "GRASP_SLIP": N_("Grasp slipped"),
    "OBJECT_STATE_MISMATCH": N_("Object in the wrong state"),
    "IDLE_LOOP": N_("Idle or looping"),
    "MISALIGNMENT": N_("Misaligned"),
    "UNCLASSIFIED": N_("Unclassified"),
}

# The values that say "nobody recorded this".
UNRECORDED = ("NOT_RECORDED", "UNKNOWN", "NOT_ASSESSED")


def word(words: Mapping[str, str], value: str | None) -> str:
    """People's word for a value, or the value itself where a team made it up.

    >>> word(OUTCOMES, "OPERATOR_ASSIST"), word(FAILURE_MODES, "cable snag")
    ('Helped by operator', 'cable snag')
    """
    return gettext(words[value]) if value and value in words else value or ""
