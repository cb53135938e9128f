"""The timings of a latency trace, and what they rest on."""

from typing import Any

from evalcore.evidence.section import CONDITIONS
from evalcore.evidence.timings import ChoiceNeededError, adding_traces, read_traces
from evalcore.i18n import _
from evalcore.readers.options import AmbiguousError, Options
from evalcore.record.fields import fields_of
from evalcore.record.latency import Trace
from web import host
from web.app import App
from web.events import Event, action

MOST_CHOICES = 24


def view(app: App) -> dict[str, Any] | None:
    latency = app.record.latency
    if not latency and app.record.run.evidenceLevel != "LATENCY_TRACE":
        return None
    return {"conditions": CONDITIONS, "traces": latency.traces if latency else ()}


async def _read(app: App, file: Any) -> list[Trace]:
    """A file's traces, asking for whatever it does not say."""
    data, options = await host.read_file(file), dict[str, str]()
    while True:
        try:
            return read_traces(data, file.name, **options)
        except AmbiguousError as error:
            if error.option in options:
                raise
            buttons = {key: _(text) for key, text in fields_of(Options)["decimal"].choices.items()}
            if isinstance(error, ChoiceNeededError):
                buttons = {choice: choice for choice in error.choices[:MOST_CHOICES]}
            answer = await app.ask(_("Add timings"), str(error), buttons=buttons)
            options[error.option] = answer["choice"]


@action
async def add(app: App, event: Event) -> None:
    traces = [trace for file in event.files for trace in await _read(app, file)]
    changed = await app.commit(adding_traces(app.record, traces))
    calls = sum(len(trace.timingsMs) + trace.untimed for trace in traces) if changed else 0
    app.notify(_("Calls added: %(count)s.", count=calls), undo=bool(changed))
