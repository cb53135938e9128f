"""A record's run, policies and plan, as they grow to take in the episodes of other files."""

from collections.abc import Sequence
from typing import Any

from evalcore.checks.basis import Basis
from evalcore.errors import RefusedError
from evalcore.i18n import N_, _
from evalcore.readers.context import same_limits, unlike
from evalcore.readers.layout import LIMITS
from evalcore.readers.reading import AVALA, EPISODES_CSV, LEROBOT, SHEET, VLA_EVAL, Reading
from evalcore.record import Episode, Limits, Plan, Policy, Record, Run, Source, Task
from evalcore.record.base import Model
from evalcore.record.fields import fields_of
from evalcore.record.operation import Path
from evalcore.record.vocabulary import MODES, word

_ALIKE = {"run": ("subject", "mode", "evidenceLevel", "currency"), "plan": ("minKappa",)}
_PLAN_LISTS = ("tasks", "safetySpecs", "scenes")
_OWN_LISTS = ("policies", "sources", "rebuilds", "plantedFaults", "contaminationChecks")


def _presumed_mode(kinds: set[str | None]) -> str | None:
    """These tools' files name no mode, so none is recorded. But both run simulators."""
    return "SIMULATION" if kinds & {LEROBOT, VLA_EVAL} else None


def _differs(one: Model, other: Model, names: Sequence[str]) -> bool:
    pairs = ((vars(one).get(name), vars(other).get(name)) for name in names)
    return any(a is not None and b is not None and a != b for a, b in pairs)


