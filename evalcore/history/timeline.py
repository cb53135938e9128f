"""The milestones of a history, kept up to date one operation at a time."""

from collections.abc import Sequence

from evalcore.history.amendments import changes_method
from evalcore.record import Operation


class Timeline:
    """Where a history stands. `advance` reads only the operations that are new to it."""

    def __init__(self, history: Sequence[Operation] = ()) -> None:
        self.heads: set[str] = set()
        """The operations that no other names as a parent: several after a merge."""
        self.lock: Operation | None = None
        self.seal: Operation | None = None
        self.results_before_lock = False
        self.method_changes: list[Operation] = []
        """Operations that changed the method after the lock, less those that were undone."""
        self._read = 0
        self.advance(history)

    def advance(self, history: Sequence[Operation]) -> None:
        """Take in the operations added since the last call."""
        for operation in history[self._read :]:
            self.heads.difference_update(operation.parents)
            self.heads.add(operation.hash)
            self._note(operation)
        self._read = len(history)

    def _note(self, operation: Operation) -> None:
        if operation.kind == "SEAL":
            self.seal = self.seal or operation
        elif operation.kind == "LOCK":
            self.lock = self.lock or operation
        elif self.lock is None:
            touched = any(change.path[0] == "episodes" for change in operation.changes)
            self.results_before_lock |= touched or bool(operation.digests)
        elif operation.undoes:
            self.method_changes = [op for op in self.method_changes if op.hash != operation.undoes]
        elif any(map(changes_method, operation.changes)):
            self.method_changes.append(operation)
