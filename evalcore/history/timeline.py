"""The milestones of a history, kept up to date one operation at a time."""

from collections.abc import Iterator, Sequence

from evalcore.history.amendments import amends, changes_method
from evalcore.record import Change, Operation


def taking_back(operation: Operation) -> tuple[Change, ...]:
    """The changes that undo an operation."""
    return tuple(Change(path=c.path, old=c.new, new=c.old) for c in reversed(operation.changes))


def _only_unblinds(operation: Operation) -> bool:
    """It reveals the key of a blind record and names policies, or only names those left blank."""
    reveals = any(c.path == ("blind",) and c.old for c in operation.changes)
    return not operation.digests and all(
        (c.path == ("blind",) and reveals)
        or (c.path[2:] == ("policyId",) and (reveals or not c.old))
        for c in operation.changes
    )


def _backwards(history: Sequence[Operation], end: int) -> Iterator[Operation]:
    return map(history.__getitem__, reversed(range(end)))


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
        for at, operation in enumerate(history[self._read :], self._read):
            for parent in operation.parents:
                self.heads.pop(parent, None)
            self._note(operation, _backwards(history, at))
            self.heads[operation.hash] = operation
        self._read = len(history)

    def _note(self, operation: Operation, earlier: Iterator[Operation]) -> None:
        """An operation is judged by what it changes: its kind alone could hide an amendment."""
        # By descent and not by order: a merged copy may have gone on without the lock.
        locked = not self._under_lock.isdisjoint(operation.parents)
        if locked or operation.kind == "LOCK":
            self._under_lock.add(operation.hash)
        elif operation.digests or any(c.path[0] == "episodes" for c in operation.changes):
            self.results_before_lock = True
        self.adoptions += operation.kind == "ADOPT"
        if operation.kind == "LOCK":
            self.lock = self.lock or operation
        if operation.undoes and self._is_undo(operation, earlier):
            self._forget(operation.undoes)
        elif operation.kind == "SEAL" and not (operation.changes or operation.digests):
            self._note_seal(operation, earlier)
        elif operation.kind != "UNBLIND" or not _only_unblinds(operation):
            self._note_change(operation, locked)

    def _is_undo(self, operation: Operation, earlier: Iterator[Operation]) -> bool:
        if operation.digests or operation.parents != (operation.undoes,):
            return False
        undone = next((op for op in earlier if op.hash == operation.undoes), None)
        unsealed = not self.seal or operation.undoes in self.after_seal
        return unsealed and undone is not None and operation.changes == taking_back(undone)

    def _note_seal(self, seal: Operation, earlier: Iterator[Operation]) -> None:
        """What another copy did meanwhile stands before the seal, but is not covered by it."""
        if self.seal:
            return
        self.seal, covered, beside = seal, set(seal.parents), []
        for operation in earlier if self.heads else ():
            if operation.hash in covered:
                covered.update(operation.parents)
            elif operation.changes or operation.digests:
                beside.append(operation)
        self.after_seal = {operation.hash: operation for operation in reversed(beside)}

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
