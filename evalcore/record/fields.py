"""What the models say of their fields, for forms, columns and messages."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from evalcore.record.base import Model, Words

Shape = Literal["text", "integer", "number", "flag", "choice", "list", "map", "part"]
_SHAPES: dict[Any, Shape] = {str: "text", int: "integer", float: "number", bool: "flag"}


@dataclass(frozen=True)
class FieldFacts:
    """One field. `label`, `help` and the words in `choices` are still to be translated."""

    name: str
    label: str
    help: str
    default: Any
    shape: Shape
    choices: Mapping[str, str]
    model: type[Model] | None
    """The model of a part, or of a list's items."""


def _unwrap(annotation: Any, notes: list[Any]) -> Any:
    while get_origin(annotation) in (Annotated, Union, UnionType):
        inner, *rest = (arg for arg in get_args(annotation) if arg is not NoneType)
        notes += rest
        annotation = inner
    return annotation


def _model(annotation: Any) -> type[Model] | None:
    is_model = get_origin(annotation) is None and isinstance(annotation, type)
    return annotation if is_model and issubclass(annotation, Model) else None


@cache
def fields_of(model: type[Model]) -> dict[str, FieldFacts]:
    """The model's fields, in order."""
    found = {}
    for name, field in model.model_fields.items():
        notes = list(field.metadata)
        kind = _unwrap(field.annotation, notes)
        origin, part = get_origin(kind), _model(kind)
        choices: Mapping[str, str] = {}
        shape: Shape
        if origin is Literal:
            words = (note.of for note in notes if isinstance(note, Words))
            shape, choices = "choice", next(words, {value: value for value in get_args(kind)})
        elif origin is dict:
            shape = "map"
        elif origin:
            shape, part = "list", _model(_unwrap(get_args(kind)[0], []))
        else:
            shape = _SHAPES.get(kind, "part")
        default = None if field.is_required() else field.default
        label, text = field.title or name, field.description or ""
        found[name] = FieldFacts(name, label, text, default, shape, choices, part)
    return found


def model_at(model: type[Model], path: tuple[str | int, ...]) -> type[Model] | None:
    """The model of the part at `path`. List positions and ids in it are passed over."""
    steps = iter(path)
    for step in steps:
        field = fields_of(model).get(str(step))
        if field is None or field.model is None:
            return None
        model = field.model
        if field.shape == "list":
            next(steps, None)
    return model
