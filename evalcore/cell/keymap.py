"""Which key means which press. A key is a `KeyboardEvent.code`, which no input method changes."""

import re
from collections.abc import Mapping, Sequence

from evalcore.i18n import N_
from evalcore.record.vocabulary import EVENTS, OUTCOMES, SAFETY

PRESSES = {
    "start": (N_("Start the clock"), "Space"),
    "success": (OUTCOMES["SUCCESS"], "KeyS"),
    "failure": (OUTCOMES["FAILURE"], "KeyF"),
    "timeout": (OUTCOMES["TIMEOUT"], "KeyT"),
    "aborted": (OUTCOMES["ABORTED"], "KeyG"),
    "safety_stop": (N_("Ended by safety stop"), "KeyX"),
    "error": (OUTCOMES["ERROR"], "KeyE"),
    "mistake": (EVENTS["MISTAKE"], "KeyM"),
    "retry": (N_("Policy retried"), "KeyR"),
    "reset": (N_("Policy reset the scene"), "KeyC"),
    "intervention": (N_("Person helped"), "KeyI"),
    "subtask": (EVENTS["SUBTASK_DONE"], "KeyD"),
    "recovered": (N_("Recovered"), "KeyK"),
    "not_recovered": (N_("Not recovered"), "KeyN"),
    "no_violation": (SAFETY["NO_VIOLATION_OBSERVED"], "KeyO"),
    "violation": (SAFETY["VIOLATION_OBSERVED"], "KeyV"),
    "practice": (N_("Practice"), "KeyP"),
    "undo": (N_("Undo"), "Backspace"),
    "download": (N_("Download a copy"), "KeyB"),
}
"""Each press with its words and its usual key."""


def keymap(learnt: Mapping[str, str]) -> dict[str, str]:
    """The press for each key: the usual ones, overruled by those that were learnt."""
    usual = {code: name for name, (_words, code) in PRESSES.items()}
    return usual | {code: name for code, name in learnt.items() if name in PRESSES}


def keys_by_press(learnt: Mapping[str, str]) -> dict[str, Sequence[str]]:
    """The keys of each press as people call them, the latest learnt last.

    >>> keys = keys_by_press({"PageDown": "start", "KeyS": "start"})
    >>> keys["start"], keys["success"]
    (['Space', 'S', 'PageDown'], [])
    """
    pairs = [(re.sub("^(Key|Digit)", "", code), name) for code, name in keymap(learnt).items()]
    return {wanted: [key for key, name in pairs if name == wanted] for wanted in PRESSES}
