"""The way from the figures to the scoring behind them."""

from typing import Any

from evalcore.scoring.queue import disagreements
from web.app import App
from web.scoring.desk import is_used


def view(app: App) -> dict[str, Any] | None:
    used = app.record.episodes and is_used(app)
    return {"open": len(disagreements(app.assessment))} if used else None
