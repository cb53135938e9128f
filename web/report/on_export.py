"""The report, and the results table and methods paragraph for a paper."""

from typing import Any

from evalcore.figures.summary import summary_of
from evalcore.i18n import _
from evalcore.report.methods import methods_paragraph
from evalcore.report.paper import results_latex, results_markdown
from web import host
from web.app import App
from web.events import Event, action

_TEXTS = {"markdown": results_markdown, "latex": results_latex, "methods": methods_paragraph}


def view(app: App) -> dict[str, Any]:
    return {"tried": any(policy.attempts for policy in summary_of(app.assessment).policies)}


@action
async def copy(app: App, event: Event) -> None:
    await host.copy(_TEXTS[event.data["text"]](summary_of(app.assessment)))
    app.notify(_("Copied."))
