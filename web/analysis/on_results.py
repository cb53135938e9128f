"""The comparison of the record's policies, and its hypotheses."""

from typing import Any

from evalcore.compare.comparison import comparison_of
from evalcore.compare.hypotheses import hypotheses_table
from evalcore.compare.terms import analysis_of
from evalcore.compare.watch import read_with_key
from evalcore.compare.wording import watch_detail, watch_title
from evalcore.i18n import _
from web import host
from web.analysis.panel import shown
from web.app import App
from web.events import Event, action


def view(app: App) -> dict[str, Any] | None:
    if not app.record.episodes:
        return None
    assessment, comparison = app.assessment, comparison_of(app.assessment)
    stated = analysis_of(app.record).hypotheses

    def results() -> dict[str, Any]:
        return {
            "shown": shown(comparison) if len(comparison.arms) > 1 else None,
            "hypotheses": hypotheses_table(assessment) if stated else None,
            "key_needed": comparison.reading and comparison.reading.state == "KEY_NEEDED",
        }

    others = any(meta["id"] != app.draft.id for meta in app.shelf.metas)
    return assessment.cached("analysis", results) | {"others": others}


@action
async def ask_with_key(app: App, event: Event) -> None:
    """Tell the key's holder whether to go on. Neither the key nor the answer is kept."""
    for file in event.files[:1]:
        reading = read_with_key(app.assessment, await host.read_file(file))
        await app.ask(watch_title(reading), watch_detail(reading), buttons={"ok": _("Close")})
