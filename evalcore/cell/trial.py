"""What a start, an event and a verdict write into an episode."""

from typing import Any

from evalcore.cell.progress import Turn
from evalcore.history.entry import consistent
from evalcore.history.ledger import Edits
from evalcore.record import Episode, Event, Plan, Task
from evalcore.record.vocabulary import EventKind, Outcome, RecoveryPath

# The gravest kind of recovery that was logged names the path.
_PATHS: dict[EventKind, RecoveryPath] = {
    "INTERVENTION": "HUMAN_ASSIST",
    "RESET": "RESET",
    "RETRY": "RETRY",
}


def edits_to(episode: Episode, fields: dict[str, Any]) -> Edits:
    """The edits that set these fields of an episode, with what follows from them."""
    return {("episodes", episode.id, k): v for k, v in consistent(episode, fields).items()}


def task_of(plan: Plan, task_id: str | None) -> Task | None:
    """The plan's task of that name."""
    return next((task for task in plan.tasks if task.id == task_id), None)


def started(turn: Turn, episode_id: str, *, practice: bool, **circumstances: str | None) -> Episode:
    """The episode that a start adds. Practice uses the slot's set-up and leaves the slot free."""
    slot, error = turn
    return Episode(
        id=episode_id,
        policyId=slot.policy,
        blindCode=slot.code,
        taskId=slot.task,
        sceneId=slot.scene,
    ).changed(
        **{name: value or None for name, value in circumstances.items()},
        **({"practice": True} if practice else {"slotId": slot.id, "rerunOf": error and error.id}),
    )


def count_of(episode: Episode, kind: EventKind) -> int:
    """How many events of that kind were logged."""
    return sum(event.kind == kind for event in episode.events or ())


def logged_path(episode: Episode) -> RecoveryPath:
    """The recovery path that follows from the events."""
    return next((path for kind, path in _PATHS.items() if count_of(episode, kind)), "NONE")


def with_event(episode: Episode, task: Task | None, kind: EventKind, at_s: float | None) -> Edits:
    """Log an event. Subtasks are done in their order, and no more often than the task has them."""
    label = None
    if kind == "SUBTASK_DONE":
        left = task.subtasks[count_of(episode, kind) :] if task else ()
        if not left:
            return {}
        label = left[0]
    event = Event(kind=kind, atS=at_s, label=label)
    return edits_to(episode, {"events": [*(episode.events or ()), event]})


def outcome_for(episode: Episode, pressed: Outcome) -> Outcome:
    """What a verdict key records. Help is not success."""
    helped = pressed == "SUCCESS" and count_of(episode, "INTERVENTION")
    return "OPERATOR_ASSIST" if helped else pressed


def with_verdict(episode: Episode, plan: Plan, pressed: Outcome, seconds: float | None) -> Edits:
    """Close a trial. `seconds` is `None` if it was interrupted, and so not watched to its end.

    Only what the operator asserted is written. The success key asserts that there was no other
    recovery than was logged. Beyond that, silence means "none" only where the plan says that
    events are logged. Progress follows from the outcome and the events, so it is not written.
    """
    outcome = outcome_for(episode, pressed)
    path = "HUMAN_ASSIST" if outcome == "OPERATOR_ASSIST" else logged_path(episode)
    watched = plan.eventsLogged and seconds is not None
    fields: dict[str, Any] = {"outcome": outcome}
    if episode.durationS is None:  # A time that was entered by hand in the meantime stands.
        fields["durationS"] = seconds
    if path != "NONE" or outcome == "SUCCESS" or watched:
        fields["recoveryPath"] = path
    if watched and outcome != "OPERATOR_ASSIST":
        fields["events"] = episode.events or ()
    return edits_to(episode, fields)


def open_mistake(episode: Episode) -> int | None:
    """The position of the first mistake that is not yet confirmed as recovered or not."""
    events = enumerate(episode.events or ())
    return next((at for at, e in events if e.kind == "MISTAKE" and e.recovered is None), None)


def with_recovered(episode: Episode, recovered: bool) -> Edits:
    """Answer for the first open mistake."""
    at = open_mistake(episode)
    if at is None:
        return {}
    events = list(episode.events or ())
    events[at] = events[at].changed(recovered=recovered)
    return edits_to(episode, {"events": events})
