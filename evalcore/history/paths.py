"""Reading and setting the value at a path in plain JSON data.

A step into an object is a key. A step into a list is a position, or the `id` of an item, which
still names the same item after a merge. Setting `None` removes the value, and any object or
list that this leaves empty.
"""

from collections.abc import Collection, Sequence
from typing import Any

from evalcore.record.operation import Path


def _position(items: list[Any], step: str | int) -> int:
    if isinstance(step, int):
        return step if 0 <= step < len(items) else len(items)
    ids = (item.get("id") if isinstance(item, dict) else None for item in items)
    return next((at for at, name in enumerate(ids) if name == step), len(items))


def value_at(data: Any, path: Path) -> Any:
    """The value at `path`, or `None`.

    >>> value_at({"tasks": [{"id": "cube", "episodes": 5}]}, ("tasks", "cube", "episodes"))
    5
    """
    for step in path:
        if isinstance(data, list):
            at = _position(data, step)
            data = data[at] if at < len(data) else None
        else:
            data = data.get(step) if isinstance(data, dict) else None
    return data


def with_value(data: Any, path: Path, value: Any) -> Any:
    """A copy of `data` with the value at `path` set. `data` itself is not changed.

    A missing container becomes a list if the step into it is a position, or the id of `value`.

    >>> with_value(None, ("tasks", "cube"), {"id": "cube"})
    {'tasks': [{'id': 'cube'}]}
    """
    if not path:
        return value
    step, rest = path[0], path[1:]
    names_value = not rest and isinstance(value, dict) and value.get("id") == step
    if isinstance(data, list) or (data is None and (isinstance(step, int) or names_value)):
        items = list(data or ())
        at = _position(items, step)
        item = with_value(items[at] if at < len(items) else None, rest, value)
        items[at : at + 1] = [] if item is None else [item]
        return items or None
    fields = dict(data) if isinstance(data, dict) else {}
    fields[step] = with_value(fields.get(step), rest, value)
    if fields[step] is None:
        del fields[step]
    return fields or None


def _by_id(data: Any, paths: Collection[Path]) -> dict[str | int, Any] | None:
    """A list as a mapping, if the paths name its items by id and each id names one."""
    if isinstance(data, list) and all(path and isinstance(path[0], str) for path in paths):
        items = {value_at(item, ("id",)): item for item in data}
        return items if len(items) == len(data) else None
    return None


def values_at(data: Any, paths: Collection[Path]) -> list[Any]:
    """`value_at` for many paths, without searching a long list for each."""
    data = _by_id(data, paths) or data
    return [value_at(data, path) for path in paths]


def with_values(data: Any, edits: Sequence[tuple[Path, Any]]) -> Any:
    """`with_value` for many edits in turn, without copying a long list for each."""
    data = with_value(data, *edits[0])
    items = _by_id(data, [path for path, _value in edits[1:]]) if edits[1:] else None
    for path, value in edits[1:]:
        if items is None:
            data = with_value(data, path, value)
        else:
            items[path[0]] = with_value(items.get(path[0]), path[1:], value)
    return data if items is None else [item for item in items.values() if item is not None] or None
