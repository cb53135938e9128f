"""Changing the plan's lists, with a question where that would take over earlier trials."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from evalcore.history import editing, naming
from evalcore.i18n import _
from evalcore.record.operation import Path

if TYPE_CHECKING:
    from web.app import App

_PLACEHOLDER = re.compile("(agent|case|policy|task)-1")


async def _apart(app: App, where: Path, only: Mapping[str, Any]) -> dict[Path, Any]:
    """The edits that keep earlier trials from a list's only item, if the user wants that."""
    count, name = len(editing.unnamed(app.record, where)), only["id"]
    if not count:
        return {}
    text = (
        _("Trials that name no policy: %(count)s.", count=count)
        if where == editing.POLICIES
        else _("Trials that name no task: %(count)s.", count=count)
    )
    answer = await app.ask(
        _("Do the earlier trials count for “%(name)s”?", name=name),
        text + " " + _("Kept apart, they get a name that you can change on the Plan screen."),
        buttons={"apart": _("Keep apart"), "same": _("Count them")},
    )
    return naming.keeping_apart(app.record, where, only) if answer["choice"] == "apart" else {}


async def adding(app: App, where: Path, name: str) -> dict[Path, Any]:
    """The edits that add an item."""
    edits = editing.adding(app.record, where, name)
    if app.draft.ledger.read(where):
        return edits
    return await _apart(app, where, {"id": name}) or edits


async def naming_one(app: App, where: Path, name: str) -> dict[Path, Any]:
    """The edits for a name that was typed with a trial. It replaces a template's unused one."""
    items = app.draft.ledger.read(where) or []
    if not app.record.episodes and len(items) == 1 and _PLACEHOLDER.fullmatch(items[0]["id"]):
        return editing.renaming(app.record, where, 0, name)
    return await adding(app, where, name)


async def removing(app: App, where: Path, at: int) -> dict[Path, Any]:
    """The edits that remove an item."""
    edits = editing.removing(app.record, where, at)
    left = edits[where] or []
    if len(left) != 1:
        return edits
    return await _apart(app, where, left[0].dump()) or edits
