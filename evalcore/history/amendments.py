"""Which changes alter what a locked record had already settled."""

from typing import Any

from evalcore.history.paths import value_at
from evalcore.record import Change, Record, Task
from evalcore.record.fields import fields_of, model_at
from evalcore.record.operation import Path
from evalcore.record.scoring import Audit
from evalcore.record.vocabulary import UNRECORDED

_METHOD_PARTS = ("plan", "policies", "setup", "replayPlan")
_METHOD_OF_RUN = ("subject", "mode", "evidenceLevel")
_COMMENTS = ("notes", "extra")
_INHERITED = ((Task, "timeLimitS"), (Task, "stepLimit"), (Audit, "sampleSize"))
_NEVER_BLANK = ("practice", "limits")
"""Where an episode has none of these, it is an attempt under the plan's limits."""


def changes_method(change: Change) -> bool:
    """Whether the change is to something that locking fixes."""
    part, *rest = change.path
    return part in _METHOD_PARTS or (part == "run" and (not rest or rest[0] in _METHOD_OF_RUN))


def only_adds(old: Any, new: Any) -> bool:
    """Whether `new` says everything that `old` said.

    >>> only_adds([{"kind": "MISTAKE"}], [{"kind": "MISTAKE", "recovered": True}, {}])
    True
    >>> only_adds("FAILURE", "SUCCESS")
    False
    """
    if old is None or old == "" or old in UNRECORDED:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return all(only_adds(value, new.get(name)) for name, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(new) >= len(old) and all(map(only_adds, old, new))
    return bool(old == new)


def fills_blank(change: Change) -> bool:
    """Whether the change only says what was not recorded before."""
    path, old, new = change.path, change.old, change.new
    if path[0] == "episodes" and len(path) == 3 and path[2] in _NEVER_BLANK:
        return not (old or new)
    if path[0] == "episodes" and len(path) == 2 and old:
        before, after = ([value_at(v, (n,)) or None for n in _NEVER_BLANK] for v in (old, new))
        return before == after and only_adds(old, new)
    return only_adds(old, new)


def _has_default(path: Path) -> bool:
    """Whether the field stands for some value while it is blank."""
    model, name = model_at(Record, path[:-1]), str(path[-1])
    field = fields_of(model).get(name) if model else None
    return (model, name) in _INHERITED or bool(field and field.default not in (None, ()))


def amends(change: Change) -> bool:
    """Whether the change needs a reason once the plan is locked. Filling in a blank does not."""
    if changes_method(change):
        # A new task is a new method, not a blank filled in.
        said = change.old not in (None, "") or _has_default(change.path)
        return said or isinstance(change.new, (dict, list, bool))
    if change.path[0] == "run" or change.path[-1] in _COMMENTS:
        return False
    return not fills_blank(change)
