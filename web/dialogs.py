"""Questions, and progress that can be cancelled. Closing either raises `DismissedError`."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from time import monotonic
from typing import Any

from js import browser

from evalcore.templating import environment
from web.events import DismissedError, Form

Step = Callable[[float | None], Awaitable[None]]

_PATIENCE_S = 0.1


def _open(template: str, **context: Any) -> Any:
    return browser.dom.dialog(environment("web").get_template(template).render(context))


async def ask(
    title: str,
    text: str = "",
    *,
    buttons: Mapping[str, str],
    fields: Mapping[str, str] | None = None,
    points: Sequence[str] = (),
    signer: str | None = None,
    danger: bool = False,
) -> Form:
    """Ask. `buttons` and the required text `fields` map names to labels.

    `points` are listed under the text. `signer` fills a field "by" for the user's name, which is
    required if other fields are. The answer has each field, and under "choice" the name of the
    button that was pressed.
    """
    said = {"title": title, "text": text, "points": points}
    dialog = _open("ask.html", **said, buttons=buttons, fields=fields, signer=signer, danger=danger)
    if answer := await dialog.answer:
        return Form(json.loads(answer))
    raise DismissedError


@asynccontextmanager
async def progress(title: str, *, at_once: bool = False) -> AsyncIterator[Step]:
    """Show work that may be long. Call `await step(share done, or None)` between its pieces.

    Quick work shows nothing. Use `at_once` where the very first piece is known to be long.
    `step(1)` is the last chance to cancel: call it before changing anything.
    """
    dialog, last = None, 0.0 if at_once else monotonic()

    async def step(done: float | None) -> None:
        nonlocal dialog, last
        if monotonic() - last < _PATIENCE_S and not (dialog and done == 1):
            return
        dialog = dialog or _open("progress.html", title=title)
        if done is not None:
            dialog.element.querySelector("progress").value = done
        await browser.dom.painted()
        last = monotonic()
        if not dialog.element.open:
            raise DismissedError
        if done == 1:
            dialog.element.querySelector("button").disabled = True
            dialog.element.setAttribute("closedby", "none")
            await browser.dom.painted()

    try:
        await step(None)
        yield step
    finally:
        if dialog:
            dialog.element.close()
