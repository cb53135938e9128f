"""An episode's labels, and correcting or settling its verdict."""

from typing import Any

from js import browser

from evalcore.checks.disputes import is_settled, label_disputes_outcome
from evalcore.i18n import _
from evalcore.record import Episode
from evalcore.scoring import labels
from evalcore.scoring.reply import OUTCOME_MEANINGS
from web.app import App
from web.events import Event, action


def view(app: App, episode: Episode) -> dict[str, Any] | None:
    if not episode.labels and episode.verdictSource != "MODEL":
        return None
    return {
        "episode": episode,
        "disputed": label_disputes_outcome(episode),
        "settled": episode.settled if is_settled(episode) else None,
        "outcomes": list(OUTCOME_MEANINGS),
    }


@action
async def settle(app: App, event: Event) -> None:
    form = event.form
    app.sign(form["by"])
    labels.settle(app.ledger, app.route.get("id"), form["outcome"], form["reason"], app.stamp())
    browser.dom.reset(event.element)
    app.notify(_("Settled."))
