"""The plan's cohort, its scenes' leakage groups, and the contamination check."""

from io import BytesIO
from typing import Any

from js import browser

from evalcore.checks.cohort import has_drifted
from evalcore.checks.method import needs_trials
from evalcore.cohorts import cohort as cohorts
from evalcore.cohorts.contamination import Contamination, HeldOut, keeping
from evalcore.cohorts.listing import Listing
from evalcore.cohorts.section import check_tables
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.record import Record, Run
from evalcore.record.cohort import LeakageGroups
from evalcore.record.plan import Scene
from evalcore.writers.formats import file_stem, json_bytes
from web import forms, host
from web.app import App
from web.events import Event, action
from web.paging import paged


def view(app: App) -> dict[str, Any] | None:
    record, ref = app.record, app.record.plan.cohort
    if not needs_trials(record):
        return None
    grouped = [scene for scene in record.plan.scenes if scene.membership or scene.leakageGroups]
    checks = record.contaminationChecks
    latest = [check for check in checks if check.at == checks[-1].at]
    return {
        "Scene": Scene,
        "Groups": LeakageGroups,
        "ref": ref,
        "title": cohorts.cohort_title(ref),
        "drifted": has_drifted(app.assessment),
        "cells": "\n".join(map(cohorts.cell_text, ref.targetCells if ref else ())),
        "scenes": cohorts.scene_names(record.plan),
        "grouped": paged(app, grouped, 10, "grouped"),
        "checks": [table for check in latest for table in check_tables(check)],
    }


@action
async def save(app: App, event: Event) -> None:
    cells = [cohorts.parse_cell(line) for line in event.form["cells"].splitlines() if line.strip()]
    earlier = app.draft.state.get("cohort")
    cohort = cohorts.cohort_of(app.record, event.form["name"], cells, earlier)
    stem = file_stem(Record.trusted(run=Run.trusted(title=f"cohort {cohort.name}")))
    host.download(f"{stem}-v{cohort.version}.json", json_bytes(cohort))
    app.draft.state["cohort"] = cohort
    await app.commit(cohorts.using(app.record, cohort))
    app.notify(cohorts.cohort_title(cohort.ref))


@action
async def load(app: App, event: Event) -> None:
    if event.files:
        cohort = cohorts.read_cohort(await host.read_file(event.files[0]))
        changed = await app.commit(cohorts.using(app.record, cohort))
        app.draft.state["cohort"] = cohort
        app.notify(cohorts.cohort_title(cohort.ref), undo=bool(changed))


@action
async def set_groups(app: App, event: Event) -> None:
    form, plan = event.form, app.record.plan
    names = [form["scene"]] if form["scene"] else cohorts.scene_names(plan)
    groups = forms.values(form, LeakageGroups)
    if await app.commit(cohorts.grouping(plan, names, form["membership"] or None, groups)):
        browser.dom.reset(event.element)


@action
async def clear_groups(app: App, event: Event) -> None:
    path = ("plan", "scenes", event.data["scene"])
    await app.commit({(*path, "membership"): None, (*path, "leakageGroups"): None})
    app.notify(_("Removed."), undo=True)


@action
async def check(app: App, event: Event) -> None:
    """Check one listing against this record, and against any cohort files chosen with it."""
    if not event.files:
        return
    against, listings = [HeldOut.of(app.record)], []
    for file in event.files:
        data = await host.read_file(file)
        if (parsed := cohorts.parse_cohort(data)) is None:
            listings.append((data, file.name))
        else:
            against.append(HeldOut.of(cohorts.to_cohort(parsed)))
    if len(listings) != 1:
        raise InputError(_("Choose one listing, and with it any number of cohort files."))
    data, name = listings[0]
    async with app.progress(_("Checking %(name)s…", name=name)) as step:
        contamination = Contamination(Listing(BytesIO(data), name), against)
        for done in contamination.steps():
            await step(done / len(data))
    await app.commit(keeping(contamination.results(host.now())))
