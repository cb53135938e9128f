"""An episode's own membership and leakage groups."""

from typing import Any

from js import browser

from evalcore.record import Episode
from evalcore.record.cohort import LeakageGroups
from web import forms
from web.app import App
from web.events import Event, action


def view(app: App, episode: Episode) -> dict[str, Any] | None:
    used = app.record.plan.cohort or app.record.contaminationChecks
    own = episode.membership or episode.leakageGroups
    return {"episode": episode, "Groups": LeakageGroups, "own": own} if used or own else None


@action
async def set_groups(app: App, event: Event) -> None:
    groups = forms.values(event.form, LeakageGroups) or None
    await app.commit({("episodes", app.route.get("id"), "leakageGroups"): groups})
    browser.dom.reset(event.element)
