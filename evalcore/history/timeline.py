"""The milestones of a history, kept up to date one operation at a time."""

from collections.abc import Sequence

from evalcore.history.amendments import amends, changes_method
from evalcore.record import Operation


class Timeline:
    """Where a history stands. `advance` reads only the operations that are new to it."""

    def __init__(self, history: Sequence[Operation] = ()) -> None:
        self.heads: dict[str, Operation] = {}
        """By hash, the operations that no other names as a parent: several after a merge."""
        self.lock: Operation | None = None
        self.seal: Operation | None = None
        self.results_before_lock = False
        self.amendments: list[Operation] = []
        """What changed the method or a result after the lock, less what was undone."""
        self.method_changes: list[Operation] = []
        """What changed the method after the lock, less what was undone."""
        self.after_seal: dict[str, Operation] = {}
        self.adoptions = 0
        self._under_lock: set[str] = set()
        self._read = 0
        self.advance(history)

    def advance(self, history: Sequence[Operation]) -> None:
        """Take in the operations added since the last call."""
        for operation in history[self._read :]:
            for parent in operation.parents:
                self.heads.pop(parent, None)
            self._note(operation)
            self.heads[operation.hash] = operation
        self._read = len(history)

    def _note(self, operation: Operation) -> None:
        # By descent and not by order: a merged copy may have gone on without the lock.
        locked = operation.kind == "LOCK" or not self._under_lock.isdisjoint(operation.parents)
        if locked:
            self._under_lock.add(operation.hash)
        elif operation.digests or any(c.path[0] == "episodes" for c in operation.changes):
            self.results_before_lock = True
        self.adoptions += operation.kind == "ADOPT"
        if operation.kind == "LOCK":
            self.lock = self.lock or operation
        elif operation.kind == "SEAL" and not self.seal:
            self.seal, self.after_seal = operation, dict(self.heads)
        elif operation.undoes and (not self.seal or operation.undoes in self.after_seal):
            self._forget(operation.undoes)
        elif operation.kind not in ("SEAL", "UNBLIND"):
            self._note_change(operation, locked)

    def _note_change(self, operation: Operation, locked: bool) -> None:
        if self.seal:
            self.after_seal[operation.hash] = operation
        if locked and any(map(changes_method, operation.changes)):
            self.method_changes.append(operation)
        amending = self.seal or operation.kind == "ADOPT"
        if amending or (locked and any(map(amends, operation.changes))):
            self.amendments.append(operation)

    def _forget(self, undone: str) -> None:
        self.after_seal.pop(undone, None)
        self.amendments = [op for op in self.amendments if op.hash != undone]
        self.method_changes = [op for op in self.method_changes if op.hash != undone]
