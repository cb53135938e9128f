"""Independent ratings of an episode, and the audit that checks them."""

from typing import Literal

from evalcore.i18n import N_
from evalcore.record.base import Amount, Count, Fraction, Model, Text, Time, about
from evalcore.record.vocabulary import Outcome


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
    selection: Literal["RANDOM", "DISPUTED"] | None = None


class Settlement(Model):
    """A person's decision on the labels that there were at the time."""

    reason: Text | None = None
    by: Text | None = None
    at: Time | None = None
    labels: Count = 0


class Audit(Model):
    """How many verdicts are checked by a person."""

    sampleSize: Count | None = about(N_("Episodes to audit"))
    doubleScored: Count | None = about(N_("Of those, scored by two people"))
    confidenceFloor: Fraction | None = about(N_("Confidence floor"))
