"""A sheet's counts of interventions, retries and so on, as events."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

from evalcore.checks.findings import listed
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.readers.bulk import Values
from evalcore.readers.columns import Columns
from evalcore.readers.headers import COUNTED_EVENTS

_MOST_EVENTS = 1000
_PATHS = {"interventions": "HUMAN_ASSIST", "resets": "RESET", "retries": "RETRY"}


def add_events(columns: Columns, values: Values) -> None:
    """Each count becomes that many events. It says nothing of the kinds that were not counted."""
    counts = {name: columns.values(name) for name in COUNTED_EVENTS if name in columns.places}
    if not counts or "events" in values:
        return
    rows = list(zip(*counts.values(), strict=True))
    kinds: dict[tuple[Any, ...], list[str] | None] = {}
    events: dict[tuple[Any, ...], list[dict[str, str]] | None] = {}
    for row in dict.fromkeys(rows):
        given = {name: times for name, times in zip(counts, row, strict=True) if times is not None}
        for name, times in given.items():
            if not 0 <= times <= _MOST_EVENTS:
                problem = _("%(value)s is not a count.", value=times)
                raise InputError(f"{columns.place(rows.index(row), name)}: {problem}")
        kinds[row] = [COUNTED_EVENTS[name] for name in given] or None
        listing = [{"kind": COUNTED_EVENTS[n]} for n, times in given.items() for _i in range(times)]
        events[row] = listing if given else None
    values["events"] = list(map(events.__getitem__, rows))
    values["eventKinds"] = list(map(kinds.__getitem__, rows))
    paths = list(values.get("recoveryPath") or [None] * len(rows))
    for name, path in _PATHS.items():
        for index in compress(range(len(rows)), counts.get(name, ())):
            paths[index] = paths[index] or path
    values["recoveryPath"] = paths


def mark_helped(columns: Columns, values: Values) -> Iterator[str]:
    """A sheet's "success" says that the task got done. Beside an intervention, that is help."""
    if "interventions" not in columns.places or "outcome" not in values:
        return
    outcomes = values["outcome"] = list(values["outcome"])
    touched = compress(range(len(outcomes)), columns.values("interventions"))
    helped = [index for index in touched if outcomes[index] == "SUCCESS"]
    for index in helped:
        outcomes[index] = "OPERATOR_ASSIST"
    if helped:
        rows = listed(columns.grid.numbers[index] for index in helped)
        yield _("Help is not success, so these rows count as helped: %(rows)s.", rows=rows)
