"""Whether the watched comparison is decided, in one line beside the current trial."""

from typing import Any

from evalcore.compare.terms import asks_to_watch
from evalcore.compare.watch import read
from evalcore.compare.wording import watch_detail, watch_title
from web.app import App


def view(app: App) -> dict[str, Any] | None:
    if not asks_to_watch(app.assessment):
        return None
    reading = read(app.assessment)
    return {"state": reading.state, "title": watch_title(reading), "detail": watch_detail(reading)}
