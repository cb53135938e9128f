"""Independent ratings of an episode, and the audit that checks them."""

from typing import Literal

from evalcore.i18n import N_
from evalcore.record.base import Amount, Count, Flag, Fraction, Model, Positive, Text, Time, about
from evalcore.record.vocabulary import Outcome

Selection = Literal["RANDOM", "DISPUTED"]


class Subtask(Model):
    """One stage of an episode, as a rater saw it."""

    label: Text | None = None
    startS: Amount | None = None
    endS: Amount | None = None
    outcome: Text | None = None


class Label(Model):
    """One rating. A correction is a further label; earlier ones stay."""

    source: Literal["MODEL", "HUMAN"] | None = None
    by: Text | None = None
    at: Time | None = None
    outcome: Outcome | None = None
    confidence: Fraction | None = None
    failureMode: Text | None = None
    failureStage: Text | None = None
    subtasks: tuple[Subtask, ...] = ()
    selection: Selection | None = None
    correction: Flag = about(
        N_("Correction"),
        N_("Given with the earlier verdicts in view, so agreement leaves it out."),
        False,
    )
    notes: Text | None = None


class Settlement(Model):
    """A person's decision on the labels that there were at the time."""

    outcome: Outcome | None = None
    reason: Text | None = None
    by: Text | None = None
    at: Time | None = None
    labels: Count = 0
    """How many labels by people it took into account. A further one reopens the question."""


class Audit(Model):
    """How many verdicts are checked by a person."""

    sampleSize: Positive | None = about(
        N_("Episodes to audit"), N_("A random sample of all attempts. Blank: 20.")
    )
    doubleScored: Count | None = about(N_("Of those, scored by two people"))
    confidenceFloor: Fraction | None = about(
        N_("Confidence floor"), N_("From 0 to 1. A model's label below it is audited too.")
    )
