"""What every model shares: absent and null both mean "not recorded", and types are strict."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import repeat
from math import isfinite
from types import NoneType
from typing import Annotated, Any, Self, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetPydanticSchema,
)
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from evalcore.limits import MAX_NESTING, MAX_NUMBER, MAX_TEXT

_UNTRACKED: set[str] = set()


def _recorded(values: dict[str, Any]) -> tuple[dict[str, Any], None, set[str]]:
    if None in values.values():
        values = {name: value for name, value in values.items() if value is not None}
    return values, None, _UNTRACKED


def _optional(field: core_schema.ModelField) -> core_schema.TypedDictField:
    schema: Any = field["schema"]
    required = schema["type"] != "default"
    if not required:
        schema = schema["schema"]
        if schema["type"] != "nullable":
            schema = core_schema.nullable_schema(schema)
    return core_schema.typed_dict_field(schema, required=required, metadata=field.get("metadata"))


class Model(BaseModel):
    # An instance holds only the fields that were recorded and reads the rest from its class.
    # So it is written back exactly as it came, whatever the defaults are by then, and a
    # typical episode costs its nine fields in time and memory, not all forty.

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        for name, field in cls.model_fields.items():
            if not field.is_required():
                setattr(cls, name, field.default)

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: type[BaseModel], handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        schema = handler(source)
        model: Any = handler.resolve_ref_schema(schema)
        if model["schema"]["type"] == "model-fields":
            fields = {name: _optional(field) for name, field in model["schema"]["fields"].items()}
            model["schema"] = core_schema.no_info_after_validator_function(
                _recorded, core_schema.typed_dict_schema(fields, extra_behavior="forbid")
            )
        return schema

    @classmethod
    def trusted(cls, **fields: Any) -> Self:
        """An instance from values that are already valid, without checking them again."""
        values = {name: fields.get(name) for name in cls.model_fields}
        return cls.all_trusted([_recorded(values)[0]])[0]

    @classmethod
    def all_trusted(cls, rows: Sequence[dict[str, Any]]) -> list[Self]:
        """An instance for each row, which has valid values, in order, and none that is `None`."""
        models: list[Self] = list(map(object.__new__, repeat(cls, len(rows))))
        for slot, values in (
            ("__dict__", rows),
            ("__pydantic_fields_set__", repeat(_UNTRACKED)),
            ("__pydantic_extra__", repeat(None)),
            ("__pydantic_private__", repeat(None)),
        ):
            deque(map(object.__setattr__, models, repeat(slot), values), 0)
        return models

    def __repr_args__(self) -> Iterable[tuple[str, Any]]:
        return vars(self).items()

    def dump(self) -> dict[str, Any]:
        """The recorded fields as plain JSON values."""
        return self.model_dump(mode="json")

    def changed(self, **fields: Any) -> Self:
        """A validated copy with these fields set, or cleared by `None`."""
        return self.model_validate(vars(self) | fields)


def about(title: str, help: str | None = None, default: Any = None) -> Any:
    """An optional field, with the label and the line of help that forms and the schema show."""
    return Field(default=default, title=title, description=help)


@dataclass(frozen=True, eq=False)
class Words:
    """People's words for the values of the `Literal` that this annotates."""

    of: Mapping[str, str]


def _iso(text: str) -> str:
    try:
        if text.strip():
            datetime.fromisoformat(text)
    except ValueError:
        raise PydanticCustomError("iso_time", "not an ISO 8601 date or time") from None
    return text


def _list_schema(source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    return core_schema.list_schema(handler.generate_schema(get_args(source)[0]))


def _plain_json(extra: dict[str, Any]) -> dict[str, Any]:
    level: Collection[Any] = extra.values()
    for _depth in range(MAX_NESTING):
        deeper: list[Any] = []
        for value in level:
            if isinstance(value, (str, int, NoneType)):
                continue
            if isinstance(value, (list, dict)):
                deeper += value.values() if isinstance(value, dict) else value
            elif not (isinstance(value, float) and isfinite(value)):
                raise PydanticCustomError("json_value", "not a JSON value with finite numbers")
        if not deeper:
            return extra
        level = deeper
    raise PydanticCustomError("too_deep", "nested too deeply")


def _whole(value: Any) -> Any:
    """JSON has one kind of number, so 5.0 is 5. Past 2**53, a float may have lost digits."""
    exact = type(value) is float and value.is_integer() and abs(value) < 2**53
    return int(value) if exact else value


_WHOLE = BeforeValidator(_whole)
Text = Annotated[str, Field(strict=True, max_length=MAX_TEXT)]
Id = Annotated[str, Field(strict=True, min_length=1, max_length=MAX_TEXT)]
Flag = Annotated[bool, Field(strict=True)]
Integer = Annotated[int, Field(strict=True), _WHOLE]
Count = Annotated[int, Field(strict=True, ge=0, le=MAX_NUMBER), _WHOLE]
Positive = Annotated[int, Field(strict=True, ge=1, le=MAX_NUMBER), _WHOLE]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Amount = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=MAX_NUMBER)]
Fraction = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=0, le=1)]
# Times stay text, so that the offset, or its absence, is kept as it was written.
Time = Annotated[str, Field(strict=True), AfterValidator(_iso)]
Json = Any
Extra = Annotated[dict[str, Json], AfterValidator(_plain_json)]
T = TypeVar("T")
# A list that only the ledger may change. Plain `Sequence` would be validated in Python.
Many = Annotated[Sequence[T], GetPydanticSchema(_list_schema)]
