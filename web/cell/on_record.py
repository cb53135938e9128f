"""The Record screen of a locked, scheduled plan: one trial, large, and two presses for it."""

from dataclasses import replace
from itertools import islice
from typing import Any

from evalcore.cell import trial
from evalcore.cell.desk import Desk
from evalcore.cell.keymap import PRESSES
from evalcore.cell.schedule import is_blind
from evalcore.checks.episode_rules import EVENT_AFTER_END, hits
from evalcore.i18n import _, gettext
from evalcore.record import Episode, Record, Scene
from evalcore.record.vocabulary import PATHS, word
from web import forms
from web.app import App
from web.cell.keys import keyboard_of
from web.cell.presses import TONES, desk_of, now
from web.choices import suggestions

_OTHERS_SHOWN = 3


def photo_of(scene: Scene | None) -> str | None:
    """The scene's photo, if it is inside the record. An address is never fetched."""
    return scene.photo if scene and (scene.photo or "").startswith("data:image/") else None


def _success_words(episode: Episode) -> str:
    """What the success key would assert."""
    path = trial.logged_path(episode)
    if path == "HUMAN_ASSIST":
        return _("Helped by operator")
    if path == "NONE":
        return _("Success, no recovery seen")
    return _("Success: %(definition)s", definition=word(PATHS, path))


def _stage(app: App, desk: Desk) -> dict[str, Any] | None:
    """The trial that is under way or next, as an episode."""
    plan, episode, turn = app.record.plan, desk.current, desk.turn
    if episode is None and turn:
        episode = trial.started(turn, "next", practice=desk.practice)
    if episode is None:
        return None
    scene = next((scene for scene in plan.scenes if scene.id == episode.sceneId), None)
    return {
        "episode": episode,
        "slot": desk.progress.slot_of(episode),
        "task": trial.task_of(plan, episode.taskId),
        "scene": scene,
        "photo": photo_of(scene),
        "limit": app.assessment.limits_of(episode).timeLimitS,
        "success": _success_words(episode),
    }


def _aftermath(app: App, desk: Desk, episode: Episode) -> dict[str, Any]:
    """What can still be said about this trial, or the last."""
    at = desk.ledger.positions[episode.id]
    facts = app.assessment.group_at[at].facts
    mistake = trial.open_mistake(episode)
    names = ["failureMode", "notes"]
    return {
        "episode": episode,
        "name": app.assessment.numbers.label(at),
        "specs": facts.specs,
        "late": facts.late and episode.outcome == "SUCCESS",
        "errors": [
            gettext(rule.message)
            for rule, _field in hits(facts)
            if rule.severity == "ERROR" or rule is EVENT_AFTER_END
        ],
        "mistake": None if mistake is None else (episode.events or ())[mistake],
        "modes": suggestions(app.record, None)["failureMode"],
        # With ids of their own, no typed text is carried over to the next trial.
        **{
            name: replace(forms.bound(app, "episodes", episode.id, name), id=f"{name}-{episode.id}")
            for name in names
        },
    }


def _asks_for_quick_form(app: App, record: Record) -> bool:
    return bool(app.route.get("quick")) and not is_blind(record)


def view(app: App) -> dict[str, Any] | None:
    record = app.record
    if not (app.assessment.timeline.lock and record.plan.schedule):
        return None
    desk = desk_of(app)
    if _asks_for_quick_form(app, record) or not desk.progress.slots:
        return None
    keyboard, phase, subject, watch = keyboard_of(app), desk.phase, desk.subject, desk.watch
    keyboard.learning = None
    return {
        "desk": desk,
        "phase": phase,
        "total": len(desk.progress.slots),
        "blind": is_blind(record),
        "keyboard": keyboard,
        "presses": PRESSES,
        "watch": watch,
        "seconds": int(watch.reading(now())) if watch else 0,
        "limit_tone": TONES["limit"],
        "count_of": trial.count_of,
        "others": {
            episode.id: app.assessment.numbers.title(desk.ledger.positions[episode.id])
            for episode in islice(desk.progress.owed_by_others(), _OTHERS_SHOWN)
        },
        "stage": None if phase in ("sealed", "stopped") else _stage(app, desk),
        "after": _aftermath(app, desk, subject) if subject and phase != "sealed" else None,
    }
