"""Form controls made from the models, and their text read back as values.

A bound control shows one path of the open record and commits it when it changes. An unbound one
belongs to a form that an action reads with `values`.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from js import browser

from evalcore.errors import EvalcoreError, InputError
from evalcore.history import editing
from evalcore.history.entry import consistent_edits
from evalcore.i18n import _, gettext
from evalcore.record import Record
from evalcore.record.base import Model
from evalcore.record.fields import FieldFacts, fields_of, model_at
from evalcore.record.operation import Path
from evalcore.record.typed import from_text, to_text
from evalcore.record.validation import pointer
from web import listing
from web.events import DismissedError, Event, Form, action

if TYPE_CHECKING:
    from web.app import App


@dataclass(frozen=True)
class Control:
    """What the `control` macro draws."""

    id: str
    name: str
    label: str
    help: str
    shape: str
    text: str
    choices: Mapping[str, str]
    path: str = ""
    """As JSON, if it is bound."""
    error: str = ""
    needed: bool = False


def _control(element_id: str, field: FieldFacts, value: Any) -> Control:
    shape, choices = str(field.shape), {key: gettext(word) for key, word in field.choices.items()}
    if shape == "flag" and field.default is None:
        shape, choices = "choice", {"true": _("Yes"), "false": _("No")}
    if shape == "choice" and field.default is None:
        choices = {"": "", **choices}
    text = to_text(field.default if value is None else value)
    label, help_text = gettext(field.label), gettext(field.help)
    return Control(element_id, field.name, label, help_text, shape, text, choices)


def _field_at(path: Path) -> FieldFacts:
    model = model_at(Record, path[:-1])
    assert model is not None, path
    return fields_of(model)[str(path[-1])]


def _value_at(app: App, path: Path) -> Any:
    value: Any = app.record
    if path[0] == "episodes":
        value, path = app.draft.ledger.episode(str(path[1])), path[2:]
    for step in path:
        if isinstance(value, tuple):
            value = next((v for at, v in enumerate(value) if step in (at, vars(v).get("id"))), None)
        else:
            value = getattr(value, str(step), None)
    return value


def _element_id(path: Path) -> str:
    return "f" + pointer(("episode", *path[2:]) if path[0] == "episodes" else path)


def bound(app: App, *path: str | int) -> Control:
    """The control for a path of the open record."""
    element_id, assessment = _element_id(path), app.assessment
    gaps = assessment.cached(
        "gap places",
        lambda: {place for f in assessment.findings if f.severity == "GAP" for place in f.places},
    )
    return replace(
        _control(element_id, _field_at(path), _value_at(app, path)),
        path=json.dumps(path),
        error=app.errors.get(element_id, ""),
        needed=pointer(path) in gaps,
    )


def unbound(model: type[Model], name: str, value: Any = None, prefix: str = "new") -> Control:
    """The control for a field of a model, in a form of its own."""
    return _control(f"{prefix}-{name}", fields_of(model)[name], value)


def values(form: Form, model: type[Model], names: Iterable[str] | None = None) -> dict[str, Any]:
    """The fields of a model that a form has filled in."""
    fields = fields_of(model)
    read = {name: from_text(fields[name], form[name]) for name in names or fields if name in form}
    return {name: value for name, value in read.items() if value is not None}


def _edits(app: App, path: Path, value: Any) -> Mapping[Path, Any]:
    if path[0] == "episodes" and (episode := app.ledger.episode(str(path[1]))):
        return consistent_edits(episode, {str(path[2]): value}, app.stamp())
    if path[-1] == "id" and isinstance(at := path[-2], int):
        return editing.renaming(app.record, path[:-2], at, value or "")
    return {path: value}


@action
async def change(app: App, event: Event) -> None:
    """Commit a bound control. Text that cannot be taken stays, with the reason beside it."""
    path = tuple(json.loads(event.data["path"]))
    element_id, field = _element_id(path), _field_at(path)
    app.errors.pop(element_id, None)
    try:
        value = from_text(field, event.value)
        if field.shape == "flag" and field.default is not None:
            value = None if bool(value) == field.default else bool(value)
        # Worked out again once it is signed, because a corrected verdict's label has the name.
        await app.with_reason(
            lambda why: app.ledger.commit(_edits(app, path, value), app.stamp(), why=why)
        )
    except InputError as error:
        app.errors[element_id] = str(error).partition(": ")[2] or str(error)
    except (DismissedError, EvalcoreError):
        browser.dom.reset(event.element)
        raise


@action
async def add_item(app: App, event: Event) -> None:
    """Add an item with an id to the list at `data-path`, named `data-stem` and a number."""
    where = tuple(json.loads(event.data["path"]))
    taken = {item.id for item in _value_at(app, where) or ()}
    names = (f"{event.data['stem']}-{number}" for number in range(len(taken) + 1, 10**9))
    await app.commit(await listing.adding(app, where, next(n for n in names if n not in taken)))
    await app.go(app.route.screen, focus=pointer((*where, len(taken), "id")))


@action
async def remove_item(app: App, event: Event) -> None:
    """Remove the item at `data-path`."""
    *where, at = json.loads(event.data["path"])
    await app.commit(await listing.removing(app, tuple(where), at))
    app.errors.clear()
    app.render()  # At once: until then, the later items' controls name the wrong places.
    app.notify(_("Removed."), undo=True)
