"""The names that tasks and policies had at the lock, which slot ids and keys go on using."""

from collections.abc import Iterable
from itertools import dropwhile

from evalcore.record import Record
from evalcore.record.operation import Path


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
