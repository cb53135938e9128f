"""Sealing, for a record whose plan was locked."""

from typing import Any

from evalcore.history.section import PROOF_CAVEAT, fingerprints
from web.app import App


def view(app: App) -> dict[str, Any] | None:
    lines = fingerprints(app.assessment.timeline)
    return {"fingerprints": lines, "caveat": PROOF_CAVEAT} if lines else None
