"""A sheet with one replay in each row, held to the same rules as a replay entered by hand."""

from dataclasses import dataclass, field
from typing import Any

from evalcore.checks.findings import listed
from evalcore.errors import InputError, RefusedError
from evalcore.history.amendments import only_adds
from evalcore.history.ledger import Edits
from evalcore.i18n import _
from evalcore.readers.grid import Grid, text_grid
from evalcore.readers.headers import key_of
from evalcore.readers.options import AmbiguousError, Mapped, Options
from evalcore.readers.text import decode
from evalcore.record import FORMAT, Record, Run
from evalcore.record.operation import Path
from evalcore.record.replay import Original, Replay, ReplayPlan
from evalcore.record.validation import quoted, validate
from evalcore.replays.columns import REQUIRED, Columns, Row, field_of, holds_replays
from evalcore.replays.entering import fixed
from evalcore.replays.rubrics import rubric_name
from evalcore.replays.rules import Rules, identity, plain

MAX_REPLAYS = 20_000
_SHOWN = 5
_OF_GRADE = ("gradedBy", "comparison", "reasons")
_TOTALS = ("total", "totals", "sum", "overall", "average", "mean", "median")


@dataclass
class SheetImport:
    """What a sheet does to a record."""

    originals: dict[str, Original] = field(default_factory=dict)
    replays: dict[str, Replay] = field(default_factory=dict)
    """The new ones, and those whose blanks it fills."""
    currency: str | None = None
    completed: int = 0
    unchanged: int = 0
    left_out: list[int] = field(default_factory=list)
    """The numbers of the rows that are empty, titles or totals."""
    unread: list[str] = field(default_factory=list)

    @property
    def edits(self) -> Edits:
        """The edits, for a ledger to commit."""
        edits: dict[Path, Any] = {("originals", name): it for name, it in self.originals.items()}
        edits |= {("replays", name): replay for name, replay in self.replays.items()}
        return edits | ({("run", "currency"): self.currency} if self.currency else {})

    @property
    def message(self) -> str:
        """All of it, for a person."""
        lines = [
            _(
                "New replays: %(added)s. Completed: %(completed)s. Already there: %(unchanged)s.",
                added=len(self.replays) - self.completed,
                completed=self.completed,
                unchanged=self.unchanged,
            )
        ]
        if self.left_out:
            lines.append(
                _("Rows that hold no replay: %(rows)s.", rows=listed(sorted(self.left_out)))
            )
        if self.unread:
            lines.append(_("Columns kept as your own data: %(names)s.", names=listed(self.unread)))
        return "\n".join(lines)


def _at(row: Row, message: str) -> InputError:
    return InputError(_("Row %(row)s: %(problem)s", row=row.number, problem=message))


