"""The drafts in this browser: listing, opening and deleting them, one writing tab for each."""

import json
from collections.abc import Callable
from typing import Any

from js import browser
from pyodide.ffi import JsException, create_proxy

from evalcore.errors import RefusedError
from evalcore.history.journal import replay
from evalcore.i18n import _
from evalcore.record import Record
from web.draft import Draft


class Shelf:
    """`elsewhere` is called with a draft's id when another tab changes it or takes it over."""

    def __init__(self, elsewhere: Callable[[str], None]) -> None:
        self.metas: list[dict[str, Any]] = []
        """The drafts, the last changed first, as of the last `refresh`."""
        self.refused = False
        """Whether the browser gives this page no storage."""
        self.held: dict[str, Draft] = {}
        """The open draft, and any that could not be stored."""
        self._elsewhere = elsewhere
        self._lost = create_proxy(self._lose)
        browser.tabs.listen(create_proxy(elsewhere))

    async def refresh(self) -> None:
        """Read the list again."""
        try:
            stored, self.refused = [json.loads(m) for m in await browser.storage.drafts()], False
        except JsException:
            stored, self.refused = [], True
        metas = {meta["id"]: meta for meta in stored}
        metas |= {name: draft.described() for name, draft in self.held.items() if draft.unstored}
        self.metas = sorted(metas.values(), key=lambda meta: meta.get("changed", ""), reverse=True)

    async def add(self, draft: Draft) -> None:
        """Store a new draft, as its writer."""
        self.held[draft.id] = draft
        await browser.tabs.claim(draft.id, False, self._lost)
        await draft.stored()

    async def read(self, name: str) -> Draft | None:
        """A draft as it is stored, to read only."""
        await self.refresh()
        meta = next((meta for meta in self.metas if meta["id"] == name), None)
        rows = (await browser.storage.rows(name)).split("\n") if meta and not self.refused else []
        if meta is None or not any(rows):
            return None
        draft = Draft(meta, replay(rows), len(rows))
        draft.writer = False
        return draft

    async def record(self, name: str) -> Record:
        """The record of any draft."""
        draft = self.held.get(name) or await self.read(name)
        if draft is None:
            raise RefusedError(_("That draft is not in this browser."))
        return draft.record

    async def open(self, name: str, *, take_over: bool = False) -> Draft | None:
        """A draft, as its writer if no other tab is."""
        known = self.held.get(name)
        if known and (known.writer or known.unstored):
            return known
        # Claim first, so that nothing is added between reading the rows and writing the next.
        writer = await browser.tabs.claim(name, take_over, self._lost)
        draft = None
        try:
            draft = await self.read(name)
        finally:
            if draft is None:
                self._close(name)
        if draft:
            draft.writer = writer
            self.held[name] = draft
        return draft

    def put_away(self, keep: str) -> None:
        """Let go of every other draft that is safely stored."""
        for name, draft in list(self.held.items()):
            if name != keep and not draft.unstored:
                self._close(name)

    async def delete(self, *names: str) -> None:
        """Remove drafts for good. Another tab that has one open loses it too."""
        for name in names:
            self._close(name)
            await browser.tabs.claim(name, True, self._lost)
            if not self.refused:
                await browser.storage.remove(name)
                await browser.storage.putSetting(f"autosave {name}", None)
            self._close(name)
            browser.tabs.announce(name)
        await self.refresh()

    def _close(self, name: str) -> None:
        if draft := self.held.pop(name, None):
            draft.closed = True
        browser.tabs.release(name)

    def _lose(self, name: str) -> None:
        if draft := self.held.get(name):
            draft.writer = False
            self._elsewhere(name)
