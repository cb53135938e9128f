"""The method, written before the trials: tasks, limits and safety specs."""

from collections.abc import Callable
from functools import cache
from typing import Annotated

from pydantic import Field

from evalcore.i18n import N_
from evalcore.record.agent import AgentPlan
from evalcore.record.analysis import Analysis
from evalcore.record.base import (
    Amount,
    Count,
    Flag,
    Id,
    Integer,
    Model,
    Number,
    Positive,
    Text,
    about,
)
from evalcore.record.cohort import CohortRef, LeakageGroups
from evalcore.record.episode import Limits
from evalcore.record.schedule import Schedule
from evalcore.record.scoring import Audit
from evalcore.record.vocabulary import Bound, Membership


class Task(Model):
    """Something that each policy is asked to do."""

    id: Id = Field(title=N_("Name"))
    instruction: Text | None = about(N_("Instruction"), N_("The words given to the policy."))
    successDefinition: Text | None = about(
        N_("Success definition"), N_("What an observer must see to call it a success.")
    )
    scenes: tuple[Id, ...] = about(N_("Scenes"), N_("Names of the initial conditions."), ())
    episodes: Positive | None = about(N_("Planned trials"), N_("For each policy."))
    suite: Text | None = about(N_("Suite"), N_("Tasks in a suite are also counted together."))
    subtasks: tuple[Text, ...] = about(N_("Subtasks"), N_("Its stages, in order."), ())
    timeLimitS: Amount | None = about(N_("Time limit (s)"), N_("Overrides the plan's."))
    stepLimit: Count | None = about(N_("Step limit"), N_("Overrides the plan's."))
    humanReferenceS: Amount | None = about(
        N_("A person's time (s)"), N_("How long a person takes for one success.")
    )
    factors: dict[Id, Text] | None = about(N_("Factors"), N_("For example object=cup."))


class Scene(Model):
    """Details of an initial condition that tasks name."""

    id: Id = Field(title=N_("Name"))
    description: Text | None = about(N_("Description"))
    photo: Text | None = about(N_("Reference photo"), N_("Shown only if it is a data: image."))
    factors: dict[Id, Text] | None = about(N_("Factors"), N_("For example lighting=dim."))
    membership: Membership | None = about(N_("Membership"))
    leakageGroups: LeakageGroups | None = about(N_("Leakage groups"))


class SafetySpec(Model):
    """A limit on one signal."""

    id: Id = Field(title=N_("Name"))
    signal: Text | None = about(N_("Signal"), N_("For example wrist force."))
    bound: Bound | None = about(N_("Bound"))
    limit: Number | None = about(N_("Limit"))
    unit: Text | None = about(N_("Unit"))
    taskIds: tuple[Id, ...] | None = about(N_("Only for tasks"), N_("Blank: every task."))

    def covers(self, task_id: str | None) -> bool:
        """Whether the spec applies to that task."""
        return self.taskIds is None or task_id in self.taskIds


class Plan(Model):
    """The method."""

    tasks: tuple[Task, ...] = about(N_("Tasks"), default=())
    split: Text | None = about(N_("Split"), N_("How these scenes relate to the training data."))
    seed: Integer | None = about(N_("Seed"), N_("A whole number that fixes order and samples."))
    timeLimitS: Amount | None = about(N_("Time limit (s)"), N_("A later success does not count."))
    stepLimit: Count | None = about(N_("Step limit"), N_("Instead of a time limit, or beside it."))
    stopRule: Text | None = about(N_("Stop rule"), N_("What ends a trial."))
    maxRetries: Count | None = about(N_("Retries allowed"), N_("By the policy, within a trial."))
    maxResets: Count | None = about(N_("Resets allowed"), N_("By the policy, within a trial."))
    recoveryRule: Text | None = about(N_("Recovery rule"), N_("Who may recover, and how."))
    recoveryTimeCounts: Flag = about(N_("Recovery time counts towards the limit"), default=True)
    rerunErrors: Flag = about(
        N_("Rerun rig errors"),
        N_("The rerun takes the error's place in a pair. Both count."),
        False,
    )
    eventsLogged: Flag = about(
        N_("Events are logged"), N_("A trial with no events then means that none happened."), False
    )
    failureModes: tuple[Id, ...] = about(N_("Your own failure modes"), default=())
    safetySpecs: tuple[SafetySpec, ...] = about(N_("Safety specs"), default=())
    scenes: tuple[Scene, ...] = about(N_("Scene details"), default=())
    schedule: Schedule | None = about(N_("Schedule"))
    analysis: Analysis | None = about(N_("Analysis"))
    minKappa: Annotated[Number, Field(ge=-1, le=1)] | None = about(
        N_("Least agreement (kappa)"), N_("Below it, figures that rest on verdicts are withheld.")
    )
    audit: Audit | None = about(N_("Audit"))
    cohort: CohortRef | None = about(N_("Cohort"))
    agent: AgentPlan | None = about(N_("Agent harness"))

    def limits_for(self, task: Task | None) -> Limits:
        """What an attempt at the task is judged by; `None` is a task that is not listed."""
        own = vars(task) if task else {}
        return Limits(
            timeLimitS=own.get("timeLimitS", self.timeLimitS),
            stepLimit=own.get("stepLimit", self.stepLimit),
            maxRetries=self.maxRetries,
            maxResets=self.maxResets,
            recoveryTimeCounts=self.recoveryTimeCounts,
            safetySpecIds=tuple(s.id for s in self.safetySpecs if s.covers(own.get("id"))),
        )

    def factors_lookup(self) -> Callable[[str | None, str | None], dict[str, str]]:
        """A function from a task id and a scene id to their factors. The scene's win."""
        tasks = {task.id: task.factors or {} for task in self.tasks}
        scenes = {scene.id: scene.factors or {} for scene in self.scenes}
        return cache(lambda task, scene: tasks.get(task, {}) | scenes.get(scene, {}))
