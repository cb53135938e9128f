"""Partial progress: the mean share of a task's subtasks that were done."""

from math import fsum

from evalcore.capability.measure import Attempts, Measure, events_of, has_logged, in_dispute
from evalcore.checks.assessment import Group
from evalcore.record import Episode, Plan
from evalcore.stats.bootstrap import mean_interval


def progress_of(episode: Episode, group: Group, subtasks: int, plan: Plan) -> float | None:
    """The share of its task's `subtasks` that an attempt did, if that is known.

    The recorded count comes first. Without one, a success did them all, and otherwise the
    logged events tell.
    """
    if in_dispute(group, "subtasksDone"):
        return None
    done = episode.subtasksDone
    if done is None and episode.outcome == "SUCCESS":
        return 1.0 if group.verdict.succeeded else None
    if done is None and (events := events_of(episode, group)) is not None:
        logged = sum(event.kind == "SUBTASK_DONE" for event in events)
        # Another tool's log may hold events without ever noting a subtask.
        done = (
            logged
            if logged or (plan.eventsLogged and has_logged(episode, group, "SUBTASK_DONE"))
            else None
        )
    return None if done is None or done > subtasks else done / subtasks


def progress(attempts: Attempts, plan: Plan) -> Measure:
    """The mean over the attempts at tasks that have subtasks."""
    sizes: dict[str | None, int] = {task.id: len(task.subtasks) for task in plan.tasks}
    among = [attempt for attempt in attempts if sizes.get(attempt[2].task)]
    if not among:
        return Measure(0)
    shares = [progress_of(episode, group, sizes[group.task], plan) for _at, episode, group in among]
    known = [share for share in shares if share is not None]
    unknowns = [attempt for attempt, share in zip(among, shares, strict=True) if share is None]
    low, high = (min(1.0, (fsum(known) + extra) / len(among)) for extra in (0, len(unknowns)))
    if unknowns:
        return Measure(
            len(among), len(unknowns), bounds=(low, high), among=among, unknowns=unknowns
        )
    return Measure(len(among), value=low, ci95=mean_interval(known), bounds=(low, low), among=among)
