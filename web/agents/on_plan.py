"""The verifier, the tool list and the controls, on the Plan screen of an agent run."""

from typing import Any

from evalcore.agents.reviews import harness_of
from evalcore.checks.method import needs_trials
from web.app import App


def view(app: App) -> dict[str, Any] | None:
    if app.record.run.subject != "AGENT" or not needs_trials(app.record):
        return None
    return {"harness": harness_of(app.record)}
