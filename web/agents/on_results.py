"""Entering the reviews that the scorecard rests on: rebuilt attempts and planted faults."""

import secrets
from typing import Any

from js import browser

from evalcore.agents import reviews
from evalcore.agents.section import attempt_name
from evalcore.cell.milestones import SEEDS
from evalcore.checks.method import needs_trials
from evalcore.figures.summary import summary_of
from evalcore.i18n import _
from evalcore.record.agent import AgentPlan, PlantedFault, Rebuild
from web.app import App
from web.events import Event, action
from web.filling import filled


def view(app: App) -> dict[str, Any] | None:
    record = app.record
    if record.run.subject != "AGENT" or not needs_trials(record) or not record.episodes:
        return None
    done = {rebuild.id for rebuild in record.rebuilds if rebuild.result}
    policies = summary_of(app.assessment).policies
    drawn = (episode for policy in policies for episode in reviews.sample_of(policy))
    trials = {episode.id: attempt_name(app.assessment, episode) for episode in drawn}
    return {
        "AgentPlan": AgentPlan,
        "Rebuild": Rebuild,
        "PlantedFault": PlantedFault,
        "size": reviews.harness_of(record).sampleSize,
        "sample": {
            name: trials[name] + (" ✓" if name in done else "")
            for name in sorted(trials, key=done.__contains__)
        },
        "faults": {fault.id: fault.id for fault in record.plantedFaults},
    }


@action
async def draw(app: App, event: Event) -> None:
    size = filled(event.form, AgentPlan).sampleSize or 1
    await app.commit(reviews.drawing(app.record, size, secrets.randbelow(SEEDS)))


@action
async def rebuild(app: App, event: Event) -> None:
    await app.commit(reviews.rebuilding(summary_of(app.assessment), filled(event.form, Rebuild)))
    browser.dom.reset(event.element)
    app.notify(_("Recorded."), undo=True)


@action
async def plant(app: App, event: Event) -> None:
    await app.commit(reviews.planting(app.record, filled(event.form, PlantedFault)))
    browser.dom.reset(event.element)
    app.notify(_("Recorded."), undo=True)
