"""The page's state, and the loop from an event through an action to the screen."""

import asyncio
import json
import traceback
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import ContextVar
from dataclasses import dataclass
from inspect import isawaitable
from typing import Any, TypeVar

from js import browser
from pyscript import window

from evalcore.cell.names import changes_trials
from evalcore.cell.schedule import is_blind
from evalcore.checks.assessment import Assessment
from evalcore.checks.history import edited_outside
from evalcore.errors import EvalcoreError, ReasonNeededError, RefusedError
from evalcore.history.ledger import Edits, Ledger, Stamp
from evalcore.history.wording import changes_text
from evalcore.i18n import _, language
from evalcore.record import Operation, Record
from web import dialogs, host, navigation, rendering, waiting
from web.draft import Draft
from web.events import DismissedError, Event, Form, action_named
from web.route import Params, Route, address
from web.shelf import Shelf

T = TypeVar("T")

_NOTICE_S = 8

_signature: ContextVar[str | None] = ContextVar("signature", default=None)
"""The name that the action under way was signed with, if it was."""


@dataclass(frozen=True, eq=False)
class Notice:
    """A message over the screen. An error stays until the next action."""

    text: str
    error: bool = False
    undo: Operation | None = None


class App:
    """What actions and templates work with."""

    ask = staticmethod(dialogs.ask)
    progress = staticmethod(dialogs.progress)

    def __init__(self) -> None:
        self.route = Route()
        self.language = "en"
        self.operator = ""
        """Who runs the trials. Changes that nobody signs are made under this name."""
        self.last_signer = ""
        self.shelf = Shelf(lambda name: self.spawn(navigation.changed_elsewhere(self, name)))
        self.notice: Notice | None = None
        self.errors: dict[str, str] = {}
        """Why a field's text was not taken, by the field's id."""
        self.state: dict[str, Any] = {}
        """What screens keep while the tab is open. `draft.state` is for one record."""
        self.focus: list[str] = []
        """Ids to focus after the next render: the first that exists."""
        self._drawn_at = ("", "", "")
        self._tasks: set[asyncio.Future[None]] = set()

    @property
    def has_draft(self) -> bool:
        """Whether a record is open."""
        return self.route.draft in self.shelf.held

    @property
    def draft(self) -> Draft:
        """The open draft."""
        if not self.has_draft:
            raise RefusedError(_("That draft is not in this browser."))
        return self.shelf.held[self.route.draft]

    @property
    def record(self) -> Record:
        """The open record."""
        return self.draft.record

    @property
    def assessment(self) -> Assessment:
        """The open record's counts and findings, always up to date."""
        return self.draft.assessment

    @property
    def ledger(self) -> Ledger:
        """The ledger, for changing the record. No change may bury an edit made outside."""
        if edited_outside(self.assessment):
            raise RefusedError(_("The file was edited outside evalcore. Adopt the edit first."))
        return self.own_ledger

    @property
    def own_ledger(self) -> Ledger:
        """The ledger, unless this tab only reads."""
        if not self.draft.writer:
            raise RefusedError(_("Another tab is writing this record. Take over to change it."))
        return self.draft.ledger

    @property
    def signer(self) -> str:
        """The name to offer wherever someone signs."""
        return self.last_signer or self.operator

    def stamp(self) -> Stamp:
        """Who, and now: whoever signed this action, or else the operator."""
        signed = _signature.get()
        return Stamp((self.operator if signed is None else signed) or None, host.now())

    async def set_operator(self, name: str) -> None:
        """Run further trials under this name."""
        self.operator = name
        await host.put_setting("operator", name)

    def sign(self, name: str) -> None:
        """Make the rest of this action's changes under a name, and offer it the next time."""
        _signature.set(name)
        if name != self.last_signer:
            self.last_signer = name
            self.spawn(host.put_setting("signer", name))

    async def ask_to_sign(self, title: str, text: str, confirm: str, **more: Any) -> Form:
        """Ask for a go-ahead, and sign with the name that comes with it."""
        answer = await self.ask(title, text, buttons={"ok": confirm}, signer=self.signer, **more)
        self.sign(answer["by"])
        return answer

    async def ask_why(self, title: str, text: str, confirm: str, **more: Any) -> Form:
        """The same, with a reason under "why"."""
        return await self.ask_to_sign(title, text, confirm, fields={"why": _("Reason")}, **more)

    async def with_reason(self, change: Callable[[str | None], T], *, audit: bool = False) -> T:
        """Call `change(None)`. If that is an amendment, ask why and call `change(why)`.

        In an `audit`, the reviewer is named already and must not see the earlier verdicts.
        """
        try:
            return change(None)
        except ReasonNeededError as error:
            title, text, pending = _("Amend the record"), error.question, error.pending
        if audit:
            fields, buttons = {"why": _("Reason")}, {"ok": _("Amend")}
            answer = await self.ask(title, text, fields=fields, buttons=buttons)
        else:
            changes = [*changes_text(pending, self.assessment)] if pending else []
            if pending and is_blind(self.record) and any(map(changes_trials, pending.changes)):
                changes.append(_("Whoever launches the policies then needs the key's CSV again."))
            answer = await self.ask_why(title, text, _("Amend"), points=changes)
        return change(answer["why"])

    async def commit(
        self, edits: Edits, *, why: str | None = None, **options: Any
    ) -> Operation | None:
        """`Ledger.commit`, stamped, asking for a reason where one is needed."""
        return await self.with_reason(
            lambda asked: self.ledger.commit(edits, self.stamp(), why=why or asked, **options)
        )

    def href(self, screen: str, params: Params | None = None, **more: Any) -> str:
        """The address of a screen of the open record."""
        return address(self.route.draft, screen, {**(params or {}), **more})

    async def go(self, screen: str, draft: str | None = None, **params: Any) -> None:
        """Move to a screen, of the open record or of another draft. "" is no draft."""
        target = address(self.route.draft if draft is None else draft, screen, params)
        window.history.pushState(None, "", target)
        await navigation.arrive(self)

    async def open_new(self, record: Record, screen: str) -> None:
        """Make a draft of a record and show it."""
        title = _("Opening the record…")
        async with self.progress(title, at_once=waiting.is_large(record)) as step:
            await self.keep(Draft.new(record), screen, step)

    async def keep(self, draft: Draft, screen: str, step: dialogs.Step) -> None:
        """Store a new draft and show it, unless the user cancels first."""
        await waiting.work_out(draft, step, figures=screen == "results")
        await step(1)
        await self.shelf.add(draft)
        await self.go(screen, draft.id)

    def notify(self, text: str, *, undo: bool = False) -> None:
        """Confirm what was done, with a button to take it back if `undo`."""
        notice = self.notice = Notice(text, undo=self.ledger.undoable if undo else None)

        def expire() -> None:
            if self.notice is notice:
                self.notice = None
                self.render()

        asyncio.get_event_loop().call_later(_NOTICE_S, expire)

    def render(self) -> None:
        """Draw the page."""
        language.set(self.language)
        place = (self.route.draft, self.route.screen, self.route.get("id"))
        browser.dom.morph(rendering.page(self), place != self._drawn_at)
        self._drawn_at = place
        if self.focus:
            browser.dom.focus(*self.focus)
            self.focus = []

    def on_event(self, name: str, detail: str, element: Any, files: Any) -> None:
        """Run the action that an element names."""
        parts = json.loads(detail)
        event = Event(parts["data"], parts["value"], Form(parts["form"]), element, list(files))

        async def act() -> None:
            if self.notice and self.notice.error:
                self.notice = None
            result = action_named(name)(self, event)
            if isawaitable(result):
                await result

        self.spawn(act())

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Start `run(work)` without waiting for it."""
        task = asyncio.ensure_future(self.run(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def run(self, work: Awaitable[None]) -> None:
        """Do some work, store what it changed, and only then show the result or the error."""
        language.set(self.language)
        _signature.set(None)
        try:
            await work
        except DismissedError:
            pass
        except EvalcoreError as error:
            self.notice = Notice(str(error), error=True)
        except Exception as error:
            window.console.error(traceback.format_exc())
            self.notice = Notice(_("That did not work: %(error)s", error=repr(error)), error=True)
        if self.has_draft and not await self.draft.stored():
            self.notice = self.notice if self.notice and self.notice.error else None
        self.render()
