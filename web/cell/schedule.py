"""The schedule, to read, print or download."""

from typing import Any

from pyscript import window

from evalcore.cell.sheets import schedule_csv, schedule_table
from evalcore.errors import RefusedError
from evalcore.i18n import _
from evalcore.writers.formats import file_stem
from web import host
from web.app import App
from web.cell.presses import desk_of
from web.events import Event, action
from web.paging import paged

TAB = "plan"
_ROWS = 1000


def view(app: App) -> dict[str, Any]:
    slots = desk_of(app).progress.slots
    if not slots:
        raise RefusedError(_("This record has no schedule. Locking the plan gives it one."))
    page = paged(app, slots, _ROWS)
    return {"page": page, "sheet": schedule_table(app.record, [slot for _at, slot in page.items])}


@action
def download(app: App, event: Event) -> None:
    slots = desk_of(app).progress.slots
    host.download(f"{file_stem(app.record)}-schedule.csv", schedule_csv(slots))


@action
def print_out(app: App, event: Event) -> None:
    window.print()
