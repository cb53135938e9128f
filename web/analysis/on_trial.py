"""Whether the watched comparison is decided, in one line beside the current trial."""

from typing import Any

from evalcore.compare.terms import asks_to_watch
from evalcore.compare.watch import read
from evalcore.compare.wording import STATES, watch_detail
from web.app import App


def view(app: App) -> dict[str, Any] | None:
    if not asks_to_watch(app.assessment):
        return None
    reading = read(app.assessment)
    return {"state": reading.state, "title": STATES[reading.state], "detail": watch_detail(reading)}
