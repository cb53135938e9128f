"""The whole record, and the parts that say what ran."""

from typing import Annotated, Final, Literal

from pydantic import Field

from evalcore.i18n import N_
from evalcore.limits import MAX_EPISODES
from evalcore.record.agent import PlantedFault, Rebuild
from evalcore.record.base import Extra, Id, Json, Many, Model, Text, Time, about
from evalcore.record.cohort import ContaminationCheck
from evalcore.record.episode import Episode
from evalcore.record.latency import Latency
from evalcore.record.operation import Operation
from evalcore.record.plan import Plan
from evalcore.record.replay import Original, Replay, ReplayPlan
from evalcore.record.schedule import Blind
from evalcore.record.vocabulary import EvidenceLevel, Mode, Subject

FORMAT: Final = "evalcore/1"


class Run(Model):
    """What this evaluation is."""

    id: Text | None = about(N_("Id"))
    title: Text | None = about(N_("Title"))
    date: Time | None = about(N_("Date"))
    owner: Text | None = about(N_("Owner"), N_("The person or team that answers for it."))
    subject: Subject = about(N_("Subject"), default="ROBOT")
    mode: Mode | None = about(N_("Mode"))
    evidenceLevel: EvidenceLevel | None = about(
        N_("Evidence level"), N_("The kind of claim that these trials can support.")
    )
    notes: Text | None = about(N_("Notes"))
    currency: Text | None = about(N_("Currency"), N_("The unit of every cost."))
    countReason: Text | None = about(
        N_("Why the count is off the plan"), N_("For example, why the run stopped early.")
    )
    extra: Extra | None = about(N_("Your own data"))


class Policy(Model):
    """One thing under test."""

    id: Id = Field(title=N_("Name"))
    model: Text | None = about(N_("Model"))
    checkpoint: Text | None = about(N_("Checkpoint"), N_("A step, hash or version that is fixed."))
    adapter: Text | None = about(N_("Adapter"), N_("“none” is a fair answer."))
    container: Text | None = about(N_("Container"), N_("“none” is a fair answer."))
    extra: Extra | None = about(N_("Your own data"))


class Setup(Model):
    """Where it ran."""

    benchmark: Text | None = about(N_("Benchmark"), N_("The name of the task set."))
    benchmarkVersion: Text | None = about(N_("Benchmark version"))
    environment: Text | None = about(
        N_("Environment"), N_("The simulator and its version, or the cell and its fixtures.")
    )
    hardware: Text | None = about(N_("Hardware"), N_("Robot, sensors and compute."))
    software: Text | None = about(N_("Software"))


class Source(Model):
    """A file that episodes were imported from."""

    id: Id
    name: Text | None = None
    sha256: Text | None = None
    kind: Text | None = Field(default=None, description="The tool or format that wrote it.")
    unfinished: Text | None = Field(
        default=None, description="What the file says of being partial, cancelled or unfinished."
    )
    extra: Extra | None = None


class Record(Model):
    """A result with everything needed to check it."""

    format: Literal["evalcore/1"]
    run: Run = Run.trusted()
    policies: tuple[Policy, ...] = ()
    setup: Setup = Setup.trusted()
    plan: Plan = Plan.trusted()
    blind: Blind | None = None
    sources: tuple[Source, ...] = ()
    latency: Latency | None = None
    contaminationChecks: tuple[ContaminationCheck, ...] = ()
    rebuilds: tuple[Rebuild, ...] = ()
    plantedFaults: tuple[PlantedFault, ...] = ()
    replayPlan: ReplayPlan | None = None
    originals: tuple[Original, ...] = ()
    replays: tuple[Replay, ...] = ()
    episodes: Annotated[Many[Episode], Field(max_length=MAX_EPISODES)] = ()
    history: Many[Operation] = ()
    origins: dict[Id, Json] | None = Field(
        default=None,
        description="By digest, the versions of an episode that merged copies began with.",
    )
