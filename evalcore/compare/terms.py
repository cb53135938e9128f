"""The conditions under which a comparison may be read after every pair."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from evalcore.cell.schedule import policy_ids
from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.history.paths import with_value
from evalcore.i18n import N_
from evalcore.record import FORMAT, Operation, Record
from evalcore.record.analysis import Analysis
from evalcore.record.validation import validate

NOT_LOCKED = N_("The plan is not locked yet.")
_AMENDED = N_("The plan's trials, order or analysis changed after the lock.")
_NOT_TWO = N_("Watching needs exactly two policies.")
_NOT_SHUFFLED = N_("Watching needs a schedule that is shuffled across tasks and scenes.")


class Terms(NamedTuple):
    """What the locked plan says of watching."""

    analysis: Analysis
    pairs: int
    """How many pairs it planned."""
    obstacle: str | None
    """Why the betting test does not hold for this record, still to be translated."""
    lapsed: bool = False
    """It was watched and no longer holds, so the trials may have stopped on what it said."""


def analysis_of(record: Record) -> Analysis:
    """The plan's analysis settings, or the defaults."""
    return record.plan.analysis or Analysis.trusted()


def _obstacle(record: Record) -> str | None:
    """What in the plan itself rules watching out, still to be translated."""
    plan = record.plan
    if len(policy_ids(record)) != 2:
        return _NOT_TWO
    if not plan.tasks or not all(task.episodes for task in plan.tasks):
        return N_("Watching needs the planned trials of every task.")
    if plan.schedule and plan.schedule.order != "SHUFFLED":
        return _NOT_SHUFFLED
    if analysis_of(record).metric == "PROGRESS" and not all(task.subtasks for task in plan.tasks):
        return N_("Watching partial progress needs subtasks for every task.")
    return None


def _replayed(data: Any, operations: Iterable[Operation]) -> Any:
    for operation in operations:
        for change in operation.changes:
            if change.path[0] in ("plan", "policies"):
                data = with_value(data, change.path, change.new)
    return data


def _methods(assessment: Assessment) -> Iterator[Record]:
    """The policies and the plan at the lock, and after each amendment.

    They are read from the history, so that an edit made outside the tool cannot pass for them.
    """
    history, timeline = assessment.record.history, assessment.timeline
    if timeline.lock:
        before = takewhile(lambda operation: operation is not timeline.lock, history)
        data = _replayed({"format": FORMAT}, before)
        for operation in (timeline.lock, *timeline.method_changes):
            data = _replayed(data, [operation])
            try:
                yield validate(Record, data)
            except InputError:  # A history that does not verify locks nothing.
                yield Record(format=FORMAT)


def _fixed_part(record: Record) -> object:
    """All that decides which pairs there are, their order and their scores. Names may change."""
    plan, analysis = record.plan, analysis_of(record)
    progress = analysis.metric == "PROGRESS"
    tasks = [(task.episodes, task.scenes, progress and len(task.subtasks)) for task in plan.tasks]
    order = plan.schedule and (plan.schedule.order, plan.schedule.blinding, plan.seed)
    rules = analysis.watch, analysis.metric, analysis.alpha, plan.rerunErrors
    return len(policy_ids(record)), tasks, order, rules


def _terms(assessment: Assessment) -> Terms:
    timeline = assessment.timeline
    versions = [*_methods(assessment), assessment.record]
    locked = versions[0]
    obstacle, blind = _obstacle(locked), assessment.record.blind
    if blind and (blind.size not in (None, 2) or len(blind.aliases) not in (0, 2)):
        obstacle = obstacle or _NOT_TWO
    # A CSV has no history, so it cannot show that nobody stopped on what the watch said.
    unproven = analysis_of(locked).watch and not (obstacle or assessment.record.history)
    if timeline.results_before_lock or (not timeline.lock and assessment.record.episodes):
        obstacle = obstacle or N_("The file does not show a lock before the first result.")
    elif not timeline.lock:
        obstacle = obstacle or NOT_LOCKED
    elif not locked.plan.schedule or locked.plan.seed is None:
        obstacle = obstacle or _NOT_SHUFFLED
    analysis = analysis_of(locked)
    pairs = sum(task.episodes or 0 for task in locked.plan.tasks)
    if not obstacle and any(_fixed_part(version) != _fixed_part(locked) for version in versions):
        return Terms(analysis, pairs, _AMENDED, analysis.watch)
    return Terms(analysis, pairs, obstacle, unproven)


def has_ended(assessment: Assessment) -> bool:
    """Whether the run was stopped with a reason, or sealed."""
    return bool(assessment.record.run.countReason or assessment.timeline.seal)


def method_key(assessment: Assessment) -> tuple[str, ...]:
    """A key that changes whenever a locked record's method does."""
    timeline = assessment.timeline
    return tuple(op.hash for op in (timeline.lock, *timeline.method_changes) if op)


def terms_of(assessment: Assessment) -> Terms:
    """The record's terms. Once it is locked, they are worked out once for each amendment."""
    if not assessment.timeline.lock:
        return _terms(assessment)
    return assessment.kept(("terms", method_key(assessment)), lambda: _terms(assessment))


def asks_to_watch(assessment: Assessment) -> bool:
    """Whether the plan turns watching on, or did when it was locked."""
    when_locked = bool(assessment.timeline.lock) and terms_of(assessment).analysis.watch
    return when_locked or analysis_of(assessment.record).watch
