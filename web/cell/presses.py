"""From a key or a button to a stored operation, and only then to its tone."""

from js import browser
from pyscript import window

from evalcore.cell.desk import EVENTS, VERDICTS, Desk, Step
from evalcore.errors import ReasonNeededError
from evalcore.i18n import _
from web import host
from web.app import App
from web.events import Event, action
from web.history.keeping import download_copy

# In hertz. Success rises, failure falls, and anything wrong with saving is low and long.
TONES = {
    "start": "660",
    "SUCCESS": "660 880 1100",
    "FAILURE": "440 294",
    "other verdict": "494 494",
    "event": "1175",
    "detail": "784 988",
    "undo": "880 660 523",
    "limit": "1480 1480 1480 1480",
    "not stored": "196 165 196 165 196 165",
}


def desk_of(app: App) -> Desk:
    """The open record's desk."""
    draft = app.draft
    desk: Desk | None = draft.state.get("desk")
    if desk is None or desk.ledger is not draft.ledger:
        stopwatch = app.state.get(f"stopwatch {draft.id}")
        desk = draft.state["desk"] = Desk(draft.ledger, draft.meta.get("desk"), stopwatch)
        draft.assessment.numbers.next_title()  # Numbered now, so that no press waits for it.
    return desk


async def keep_choices(app: App) -> None:
    """Store what the operator has just chosen at the desk."""
    app.draft.meta["desk"] = desk_of(app).choices
    await app.draft.store_meta()


def now() -> float:
    """Seconds on the clock that stamps key presses. Setting the laptop's time does not move it."""
    return float(window.performance.now()) / 1000


def _tone(desk: Desk, name: str, episode_id: str) -> str:
    if name in VERDICTS and (episode := desk.ledger.episode(episode_id)):
        return TONES.get(episode.outcome, TONES["other verdict"])
    return TONES["event"] if name in EVENTS else TONES.get(name, TONES["detail"])


async def _withdrawal(app: App, at: float) -> Step | None:
    try:
        return desk_of(app).withdraw(at)
    except ReasonNeededError as error:
        answer = await app.ask_why(_("Withdraw the trial"), error.question, _("Withdraw"))
    return desk_of(app).withdraw(at, answer["why"])


async def _record(app: App, name: str, at: float) -> str | None:
    """Make the press's operation, if it has one, and give its tone."""
    ledger, desk, stamp = app.ledger, desk_of(app), app.stamp()
    if name == "undo":
        if desk.undoable is None:
            return None
        ledger.undo(stamp)
        return TONES["undo"]
    if name == "start":
        step = desk.start(at, host.new_id("t"), stamp.at, stamp.by)
        app.draft.meta["desk"] = desk.choices  # Stored together with the start.
        # The tab keeps it, since opening another copy to merge may put this draft away.
        app.state[f"stopwatch {app.draft.id}"] = desk.stopwatch
    elif name == "withdraw":
        step = await _withdrawal(app, at)
    else:
        step = desk.press(name, at)
    if step is None:
        return None
    await app.commit(step.edits, kind=step.kind)
    return _tone(desk, name, str(next(iter(step.edits))[1]))


async def press(app: App, name: str, at: float) -> None:
    """Do what a press means at this point."""
    draft, desk = app.draft, desk_of(app)
    if name == "download":
        await download_copy(app)
    elif name == "practice":
        desk.practice = desk.phase == "ready" and not desk.practice
        await keep_choices(app)
    elif tone := await _record(app, name, at):
        browser.cell.play(tone if await draft.stored() else TONES["not stored"])


@action
async def click(app: App, event: Event) -> None:
    await press(app, event.data["press"], now())
