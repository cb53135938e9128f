"""Safety verdicts from the open folder's telemetry."""

from typing import Any

from evalcore.errors import InputError, RefusedError
from evalcore.evidence.proposals import proposal_text, reading_text
from evalcore.evidence.signals import columns_for
from evalcore.evidence.telemetry import Telemetry, telemetry_among
from evalcore.figures.shares import SAFETY_CAVEAT
from evalcore.files import refuse_large
from evalcore.i18n import _
from web.app import App
from web.events import Event, action
from web.evidence.blobs import piece
from web.evidence.folder import Folder, open_one
from web.paging import paged

ROWS = 50


def _last_check(app: App, folder: Folder) -> Telemetry | None:
    """The last check, unless the record or a decision has changed since."""
    matches, telemetry = folder.telemetry or (None, None)
    return telemetry if matches is folder.matches(app.assessment) else None


def context(app: App, folder: Folder) -> dict[str, Any] | None:
    """What the telemetry card shows, if there are specs and files to hold against them."""
    specs = app.record.plan.safetySpecs
    if not (specs and telemetry_among(folder.matches(app.assessment))):
        return None
    telemetry = _last_check(app, folder)
    if telemetry is None:
        return {"proposals": None}
    proposals = app.assessment.cached(("proposals", telemetry), telemetry.proposals)
    headers = list(telemetry.headers)
    return {
        "proposals": paged(app, proposals, ROWS, "proposals"),
        "changes": sum(bool(proposal.fields) for proposal in proposals),
        "problems": telemetry.problems[:ROWS],
        "headers": headers,
        "unclear": [
            s for s in specs if s.id in folder.columns or len(columns_for(s, headers)) != 1
        ],
        "proposal_text": proposal_text,
        "reading_text": reading_text,
        "caveat": _(SAFETY_CAVEAT),
    }


@action
async def check(app: App, event: Event) -> None:
    folder = open_one(app)
    if spec := event.data.get("spec"):
        folder.columns[spec] = event.value
    columns = {name: c for name, c in folder.columns.items() if name in app.assessment.basis.specs}
    telemetry = Telemetry(app.assessment, columns)
    matches = folder.matches(app.assessment)
    wanted = telemetry_among(matches)
    async with app.progress(_("Reading the telemetry…")) as step:
        for done, each in enumerate(wanted):
            await step(done / len(wanted))
            path, size = each.file.path, each.file.size
            try:
                refuse_large(path, size)
                telemetry.add(each, await piece(folder.blobs[each.file], path, 0, size))
            except InputError as error:
                telemetry.unreadable(each, str(error))
    folder.telemetry = matches, telemetry


@action
async def accept(app: App, event: Event) -> None:
    """Accept the ticked proposals, or with "all" every one."""
    telemetry = _last_check(app, open_one(app))
    if telemetry is None:
        raise RefusedError(_("Check the telemetry"))
    ticked, every = set(event.form.all("episode")), "all" in event.form
    taken = [p for p in telemetry.proposals() if p.fields and (every or p.episode.id in ticked)]
    changed = await app.commit(telemetry.accepting(taken))
    app.notify(_("Verdicts accepted: %(count)s.", count=len(taken)), undo=bool(changed))
