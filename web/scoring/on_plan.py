"""The plan's rules for scoring."""

from typing import Any

from evalcore.checks.method import needs_trials
from web.app import App
from web.scoring.desk import is_used


def view(app: App) -> dict[str, Any] | None:
    return {"used": is_used(app)} if needs_trials(app.record) else None
