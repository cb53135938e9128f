"""That the open draft is an archive's record, and not the other copy in this browser."""

from typing import Any

from web.app import App


def view(app: App) -> dict[str, Any] | None:
    name = app.draft.meta.get("archive")
    return {"name": name} if name else None
