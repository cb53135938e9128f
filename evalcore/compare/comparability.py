"""What differs between the conditions that the policies were tested under."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from evalcore.compare.arms import Arm, Source
from evalcore.i18n import _
from evalcore.record import Plan, Record, Run, SafetySpec, Scene, Setup, Task
from evalcore.record.agent import AgentPlan
from evalcore.record.base import Model
from evalcore.record.fields import fields_of

KINDS = ("subject", "mode", "evidenceLevel")
"""Records that differ in one of these are never tested against each other."""
MIX_TOLERANCE = 0.05
"""How far a task's part of the attempts may differ between policies without being listed."""

_OF_PLAN = (
    *("split", "timeLimitS", "stepLimit", "stopRule", "maxRetries", "maxResets"),
    *("recoveryRule", "recoveryTimeCounts", "rerunErrors"),
)
_OF_TASK = ("instruction", "successDefinition", "scenes", "subtasks", "timeLimitS", "stepLimit")
_OF_SCENE = ("description", "factors", "membership")
_OF_SPEC = ("signal", "bound", "limit", "unit", "taskIds")
_OF_AGENT = ("verifier", "verifierVersion", "tools")
_UNORDERED = ("scenes", "taskIds", "tools")


class Difference(NamedTuple):
    """One condition that was not the same for all."""

    field: str
    label: str
    values: dict[str, Any]
    """JSON values by the name of the record or the policy. `None` is not recorded."""
    words: Mapping[str, str] = {}

    def to_json(self) -> dict[str, Any]:
        """The difference as `compare --json` gives it."""
        return {"field": self.field, "label": self.label, "values": self.values}


def kind_of(record: Record) -> tuple[str | None, ...]:
    """What must be equal for two records' figures to be tested against each other."""
    return tuple(getattr(record.run, name) for name in KINDS)


def _differing(field: str, label: str, values: dict[str, Any]) -> Iterator[Difference]:
    first = next(iter(values.values()), None)
    if any(value != first for value in values.values()):
        yield Difference(field, label, to_jsonable_python(values))


def _plain(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return " ".join(value.split()) or None
    if isinstance(value, tuple) and name in _UNORDERED:
        return sorted(set(value))
    return value


def _in_fields(
    place: str, model: type[Model], names: Iterable[str], parts: Mapping[str, Any], item: str = ""
) -> Iterator[Difference]:
    for name in names:
        values = {of: _plain(name, getattr(part, name, None)) for of, part in parts.items()}
        for found in _differing(f"{place}.{name}", "", values):
            field = fields_of(model)[name]
            label = f"{item} · {_(field.label)}" if item else _(field.label)
            yield found._replace(label=label, words=field.choices)


def _in_items(
    name: str, model: type[Model], fields: Sequence[str], plans: Mapping[str, Plan]
) -> Iterator[Difference]:
    """Which items a list of the plan has, and then the items that several records share."""
    items = {of: {item.id: item for item in getattr(plan, name)} for of, plan in plans.items()}
    if model is not Scene:
        listed = {of: sorted(some) for of, some in items.items()}
        yield from _differing(f"plan.{name}", _(fields_of(Plan)[name].label), listed)
    for item in dict.fromkeys(item for some in items.values() for item in some):
        parts = {of: some[item] for of, some in items.items() if item in some}
        yield from _in_fields(f"plan.{name}[{item}]", model, fields, parts, item)


def _cohort(plan: Plan) -> dict[str, Any] | None:
    names = ("name", "version", "fingerprint")
    return {name: getattr(plan.cohort, name) for name in names} if plan.cohort else None


def _as_planned(sources: Sequence[Source]) -> Iterator[Difference]:
    records = {source.name: source.assessment.record for source in sources}
    plans = {of: record.plan for of, record in records.items()}
    yield from _in_fields("run", Run, KINDS, {of: r.run for of, r in records.items()})
    setups = {of: record.setup for of, record in records.items()}
    yield from _in_fields("setup", Setup, fields_of(Setup), setups)
    yield from _differing("plan.cohort", _("Cohort"), {of: _cohort(p) for of, p in plans.items()})
    yield from _in_fields("plan", Plan, _OF_PLAN, plans)
    yield from _in_items("tasks", Task, _OF_TASK, plans)
    yield from _in_items("scenes", Scene, _OF_SCENE, plans)
    yield from _in_items("safetySpecs", SafetySpec, _OF_SPEC, plans)
    agents = {of: plan.agent or AgentPlan.trusted() for of, plan in plans.items()}
    yield from _in_fields("plan.agent", AgentPlan, _OF_AGENT, agents)


def _task_mix(arms: Sequence[Arm]) -> Iterator[Difference]:
    """A policy that ran more of an easy task looks better than it is."""
    counts: dict[str, Counter[str]] = {arm.label: Counter() for arm in arms}
    for arm in arms:
        for (task, _scene), trials in arm.trials.items():
            counts[arm.label][task] += len(trials)
    totals = [(tasks, tasks.total()) for tasks in counts.values()]
    for task in set().union(*counts.values()):
        parts = [tasks[task] / total for tasks, total in totals]
        if min(parts) == 0 or max(parts) - min(parts) > MIX_TOLERANCE:
            values = {of: dict(sorted(tasks.items())) for of, tasks in counts.items()}
            yield Difference("episodes.taskId", _("Trials of each task"), values)
            return


def _scenes_run(arms: Sequence[Arm]) -> Iterator[Difference]:
    scenes: dict[str, dict[str, list[str]]] = {}
    for arm in arms:
        for task, scene in sorted(arm.trials):
            if scene:
                scenes.setdefault(task, {}).setdefault(arm.label, []).append(scene)
    for task, values in scenes.items():
        label = " · ".join(filter(None, (task, _("Scenes that were run"))))
        yield from _differing(f"episodes[{task}].sceneId", label, values)


def _limits_applied(arms: Sequence[Arm]) -> Iterator[Difference]:
    """After an amendment, or in a CSV, attempts at one task can be judged by different limits."""
    own = (group.facts.marks.own_limits for arm in arms for group in arm.policy.groups)
    if not (any(own) or any(arm.assessment.versions for arm in arms)):
        return
    applied: dict[str, dict[str, dict[int, Any]]] = {}
    for arm in arms:
        episodes = arm.assessment.record.episodes
        for (task, _scene), trials in arm.trials.items():
            limits = (arm.assessment.limits_of(episodes[at]) for at in trials)
            seen = applied.setdefault(task, {}).setdefault(arm.label, {})
            seen.update((id(one), one) for one in limits)
    for task, by_arm in applied.items():
        for name in ("timeLimitS", "stepLimit", "maxRetries", "maxResets"):
            values = {
                of: sorted({getattr(one, name) for one in seen.values()}, key=str)
                for of, seen in by_arm.items()
            }
            label = _("%(limit)s, as applied", limit=_(fields_of(Plan)[name].label))
            label = " · ".join(filter(None, (task, label)))
            yield from _differing(f"episodes[{task}].limits.{name}", label, values)


def differences(sources: Sequence[Source], arms: Sequence[Arm]) -> list[Difference]:
    """The differences between the records' methods, and then between what the policies ran."""
    found = list(_as_planned(sources)) if len(sources) > 1 else []
    if len(started := [arm for arm in arms if arm.trials]) > 1:
        found += (*_task_mix(started), *_scenes_run(started), *_limits_applied(started))
    return found
