"""What the user did, and the functions that answer it.

`data-click="plan.add"` calls `add` in `web/screens/plan.py`, and `data-click="history.log.seal"`
calls `seal` in `web/history/log.py`. The page is drawn again after each action.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

_ACTIONS: set[Callable[..., Any]] = set()


class DismissedError(Exception):
    """The user closed a dialog or cancelled some work. The action ends quietly."""


class Form:
    """The entries of a form."""

    def __init__(self, entries: Sequence[Sequence[str]]) -> None:
        self.entries: dict[str, list[str]] = {}
        for name, value in entries:
            self.entries.setdefault(name, []).append(value)

    def __contains__(self, name: str) -> bool:
        return name in self.entries

    def __getitem__(self, name: str) -> str:
        """One entry without the spaces around it, or "" if there is none."""
        return self.entries.get(name, [""])[-1].strip()

    def all(self, name: str) -> list[str]:
        """Every entry of that name, as from several checkboxes."""
        return self.entries.get(name, [])


@dataclass(frozen=True)
class Event:
    """One click, change, submission or drop."""

    data: dict[str, str]
    """The element's `data-` attributes."""
    value: str
    form: Form
    element: Any
    files: list[Any]


def action(function: F) -> F:
    """Let templates name this function. It takes the app and the event, and may be async."""
    _ACTIONS.add(function)
    return function


def module_named(name: str) -> ModuleType | None:
    """A basic screen, a module of `web`, or with a dotted name a module of a feature."""
    if not all(part.isidentifier() for part in name.split(".")):
        return None
    for path in (f"web.{name}",) if "." in name else (f"web.screens.{name}", f"web.{name}"):
        try:
            spec = find_spec(path)
        except ModuleNotFoundError:
            continue
        if spec:
            return import_module(path)
    return None


def action_named(name: str) -> Callable[..., Any]:
    """The action that a template names."""
    module, _dot, function = name.rpartition(".")
    found: Callable[..., Any] = getattr(module_named(module), function)
    if found not in _ACTIONS:
        raise LookupError(f"{name} is not marked as an action")
    return found
