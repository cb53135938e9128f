"""The run, policies, tasks and limits that the rows of a table tell of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from evalcore.errors import RefusedError
from evalcore.i18n import _
from evalcore.readers.bulk import Values, objects
from evalcore.readers.columns import Columns
from evalcore.readers.grid import is_constant
from evalcore.readers.headers import column_fields
from evalcore.readers.layout import CONTEXT, LIMITS, RUN
from evalcore.record import FORMAT, Episode, Limits, Plan, Record
from evalcore.record.validation import quoted, validate

Row = dict[str, Any]
Described = tuple[str | None, ...]
"""A name, and then what tells apart the things that share it."""


def distinct_names(things: Iterable[Described]) -> dict[Described, str]:
    """An id for each thing. Those that share a name add what differs between them.

    >>> policies = [("act", "v1", "10k"), ("act", "v1", "20k"), ("pi", None, "5k")]
    >>> list(distinct_names(policies).values())
    ['act@10k', 'act@20k', 'pi']
    """
    namesakes: defaultdict[str | None, list[Described]] = defaultdict(list)
    for thing in dict.fromkeys(things):
        namesakes[thing[0]].append(thing)
    names: dict[Described, str] = {}
    taken = {name for name, some in namesakes.items() if len(some) == 1}
    for some in namesakes.values():
        telling = [0] + [at for at in range(1, len(some[0])) if len({t[at] for t in some}) > 1]
        for thing in some:
            name = "@".join(filter(None, (thing[at] for at in telling)))
            while len(some) > 1 and name in taken:
                name += "+"
            taken.add(name)
            names[thing] = name
    return names


def unlike(label: str, one: object, other: object) -> str:
    """Why results that differ in the field with this label cannot be in one record."""
    return _(
        "%(field)s differs (%(one)s, %(other)s). Unlike results are never pooled, "
        "so keep them in separate records.",
        field=_(label),
        one=quoted(one),
        other=quoted(other),
    )


def same_limits(one: Limits, other: Limits) -> bool:
    """Whether both would judge every attempt alike."""
    plain = all(getattr(one, name) == getattr(other, name) for name in LIMITS[:-1])
    return plain and set(one.safetySpecIds) == set(other.safetySpecIds)


def _distinct_rows(columns: Columns) -> tuple[Columns, list[int]]:
    """One row for each different context, and for every row which of them it has."""
    names = [name for name in ("policyId", "taskId", *CONTEXT) if name in columns.places]
    count = len(columns.grid.numbers)
    texts = [column for column in map(columns.texts, names) if not is_constant(column)]
    first: dict[tuple[str, ...], int] = {}
    which = list(
        map(first.setdefault, zip(*texts, strict=True) if texts else [()] * count, range(count))
    )
    order = {index: at for at, index in enumerate(first.values())}
    return columns.only(list(order)), list(map(order.__getitem__, which))


class _Context:
    """Builds a record's header from the distinct rows, on top of an outline if there is one."""

    def __init__(self, columns: Columns, outline: Record | None) -> None:
        self._columns = columns
        names = [name for name in ("policyId", "taskId", *CONTEXT) if name in columns.places]
        self.rows = objects({n: columns.values(n) for n in names}, len(columns.grid.numbers))
        self._outlined = outline is not None
        self.header: Row = outline.dump() if outline else {"format": FORMAT}
        self._plan: Row = self.header.setdefault("plan", {})
        self._policies: list[Row] = self.header.setdefault("policies", [])
        self._tasks: list[Row] = self._plan.setdefault("tasks", [])
        self._limits = [self._stated_limits(at) for at in range(len(self.rows))]
        self._run()
        options = columns.options
        policies = [
            (name, row.get("model"), row.get("checkpoint"))
            for row in self.rows
            for name in [self._first(row, "policyId", "policy", "model", "checkpoint")]
        ]
        tasks = [(self._first(row, "taskId", "task"), row.get("suite")) for row in self.rows]
        self._name(self._policies, "policyId", policies, ("model", "checkpoint"), options.policy)
        self._name(self._tasks, "taskId", tasks, ("suite",), options.task)
        self._rules()
        if not outline:
            self._plan_limits()

    @staticmethod
    def _first(row: Row, *names: str) -> str | None:
        return next((row[name] for name in names if name in row), None)

    def _stated_limits(self, at: int) -> Limits:
        stated = {name: self.rows[at].get(name) for name in LIMITS}
        return validate(Limits, stated, lambda path: self._columns.place(at, path[0]))

    def _single(self, name: str) -> Any:
        """The one value that the rows have for a field of the whole record."""
        stated = [(at, row[name]) for at, row in enumerate(self.rows) if name in row]
        for at, value in stated:
            if value != stated[0][1]:
                message = unlike(column_fields()[name].label, stated[0][1], value)
                raise RefusedError(f"{self._columns.place(at, name)}: {message}")
        return stated[0][1] if stated else None

    def _run(self) -> None:
        run = self.header.setdefault("run", {})
        for name in RUN:
            value = self._single(name) or vars(self._columns.options).get(name)
            if value and (name, value) != (
                "subject",
                run.get("subject", self._outlined and "ROBOT"),
            ):
                run["id" if name == "runId" else name] = value

    def _name(
        self,
        items: list[Row],
        field: str,
        things: Sequence[Described],
        details: Sequence[str],
        unnamed: str | None,
    ) -> None:
        """List the policies or the tasks, and note in each row the id that it counts for."""
        things = [(thing[0] or unnamed, *thing[1:]) for thing in things]
        names = distinct_names(thing for thing in things if thing[0])
        listed = {item["id"]: item for item in reversed(items)}
        replaced = {thing[0] for thing in names} - set(names.values())
        for thing, name in names.items():
            stated = {k: v for k, v in zip(details, thing[1:], strict=True) if v}
            if name in listed:
                listed[name] |= stated
            elif stated or name != thing[0] or name == unnamed or not self._outlined:
                items.append(listed.get(thing[0], {}) | stated | {"id": name})
        items[:] = [item for item in items if item["id"] not in replaced]
        only = items[0]["id"] if len(items) == 1 else None
        for row, thing in zip(self.rows, things, strict=True):
            counted = row["for " + field] = names.get(thing) or only
            if field in row or counted != only or (counted and not self._outlined):
                row[field] = counted

    def _rules(self) -> None:
        for name in ("minKappa", "audit"):
            if (value := self._single(name)) is not None:
                self._plan[name] = value
        if blinding := self._single("blinding"):
            self._plan.setdefault("schedule", {})["blinding"] = blinding
        tasks = {task["id"]: task for task in self._tasks}
        for row in self.rows:
            if "subtasks" in row and row["for taskId"] in tasks:
                tasks[row["for taskId"]]["subtasks"] = row["subtasks"]

    def _plan_limits(self) -> None:
        """With no outline, the plan gets the limits that all rows share and each task its own."""
        by_task = {
            row["for taskId"]: limits
            for row, limits in zip(reversed(self.rows), reversed(self._limits), strict=True)
        }
        for name in LIMITS[:-1]:
            values = {vars(limits).get(name) for limits in by_task.values()}
            if len(values) == 1:
                self._plan[name] = values.pop()
            elif name in ("timeLimitS", "stepLimit"):
                for task in self._tasks:
                    task[name] = vars(by_task[task["id"]]).get(name)
        described = {
            spec.id: spec.dump()
            for at, row in enumerate(self.rows)
            if "safetySpecs" in row
            for spec in self._specs(at)
        }
        covered: dict[str, list[str | None]] = {name: [] for name in described}
        for limits in self._limits:
            covered |= {name: [] for name in limits.safetySpecIds}
        for task_id, limits in by_task.items():
            for name in limits.safetySpecIds:
                covered[name].append(task_id)
        specs = [
            described.get(name, {"id": name})
            | {"taskIds": None if len(tasks) == len(by_task) else list(filter(None, tasks))}
            for name, tasks in covered.items()
        ]
        self._plan["safetySpecs"] = specs or None

    def _specs(self, at: int) -> Sequence[Any]:
        data = {"safetySpecs": self.rows[at]["safetySpecs"]}
        return validate(Plan, data, lambda path: self._columns.place(at, path[0])).safetySpecs

    def note_own_limits(self, plan: Plan) -> None:
        """Mark the rows that are judged by other limits than the plan gives their task."""
        stated = [name for name in LIMITS if name in self._columns.places]
        tasks = {task.id: task for task in reversed(plan.tasks)}
        for row, limits in zip(self.rows, self._limits if stated else (), strict=False):
            planned = plan.limits_for(tasks.get(row["for taskId"]))
            own = planned.changed(**{name: vars(limits).get(name) for name in stated})
            if not same_limits(own, planned):
                row["limits"] = own


def record_of(columns: Columns, values: Values, outline: Record | None = None) -> Record:
    """The record of a table. `values` has the episodes' fields but for their policy and task."""
    distinct, which = _distinct_rows(columns)
    context = _Context(distinct, outline)
    header = validate(Record, context.header)
    context.note_own_limits(header.plan)
    for name in ("policyId", "taskId", "limits"):
        if any(shared := [row.get(name) for row in context.rows]):
            column = list(map(shared.__getitem__, which))
            own = values.get(name)
            values[name] = [a or b for a, b in zip(own, column, strict=True)] if own else column
    return Record.trusted(**vars(header), episodes=columns.episodes(values))


def episode_values(columns: Columns) -> Values:
    """The values of the episodes' own fields, of the columns that have any."""
    own = [name for name in Episode.model_fields if name not in ("policyId", "taskId")]
    filled = [name for name in own if name in columns.places and any(columns.texts(name))]
    return {name: columns.values(name) for name in filled}
