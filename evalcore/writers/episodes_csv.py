"""The episodes CSV: one row for each episode, with what it takes to count that row again."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from evalcore.checks.assessment import Assessment
from evalcore.history.ledger import header_of
from evalcore.readers.layout import COLUMNS, CONTEXT
from evalcore.record import FORMAT, Episode, Limits, Record
from evalcore.writers.spreadsheet import csv_cell, csv_file

_EXCEL_CELL = 32_000
_NOT_OF_EPISODES = ("blind", "contaminationChecks", "latency", "replayPlan", "replays")
_DESCRIPTIONS = {"instruction", "successDefinition", "scenes"}


def _outline(record: Record) -> str:
    """The record without its episodes. Its descriptions go if a spreadsheet would cut it off."""
    parts = {name: part for name, part in header_of(record).items() if name not in _NOT_OF_EPISODES}
    plan = parts.get("plan", {})
    for scene in plan.get("scenes", ()):
        scene.pop("photo", None)
    for source in parts.get("sources", ()):
        source.pop("extra", None)
    if len(to_json(parts)) > _EXCEL_CELL:
        plan.pop("scenes", None)
        for task in plan.get("tasks", ()):
            for name in task.keys() & _DESCRIPTIONS:
                del task[name]
    return csv_cell(parts)


class _Contexts:
    """The cells after an episode's own. Most rows share them, so each set is made once."""

    def __init__(self, assessment: Assessment) -> None:
        self._assessment, self._record = assessment, assessment.record
        self._policies = {policy.id: policy for policy in reversed(self._record.policies)}
        self._tasks = {task.id: task for task in reversed(self._record.plan.tasks)}
        self._made: dict[tuple[Any, ...], str] = {}

    def at(self, position: int) -> str:
        episode, group = self._record.episodes[position], self._assessment.group_at[position]
        policy = None if episode.blindCode and not episode.policyId else group.policy
        limits, named = self._assessment.limits_of(episode), group.facts.marks.named_specs
        key = policy, group.task, id(limits), named
        if key not in self._made:
            values = self._values(policy, group.task, limits, named)
            self._made[key] = ",".join(csv_cell(values.get(name)) for name in CONTEXT)
        return self._made[key]

    def _values(
        self, policy_id: str | None, task_id: str | None, limits: Limits, named: frozenset[str]
    ) -> dict[str, Any]:
        run, plan = self._record.run, self._record.plan
        policy, task = self._policies.get(policy_id or ""), self._tasks.get(task_id or "")
        return {
            **{name: getattr(run, name) for name in ("subject", "mode", "evidenceLevel")},
            **{name: getattr(limits, name) for name in Limits.model_fields},
            "runId": run.id,
            "currency": run.currency,
            "policy": policy_id,
            "model": policy and policy.model,
            "checkpoint": policy and policy.checkpoint,
            "task": task_id,
            "suite": task and task.suite,
            "subtasks": (task and task.subtasks) or None,
            "safetySpecs": [spec for spec in plan.safetySpecs if spec.id in named] or None,
            "minKappa": plan.minKappa,
            "audit": plan.audit,
            "blinding": plan.schedule and plan.schedule.blinding,
        }


def episodes_csv(assessment: Assessment, positions: Sequence[int] | None = None) -> bytes:
    """The CSV of all the episodes, or of those at `positions`."""
    episodes, contexts = assessment.record.episodes, _Contexts(assessment)
    places = {name: at for at, name in enumerate(Episode.model_fields)}
    lines, outline = [",".join(COLUMNS)], _outline(assessment.record)
    for position in range(len(episodes)) if positions is None else positions:
        cells = [""] * len(places)
        for name, value in vars(episodes[position]).items():
            cells[places[name]] = csv_cell(value)
        lines.append(f"{','.join(cells)},{contexts.at(position)},{outline},{FORMAT}")
        outline = ""
    return csv_file(lines)
