"""The open folder: what to attach, what to decide, and whether the listed files are intact."""

from typing import Any

from evalcore.evidence.attaching import attaching
from evalcore.evidence.inventory import FAULTS
from evalcore.evidence.matching import REASONS, Match, position_of
from evalcore.evidence.tables import size_text, standings_tables
from evalcore.i18n import _
from web.app import App
from web.events import Event, action
from web.evidence import safety
from web.evidence.archives import archive_of
from web.evidence.folder import folder_of, open_one
from web.paging import paged

TAB = "episodes"
ROWS = 20
MOST_LISTED = 200


def view(app: App) -> dict[str, Any]:
    folder = folder_of(app)
    if folder is None:
        return {"folder": None}
    matches, standings = folder.matches(app.assessment), folder.standings(app.assessment)
    doubtful = [each for each in matches if each.doubtful]
    return {
        "folder": folder,
        "size": size_text(sum(file.size for file in folder.files)),
        "size_text": size_text,
        "reasons": REASONS,
        "ready": paged(app, _ready(app), ROWS, "ready"),
        "doubtful": paged(app, doubtful, ROWS),
        "guesses": sum(bool(each.positions) for each in doubtful),
        "listed": standings_tables(standings, MOST_LISTED) if standings else [],
        "faults": sum(each.state in FAULTS for each in standings),
        # Where most files are as listed, it is the listed folder and no other camera's.
        "namesakes": 2 * len(_ready(app, namesakes=True)) > sum(bool(s.file) for s in standings),
        "checkable": folder.checkable(app.assessment),
        "archive": archive_of(app),
        "safety": safety.context(app, folder),
    }


def _ready(app: App, *, namesakes: bool = False) -> list[Match]:
    """What can be attached. A namesake of a listed file counts as changed unless the user says."""
    folder = open_one(app)
    changed = {each.file for each in folder.standings(app.assessment) if each.state == "changed"}
    matches = folder.matches(app.assessment)
    return [each for each in matches if each.ready and (each.file in changed) == namesakes]


@action
async def attach(app: App, event: Event) -> None:
    folder, ledger = open_one(app), app.ledger
    ready = _ready(app, namesakes="namesakes" in event.data)
    await folder.hash(app, (each.file for each in ready))
    changed = await app.commit(attaching(ledger.record, ready, folder.hashes))
    # A second copy of a file adds no entry, and would otherwise be offered for ever.
    folder.chosen |= {each.file.path: None for each in _ready(app)}
    message = _(
        "Files attached: %(count)s of %(total)s.", count=len(ready), total=len(folder.files)
    )
    app.notify(message, undo=bool(changed))


@action
def confirm(app: App, event: Event) -> None:
    at = position_of(event.form["trial"], app.assessment, number_first=True)
    open_one(app).chosen[event.data["path"]] = at


@action
def leave_out(app: App, event: Event) -> None:
    open_one(app).chosen[event.data["path"]] = None


@action
def accept_guesses(app: App, event: Event) -> None:
    folder = open_one(app)
    guessed = (each for each in folder.matches(app.assessment) if each.doubtful and each.positions)
    folder.chosen |= {each.file.path: each.positions[0] for each in guessed}


@action
def start_again(app: App, event: Event) -> None:
    open_one(app).chosen.clear()


@action
def preview(app: App, event: Event) -> None:
    folder = open_one(app)
    folder.previewed = "" if folder.previewed == event.data["path"] else event.data["path"]


@action
async def check(app: App, event: Event) -> None:
    folder = open_one(app)
    await folder.hash(app, [*folder.inventory(app.record).named(), *folder.strays(app.assessment)])
