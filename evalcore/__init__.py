"""Record and check robot policy evaluations.

>>> import evalcore
>>> from evalcore import Episode
>>> trials = [Episode(id="1", outcome="SUCCESS"), Episode(id="2", outcome="ERROR")]
>>> record = evalcore.Record(format=evalcore.FORMAT, episodes=trials)
>>> evalcore.summarize(record)["policies"][0]["figures"]["success"]["value"]
0.5
>>> evalcore.check(record).status
'INCOMPLETE'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evalcore.api import check, load, save, summarize
    from evalcore.errors import EvalcoreError, InputError, ReasonNeededError, RefusedError
    from evalcore.history.ledger import Ledger, Stamp
    from evalcore.record import (
        FORMAT,
        Episode,
        Event,
        Evidence,
        Label,
        Plan,
        Policy,
        Record,
        Run,
        SafetySpec,
        Scene,
        Setup,
        Task,
    )

__all__ = [
    "FORMAT",
    "Episode",
    "EvalcoreError",
    "Event",
    "Evidence",
    "InputError",
    "Label",
    "Ledger",
    "Plan",
    "Policy",
    "ReasonNeededError",
    "Record",
    "RefusedError",
    "Run",
    "SafetySpec",
    "Scene",
    "Setup",
    "Stamp",
    "Task",
    "check",
    "load",
    "save",
    "summarize",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that a command pays only for what it needs."""
    if name in __all__:
        for home in ("errors", "record", "history.ledger", "api"):
            if hasattr(module := import_module(f"evalcore.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'evalcore' has no attribute {name!r}")
