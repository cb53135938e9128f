"""The ways in for sheets and logs, on the records screen."""

from typing import Any

from web.app import App


def view(app: App) -> dict[str, Any]:
    return {}
