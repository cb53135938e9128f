"""The blind audit: the video and the rubric, and no policy, id, file name or earlier verdict."""

from dataclasses import dataclass, field
from typing import Any

from js import browser
from pyscript import document

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.record.typed import number_of
from evalcore.scoring import packet, queue
from evalcore.scoring.reply import OUTCOME_MEANINGS
from web.app import App
from web.events import Event, action
from web.evidence.player import video_of

TAB = "results"


@dataclass
class _Sitting:
    """One reviewer's way through the queue."""

    items: list[queue.Item] = field(default_factory=list)
    operations: int = -1
    """The length of the history that `items` is right for."""


def _sitting(app: App) -> _Sitting:
    reviewer, second = app.route.get("by"), bool(app.route.get("second"))
    every = bool(app.route.get("every"))
    sitting: _Sitting = app.draft.state.setdefault(f"audit {second} {every} {reviewer}", _Sitting())
    if sitting.operations != len(app.record.history):
        sitting.items = queue.queue_of(app.assessment, reviewer, second=second, every=every)
        sitting.operations = len(app.record.history)
    return sitting


def view(app: App) -> dict[str, Any]:
    sitting = _sitting(app)
    context = {"left": len(sitting.items), "item": None}
    episode = app.draft.ledger.episode(sitting.items[0].episode_id) if sitting.items else None
    if episode is None:
        return context
    return context | {
        "item": packet.item_of(app.assessment, sitting.items[0].code, episode),
        "video": video_of(app, episode),
        "outcomes": list(OUTCOME_MEANINGS),
    }


@action
async def start(app: App, event: Event) -> None:
    form = event.form
    app.draft.state["reviewer"] = form["by"]
    await app.go("scoring.audit", by=form["by"], second=form["second"], every=form["every"] or None)
    app.focus = ["audit-save"]


def _subtasks(event: Event) -> list[dict[str, Any]]:
    names, typed = event.form.all("subtask"), [text.strip() for text in event.form.all("end")]
    ends = [number_of(text, name) for name, text in zip(names, typed, strict=True) if text]
    if not all(typed[: len(ends)]):
        raise InputError(_("Give at most one end for each subtask, in order of time."))
    return queue.finished_subtasks(names, ends) if ends else []


@action
async def save(app: App, event: Event) -> None:
    sitting, outcome = _sitting(app), event.form["outcome"]
    # A second press may arrive before the next item is drawn.
    if not sitting.items or sitting.items[0].code != event.form["item"]:
        return
    unsuccessful = outcome not in ("SUCCESS", "NOT_RECORDED")
    rating = {
        "outcome": outcome,
        "failureMode": (unsuccessful and event.form["failureMode"]) or None,
        "subtasks": _subtasks(event) or None,
    }
    stamp, item = app.stamp()._replace(by=app.route.get("by")), sitting.items[0]
    await app.with_reason(lambda why: queue.score(app.ledger, item, rating, stamp, why), audit=True)
    # "Cannot tell" brings another episode into the sample, so the queue is then drawn again.
    if outcome != "NOT_RECORDED":
        sitting.items, sitting.operations = sitting.items[1:], len(app.record.history)
    browser.dom.reset(event.element)
    app.notify(_("Label saved."), undo=True)
    app.focus = ["audit-save", "audit-done"]


@action
def skip(app: App, event: Event) -> None:
    sitting = _sitting(app)
    sitting.items = sitting.items[1:] + sitting.items[:1]
    browser.dom.reset(event.element.form)
    app.focus = ["audit-save"]


def _video(app: App) -> Any:
    """The player. The focus goes back to the button that Enter should press."""
    app.focus = ["audit-save"]
    return document.querySelector(".audit video")


@action
def play(app: App, event: Event) -> None:
    if video := _video(app):
        if video.paused:
            # A video that cannot be played says so itself.
            video.play().catch(lambda _error: None)
        else:
            video.pause()


@action
def seek(app: App, event: Event) -> None:
    if video := _video(app):
        video.currentTime = max(0, video.currentTime + float(event.data["by"]))


@action
def mark(app: App, event: Event) -> None:
    """End the next subtask at the video's present time."""
    video = _video(app)
    blank = [box for box in document.querySelectorAll(".audit [name=end]") if not box.value]
    if video and blank:
        blank[0].value = f"{video.currentTime:.1f}"


@action
def unmark(app: App, event: Event) -> None:
    _video(app)
    if filled := [box for box in document.querySelectorAll(".audit [name=end]") if box.value]:
        filled[-1].value = ""
