"""Held-out cohorts, and what could leak between them and training data."""

from evalcore.i18n import N_
from evalcore.record.base import Id, Model, Positive, Text, about


class LeakageGroups(Model):
    """What a scene or episode may share with training data."""

    location: Text | None = about(N_("Location"))
    objectSet: Text | None = about(N_("Object set"))
    mechanism: Text | None = about(N_("Mechanism"))
    operator: Text | None = about(N_("Operator"))
    environmentFamily: Text | None = about(N_("Environment family"))


class CohortRef(Model):
    """The cohort that a plan's tasks and scenes come from."""

    name: Text | None = None
    version: Positive | None = None
    fingerprint: Text | None = None


class ContaminationCheck(Model):
    """The result of checking a training release against a cohort."""

    id: Id
