"""What only an agent run records."""

from evalcore.i18n import N_
from evalcore.record.base import Id, Model, Text, about


class AgentPlan(Model):
    """The harness around an agent."""

    verifier: Text | None = about(N_("Verifier"))
    verifierVersion: Text | None = about(N_("Verifier version"))


class Rebuild(Model):
    """A reviewer's try at rebuilding one attempt from the record."""

    id: Id


class PlantedFault(Model):
    """A fault planted to see whether the test suite catches it."""

    id: Id
