"""Getting a draft into a file: numbered downloads, and autosave where the browser has it."""

import asyncio
from dataclasses import dataclass
from typing import Any

from js import browser
from pyodide.ffi import JsException, to_js

from evalcore.i18n import _
from evalcore.writers.formats import file_stem, json_bytes
from web import host
from web.app import App
from web.draft import Draft
from web.events import Event, action
from web.screens.export import download_as


@dataclass
class Autosave:
    """The file that a draft is written to."""

    handle: Any = None
    running: bool = False
    problem: str = ""


def autosave_of(app: App) -> Autosave:
    """The open draft's autosave. One from before a reload is looked up in the background."""
    draft = app.draft
    if "autosave" not in draft.state:
        draft.state["autosave"] = Autosave()
        if draft.writer and "modified" in draft.meta:
            app.spawn(_resume(app, draft, ask=False))
    saving: Autosave = draft.state["autosave"]
    return saving


async def download_copy(app: App) -> None:
    """Download the record under a name that counts up, so that no copy replaces another."""
    number = app.draft.meta["copies"] = app.draft.meta.get("copies", 0) + 1
    await download_as(app, ".json", f"-{number:03}")


async def _write(draft: Draft, saving: Autosave) -> None:
    if await browser.autosave.modified(saving.handle) != draft.meta["modified"]:
        saving.problem = _("Autosave stopped: something else changed the file.")
        return
    operations = len(draft.record.history)
    await browser.autosave.write(saving.handle, to_js(json_bytes(draft.record)))
    draft.meta["modified"] = await browser.autosave.modified(saving.handle)
    draft.mark_filed(operations)
    await draft.store_meta()


async def _keep_saving(app: App, draft: Draft, saving: Autosave) -> None:
    """Write whenever the record has changed and then rested, so that no key press waits."""
    seen, written = draft.record, None
    saving.running, saving.problem = True, ""
    try:
        while draft.writer and not (draft.closed or saving.problem):
            if draft.record is seen and seen is not written:
                written = draft.record
                await _write(draft, saving)
                app.render()
            seen = draft.record
            await asyncio.sleep(1 + len(seen.episodes) / 5000)
    except JsException as error:
        saving.problem = _(
            "Autosave stopped: the file cannot be written (%(why)s).", why=error.name
        )
    finally:
        saving.running = False


async def _resume(app: App, draft: Draft, *, ask: bool) -> None:
    saving: Autosave = draft.state["autosave"]
    saving.handle = saving.handle or await host.setting(f"autosave {draft.id}")
    if saving.handle and await browser.autosave.permitted(saving.handle, ask):
        await _keep_saving(app, draft, saving)


@action
async def download(app: App, event: Event) -> None:
    await download_copy(app)


@action
async def choose_file(app: App, event: Event) -> None:
    draft, saving = app.draft, autosave_of(app)
    try:
        saving.handle = await browser.autosave.pick(file_stem(draft.record) + ".json")
    except JsException as error:
        if error.name == "AbortError":
            return
        raise
    draft.meta["modified"] = await browser.autosave.modified(saving.handle)
    await host.put_setting(f"autosave {draft.id}", saving.handle)
    await _keep_saving(app, draft, saving)


@action
async def resume(app: App, event: Event) -> None:
    await _resume(app, app.draft, ask=True)
