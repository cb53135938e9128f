"""The way from the table of episodes to the history."""

from typing import Any

from web.app import App


def view(app: App) -> dict[str, Any] | None:
    return {} if app.record.history else None
