"""Whether the attempts are the ones that were planned."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from evalcore.checks.facts import given
from evalcore.checks.findings import Finding, Rule, listed
from evalcore.checks.method import needs_trials
from evalcore.i18n import N_

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment

NO_EPISODES = Rule("EPISODES_MISSING", "GAP", N_("Record the first trial."))
FEWER_THAN_PLANNED = Rule(
    "FEWER_THAN_PLANNED",
    "GAP",
    N_("Fewer attempts than planned (%(counts)s). Run the rest, or explain why you stopped."),
)
MORE_THAN_PLANNED = Rule(
    "MORE_THAN_PLANNED",
    "GAP",
    N_("More attempts than planned (%(counts)s). All of them count: explain why they were run."),
)
COUNT_EXPLAINED = Rule(
    "COUNT_EXPLAINED", "NOTE", N_("The count is off the plan (%(counts)s): %(reason)s")
)
SCENE_UNUSED = Rule(
    "SCENE_UNUSED", "NOTE", N_("A planned scene has no attempt that names it: %(scenes)s.")
)


def _filled(assessment: Assessment) -> Iterator[tuple[int, str, int, int]]:
    """For each task and policy: the task's position, a name, the places filled and planned."""
    places: Counter[tuple[str | None, str | None]] = Counter()
    blind: Counter[str | None] = Counter()
    policies: tuple[str | None, ...] = assessment.basis.policies
    for group in assessment.groups:
        if group.verdict.standing == "attempt" and group.facts.marks.link != "rerun":
            places[group.policy, group.task] += len(group.members)
            if group.facts.marks.blind and group.policy not in policies:
                blind[group.task] += len(group.members)
    policies = policies or tuple(dict.fromkeys(policy for policy, _task in places)) or (None,)
    for at, task in enumerate(assessment.record.plan.tasks):
        if task.episodes and blind and assessment.basis.policies:
            # Nobody knows whose trials these are, so only their sum can be checked.
            done = blind[task.id] + sum(places[policy, task.id] for policy in policies)
            yield at, task.id, done, task.episodes * len(policies)
        elif task.episodes:
            for policy in policies:
                name = f"{policy}, {task.id}" if len(policies) > 1 else task.id
                yield at, name, places[policy, task.id], task.episodes


def _counts(assessment: Assessment) -> Iterator[Finding]:
    reason = assessment.record.run.countReason
    off: dict[Rule, list[tuple[str, str]]] = {}
    for at, name, done, planned in _filled(assessment):
        if done != planned:
            gap = FEWER_THAN_PLANNED if done < planned else MORE_THAN_PLANNED
            entry = f"/plan/tasks/{at}/episodes", f"{name}: {done}/{planned}"
            off.setdefault(COUNT_EXPLAINED if given(reason) else gap, []).append(entry)
    for rule, entries in off.items():
        paths, counts = zip(*entries, strict=True)
        yield rule.at(*dict.fromkeys(paths), counts=listed(counts, 3, "; "), reason=reason)


def _unused_scenes(assessment: Assessment) -> Iterator[Finding]:
    unused = {
        f"/plan/tasks/{at}/scenes/{index}": scene
        for at, task in enumerate(assessment.record.plan.tasks)
        for index, scene in enumerate(task.scenes)
        if not assessment.scenes_used.get((task.id, scene))
    }
    if unused:
        yield SCENE_UNUSED.at(*unused, scenes=listed(dict.fromkeys(unused.values())))


def findings(assessment: Assessment) -> Iterator[Finding]:
    """The findings on how far the plan was carried out."""
    if any(group.verdict.standing == "attempt" for group in assessment.groups):
        yield from _counts(assessment)
        yield from _unused_scenes(assessment)
    elif needs_trials(assessment.record):
        yield NO_EPISODES.at("/episodes")