class Union:
    """Nothing that the record says is replaced, and no limit of its own episodes moves."""

    def __init__(self, record: Record, *, locked: bool) -> None:
        self._record, self._locked = record, locked
        self._parts = {name: dict(vars(getattr(record, name))) for name in ("run", "setup", "plan")}
        self._lists: dict[Path, dict[str, Any]] = {
            path: {item.id: item for item in self._items(record, path)}
            for path in (*((name,) for name in _OWN_LISTS), *(("plan", n) for n in _PLAN_LISTS))
        }
        self.policies: dict[str, Policy] = self._lists["policies",]
        self.sources: dict[str, Source] = self._lists["sources",]
        self.tasks: dict[str, Task] = self._lists["plan", "tasks"]
        self._specs = self._lists["plan", "safetySpecs"]
        self._used = {Basis.of(record).only_policy if record.episodes else None}
        self._used |= {episode.policyId for episode in record.episodes}
        self._unlisted: dict[str, set[Any]] = {
            "policyId": set() if self.policies else self._used - {None},
            "taskId": set() if self.tasks else {e.taskId for e in record.episodes if e.taskId},
        }

    @staticmethod
    def _items(record: Record, path: Path) -> Sequence[Any]:
        items: Sequence[Any] = getattr(record.plan if len(path) > 1 else record, str(path[-1]))
        return items

    def list_name(self, field: str, name: str) -> None:
        """List a policy or a task of which only the name is known."""
        if field == "policyId":
            self.policies.setdefault(name, Policy(id=name))
        else:
            self.tasks.setdefault(name, Task(id=name))

    def admit(self, record: Record, source: Source, *, first: bool) -> None:
        """Refuse results of another kind. The `first` episodes also bring their descriptions."""
        self._refuse_other_mode(record, source, first)
        for part, names in _ALIKE.items():
            ours, theirs = self._parts[part], getattr(record, part)
            for name in names:
                facts = fields_of(Run if part == "run" else Plan)[name]
                old, new = ours.get(name, None if first else facts.default), vars(theirs).get(name)
                if old is not None and new is not None and old != new:
                    shown = (word(facts.choices, str(value)) for value in (old, new))
                    raise RefusedError(unlike(facts.label, *shown))
                if old is None and new not in (None, facts.default):
                    ours[name] = new
        if first and not self._locked:
            for part in ("run", "setup") if self.tasks else ("run", "setup", "plan"):
                stated = vars(getattr(record, part)).items()
                described = {name: value for name, value in stated if name not in _PLAN_LISTS}
                self._parts[part] = described | self._parts[part]
        for path, items in self._lists.items():
            if path[-1] not in ("policies", "tasks", "safetySpecs"):
                items |= {i.id: i for i in self._items(record, path) if i.id not in items}

    def _refuse_other_mode(self, record: Record, source: Source, first: bool) -> None:
        """A file that names no mode joins only a record whose mode a person chose."""
        kinds = {known.kind for known in self.sources.values()}
        ours = self._parts["run"].get("mode") or _presumed_mode(kinds)
        theirs = record.run.mode or _presumed_mode({source.kind})
        chosen = self._record.run.mode and kinds <= {SHEET, AVALA}
        if ours and theirs and ours != theirs:
            raise RefusedError(unlike(N_("Mode"), word(MODES, ours), word(MODES, theirs)))
        if ours != theirs and not first and (theirs or not chosen):
            message = _(
                "Some episodes are of the mode “%(mode)s” and others name none. Simulation and "
                "the real world are never pooled, so give the mode of the others first.",
                mode=word(MODES, ours or theirs),
            )
            raise RefusedError(message)

    def _policy_id(self, policy: Policy) -> str:
        """Another checkpoint is another policy, whatever it is called."""
        names = [policy.id, f"{policy.id}@{policy.checkpoint or policy.model}"]
        while True:
            name = names.pop(0)
            names = names or [name + "+"]
            known = self.policies.get(name)
            if known is None:
                self.policies[name] = policy.changed(id=name)
                return name
            ran_unknown = name in self._used and policy.checkpoint and not known.checkpoint
            if not ran_unknown and not _differs(known, policy, ("model", "checkpoint")):
                if name not in self._used and not self._locked:
                    self.policies[name] = policy.changed(**vars(known))
                return name

    def _plan(self) -> Plan:
        return Plan.trusted(**self._parts["plan"] | {"safetySpecs": tuple(self._specs.values())})

    def _add_specs(self, theirs: Plan, new_tasks: list[str], first: bool) -> None:
        for spec in theirs.safetySpecs:
            if spec.id not in self._specs:
                covered = {} if first else {"taskIds": list(filter(spec.covers, new_tasks))}
                self._specs[spec.id] = spec.changed(**covered)
            elif _differs(self._specs[spec.id], spec, ("signal", "unit", "bound", "limit")):
                ours = self._specs[spec.id]
                shown = (f"{s.id}: {s.signal} {s.bound} {s.limit} {s.unit}" for s in (ours, spec))
                raise RefusedError(unlike(N_("Safety specs"), *shown))

    def _add_tasks(self, theirs: Plan, first: bool) -> None:
        new = [task for task in theirs.tasks if task.id not in self.tasks]
        self._add_specs(theirs, [task.id for task in new], first and not self.tasks)
        plan = self._plan()
        for task in theirs.tasks:
            known = self.tasks.get(task.id)
            if known is None:
                limits, names = theirs.limits_for(task), ("timeLimitS", "stepLimit")
                own = {n: v for n in names if (v := getattr(limits, n)) != getattr(plan, n)}
                self.tasks[task.id] = task.changed(**({} if self._locked else own))
            elif _differs(known, task, ["suite"]):
                shown = (f"{t.id}: {t.suite}" for t in (known, task))
                raise RefusedError(unlike(N_("Suite"), *shown))
            elif known.scenes and not self._locked and set(task.scenes) - set(known.scenes):
                scenes = dict.fromkeys((*known.scenes, *task.scenes))
                self.tasks[task.id] = known.changed(scenes=list(scenes))

    def _own_limits(self, theirs: Limits, task: str | None, exact: bool) -> Limits | None:
        """The limits that episodes must carry so that they count as they did, if any.

        What a log or sheet leaves open, the plan decides. No file loosens a locked plan.
        """
        if self._locked:
            plan = self._record.plan
            ours = plan.limits_for(next((t for t in plan.tasks if t.id == task), None))
        else:
            ours = self._plan().limits_for(self.tasks.get(task or ""))
        stated = {name: getattr(theirs, name) for name in LIMITS}
        if not exact:
            stated = {
                k: v for k, v in stated.items() if v is not None and v is not True and v != ()
            }
        wanted = ours.changed(**stated)
        if self._locked:
            pairs = {name: (getattr(ours, name), getattr(wanted, name)) for name in LIMITS[:4]}
            least = {
                k: min((v for v in pair if v is not None), default=None)
                for k, pair in pairs.items()
            }
            counts = ours.recoveryTimeCounts or wanted.recoveryTimeCounts
            wanted = wanted.changed(**least, recoveryTimeCounts=counts)
        return None if same_limits(wanted, ours) else wanted

    def fitted(
        self, reading: Reading, policy: str | None, task: str | None, *, first: bool
    ) -> list[Episode]:
        """List a file's policies and tasks, and give its episodes as this record must hold them.

        `policy` and `task` stand in where the file names none.
        """
        record, basis = reading.record, Basis.of(reading.record)
        names: dict[str | None, str | None] = {p.id: self._policy_id(p) for p in record.policies}
        self._add_tasks(record.plan, first)
        fixes: dict[tuple[Any, ...], dict[str, Any]] = {}
        episodes = []
        for episode in record.episodes:
            key = episode.policyId, episode.taskId, bool(episode.blindCode), id(episode.limits)
            if key not in fixes:
                named = episode.policyId or (None if episode.blindCode else basis.only_policy)
                named = names.get(named, named) or (None if episode.blindCode else policy)
                own_task = basis.task_of(episode)
                limits = episode.limits or basis.limits.get(own_task) or basis.limits[None]
                wanted: dict[str, Any] = {"policyId": named, "taskId": own_task or task}
                for field in filter(wanted.get, ("policyId", "taskId")):
                    self.list_name(field, wanted[field])
                exact = reading.kind == EPISODES_CSV
                wanted["limits"] = self._own_limits(limits, wanted["taskId"], exact)
                fixes[key] = {k: v for k, v in wanted.items() if v != getattr(episode, k)}
                self._used.add(named)
            episodes.append(episode.changed(**fixes[key]) if fixes[key] else episode)
        for field, listed in (("policyId", self.policies), ("taskId", self.tasks)):
            for name in sorted(self._unlisted[field]) if listed else ():
                self.list_name(field, name)
        return episodes

    def edits(self) -> dict[Path, Any]:
        """What the record's own parts gain."""
        edits: dict[Path, Any] = {}
        for part, values in self._parts.items():
            old = vars(getattr(self._record, part))
            edits |= {(part, name): v for name, v in values.items() if v != old.get(name)}
        for path, items in self._lists.items():
            before = {item.id: item for item in self._items(self._record, path)}
            if before:
                edits |= {(*path, k): item for k, item in items.items() if item != before.get(k)}
            elif items:
                edits[path] = list(items.values())
        return edits

    def header(self) -> Record:
        """The record's parts as they now stand, without episodes or history."""
        data: dict[str, Any] = {name: dict(values) for name, values in self._parts.items()}
        for path, items in self._lists.items():
            (data["plan"] if len(path) > 1 else data)[str(path[-1])] = list(items.values()) or None
        return self._record.changed(**data, episodes=None, history=None)
