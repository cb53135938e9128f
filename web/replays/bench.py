"""The finished work, its replays, and the ways to add more."""

from typing import Any

from js import browser

from evalcore.errors import InputError
from evalcore.i18n import _, gettext
from evalcore.readers.options import AmbiguousError, Options
from evalcore.record.fields import fields_of
from evalcore.record.replay import Replay
from evalcore.replays import entering, sheet
from evalcore.replays.rubrics import plan_of
from evalcore.replays.rules import size_of
from evalcore.replays.section import entries_table
from web import host
from web.app import App
from web.events import Event, action
from web.filling import filled
from web.paging import paged

TAB = "record"
_SHOWN = 25


def view(app: App) -> dict[str, Any]:
    record = app.record
    replays = paged(app, record.replays, _SHOWN)
    return {
        "Replay": Replay,
        "plan": plan_of(record),
        "originals": paged(app, record.originals, _SHOWN, "work"),
        "size_of": size_of,
        "names": {original.id: original.id for original in record.originals},
        "rubrics": {rubric.id: rubric.id for rubric in plan_of(record).rubrics},
        "replays": replays,
        "link": lambda query: app.href("replays.replay", query),
        "entries": entries_table(record, [replay for _at, replay in replays.items]),
    }


@action
async def add(app: App, event: Event) -> None:
    replay, edits = entering.adding(app.record, filled(event.form, Replay, id="draft"))
    await app.commit(edits)
    browser.dom.reset(event.element)
    await app.go("replays.replay", id=replay.id)


async def _read(app: App, data: bytes) -> sheet.SheetImport:
    """Read a sheet, asking about whatever can be read in two ways."""
    options = Options()
    while True:
        try:
            return sheet.importing(app.record, data, options)
        except AmbiguousError as error:
            field = fields_of(Options)[error.option]
            buttons = {name: gettext(words) for name, words in field.choices.items()}
            buttons = buttons or {name: name for name in error.mapped.sheets}
            answer = await app.ask(gettext(field.label), str(error), buttons=buttons)
            options = options.changed(**{field.name: answer["choice"]})


@action
async def import_sheet(app: App, event: Event) -> None:
    for file in event.files:
        try:
            found = await _read(app, await host.read_file(file))
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from None
        if found.edits:
            await app.ask(file.name, found.message, buttons={"ok": _("Import")})
            await app.commit(found.edits, kind="IMPORT")
        app.notify(found.message, undo=bool(found.edits))
