"""Held-out cohorts, and what could leak between them and training data."""

from typing import Annotated, Literal

from evalcore.i18n import N_
from evalcore.record.base import Count, Id, Model, Positive, Text, Time, Words, about

LEAKS = {
    "episode": N_("Episode id"),
    "evidence": N_("Evidence hash"),
    "location": N_("Location"),
    "objectSet": N_("Object set"),
    "mechanism": N_("Mechanism"),
    "operator": N_("Operator"),
    "environmentFamily": N_("Environment family"),
}
Leak = Annotated[
    Literal[
        "episode", "evidence", "location", "objectSet", "mechanism", "operator", "environmentFamily"
    ],
    Words(LEAKS),
]

LEAK_RESULTS = {
    "OVERLAP": N_("Overlap"),
    "CLEAN": N_("Clean"),
    "PARTLY_CHECKED": N_("Partly checked"),
    "NOT_CHECKED": N_("Not checked"),
}
LeakResult = Annotated[
    Literal["OVERLAP", "CLEAN", "PARTLY_CHECKED", "NOT_CHECKED"], Words(LEAK_RESULTS)
]


class LeakageGroups(Model):
    """What a scene or episode may share with training data."""

    location: Text | None = about(LEAKS["location"])
    objectSet: Text | None = about(LEAKS["objectSet"])
    mechanism: Text | None = about(LEAKS["mechanism"])
    operator: Text | None = about(LEAKS["operator"])
    environmentFamily: Text | None = about(LEAKS["environmentFamily"])


class CohortRef(Model):
    """The cohort that a plan's tasks and scenes come from."""

    name: Text | None = None
    version: Positive | None = None
    fingerprint: Text | None = None
    targetCells: tuple[dict[Id, Text], ...] = about(N_("Target cells"), default=())


class Overlap(Model):
    """A held-out value that a training release also has."""

    kind: Leak
    value: Text
    heldBy: tuple[Text, ...] = ()
    """The scenes and episodes that have it."""
    rows: Count = 0
    firstRow: Count | None = None


class LeakCheck(Model):
    """How far one kind of value could be compared, and what came of it."""

    kind: Leak
    result: LeakResult
    overlaps: Count = 0
    rowsWithValue: Count = 0
    heldWithValue: Count = 0
    held: Count = 0
    """The held-out scenes and episodes that could have such a value."""


class ContaminationCheck(Model):
    """The result of checking a training release against a cohort."""

    id: Id
    checkVersion: Positive | None = None
    at: Time | None = None
    release: Text | None = None
    releaseFingerprint: Text | None = None
    rows: Count = 0
    cohort: CohortRef | None = None
    episodes: Count | None = None
    """How many episodes the record had when it was checked."""
    kinds: tuple[LeakCheck, ...] = ()
    overlaps: tuple[Overlap, ...] = ()
