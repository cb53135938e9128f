"""The tasks and the names that a plan had at the lock, which a schedule goes on using."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile

from evalcore.errors import InputError
from evalcore.history.paths import with_value
from evalcore.record import Change, Plan, Record
from evalcore.record.operation import Path
from evalcore.record.validation import validate


def locked_names(record: Record, where: Path, names: Iterable[str]) -> dict[str, str]:
    """For each of today's names in the list at `where`, the name that it first had."""
    first: dict[str, str] = {}
    for operation in dropwhile(lambda each: each.kind != "LOCK", record.history):
        for change in operation.changes:
            renames = change.path[-1] == "id" and change.path[:-2] == where
            if renames and isinstance(change.old, str) and isinstance(change.new, str):
                first[change.new] = first.pop(change.old, change.old)
    taken = set(first.values())

    def unused(name: str) -> str:
        # A later item may be given the name that a renamed one left behind.
        while name in taken:
            name += "+"
        taken.add(name)
        return name

    return {name: first.get(name) or unused(name) for name in dict.fromkeys(names)}


def changes_trials(change: Change) -> bool:
    """Whether the change can add trials to a schedule, or drop some."""
    path = change.path
    return path[:2] == ("plan", "tasks") and path[3:4] in ((), ("episodes",), ("scenes",))


def earlier_tasks(record: Record) -> Iterator[Record]:
    """The record with its tasks as before each such change since the lock, the latest first."""
    history = record.history
    lock = next((at for at, each in enumerate(history) if each.kind == "LOCK"), len(history))
    data = None
    for at in reversed(range(lock + 1, len(history))):
        changes = [change for change in history[at].changes if change.path[0] == "plan"]
        for change in reversed(changes):
            data = with_value(data or record.plan.dump(), change.path[1:], change.old)
        if any(map(changes_trials, changes)):
            with suppress(InputError):  # The history was edited, which is a finding of its own.
                then = {"plan": validate(Plan, data or {}), "history": history[:at]}
                yield Record.trusted(**vars(record) | then)
