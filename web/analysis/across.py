"""The open record beside other drafts and files. None of them is changed."""

from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.compare.arms import Source
from evalcore.compare.comparison import Comparison
from evalcore.compare.tables import tables
from evalcore.compare.wording import verdicts
from evalcore.i18n import _
from evalcore.readers import read
from evalcore.record import Record
from evalcore.writers.tables import as_markdown, markdown_text
from web import host
from web.analysis.panel import shown
from web.app import App
from web.events import Event, action

TAB = "results"


def _chosen(app: App) -> dict[str, Source]:
    """The other records, by the id of their draft or by one made for their file."""
    chosen: dict[str, Source] = app.draft.state.setdefault("compared", {})
    return chosen


def _source(record: Record, assessment: Assessment | None = None) -> Source:
    return Source(record.run.title or _("Untitled record"), assessment or Assessment(record))


def _comparison(app: App) -> Comparison:
    sources = (_source(app.record, app.assessment), *_chosen(app).values())
    return app.assessment.cached(sources, lambda: Comparison(sources))


def view(app: App) -> dict[str, Any]:
    chosen, comparison = _chosen(app), _comparison(app)
    drafts = {meta["id"]: meta for meta in app.shelf.metas if meta["id"] != app.draft.id}
    return {
        "drafts": drafts.values(),
        "chosen": chosen,
        "files": {key: source for key, source in chosen.items() if key not in drafts},
        "shown": shown(comparison) if chosen and len(comparison.arms) > 1 else None,
    }


@action
async def toggle(app: App, event: Event) -> None:
    key, chosen = event.data["key"], _chosen(app)
    if chosen.pop(key, None) is None:
        async with app.progress(_("Opening the record…")):
            chosen[key] = _source(await app.shelf.record(key))


@action
async def add_files(app: App, event: Event) -> None:
    async with app.progress(_("Opening the record…")) as step:
        for done, file in enumerate(event.files):
            await step(done / len(event.files))
            record = read(await host.read_file(file), file.name).record
            _chosen(app)[host.new_id("file")] = Source(file.name, Assessment(record))


@action
async def copy(app: App, event: Event) -> None:
    comparison = _comparison(app)
    parts = [*map(markdown_text, verdicts(comparison)), *map(as_markdown, tables(comparison))]
    await host.copy("\n\n".join(parts) + "\n")
    app.notify(_("Copied."))
