"""Locking the plan, with its schedule and its key, and the scenes' photos."""

import secrets
from typing import Any

from js import browser
from pyodide.ffi import JsException

from evalcore.cell import milestones
from evalcore.cell.key import (
    SECRET_BYTES,
    Key,
    checked,
    commitment,
    key_name,
    new_key,
    opened_key,
    read_key,
)
from evalcore.cell.schedule import is_blind, obstacle, policy_ids, size
from evalcore.cell.sheets import key_csv, schedule_words
from evalcore.errors import InputError
from evalcore.history.canonical import fingerprint
from evalcore.i18n import _
from evalcore.record import Scene
from evalcore.record.schedule import BLINDINGS, ORDERS, Schedule
from evalcore.writers.formats import file_stem, json_bytes
from web import forms, host
from web.app import App
from web.cell.on_record import photo_of
from web.events import Event, Form, action
from web.paging import paged

_PHOTO_PIXELS = 640
_PHOTOS_SHOWN = 24


def view(app: App) -> dict[str, Any]:
    record, timeline = app.record, app.assessment.timeline
    details = {scene.id: scene for scene in record.plan.scenes}
    scenes = list(dict.fromkeys(scene for task in record.plan.tasks for scene in task.scenes))
    groups, policies = app.assessment.groups, policy_ids(record)
    return {
        "record": record,
        "lock": timeline.lock,
        "sealed": timeline.seal,
        "fingerprint": timeline.lock and fingerprint(timeline.lock.hash),
        "obstacle": obstacle(record),
        "chosen": milestones.default_schedule(record),
        "orders": ORDERS,
        "blindings": BLINDINGS if len(policies) > 1 else {},
        "size": size(record),
        "schedule_words": schedule_words(record),
        "blind": is_blind(record),
        "key_name": key_name,
        "unnamed": any(g.facts.marks.blind and g.policy not in policies for g in groups),
        "scenes": paged(
            app, scenes if record.run.subject == "ROBOT" else [], _PHOTOS_SHOWN, "photos"
        ),
        "photo": lambda name: photo_of(details.get(name)),
    }


def _chosen(form: Form) -> Schedule | None:
    return Schedule().changed(**forms.values(form, Schedule)) if form["order"] else None


def _seed() -> int:
    return secrets.randbelow(milestones.SEEDS)


def _lock(app: App, form: Form, key: Key | None = None) -> None:
    app.sign(form["by"])
    milestones.lock(app.ledger, app.stamp(), _chosen(form), _seed(), key)
    app.focus = ["fingerprint"]


def _key_stem(app: App, key: Key) -> str:
    return f"{file_stem(app.record)}-{key_name(commitment(key))}"


def _download_sheet(app: App, key: Key) -> None:
    host.download(f"{_key_stem(app, key)}.csv", key_csv(key))


async def _opened(event: Event) -> Key:
    return read_key(await host.read_file(event.files[0]))


@action
async def lock(app: App, event: Event) -> None:
    """Lock an open plan. For a blind one, hand out a key and keep nothing of it."""
    schedule = _chosen(event.form)
    milestones.refuse_locked(app.ledger)
    if schedule and schedule.blinding:
        await app.commit(milestones.scheduling(app.record, schedule, _seed()))
        key = new_key(app.record, secrets.token_bytes(SECRET_BYTES))
        host.download(f"{_key_stem(app, key)}.json", json_bytes(key))
        _download_sheet(app, key)
        app.focus = ["reopen-key"]
    else:
        text = _("From then on, a change to the plan or to a result needs a reason.")
        await app.ask(_("Lock the plan"), text, buttons={"ok": _("Lock")})
        _lock(app, event.form)


@action
async def lock_with_key(app: App, event: Event) -> None:
    _lock(app, event.form, await _opened(event))


@action
async def add_schedule(app: App, event: Event) -> None:
    await app.commit(milestones.scheduling(app.record, Schedule(), _seed()))


@action
async def renew_sheet(app: App, event: Event) -> None:
    _download_sheet(app, checked(app.record, await _opened(event)))


@action
async def unblind(app: App, event: Event) -> None:
    key = opened_key(app.record) or checked(app.record, await _opened(event))
    text = _("Every trial will show its policy, also those still to run. This cannot be undone.")
    await app.ask_to_sign(_("Unblind"), text, _("Unblind"))
    count = milestones.unblind(app.ledger, app.stamp(), key)
    app.notify(_("Episodes unblinded: %(count)s", count=count))


@action
async def set_photo(app: App, event: Event) -> None:
    """Give a scene the chosen picture, or with no file take its picture away."""
    name, photo = event.data["scene"], None
    if event.files:
        try:
            photo = await browser.cell.shrunk(event.files[0], _PHOTO_PIXELS)
        except JsException:
            message = _(
                "%(name)s is not a picture that this browser reads.", name=event.files[0].name
            )
            raise InputError(message) from None
    scene = next((scene for scene in app.record.plan.scenes if scene.id == name), Scene(id=name))
    await app.commit({("plan", "scenes", name): scene.changed(photo=photo)})
