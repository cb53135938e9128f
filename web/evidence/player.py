"""An episode's video, from the open folder."""

from js import browser

from evalcore.evidence.files import EvidenceFile
from evalcore.evidence.inventory import evidence_of
from evalcore.record import Episode
from web.app import App
from web.events import Event, action
from web.evidence.folder import folder_of


def videos_of(app: App, episode: Episode) -> dict[EvidenceFile, str]:
    """The address of each video that an episode lists, unless it is known to have changed."""
    folder, items = folder_of(app), list(evidence_of(episode))
    if not (folder and items):
        return {}
    found = map(folder.inventory(app.record, items).state_of, items)
    files = (file for state, file in found if file and state != "changed")
    return {file: folder.address(file) for file in files if file.kind == "video"}


def video_of(app: App, episode: Episode) -> str | None:
    """The address of its first video. It names neither the file nor the policy."""
    return next(iter(videos_of(app, episode).values()), None)


@action
def seek(app: App, event: Event) -> None:
    browser.evidence.seek(float(event.data["at"]))
