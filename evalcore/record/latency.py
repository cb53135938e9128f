"""Per-call timings of a latency trace."""

from typing import Annotated, Literal

from pydantic import Field

from evalcore.i18n import N_
from evalcore.record.base import Amount, Count, Id, Model, Text, Words, about
from evalcore.record.episode import Evidence

BASES = {"MEASURED": N_("Measured"), "MODELLED": N_("Modelled")}


class Trace(Model):
    """The calls of one file, or of one policy or placement within it."""

    id: Id = Field(title=N_("Id"))
    name: Text | None = about(N_("Name"))
    source: Evidence | None = about(N_("Imported from"))
    timingsMs: tuple[Amount, ...] = about(N_("Timings (ms)"), default=())
    untimed: Count = about(N_("Calls with no timing"), default=0)


class Latency(Model):
    """How long each call took, and under which conditions."""

    basis: Annotated[Literal["MEASURED", "MODELLED"], Words(BASES)] | None = about(
        N_("Measured or modelled")
    )
    hardware: Text | None = about(N_("Hardware"), N_("What the model ran on."))
    network: Text | None = about(N_("Network"), N_("“none” is a fair answer."))
    placement: Text | None = about(N_("Placement"), N_("On the robot, nearby or in a data centre."))
    deadlineMs: Amount | None = about(N_("Deadline (ms)"), N_("A later answer is a miss."))
    traces: tuple[Trace, ...] = about(N_("Timings (ms)"), default=())
