"""An episode's videos beside its events."""

from typing import Any

from evalcore.evidence.files import EvidenceFile
from evalcore.record import Episode
from web.app import App
from web.evidence.folder import folder_of
from web.evidence.player import videos_of


def view(app: App, episode: Episode) -> dict[str, Any]:
    kinds = (item.kind or EvidenceFile(item.uri or "", 0).kind for item in episode.evidence)
    timed = (event for event in episode.events or () if event.atS is not None)
    return {
        "videos": videos_of(app, episode),
        "lists_video": "video" in kinds,
        "folder": folder_of(app),
        "events": sorted(timed, key=lambda event: event.atS or 0),
    }
