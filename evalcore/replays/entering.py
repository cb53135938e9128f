"""Edits that add to a record's replays, for a ledger to commit. Each refuses what is unfair."""

from collections.abc import Iterable, Mapping
from typing import Any

from evalcore.checks.findings import Finding, listed
from evalcore.errors import RefusedError
from evalcore.history.amendments import only_adds
from evalcore.history.ledger import Edits
from evalcore.i18n import _
from evalcore.readers.headers import key_of
from evalcore.record import Record
from evalcore.record.replay import Grade, Original, Replay, Rubric
from evalcore.record.validation import quoted
from evalcore.replays.rubrics import plan_of, schemes_of
from evalcore.replays.rules import TOO_LARGE, Rules, identity, plain, short_name

RESULT_FIELDS = ("output", "ranModel", "durationS", "cost", "judgeCost")
"""What is learnt by running a replay. All else is fixed when it is entered."""


def refuse(problems: Iterable[Finding]) -> None:
    """Raise if there is any problem."""
    if messages := [problem.message for problem in problems]:
        raise RefusedError("\n".join(messages))


def replay_named(record: Record, replay_id: str) -> Replay:
    """The replay with that id."""
    for replay in record.replays:
        if replay.id == replay_id:
            return replay
    known = listed(replay.id for replay in record.replays) or "–"
    raise RefusedError(
        _("There is no replay %(id)s. There are: %(known)s.", id=quoted(replay_id), known=known)
    )


def fixed(replay: Replay, rules: Rules) -> Replay:
    """The replay with its id, and with its judge written out so that the plan cannot move it."""
    judge = rules.judge_of(replay)
    return replay.changed(id=short_name(replay), judge=judge.name, judgeModel=judge.model)


def adding(record: Record, draft: Replay) -> tuple[Replay, Edits]:
    """Enter a replay before it is run. The draft's id is replaced."""
    rules = Rules(record)
    replay = fixed(draft, rules)
    refuse(rules.problems(replay))
    return replay, {("replays", replay.id): replay}


def recording(record: Record, replay_id: str, result: Mapping[str, Any]) -> Edits:
    """Set any of `RESULT_FIELDS`. What a judge has graded stays as it was graded."""
    replay = replay_named(record, replay_id)
    if set(result) - set(RESULT_FIELDS):
        raise RefusedError(_("A replay's request, role, agent, model and judge are fixed."))
    if replay.grade and replay.output and result.get("output", replay.output) != replay.output:
        raise RefusedError(_("Replay %(id)s is graded, so what it produced stays.", id=replay.id))
    return {("replays", replay.id, name): value for name, value in result.items()}


def grading(record: Record, replay_id: str, grade: Grade) -> Edits:
    """Accept a grade, once, from the judge that was fixed."""
    replay, rules = replay_named(record, replay_id), Rules(record)
    if replay.grade and replay.grade != grade:
        raise RefusedError(_("Replay %(id)s already has its grade.", id=replay.id))
    graded = replay.changed(grade=grade)
    if rules.first[identity(replay)] is replay:
        rules.first[identity(replay)] = graded
    refuse(problem for problem in rules.problems(graded) if problem.severity == "ERROR")
    return {("replays", replay.id, "grade"): grade}


def _work(original: Original) -> tuple[str, str]:
    return plain(original.request), plain(original.baseCommit)


def describing(record: Record, original: Original) -> Edits:
    """Add a finished piece of work, or replace the one of that name."""
    for other in record.originals:
        if other.id != original.id and plain(other.id) == plain(original.id):
            raise RefusedError(_("The name %(name)s is already taken.", name=quoted(other.id)))
        if other.id != original.id and original.request and _work(other) == _work(original):
            raise RefusedError(_("This request is already %(name)s.", name=quoted(other.id)))
    rules = Rules(record)
    before, rules.originals[original.id] = rules.originals.get(original.id), original
    for replay in record.replays:
        if replay.originalId == original.id:
            if replay.grade and before and not only_adds(before.dump(), original.dump()):
                message = _("Replay %(id)s was graded against this, so it stays.", id=replay.id)
                raise RefusedError(message)
            refuse(problem for problem in rules.problems(replay) if problem.rule is TOO_LARGE)
    return {("originals", original.id): original}


def adding_rubric(record: Record, rubric: Rubric) -> Edits:
    """Add a team's own rubric. A rubric is never redefined, since grades may rest on it."""
    if key_of(rubric.id) in map(key_of, schemes_of(record)):
        raise RefusedError(_("The name %(name)s is already taken.", name=quoted(rubric.id)))
    if not rubric.criteria or len(set(map(key_of, rubric.criteria))) < len(rubric.criteria):
        raise RefusedError(_("A rubric needs criteria, each with a name of its own."))
    return {("replayPlan", "rubrics", len(plan_of(record).rubrics)): rubric}
