"""Edits to the plan's lists that keep the episodes pointing at the right things."""

from collections import Counter
from typing import Any

from evalcore.cell.schedule import is_blind
from evalcore.errors import RefusedError
from evalcore.i18n import _
from evalcore.record import Episode, Record
from evalcore.record.operation import Path
from evalcore.record.validation import quoted

POLICIES: Path = ("policies",)
TASKS: Path = ("plan", "tasks")
SPECS: Path = ("plan", "safetySpecs")
REFERENCES = {POLICIES: "policyId", TASKS: "taskId"}


def _items(record: Record, where: Path) -> tuple[Any, ...]:
    items: Any = record
    for step in where:
        items = getattr(items, str(step), None)
    return tuple(items or ())


def _refuse_taken(record: Record, where: Path, name: str) -> None:
    if any(item.id == name for item in _items(record, where)):
        raise RefusedError(_("The name %(name)s is already taken.", name=quoted(name)))


def _refuse_while_blind(record: Record, where: Path) -> None:
    if where == POLICIES and is_blind(record):
        raise RefusedError(_("The key is for these policies. Unblind before you change the list."))


def unnamed(record: Record, where: Path) -> list[Episode]:
    """The episodes that name no item of a list, and so count for its only one."""
    field = REFERENCES.get(where)
    silent = (episode for episode in record.episodes if field and not getattr(episode, field))
    return [episode for episode in silent if not (where == POLICIES and episode.blindCode)]


def adding(record: Record, where: Path, name: str) -> dict[Path, Any]:
    """Add an item. Episodes that left out the only policy or task now have to name it."""
    _refuse_taken(record, where, name)
    _refuse_while_blind(record, where)
    items, field = _items(record, where), REFERENCES.get(where)
    edits: dict[Path, Any] = {(*where, len(items)): {"id": name}}
    if field and len(items) == 1:
        edits |= {("episodes", e.id, field): items[0].id for e in unnamed(record, where)}
    return edits


def renaming(record: Record, where: Path, at: int, name: str) -> dict[Path, Any]:
    """Rename an item, and everything that refers to it."""
    old = _items(record, where)[at].id
    if name == old:
        return {}
    _refuse_taken(record, where, name)

    def swapped(ids: tuple[str, ...]) -> list[str]:
        return [name if item == old else item for item in ids]

    edits: dict[Path, Any] = {(*where, at, "id"): name}
    if field := REFERENCES.get(where):
        users = (e for e in record.episodes if getattr(e, field) == old)
        edits |= {("episodes", episode.id, field): name for episode in users}
    if where == POLICIES and record.plan.analysis:
        for index, hypothesis in enumerate(record.plan.analysis.hypotheses):
            roles = (
                role for role in ("policyId", "baselineId") if getattr(hypothesis, role) == old
            )
            edits |= {("plan", "analysis", "hypotheses", index, role): name for role in roles}
    if where == TASKS:
        for index, spec in enumerate(record.plan.safetySpecs):
            if spec.taskIds:
                edits[*SPECS, index, "taskIds"] = swapped(spec.taskIds)
    if where == SPECS:
        for episode in record.episodes:
            if old in episode.violatedSafetySpecIds:
                ids = swapped(episode.violatedSafetySpecIds)
                edits["episodes", episode.id, "violatedSafetySpecIds"] = ids
            if worst := episode.worstViolations:
                values = dict(zip(swapped(tuple(worst)), worst.values(), strict=True))
                edits["episodes", episode.id, "worstViolations"] = values
    return edits


def removing(record: Record, where: Path, at: int) -> dict[Path, Any]:
    """Remove an item that no episode refers to."""
    _refuse_while_blind(record, where)
    items = _items(record, where)
    name, field = items[at].id, REFERENCES.get(where)
    if field and any(getattr(episode, field) == name for episode in record.episodes):
        raise RefusedError(_("%(name)s has episodes, so it stays.", name=quoted(name)))
    return {where: [*items[:at], *items[at + 1 :]] or None}


def with_distinct_ids(record: Record) -> Record:
    """A copy in which each later use of an episode id has a number added."""
    taken = {episode.id for episode in record.episodes}
    uses: Counter[str] = Counter()
    episodes = []
    for episode in record.episodes:
        name = episode.id
        uses[episode.id] += 1
        while uses[episode.id] > 1 and (name := f"{episode.id}-{uses[episode.id]}") in taken:
            uses[episode.id] += 1
        taken.add(name)
        episodes.append(episode.changed(id=name))
    return record.changed(episodes=episodes)
