"""Names typed with a trial: one spelling for each, and no earlier trial taken over unasked."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from evalcore.history.editing import REFERENCES, unnamed
from evalcore.readers.cells import name_key
from evalcore.readers.joining import UNNAMED
from evalcore.record import Record
from evalcore.record.operation import Path


def _spelling(typed: str, known: Iterable[str | None]) -> str:
    others: dict[str | None, None] = {}
    for name in known:
        if name == typed:
            return typed
        others[name] = None
    wanted = name_key(typed)
    return next((name for name in others if name and name_key(name) == wanted), typed)


def respelled(record: Record, fields: Mapping[str, Any]) -> dict[str, Any]:
    """An episode's fields, with its policy, task and scene as the record already spells them."""
    plan = record.plan
    planned: dict[str, Iterable[str]] = {
        "policyId": (policy.id for policy in record.policies),
        "taskId": (task.id for task in plan.tasks),
        "sceneId": chain(*(task.scenes for task in plan.tasks), (s.id for s in plan.scenes)),
    }
    result = dict(fields)
    for field, names in planned.items():
        if typed := fields.get(field):
            used = (vars(episode).get(field) for episode in reversed(record.episodes))
            result[field] = _spelling(typed, chain(names, used))
    return result


def keeping_apart(record: Record, where: Path, only: Mapping[str, Any]) -> dict[Path, Any]:
    """Make `only` the one named policy or task, and give episodes that name none another.

    They would otherwise count for it, as they do for any list of one.
    """
    name = UNNAMED + "+" * (only["id"] == UNNAMED)
    edits: dict[Path, Any] = {where: [only, {"id": name}]}
    return edits | {("episodes", e.id, REFERENCES[where]): name for e in unnamed(record, where)}
