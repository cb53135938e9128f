"""The way to the evidence screen."""

from typing import Any

from web.app import App


def view(app: App) -> dict[str, Any] | None:
    return {} if app.record.episodes else None