class _Joining:
    """Takes the rows one by one."""

    def __init__(self, record: Record) -> None:
        self.rules, self.found = Rules(record), SheetImport()
        self._names = {plain(name): name for name in self.rules.originals}
        self._rubrics = {key_of(name): name for name in self.rules.schemes}
        self._rows: dict[tuple[str, ...], int] = {}

    def take(self, row: Row) -> None:
        """Add a row's replay, or fill in the blanks of the one that is there."""
        names = {key_of(str(cell)) for cell in (*row.values.values(), *row.extra.values())}
        if "role" not in row.values and not names.isdisjoint(_TOTALS):
            self.found.left_out.append(row.number)
            return
        draft = self._draft(row)
        key = identity(draft)
        if (first := self._rows.setdefault(key, row.number)) != row.number:
            repeated = _("This request, role, agent and model are already in row %(n)s.", n=first)
            raise _at(row, repeated)
        known = self.rules.first.get(key)
        replay = self._completed(known, draft, row) if known else fixed(draft, self.rules)
        replay = self._graded(replay, row)
        if known and not only_adds(known.dump(), replay.dump()):
            raise _at(row, _("Replay %(id)s is already there, with other values.", id=known.id))
        self.rules.first[key] = replay
        for problem in self.rules.problems(replay):
            if problem.severity == "ERROR":
                raise _at(row, problem.message)
        if replay == known:
            self.found.unchanged += 1
        else:
            self.found.replays[replay.id] = replay
            self.found.completed += known is not None

    def _draft(self, row: Row) -> Replay:
        values = {k: v for k, v in row.values.items() if k in Replay.model_fields}
        if "rubric" in values:
            values["rubric"] = self._rubrics.get(key_of(values["rubric"]), values["rubric"])
        if "originalId" in values:
            values["originalId"] = self._original(row)
        return validate(Replay, values | {"id": "draft", "extra": row.extra or None}, row.place)

    def _original(self, row: Row) -> str:
        """The name of the row's finished work, which is added if it is new."""
        name = self._names.setdefault(plain(row.values["originalId"]), row.values["originalId"])
        known, lines = self.rules.originals.get(name), row.values.get("changedLines")
        if known and lines is not None and known.changedLines not in (None, lines):
            raise _at(row, _("%(name)s already has another size.", name=quoted(name)))
        if known is None or (lines is not None and known.changedLines is None):
            data = (vars(known) if known else {"id": name}) | {"changedLines": lines}
            original = validate(Original, data, row.place)
            self.found.originals[name] = self.rules.originals[name] = original
        return name

    def _completed(self, known: Replay, draft: Replay, row: Row) -> Replay:
        """The known replay with the row's results. What was fixed stays as it was."""
        judge = self.rules.judge_of(known)
        fixed_terms = {"judge": judge.name, "judgeModel": judge.model, "rubric": rubric_name(known)}
        said = {name: value for name, value in vars(draft).items() if name not in ("id", *REQUIRED)}
        for name, value in fixed_terms.items():
            if name in said and plain(said.pop(name)) != plain(value) and value is not None:
                raise _at(row, _("Replay %(id)s is already there, with other values.", id=known.id))
        extra = (known.extra or {}) | (draft.extra or {})
        return known.changed(**said | {"extra": extra or None})

    def _graded(self, replay: Replay, row: Row) -> Replay:
        said = {name: row.values[name] for name in _OF_GRADE if name in row.values}
        if not row.scores and said.keys() <= {"gradedBy"}:
            return replay
        judge, scheme = self.rules.judge_of(replay), self.rules.schemes.get(rubric_name(replay))
        scores = {(scheme and scheme.criterion_named(k)) or k: v for k, v in row.scores.items()}
        by = {"judge": said.pop("gradedBy", judge.name), "scores": scores}
        if model := judge.model or row.values.get("judgeModel"):
            by["judgeModel"] = model
        grade = (vars(replay.grade) if replay.grade else {}) | said | by
        return validate(Replay, vars(replay) | {"grade": grade}, row.place)


def _new_currency(record: Record, columns: Columns) -> str | None:
    units = {columns.unit(name).upper() for name in ("cost", "judgeCost")} - {""}
    known = {key_of(record.run.currency or "").upper()} - {""}
    if len(units | known) > 1:
        names = ", ".join(sorted(units | known))
        raise RefusedError(_("Costs in different currencies do not mix: %(names)s.", names=names))
    return None if record.run.currency else next(iter(units), None)


def joining(record: Record, grid: Grid, options: Options) -> SheetImport:
    """What the grid does to the record. One bad row refuses it all, so that none is dropped."""
    if len(grid.numbers) > MAX_REPLAYS:
        raise InputError(_("A sheet holds at most %(limit)s replays.", limit=MAX_REPLAYS))
    taking = _Joining(record)
    columns, problems = Columns(grid, taking.rules.schemes.values(), options), []
    for row in columns.rows():
        try:
            taking.take(row)
        except InputError as error:
            problems.append(str(error))
        if len(problems) == _SHOWN:
            break
    found = taking.found
    if problems or not (found.replays or found.unchanged):
        raise InputError("\n".join(problems) or _("The sheet has no replays."))
    found.currency, found.unread = _new_currency(record, columns), list(columns.others)
    found.left_out += (row.row for row in grid.left_out)
    return found


def _grid_in(data: bytes, options: Options) -> Grid:
    if not data.startswith(b"PK\3\4"):
        return text_grid(decode(data, options.encoding), field_of)
    from evalcore.readers.workbook import workbook_grids

    grids = workbook_grids(data, field_of)
    fitting = [name for name, grid in grids.items() if holds_replays(grid.header)] or list(grids)
    if options.sheet in grids or (options.sheet is None and len(fitting) == 1):
        return grids[options.sheet or fitting[0]]
    message = _("Choose one of the workbook's sheets: %(sheets)s.", sheets=listed(fitting, 20))
    raise AmbiguousError(message, "sheet", Mapped(sheets=fitting))


def importing(record: Record, data: bytes, options: Options) -> SheetImport:
    """What a CSV, a TSV or a workbook does to the record."""
    return joining(record, _grid_in(data, options), options)


def record_of(grid: Grid, options: Options) -> Record:
    """A sheet of replays as a record of its own."""
    plan = ReplayPlan(judge=ReplayPlan.trusted().judge)
    blank = Record(format=FORMAT, replayPlan=plan)
    found = joining(blank, grid, options)
    return blank.changed(
        run=Run(subject="AGENT", currency=found.currency),
        originals=list(found.originals.values()),
        replays=list(found.replays.values()),
    )
