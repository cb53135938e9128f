"""What a history says that everything but the episodes should be."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from evalcore.errors import InputError, RefusedError
from evalcore.history.canonical import canonical
from evalcore.history.graph import Graph
from evalcore.history.paths import value_at, values_at, with_values
from evalcore.i18n import _
from evalcore.record import FORMAT, Record
from evalcore.record.base import Model
from evalcore.record.operation import Path
from evalcore.record.validation import pointer, quoted, validate

_WHOLE = ("plan", "policies")
"""Parts that are never pieced together from two copies."""
_REMARKS = {("run", "title"), ("run", "owner"), ("run", "notes"), ("run", "countReason")}
"""Where two copies say different things, both are kept."""


def distinct(values: Sequence[Any]) -> list[Any]:
    """Each value once, in an order that depends on the values alone."""
    if len(values) == 1:
        return list(values)
    by_form = {canonical(value): value for value in values}
    return [by_form[form] for form in sorted(by_form)]


def _without_defaults(value: Any) -> Any:
    if isinstance(value, Model):
        fields = type(value).model_fields
        said = {name: v for name, v in vars(value).items() if v != fields[name].default}
        return {name: _without_defaults(v) for name, v in said.items()}
    return list(map(_without_defaults, value)) if isinstance(value, tuple) else value


def meaning(part: str, value: Any) -> Any:
    """A part without the fields that only spell out a default, as one script does and another not.

    >>> meaning("plan", {"seed": 7, "rerunErrors": False, "scenes": []})
    {'seed': 7}
    """
    try:
        record = validate(Record, {"format": FORMAT, part: value})
    except InputError:  # From a history that was edited.
        return value
    return _without_defaults(getattr(record, part)) or None


def _pieces(part: str, value: Any) -> dict[str, Any]:
    """A part as the pieces that two copies can change apart: its fields, or its items by id."""
    if part not in _WHOLE and isinstance(value, dict):
        return value
    if part not in _WHOLE and isinstance(value, list):
        return {str(value_at(item, ("id",))): item for item in value}
    return {} if value is None else {"": value}


def _combined(path: Path, values: Sequence[Any]) -> Any:
    """One value from those that copies gave a piece. A clock never decides."""
    first, *others = given = distinct([value for value in values if value is not None] or [None])
    if path[0] in _WHOLE and others:
        meant = meaning(str(path[0]), first)
        others = [other for other in others if meaning(str(path[0]), other) != meant]
    if not others:
        return first
    if path == ("run", "date"):
        return min(map(str, given))
    if path in _REMARKS:
        return " / ".join(map(str, given))
    if path[0] not in _WHOLE and all(isinstance(value, dict) for value in given):
        names = sorted({name for value in given for name in value})
        return {n: _combined((*path, n), [value.get(n) for value in given]) for n in names}
    message = _("The copies differ at %(path)s: %(first)s and %(second)s. Make them agree first.")
    values_shown = {"first": quoted(first), "second": quoted(others[0])}
    raise RefusedError(message % {"path": pointer(filter(None, path)), **values_shown})


class HeaderReplay:
    """Each part of the header, as it stood for any operation."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._parts: defaultdict[str, dict[int, Any]] = defaultdict(dict)
        self._pieces: defaultdict[str, dict[str, dict[int, Any]]] = defaultdict(dict)
        self.jumps: list[tuple[int, Path]] = []
        """Changes whose old value is not what the history before them had left there."""
        for at, operation in enumerate(graph.history):
            for part in dict.fromkeys(str(change.path[0]) for change in operation.changes):
                if part != "episodes":
                    self._apply(part, at)

    def _apply(self, part: str, at: int) -> None:
        before = self.part(part, at)
        changes = [c for c in self._graph.history[at].changes if str(c.path[0]) == part]
        found = zip(changes, values_at(before, [c.path[1:] for c in changes]), strict=True)
        self.jumps += [(at, c.path) for c, old in found if (old or None) != (c.old or None)]
        self._parts[part][at] = value = with_values(before, [(c.path[1:], c.new) for c in changes])
        old, new = _pieces(part, before), _pieces(part, value)
        for name in old | new:
            if old.get(name) != new.get(name):
                self._pieces[part].setdefault(name, {})[at] = new.get(name)

    def part(self, part: str, seen_from: int) -> Any:
        """One part, as the operation at `seen_from` found it."""
        versions = self._parts[part]
        latest = [versions[at] for at in self._graph.latest(list(versions), seen_from)]
        if len(latest) < 2:
            return next(iter(latest), None)
        pieces = {}
        for name, writes in self._pieces[part].items():
            values = [writes[at] for at in self._graph.latest(list(writes), seen_from)]
            if (value := _combined((part, name), values)) is not None:
                pieces[name] = value
        if part in _WHOLE:
            return pieces.get("")
        return list(pieces.values()) if any(isinstance(v, list) for v in latest) else pieces

    def header(self) -> dict[str, Any]:
        """Every part as it should stand now."""
        parts = {part: self.part(part, self._graph.end) for part in list(self._parts)}
        return {name: part for name, part in parts.items() if part}
