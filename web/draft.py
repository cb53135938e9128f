"""A record that is open in the page, and its rows in the browser's storage."""

import asyncio
import json
from collections import deque
from collections.abc import Iterable
from typing import Any

from js import browser
from pyodide.ffi import JsException

from evalcore.checks.assessment import Assessment
from evalcore.history.journal import entry_row, record_row
from evalcore.history.ledger import Entry, Ledger
from evalcore.record import Operation, Record
from web import host


def _episodes_in(operations: Iterable[Operation]) -> set[str]:
    ids: set[str] = set()
    for operation in operations:
        if operation.kind != "START":
            ids.update(str(c.path[1]) for c in operation.changes if c.path[0] == "episodes")
            ids.update(operation.digests or ())
    return ids


class Draft:
    """Changes apply at once and are queued for storage, so a failed write loses nothing."""

    def __init__(self, meta: dict[str, Any], ledger: Ledger, rows: int) -> None:
        self.id: str = meta["id"]
        self.meta = meta
        """What the list of drafts shows. `filed` is how many operations a file is known to hold."""
        self.rows = rows
        """How many rows are stored."""
        self.writer = True
        """Whether this tab may change it."""
        self.closed = False
        """Whether it was put away or deleted, after which storage is not this object's."""
        self.problem = ""
        """The browser's name for why the last write failed."""
        self.state: dict[str, Any] = {}
        """What screens keep while this draft is open. It is not stored."""
        self._queue: deque[str] = deque()
        self._writing = asyncio.Lock()
        self._follow(ledger)

    @classmethod
    def new(cls, record: Record) -> "Draft":
        """A draft that is still to be stored."""
        draft = cls({"id": host.new_id("d"), "filed": len(record.history)}, Ledger(record), 0)
        draft._queue.append(record_row(record))
        return draft

    @property
    def record(self) -> Record:
        """The record as it stands."""
        return self.ledger.record

    @property
    def unstored(self) -> bool:
        """Whether some change is not in the browser's storage."""
        return bool(self._queue)

    def replace(self, record: Record, *, filed: bool) -> None:
        """Go on from a merged record. `filed`: some file already holds all of it."""
        self.meta["filed"] = len(record.history) if filed else 0
        self._queue.append(record_row(record))
        self._follow(self.ledger.after_merge(record))

    def mark_filed(self, operations: int) -> None:
        """Note that a file holds the history up to this length."""
        self.meta["filed"] = operations
        self.unfiled = _episodes_in(self.record.history[operations:])

    async def stored(self) -> bool:
        """Write what is queued, and say whether all of it is on the disk."""
        async with self._writing:
            if not self._queue:
                return True
            try:
                while self._queue:
                    await browser.storage.append(self.id, self.rows, self._queue[0], self._meta())
                    self._queue.popleft()
                    self.rows += 1
            except JsException as error:
                self.problem = error.name
                self.writer &= error.name != "ConstraintError"
                return False
            self.problem = ""
            browser.tabs.announce(self.id)
            return True

    async def store_meta(self) -> None:
        """Store a change to `meta` alone. Without it, the page only asks for a download again."""
        if self.writer and not self.closed and await self.stored():
            try:
                await browser.storage.putMeta(self.id, self._meta())
            except JsException:
                return

    def described(self) -> dict[str, Any]:
        """`meta`, brought up to date."""
        run, episodes = self.record.run, len(self.record.episodes)
        facts = {"title": run.title or "", "run": run.id, "episodes": episodes}
        return self.meta | facts | {"unfiled": len(self.unfiled), "changed": host.now()}

    def _meta(self) -> str:
        return json.dumps(self.described())

    def _follow(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.assessment = Assessment(ledger.record)
        self.mark_filed(self.meta.get("filed", 0))
        ledger.listeners.append(self._changed)

    def _changed(self, entry: Entry, touched: list[int] | None) -> None:
        self._queue.append(entry_row(entry))
        most = touched is None or len(touched) > 1 + len(self.record.episodes) // 2
        self.assessment.update(self.record, None if most else touched)
        for name in _episodes_in([entry.operation]):
            (self.unfiled.add if name in self.ledger.positions else self.unfiled.discard)(name)
        if entry.operation.undoes and not entry.operation.changes:
            self.unfiled &= self.ledger.positions.keys()
