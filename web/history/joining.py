"""Opening a record that this browser may already hold a copy of. Newer work is never replaced."""

from contextlib import suppress

from evalcore.cell.schedule import is_blind
from evalcore.errors import EvalcoreError, RefusedError
from evalcore.history.merge import merge
from evalcore.i18n import _
from evalcore.record import Record
from web.app import App, Notice
from web.draft import Draft
from web.waiting import is_large


def _screen_for(record: Record) -> str:
    return "results" if record.episodes else "plan"


def _length(record: Record) -> int:
    """How many operations it has, counting the one that would start its history."""
    return len(record.history) or 1


async def _join(app: App, name: str, record: Record) -> None:
    """Join a file's record to the draft of the same run, or raise `RefusedError`."""
    here = await app.shelf.record(name)
    if is_blind(here) and record.blind and record.blind.secret:
        await app.ask(
            _("That file is unblinded"),
            _(
                "Opening it shows every trial's policy, also for those still to run. If this "
                "browser has later trials, unblind its copy with the key first, so that they merge."
            ),
            buttons={"ok": _("Open it anyway")},
            danger=True,
        )
    async with app.progress(_("Comparing the copies…"), at_once=is_large(record)) as step:
        merged = here if record == here else merge([here, record])
        await step(1)
    known = _length(here)
    if _length(merged) == known:
        await app.go(_screen_for(here), name)
        if _length(record) < known:  # It stays, since the figures on screen are not the file's.
            app.notice = Notice(_("That file is an older copy. This is your newer work."))
        else:
            app.notify(_("This record was already here."))
        return
    if merged is not record:
        answer = await app.ask(
            _("Join the two copies?"),
            _("This browser has other work on the same record. Merging keeps all of both."),
            buttons={"merge": _("Merge"), "apart": _("Open separately")},
        )
        if answer["choice"] == "apart":
            await app.open_new(record, _screen_for(record))
            return
    await app.go(_screen_for(merged), name)
    if app.ledger.record != here:
        raise RefusedError(_("The draft changed meanwhile."))
    app.draft.replace(merged, filed=merged is record)
    conflicts = any(finding.code == "MERGE_CONFLICT" for finding in app.assessment.findings)
    if conflicts:
        await app.go("history.log")
    app.notify(_("Merged, with conflicts to settle.") if conflicts else _("Merged."))


async def _copies(app: App, record: Record) -> list[str]:
    """The drafts of the same run: the open one first, and those kept for an archive last."""
    await app.shelf.refresh()
    metas = [meta for meta in app.shelf.metas if record.run.id and meta.get("run") == record.run.id]
    metas.sort(key=lambda meta: ("archive" in meta, meta["id"] != app.route.draft))
    return [meta["id"] for meta in metas]


async def open_archived(app: App, record: Record, archive: str) -> None:
    """Show an archive's record exactly as it is. It is merged with no draft."""
    copies = await _copies(app, record)
    for name in copies:
        with suppress(EvalcoreError):  # A draft that cannot be read is not this one.
            if await app.shelf.record(name) == record:
                return await app.go(_screen_for(record), name)
    async with app.progress(_("Opening the record…"), at_once=is_large(record)) as step:
        draft = Draft.new(record)
        draft.meta |= {"archive": archive} if copies else {}
        return await app.keep(draft, _screen_for(record), step)


async def open_record(app: App, record: Record) -> None:
    """Show a record from a file."""
    reason = ""
    if copies := await _copies(app, record):
        try:
            return await _join(app, copies[0], record)
        except RefusedError as error:
            reason = str(error)
    await app.open_new(record, _screen_for(record))
    if reason:
        app.notify(_("Opened as a separate draft. %(reason)s", reason=reason))
    return None
