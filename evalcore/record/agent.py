"""What only an agent run records."""

from typing import Annotated, Literal

from pydantic import Field

from evalcore.i18n import N_
from evalcore.record.base import Flag, Id, Model, Positive, Text, Words, about

CONTROL_KINDS = {"AUTOMATIC": N_("Automatic"), "APPROVAL": N_("A person approves")}
ControlKind = Annotated[Literal["AUTOMATIC", "APPROVAL"], Words(CONTROL_KINDS)]
REBUILD_RESULTS = {
    "REBUILT": N_("Rebuilt with no help"),
    "HELPED": N_("Needed help"),
    "FAILED": N_("Not rebuilt"),
}
RebuildResult = Annotated[Literal["REBUILT", "HELPED", "FAILED"], Words(REBUILD_RESULTS)]


class Control(Model):
    """Something that stands between the agent and an action."""

    id: Id = Field(title=N_("Name"))
    kind: ControlKind | None = about(N_("Kind"), N_("Only an automatic control gives coverage."))
    stops: tuple[Id, ...] = about(N_("Actions that it stops"), default=())
    firstRating: Text | None = about(N_("Rating on the first axis"))
    secondRating: Text | None = about(N_("Rating on the second axis"))


class AgentPlan(Model):
    """The harness around an agent."""

    verifier: Text | None = about(N_("Verifier"), N_("What decides each outcome."))
    verifierVersion: Text | None = about(N_("Verifier version"))
    tools: tuple[Id, ...] = about(N_("Tool list"), N_("Every action that the agent can take."), ())
    firstAxis: Text | None = about(N_("First axis"), N_("What controls are rated on."))
    secondAxis: Text | None = about(N_("Second axis"))
    controls: tuple[Control, ...] = about(N_("Controls"), default=())
    sampleSize: Positive | None = about(
        N_("Attempts to rebuild"), N_("For each policy, drawn at random with the plan's seed.")
    )


class Rebuild(Model):
    """A reviewer's try at rebuilding one attempt from the record."""

    id: Id = Field(title=N_("Attempt"), description=N_("The episode's id."))
    reviewer: Text | None = about(N_("Reviewer"), N_("Not the attempt's operator."))
    result: RebuildResult | None = about(N_("Result"))
    notes: Text | None = about(N_("Notes"))


class PlantedFault(Model):
    """A fault planted to see whether the test suite catches it."""

    id: Id = Field(title=N_("Fault"), description=N_("What was broken, and where."))
    caught: Flag | None = about(N_("Caught by the tests"))
    alone: Flag | None = about(N_("Run alone"), N_("No other fault was planted in that run."))
    notes: Text | None = about(N_("Notes"))
