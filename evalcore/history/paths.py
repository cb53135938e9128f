"""Reading and setting the value at a path in plain JSON data.

A step into an object is a key. A step into a list is a position, or the `id` of an item, which
still names the same item after a merge. Setting `None` removes the value, and any object or
list that this leaves empty.
"""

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
