"""The keys of the Record screen, and the screen on which a pedal's or a clicker's are learnt."""

import json
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from js import browser
from pyodide.ffi import create_proxy

from evalcore.cell.keymap import PRESSES, keymap, keys_by_press
from web import host
from web.app import App
from web.cell.presses import press
from web.events import Event, action

TAB = "record"


@dataclass
class Keyboard:
    """The keys of this browser."""

    on_key: Any
    learnt: dict[str, str] = field(default_factory=dict)
    learning: str | None = None
    """The press that the next keys are for."""
    to_hear: int = 0

    def __post_init__(self) -> None:
        self.use(self.learnt)

    def use(self, learnt: dict[str, str]) -> None:
        """Go on with these learnt keys."""
        self.learnt, self.presses, self.keys = learnt, keymap(learnt), keys_by_press(learnt)


def keyboard_of(app: App) -> Keyboard:
    """The keyboard, listening for as long as the screen that is being drawn shows."""
    if "keyboard" not in app.state:
        app.state["keyboard"] = Keyboard(create_proxy(partial(_on_key, app)))
        app.spawn(_load(app.state["keyboard"]))
    keyboard: Keyboard = app.state["keyboard"]
    browser.cell.attend(keyboard.on_key)
    return keyboard


async def _load(keyboard: Keyboard) -> None:
    keyboard.use(json.loads(await host.setting("keys") or "{}"))


async def _keep(keyboard: Keyboard, learnt: dict[str, str]) -> None:
    keyboard.use(learnt)
    await host.put_setting("keys", json.dumps(learnt))


def _on_key(app: App, code: str, milliseconds: float) -> None:
    keyboard: Keyboard = app.state["keyboard"]
    if app.route.screen == "record" and code in keyboard.presses:
        app.spawn(press(app, keyboard.presses[code], milliseconds / 1000))
    elif keyboard.learning:
        app.spawn(_keep(keyboard, keyboard.learnt | {code: keyboard.learning}))
        keyboard.to_hear -= 1
        keyboard.learning = keyboard.learning if keyboard.to_hear else None


def view(app: App) -> dict[str, Any]:
    return {"keyboard": keyboard_of(app), "presses": PRESSES}


@action
def learn(app: App, event: Event) -> None:
    keyboard, name = keyboard_of(app), event.data["name"]
    keyboard.learning = None if keyboard.learning == name else name
    keyboard.to_hear = 2  # A clicker's button may send two keys in turn.


@action
async def forget(app: App, event: Event) -> None:
    await _keep(keyboard_of(app), {})
