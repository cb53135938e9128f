"""What the plan contributes to judging an episode."""

from dataclasses import dataclass

from evalcore.record import Episode, Limits, Record


@dataclass(frozen=True)
class Basis:
    """All of a record, apart from its episodes, that any count depends on.

    While this stays equal, an edit to the plan leaves every episode's verdict as it was.
    """

    policies: tuple[str, ...]
    limits: dict[str | None, Limits]
    """By task id. Under `None` are the limits of a task that is not listed."""
    scenes: dict[str | None, frozenset[str]]
    specs: frozenset[str]
    only_policy: str | None
    only_task: str | None
    aliased: bool
    """Each blind code stands for one policy throughout."""

    @classmethod
    def of(cls, record: Record) -> "Basis":
        """The basis of a record."""
        plan = record.plan
        policies = tuple(dict.fromkeys(policy.id for policy in record.policies))
        tasks = {task.id: task for task in reversed(plan.tasks)}
        limits: dict[str | None, Limits] = {None: plan.limits_for(None)}
        limits |= {name: plan.limits_for(task) for name, task in tasks.items()}
        return cls(
            policies=policies,
            limits=limits,
            scenes={name: frozenset(task.scenes) for name, task in tasks.items() if task.scenes},
            specs=frozenset(spec.id for spec in plan.safetySpecs),
            only_policy=policies[0] if len(policies) == 1 else None,
            only_task=next(iter(tasks)) if len(tasks) == 1 else None,
            aliased=bool(plan.schedule and plan.schedule.blinding == "ALIASES"),
        )

    def policy_of(self, episode: Episode) -> str | None:
        """The policy that an episode counts for, or its alias while blind."""
        return episode.policyId or (episode.blindCode if self.aliased else None) or self.only_policy

    def task_of(self, episode: Episode) -> str | None:
        """The task that an episode counts for."""
        return episode.taskId or self.only_task
