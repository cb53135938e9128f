"""A record of replays alone has no trials to record, so its Record screen is the replays'."""

from typing import Any

from evalcore.checks.method import needs_trials
from web.app import App
from web.replays import bench


def view(app: App) -> dict[str, Any] | None:
    record = app.record
    has_replays = record.replayPlan is not None or bool(record.replays)
    return bench.view(app) if has_replays and not needs_trials(record) else None
