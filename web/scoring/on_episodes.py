"""The way from the episodes to their scoring."""

from typing import Any

from web.app import App
from web.scoring.desk import is_used


def view(app: App) -> dict[str, Any] | None:
    return {} if app.record.episodes and is_used(app) else None
