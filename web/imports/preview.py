"""The preview of an import: the counts, what was left out, and the mapping."""

from typing import Any

from evalcore.checks.history import edited_outside
from evalcore.errors import EvalcoreError
from evalcore.i18n import _, gettext
from evalcore.readers import preview
from evalcore.readers.headers import column_fields, sheet_fields
from evalcore.readers.joining import Joining
from evalcore.readers.options import EXTRA, Options, saved_options
from evalcore.readers.reading import Arrival
from evalcore.readers.words import choices_of
from evalcore.record import FORMAT, Record, Run
from evalcore.record.fields import fields_of
from evalcore.writers.formats import json_bytes
from web import host, waiting
from web.app import App
from web.draft import Draft
from web.events import Event, action
from web.imports import opening
from web.imports.pending import Pending, pending_files

NEEDS_RECORD = False
TAB = "episodes"

_TYPED_AS_JSON = ("list", "map", "part")


def _blank(app: App) -> Record:
    """The new record that the files would make."""
    blank = Record(format=FORMAT, run=Run(id=host.new_id("run")))
    kept: Record = app.state.setdefault("import_target", blank)
    return kept


def _joining(app: App, record: Record) -> Joining | EvalcoreError | None:
    """The import into a record, kept until a file or the record changes."""
    readings = [file.reading for file in pending_files(app) if file.reading]
    if not readings or len(readings) < len(pending_files(app)):
        return None
    inputs = [record, *readings]
    before, result = app.state.get("joining", ((), None))
    if list(map(id, before)) != list(map(id, inputs)):
        try:
            result = Joining(record, readings)
        except EvalcoreError as error:
            result = error
        app.state["joining"] = inputs, result
    joining: Joining | EvalcoreError = result
    return joining


def _unsaid(file: Pending) -> list[str]:
    """The options to offer: what the file leaves open, and what was asked or answered."""
    record = file.reading.record if file.reading else None
    offered = {
        "policy": record and not record.policies,
        "task": record and not record.plan.tasks,
        "mode": record and not record.run.mode and record.run.subject == "ROBOT",
        "subject": record and file.mapped.columns,
        "sheet": file.mapped.sheets,
    }
    asked = getattr(file.problem, "option", None)
    names = ("sheet", "dates", "decimal", "clock", "blanks", "policy", "task", "mode", "subject")
    return [name for name in names if offered.get(name) or name == asked or name in file.options]


def _card(file: Pending, arrival: Arrival | None) -> dict[str, Any]:
    reading, tables = file.reading, []
    if reading and file.assessment:
        tables = [preview.counts_table(reading, file.assessment), preview.notes_table(reading)]
    problem = str(file.problem or "").removeprefix(f"{file.name}: ")
    if getattr(file.problem, "option", None) == "":
        problem += "\n" + _("Correct the cell and open the file again, or only keep its column.")
    return {
        "file": file,
        "problem": problem,
        "totals": arrival and preview.totals(arrival),
        "remarks": [*preview.remarks(reading), *(arrival.notices if arrival else ())]
        if reading
        else [],
        "tables": [table for table in tables if table.rows],
        "options": _unsaid(file),
    }


def view(app: App) -> dict[str, Any]:
    files = pending_files(app)
    result = _joining(app, app.record if app.has_draft else _blank(app))
    joining = result if isinstance(result, Joining) else None
    arrivals = joining.arrivals if joining else [None] * len(files)
    fields = {
        name: gettext(facts.label)
        for name, facts in sheet_fields().items()
        if facts.label != name and (facts.shape not in _TYPED_AS_JSON or name == "evidence")
    }
    return {
        "cards": list(map(_card, files, arrivals)),
        "joining": joining,
        "refusal": None if joining else result,
        "fields": {EXTRA: _("Only keep it"), **fields},
        "column_fields": column_fields(),
        "option_fields": fields_of(Options),
        "choices_of": choices_of,
    }


def _file(app: App, event: Event) -> Pending:
    return next(file for file in pending_files(app) if file.key == event.data["file"])


async def _reread(app: App, file: Pending) -> None:
    async with app.progress(_("Reading…"), at_once=len(file.data) > opening.LARGE_BYTES) as step:
        await step(1)  # The options have changed, so the old reading cannot stay.
        file.read()


@action
async def map_column(app: App, event: Event) -> None:
    file = _file(app, event)
    chosen = file.options.get("columns", {}).items()
    others = {header: field for header, field in chosen if field != event.value or field == EXTRA}
    file.options["columns"] = others | {event.data["header"]: event.value}
    await _reread(app, file)


@action
async def map_value(app: App, event: Event) -> None:
    file = _file(app, event)
    meanings = file.options.setdefault("values", {}).setdefault(event.data["field"], {})
    meanings[event.data["text"]] = event.value
    if not event.value:
        del meanings[event.data["text"]]
    await _reread(app, file)


@action
async def set_option(app: App, event: Event) -> None:
    file = _file(app, event)
    file.options[event.data["name"]] = event.value.strip() or None
    await _reread(app, file)


@action
def download_mapping(app: App, event: Event) -> None:
    host.download("evalcore-mapping.json", json_bytes(Options(**_file(app, event).options)))


@action
async def load_mapping(app: App, event: Event) -> None:
    file, chosen = _file(app, event), event.files[0]
    file.options = saved_options(await host.read_file(chosen), chosen.name)
    await _reread(app, file)


@action
def remove(app: App, event: Event) -> None:
    pending_files(app).remove(_file(app, event))


def _forget(app: App) -> None:
    for name in ("imports", "joining", "import_target"):
        app.state.pop(name, None)


@action
async def start_pasting(app: App, event: Event) -> None:
    _forget(app)
    await app.go(opening.PREVIEW)
    app.focus = ["pasted"]


@action
async def paste(app: App, event: Event) -> None:
    # Not stripped: the first cell may be empty.
    await opening.preview(app, [Pending(_("Pasted cells"), event.form.all("cells")[0].encode())])


@action
async def cancel(app: App, event: Event) -> None:
    _forget(app)
    await app.go("episodes" if app.has_draft else "records")


@action
async def commit(app: App, event: Event) -> None:
    into_open, files = event.data["into"] == "open", list(pending_files(app))
    joining = _joining(app, app.record if into_open else _blank(app))
    if joining is None:
        return
    if isinstance(joining, EvalcoreError):
        raise joining
    large = sum(len(file.data) for file in files) > opening.LARGE_BYTES
    async with app.progress(_("Importing…"), at_once=large) as step:
        draft = app.draft if into_open else Draft.new(_blank(app))
        # Asked before the import, or the next screen would hash every episode again to answer.
        edited_outside(draft.assessment)
        for done in waiting.hashing(draft.ledger, joining.episodes):
            await step(done)
        if into_open:
            await step(1)
            await app.with_reason(lambda why: joining.commit(app.ledger, app.stamp(), why))
            _forget(app)
            await app.go("results")
        else:
            joining.commit(draft.ledger, app.stamp())
            await app.keep(draft, "results", step)
            _forget(app)
    for file in files:
        await file.remember()
    app.notify(_("Episodes imported: %(count)s.", count=len(joining.episodes)), undo=True)
