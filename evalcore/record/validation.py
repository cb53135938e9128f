"""Turning plain data into models, or into a message that names the cause and the place."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails, from_json

from evalcore.errors import InputError
from evalcore.i18n import N_, _
from evalcore.limits import MAX_EPISODES, MAX_NESTING
from evalcore.record.base import Model
from evalcore.record.fields import fields_of, model_at
from evalcore.record.manifest import FORMAT, Record
from evalcore.record.operation import Path

M = TypeVar("M", bound=Model)

_BATCH = 1000
_SHOWN = 5
_NOT_WHOLE = N_("%(value)s is not a whole number.")
_NOT_NUMBER = N_("%(value)s is not a number.")
_NOT_FLAG = N_("%(value)s is not true or false.")
_NOT_LIST = N_("%(value)s is not a list.")
_NOT_OBJECT = N_("%(value)s is not an object.")
_TOO_LONG = N_("This is over the limit of %(max_length)s.")
_PROBLEMS = {
    "missing": N_("This is required."),
    "string_too_short": N_("This is required."),
    "string_too_long": _TOO_LONG,
    "too_long": _TOO_LONG,
    "string_type": N_("%(value)s is not text."),
    "int_type": _NOT_WHOLE,
    "int_parsing": _NOT_WHOLE,
    "int_from_float": _NOT_WHOLE,
    "float_type": _NOT_NUMBER,
    "float_parsing": _NOT_NUMBER,
    "finite_number": N_("%(value)s is not a finite number."),
    "bool_type": _NOT_FLAG,
    "bool_parsing": _NOT_FLAG,
    "list_type": _NOT_LIST,
    "tuple_type": _NOT_LIST,
    "dict_type": _NOT_OBJECT,
    "model_type": _NOT_OBJECT,
    "greater_than_equal": N_("%(value)s is below the least value, %(ge)g."),
    "less_than_equal": N_("%(value)s is above the greatest value, %(le)g."),
    "literal_error": N_("%(value)s is not one of %(expected)s."),
    "extra_forbidden": N_("This key is unknown."),
    "iso_time": N_("%(value)s is not a date like 2027-01-31 or 2027-01-31T14:05:00+08:00."),
    "json_value": N_("This must be a JSON value whose numbers are finite."),
    "too_deep": N_("This is nested more than %(depth)s levels deep."),
}


def pointer(path: Iterable[str | int]) -> str:
    """A path as a JSON pointer.

    >>> pointer(["episodes", 3, "a/b"])
    '/episodes/3/a~1b'
    """
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)


def quoted(value: object) -> str:
    """A value as a message shows it: in quotes, on one line, and short."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "…"


def _nearest(problem: ErrorDetails, model: type[Model]) -> str | None:
    from difflib import get_close_matches

    *parent, name = problem["loc"] or ("",)
    owner = model_at(model, tuple(parent))
    fields = fields_of(owner) if owner else {}
    if problem["type"] == "extra_forbidden":
        given, known = str(name), list(fields)
    elif problem["type"] == "literal_error" and name in fields:
        given, known = quoted(problem["input"]), list(fields[str(name)].choices)
    else:
        return None
    folded = {option.lower(): option for option in known}
    return next((folded[m] for m in get_close_matches(given[:100].lower(), folded, 1)), None)


def explain(problem: ErrorDetails, model: type[Model]) -> str:
    """What is wrong with one value of `model`, without its place."""
    if problem["type"] not in _PROBLEMS:
        return problem["msg"].removeprefix("Value error, ")
    values = {"value": quoted(problem["input"]), "depth": MAX_NESTING, **problem.get("ctx", {})}
    message = _(_PROBLEMS[problem["type"]], **values)
    if nearest := _nearest(problem, model):
        message += " " + _("Did you mean %(name)s?", name=nearest)
    return message


def validate(
    model: type[M], data: Any, place: Callable[[Path], str] = pointer, *, lax: bool = False
) -> M:
    """Make a model from plain data.

    `place` names a path for the reader of the message. With `lax`, numbers and flags may be
    given as text, as they are in a cell or a form.
    """
    try:
        return model.model_validate(data, strict=False if lax else None)
    except ValidationError as error:
        problems = error.errors(include_url=False)
    lines = [f"{place(p['loc']) or '/'}: {explain(p, model)}" for p in problems[:_SHOWN]]
    if len(problems) > _SHOWN:
        lines.append(_("Further problems: %(count)s.", count=len(problems) - _SHOWN))
    raise InputError("\n".join(lines))


def parse_json(text: str | bytes) -> Any:
    """Plain data from JSON text. `NaN` is let through, for a model to refuse with its path."""
    try:
        return from_json(text)
    except ValueError as error:
        if "EOF while parsing" in str(error):
            raise InputError(_("The JSON is cut off: %(detail)s.", detail=error)) from None
        raise InputError(_("This is not valid JSON: %(detail)s.", detail=error)) from None


def to_record(data: Any) -> Record:
    """Make a record from a parsed manifest."""
    given = data.get("format") if isinstance(data, dict) else None
    name, _slash, number = str(given).partition("/")
    if name == "evalcore" and given != FORMAT and number.lstrip("0").isdecimal():
        raise InputError(
            _(
                "/format: %(given)s is a newer format than this evalcore reads (%(known)s). "
                "Open it with a newer evalcore.",
                given=quoted(given),
                known=FORMAT,
            )
        )
    return validate(Record, data)


def consumed(data: Any) -> Record:
    """`to_record`, turning long lists into models in place, so that memory never holds both."""
    # After a problem the rest stays as it is, for the check of the whole to name its place.
    with suppress(InputError):
        for part in ("episodes", "history") if isinstance(data, dict) else ():
            items = data.get(part)
            if isinstance(items, list) and _BATCH < len(items) <= MAX_EPISODES:
                for at in range(0, len(items), _BATCH):
                    some = to_record({"format": FORMAT, part: items[at : at + _BATCH]})
                    items[at : at + _BATCH] = getattr(some, part)
    return to_record(data)
