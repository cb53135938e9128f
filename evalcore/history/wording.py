"""Operations and their values in people's words."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from operator import eq
from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.history.amendments import fills_blank
from evalcore.history.verify import differences
from evalcore.i18n import N_, _
from evalcore.record import Change, Episode, Event, Evidence, Operation, Record
from evalcore.record.base import Model
from evalcore.record.fields import FieldFacts, fields_of
from evalcore.record.operation import KINDS, Path
from evalcore.record.vocabulary import EVENTS, FAILURE_MODES, SOURCES, word
from evalcore.writers.wording import number

_LABELS = {
    "run": N_("Run"),
    "policies": N_("Policies"),
    "setup": N_("Set-up"),
    "plan": N_("Plan"),
    "blind": N_("Blinding"),
    "commitment": N_("Fingerprint of the key"),
    "secret": N_("Secret of the key"),
    "size": N_("Policies in the key"),
    "aliases": N_("Aliases"),
    "sources": N_("Imported from"),
    "latency": N_("Latency"),
    "contaminationChecks": N_("Contamination check"),
    "rebuilds": N_("Rebuilds"),
    "plantedFaults": N_("Planted faults"),
    "replayPlan": N_("Judged replays"),
    "originals": N_("Requests"),
    "replays": N_("Replays"),
    "name": N_("Name"),
    "source": N_("Source"),
    "by": N_("By"),
    "at": N_("When"),
    "outcome": N_("Outcome"),
    "reason": N_("Reason"),
    "sha256": N_("SHA-256"),
}
"""For the fields that no form shows, and so have no label of their own."""
_WORDS = {"failureMode": FAILURE_MODES, "source": SOURCES}
_HASH = re.compile(r"[0-9a-f]{32,}")
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)T([\d:]+).*")
_LONGEST = 80
_MOST_ITEMS = 5


def _label(field: FieldFacts) -> str:
    if field.label != field.name:
        return _(field.label)
    return word(_LABELS, field.name) if field.name in _LABELS else _spaced(field.name)


def _spaced(name: str) -> str:
    return re.sub("[A-Z]", r" \g<0>", name).capitalize()


def _text(value: str) -> str:
    if value.startswith("data:image/"):
        return _("A picture")
    if _HASH.fullmatch(value):
        return value[:12] + "…"
    if time := _TIME.fullmatch(value):
        return f"{time[1]} {time[2]}"
    line = " ".join(value[: 10 * _LONGEST].split())
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"


def _part(value: dict[str, Any], model: type[Model] | None) -> str:
    if model is Evidence:
        return value_text(value.get("uri") or value.get("sha256"))
    if model is Event and isinstance(value.get("kind"), str):
        time = "" if value.get("atS") is None else _("%(seconds)s s", seconds=number(value["atS"]))
        return " ".join(filter(None, (word(EVENTS, value["kind"]), time)))
    if model and "id" in value:
        return value_text(value.get("name") or value["id"])
    fields = fields_of(model) if model else {}
    return ", ".join(
        f"{_label(fields[name]) if name in fields else name}: {value_text(item, fields.get(name))}"
        for name, item in islice(value.items(), _MOST_ITEMS)
    )


def value_text(value: Any, field: FieldFacts | None = None) -> str:
    """A JSON value, short and on one line.

    >>> [value_text(value) for value in (None, [], True, {"force": [41.0, 2.5]})]
    ['Not recorded', 'None', 'Yes', 'force: 41, 2.5']
    """
    match value:
        case None | "":
            return _("Not recorded")
        case bool():
            return _("Yes") if value else _("No")
        case str():
            words = _WORDS.get(field.name) or field.choices if field else {}
            return _text(word(words, value))
        case dict() if value:
            return _part(value, field.model if field else None)
        case list() | tuple() if value:
            more = [f"… ({len(value)})"] * (len(value) > _MOST_ITEMS)
            return ", ".join([*(value_text(item, field) for item in value[:_MOST_ITEMS]), *more])
        case int() | float():
            return number(value)
    return _("None")


def _episode_name(name: str, assessment: Assessment) -> str:
    at = assessment.links.by_id.get(name)
    return _("Episode %(id)s", id=_text(name)) if at is None else assessment.numbers.title(at)


def _place(path: Path, assessment: Assessment) -> tuple[str, FieldFacts | None]:
    """Where a change is, and the field that is there."""
    model: type[Model] | None = Record
    words, field, item = [], None, False
    if path[0] == "episodes" and path[1:]:
        model, words, path = Episode, [_episode_name(str(path[1]), assessment)], path[2:]
    for step in path:
        found = fields_of(model).get(str(step)) if model and not item else None
        if found:
            field, model = found, found.model
        item = found is not None and found.shape == "list"
        plain = str(step + 1) if isinstance(step, int) else _text(step)
        words.append(_label(found) if found else plain)
    return " › ".join(words), field


def _added_or_removed(old: Any, new: Any, field: FieldFacts | None) -> str | None:
    """The items that a list gained or lost in one place, if that is all that happened to it."""
    if not (isinstance(old, list) and isinstance(new, list)):
        return None
    same = len(list(takewhile(bool, map(eq, old, new))))
    old, new = old[same:], new[same:]
    if len(new) > len(old) and new[len(new) - len(old) :] == old:
        return _("added %(what)s", what=value_text(new[: len(new) - len(old)], field))
    if len(old) > len(new) and old[len(old) - len(new) :] == new:
        return _("removed %(what)s", what=value_text(old[: len(old) - len(new)], field))
    return None


def _change_text(change: Change, assessment: Assessment, *, amends: bool) -> str:
    (place, field), old, new = _place(change.path, assessment), change.old, change.new
    if change.path[0] == "episodes" and change.path[2:] == ("rerunOf",):
        old, new = (name and _episode_name(str(name), assessment) for name in (old, new))
    if isinstance(old, dict) and new is None and not field:
        return f"{place}: {_('Removed.')}"
    if text := _added_or_removed(old, new, field):
        return f"{place}: {text}"
    before = f"{value_text(old, field)} → " if amends or old is not None else ""
    return f"{place}: {before}{value_text(new, field)}"


def _fields(change: Change) -> Iterator[Change]:
    """A change field by field, even where it adds a whole part."""
    is_new = change.old is None and isinstance(change.new, dict)
    found = differences({} if is_new else change.old, change.new, change.path)
    named = ("id", "slotId") if change.path[0] == "episodes" else ()
    return (fine for fine in found if not (is_new and fine.path[-1] in named))


def changes_text(operation: Operation, assessment: Assessment, most: int = 5) -> list[str]:
    """An operation's first changes, each with its new value and any that it replaced."""
    changes = () if operation.kind == "START" else operation.changes
    finest = [fine for change in changes[:most] for fine in _fields(change)] or changes[:most]
    amends = operation.kind in ("AMEND", "ADOPT")
    texts = [_change_text(change, assessment, amends=amends) for change in finest[:most]]
    if more := max(len(changes), len(finest)) - len(texts):
        texts.append(_("Further changes: %(count)s.", count=more))
    if operation.digests:
        texts.append(_("Episodes brought in: %(count)s.", count=len(operation.digests)))
    return texts


def step_text(operation: Operation) -> str:
    """What kind of step it was. Filling in blanks, as a verdict does, edits nothing."""
    recorded = operation.kind == "EDIT" and all(map(fills_blank, operation.changes))
    return word(KINDS, "RECORD" if recorded else operation.kind)
