"""Downloading the archive."""

from typing import Any

from js import browser

from evalcore.archive import archive_bytes
from web.app import App
from web.events import Event, action
from web.screens.export import download_as


def view(app: App) -> dict[str, Any]:
    return {}


@action
async def download(app: App, event: Event) -> None:
    page = browser.page.source().to_bytes() if event.form["page"] else None
    await download_as(app, ".zip", write=lambda assessment: archive_bytes(assessment, page))
