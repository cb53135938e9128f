"""A cohort: a named, versioned set of tasks and scenes that is reused for each model version."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final, Literal

from evalcore.checks.basis import Basis
from evalcore.errors import InputError, RefusedError
from evalcore.evidence.inventory import evidence_of
from evalcore.history.canonical import fingerprint, hash_of
from evalcore.i18n import _
from evalcore.readers.text import decode
from evalcore.record import Plan, Record
from evalcore.record.base import Id, Model, Positive, Text
from evalcore.record.cohort import CohortRef, LeakageGroups
from evalcore.record.operation import Path
from evalcore.record.plan import Scene, Task
from evalcore.record.validation import parse_json, quoted, validate

FORMAT: Final = "evalcore-cohort/1"
NOT_HELD_OUT = ("train", "none")

Cell = Mapping[str, str]


class HeldEpisode(Model):
    """What identifies an episode that must stay out of training."""

    id: Id
    sceneId: Text | None = None
    sha256: tuple[Text, ...] = ()
    leakageGroups: LeakageGroups | None = None


class Cohort(Model):
    """A cohort's file."""

    format: Literal["evalcore-cohort/1"]
    name: Id
    version: Positive = 1
    fingerprint: Text | None = None
    tasks: tuple[Task, ...]
    scenes: tuple[Scene, ...] = ()
    targetCells: tuple[dict[Id, Text], ...] = ()
    failureModes: tuple[Id, ...] = ()
    episodes: tuple[HeldEpisode, ...] = ()
    """Those recorded on it so far. Running a cohort does not change it, so they are not hashed."""

    @property
    def ref(self) -> CohortRef:
        """How a record names this version."""
        return CohortRef.trusted(
            name=self.name,
            version=self.version,
            fingerprint=self.fingerprint,
            targetCells=self.targetCells or None,
        )


def _said(value: Any) -> Any:
    """Plain values without the blanks, which a form and a script write differently."""
    if isinstance(value, Model):
        return _said(vars(value))
    if isinstance(value, Mapping):
        fields = ((name, _said(item)) for name, item in value.items())
        return {name: item for name, item in fields if item not in (None, "", [], {})}
    return list(map(_said, value)) if isinstance(value, tuple | list) else value


def fingerprint_of(content: Plan | Cohort, cells: Sequence[Cell]) -> str:
    """The fingerprint of tasks, scenes, failure modes and target cells, in whatever order."""
    parts = (content.tasks, content.scenes, content.failureModes, cells)
    return fingerprint(hash_of([sorted(hash_of(_said(item)) for item in part) for part in parts]))


def cohort_title(ref: CohortRef | None) -> str:
    """A cohort's name, version and fingerprint, as people read them."""
    if ref is None:
        return _("No cohort")
    title = _("%(name)s, version %(version)s", name=ref.name or "?", version=ref.version or "?")
    return f"{title} ({ref.fingerprint})" if ref.fingerprint else title


def cell_text(cell: Cell) -> str:
    """A cell as it is typed."""
    return ", ".join(f"{factor}={level}" for factor, level in cell.items())


def parse_cell(text: str) -> dict[str, str]:
    """A cell from the way that it is typed.

    >>> parse_cell("object=cup, lighting = dim")
    {'object': 'cup', 'lighting': 'dim'}
    """
    pairs = [part.partition("=") for part in text.split(",")]
    cell = {factor.strip(): level.strip() for factor, _equals, level in pairs}
    if len(cell) < len(pairs) or not all((*cell, *cell.values())):
        raise InputError(_("%(text)s is not a cell like object=cup, light=dim.", text=quoted(text)))
    return cell


def scene_names(content: Plan | Cohort) -> list[str]:
    """The scenes that tasks name, then any others that have details."""
    named = (name for task in content.tasks for name in task.scenes)
    return list(dict.fromkeys([*named, *(scene.id for scene in content.scenes)]))


def grouping(
    plan: Plan, names: Sequence[str], membership: str | None, groups: Mapping[str, str]
) -> dict[Path, Any]:
    """The edits that give some scenes a membership and groups. What is not given stays."""
    if not membership and not groups:
        return {}
    scenes = {scene.id: scene.dump() for scene in plan.scenes}
    for name in names:
        scene = scenes.setdefault(name, {"id": name})
        scene["membership"] = membership or scene.get("membership")
        scene["leakageGroups"] = {**scene.get("leakageGroups", {}), **groups} or None
    return {("plan", "scenes"): list(scenes.values())}


