"""The checklist as a screen of its own, for where there is no room beside the others."""

from typing import Any

from web import checklist
from web.app import App


def view(app: App) -> dict[str, Any]:
    return {"checklist": checklist.of(app)}
