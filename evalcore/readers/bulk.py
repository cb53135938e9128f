"""Many episodes at once, checked one column at a time.

That is several times faster than checking each episode, which looks for all forty of its fields.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from types import GenericAlias
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError

from evalcore.limits import MAX_EPISODES
from evalcore.record import FORMAT, Episode, Record
from evalcore.record.operation import Path
from evalcore.record.validation import pointer, validate

Values = dict[str, Sequence[Any]]
"""The values of each field, with `None` for "not recorded"."""

_FEW = 2000
_BATCH = 512


def objects(columns: Mapping[str, Sequence[Any]], count: int) -> list[dict[str, Any]]:
    """Columns as rows, without the values that are `None`.

    >>> objects({"a": [1, 2], "b": [None, 0]}, 2)
    [{'a': 1}, {'a': 2, 'b': 0}]
    """
    rows: list[dict[str, Any]] = []
    # A batch stays in the processor's cache while each column is added to it.
    for start in range(0, count, _BATCH):
        batch: list[dict[str, Any]] = [{} for _row in range(min(_BATCH, count - start))]
        for name, column in columns.items():
            for row, value in zip(batch, column[start : start + _BATCH], strict=True):
                if value is not None:
                    row[name] = value
        rows += batch
    return rows


@cache
def _checker(name: str) -> Callable[[Sequence[Any]], Sequence[Any]]:
    field = Episode.model_fields[name]
    kind: Any = Annotated[field.annotation, None, *field.metadata]
    column: Any = GenericAlias(list, kind if field.is_required() else kind | None)
    return TypeAdapter[Sequence[Any]](column).validate_python


def episodes_of(
    values: Values, place: Callable[[Path], str] = pointer, valid: Collection[str] = ()
) -> Sequence[Episode]:
    """An episode for each row. The fields in `valid` are known to be, and are not checked."""
    count = len(values.get("id") or next(iter(values.values()), ()))
    if _FEW < count <= MAX_EPISODES and "id" in values:
        names = [name for name in Episode.model_fields if name in values]
        try:
            checked = {n: values[n] if n in valid else _checker(n)(values[n]) for n in names}
        except ValidationError:
            pass  # The check of whole episodes words the problem.
        else:
            return Episode.all_trusted(objects(checked, count))
    return validate(Record, {"format": FORMAT, "episodes": objects(values, count)}, place).episodes
