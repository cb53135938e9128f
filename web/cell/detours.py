"""What the operator does when a trial or the day does not go by the schedule."""

from js import browser

from evalcore.cell.milestones import stop
from evalcore.errors import InputError
from evalcore.history.entry import consistent_edits
from evalcore.i18n import _
from evalcore.record import Episode
from web import forms
from web.app import App
from web.cell.presses import desk_of, keep_choices
from web.events import DismissedError, Event, action


def _episode(app: App, event: Event) -> Episode:
    episode = app.ledger.episode(event.data["episode"])
    if episode is None:
        raise DismissedError
    return episode


@action
async def correct_time(app: App, event: Event) -> None:
    answer = await app.ask(
        _("Correct the time"),
        _("It is marked as an estimate."),
        fields={"durationS": _("Duration (s)")},
        buttons={"ok": _("Correct the time")},
    )
    fields = forms.values(answer, Episode, ["durationS"]) | {"durationEstimated": True}
    edits = consistent_edits(_episode(app, event), fields, app.stamp())
    await app.commit(edits, why=_("The press did not mark the end of the trial."))


@action
async def time_out(app: App, event: Event) -> None:
    edits = consistent_edits(_episode(app, event), {"outcome": "TIMEOUT"}, app.stamp())
    await app.commit(edits, why=_("The success came after the time limit."))


@action
async def name_spec(app: App, event: Event) -> None:
    episode, spec = _episode(app, event), event.data["spec"]
    named = episode.violatedSafetySpecIds
    specs = [each for each in named if each != spec] if spec in named else [*named, spec]
    await app.commit(
        consistent_edits(episode, {"violatedSafetySpecIds": specs or None}, app.stamp())
    )


@action
async def put_off(app: App, event: Event) -> None:
    desk_of(app).put_off()
    await keep_choices(app)


@action
async def set_conditions(app: App, event: Event) -> None:
    desk_of(app).conditions = event.value.strip() or None
    await keep_choices(app)


@action
async def go_to(app: App, event: Event) -> None:
    desk, number = desk_of(app), event.form["trial"]
    slots = desk.progress.slots
    at = int(number) - 1 if number.isdecimal() and len(number) < 10 else -1
    if not 0 <= at < len(slots) or desk.progress.is_filled(slots[at]):
        raise InputError(_("No trial with that number is left to run."))
    desk.go_to = at + 1
    browser.dom.reset(event.element)
    event.element.closest("[popover]").hidePopover()
    await keep_choices(app)


@action
async def stop_early(app: App, event: Event) -> None:
    text = _("The reason is shown with the results. You can resume later.")
    answer = await app.ask_why(_("End the run early"), text, _("End the run early"))
    stop(app.ledger, app.stamp(), answer["why"])


@action
async def resume(app: App, event: Event) -> None:
    await app.commit({("run", "countReason"): None})