def held_episodes(record: Record) -> list[HeldEpisode]:
    """The record's episodes, but for those that are said not to be held out."""
    scenes = {scene.id: scene.membership for scene in record.plan.scenes}
    return [
        HeldEpisode.trusted(
            id=episode.id,
            sceneId=episode.sceneId,
            sha256=tuple(item.sha256 for item in evidence_of(episode) if item.sha256) or None,
            leakageGroups=episode.leakageGroups,
        )
        for episode in record.episodes
        if (episode.membership or scenes.get(episode.sceneId or "")) not in NOT_HELD_OUT
    ]


def versioned(draft: Cohort, earlier: Iterable[CohortRef | None]) -> Cohort:
    """The draft with its fingerprint, and the next version unless an earlier one is the same."""
    if not draft.tasks:
        raise RefusedError(_("A cohort needs at least one task. Add one to the plan."))
    own = fingerprint_of(draft, draft.targetCells)
    known = [ref for ref in earlier if ref and ref.name == draft.name and ref.fingerprint]
    same = (ref.version for ref in known if ref.fingerprint == own)
    version = next(same, None) or 1 + max((ref.version or 1 for ref in known), default=0)
    return draft.changed(version=version, fingerprint=own)


def cohort_of(
    record: Record,
    name: str | None = None,
    cells: Sequence[Cell] | None = None,
    earlier: Cohort | None = None,
) -> Cohort:
    """The record's tasks and scenes as a cohort. `earlier` is the file that it will replace."""
    plan = record.plan
    ref = plan.cohort or (earlier.ref if earlier else CohortRef())
    name = (name or ref.name or "").strip()
    if not name:
        raise InputError(_("Give the cohort a name."))
    episodes = [*(earlier.episodes if earlier else ()), *held_episodes(record)]
    draft = {
        "format": FORMAT,
        "name": name,
        "tasks": plan.tasks,
        "scenes": plan.scenes,
        "targetCells": ref.targetCells if cells is None else cells,
        "failureModes": plan.failureModes,
        "episodes": list({hash_of(episode): episode for episode in episodes}.values()),
    }
    return versioned(validate(Cohort, draft), (earlier.ref if earlier else None, plan.cohort))


def parse_cohort(data: bytes) -> dict[str, Any] | None:
    """A file's JSON if it says that it is a cohort, or `None` for any other file."""
    # The name is looked for first, to spare a large record being parsed twice. UTF-16 has zeros.
    if b"evalcore-cohort" not in data.replace(b"\0", b""):
        return None
    parsed = parse_json(decode(data))
    named = isinstance(parsed, dict) and str(parsed.get("format")).startswith("evalcore-cohort/")
    return dict(parsed) if named else None


def read_cohort(data: bytes) -> Cohort:
    """The cohort in a file."""
    parsed = parse_cohort(data)
    if parsed is None:
        raise InputError(_("This is not a cohort's file."))
    return to_cohort(parsed)


def to_cohort(data: dict[str, Any]) -> Cohort:
    """The cohort in parsed JSON. One that was edited after it was saved is refused."""
    cohort = validate(Cohort, data)
    own = fingerprint_of(cohort, cohort.targetCells)
    if cohort.fingerprint not in (None, own):
        raise InputError(
            _(
                "This cohort was edited after version %(version)s was saved. "
                "Make it a new version with `evalcore cohort save`.",
                version=cohort.version,
            )
        )
    return cohort.changed(fingerprint=own)


def using(record: Record, cohort: Cohort) -> dict[Path, Any]:
    """The edits that make a cohort the record's plan."""
    basis, names = Basis.of(record), {task.id for task in cohort.tasks}
    edits: dict[Path, Any] = {("plan", "cohort"): cohort.ref}
    if fingerprint_of(record.plan, cohort.targetCells) == cohort.fingerprint:
        return edits
    for episode in record.episodes:
        task = basis.task_of(episode)
        if task and task not in names:
            message = _(
                "The task %(name)s has episodes, and the cohort lacks it.", name=quoted(task)
            )
            raise RefusedError(message)
        if task and not episode.taskId and len(names) > 1:
            edits["episodes", episode.id, "taskId"] = task
    parts = ("tasks", "scenes", "failureModes")
    return edits | {("plan", part): getattr(cohort, part) or None for part in parts}
