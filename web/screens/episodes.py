"""The table of episodes: filters, and editing many at once."""

from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import urlencode

from js import browser
from pyscript import window

from evalcore.agents.behind import behind_label as scorecard_label
from evalcore.capability.behind import behind_label
from evalcore.cell.schedule import is_blind
from evalcore.checks.method import replays_only
from evalcore.errors import RefusedError
from evalcore.figures.shares import SAFETY_CELLS, SHARES
from evalcore.history.bulk import BulkEdit
from evalcore.i18n import N_, _, gettext
from evalcore.query import FILTERS, Query, select
from evalcore.record import Episode, vocabulary
from evalcore.record.fields import fields_of
from evalcore.record.operation import Path
from web import forms, navigation
from web.app import App
from web.choices import suggestions
from web.events import Event, action
from web.paging import paged
from web.route import Route
from web.waiting import LARGE

_ROWS = 50
_MOST_OPTIONS = 200
_BULK = ("outcome", "recoveryPath", "safety", "policyId", "taskId", "failureMode", "operator")
_FIGURES = {name: figure.label for name, figure in SHARES.items()}
STANDINGS = {
    "attempt": N_("Attempt"),
    "practice": N_("Practice"),
    "withdrawn": N_("Withdrawn"),
    "second result": N_("Second result"),
}
EXCUSES = {
    "evidence": N_("Why there is no evidence"),
    "duration": N_("Why there is no duration"),
    "safety": N_("Why safety was not assessed"),
    "violation": N_("The violation that no spec foresaw"),
}
_WORDS = {
    "outcome": vocabulary.OUTCOMES,
    "safety": vocabulary.SAFETY,
    "failureMode": vocabulary.FAILURE_MODES,
    "membership": vocabulary.MEMBERSHIPS,
    "labelSource": vocabulary.SOURCES,
    "safetyCell": SAFETY_CELLS,
    "standing": STANDINGS,
    "figure": _FIGURES,
    "unknown": _FIGURES,
}


def _query(app: App) -> dict[str, list[str]]:
    return {name: values for name, values in app.route.query.items() if name in FILTERS}


def _selected(app: App) -> Sequence[int]:
    query = _query(app)
    return app.assessment.cached(("select", repr(query)), lambda: select(app.assessment, query))


def as_listed(app: App, query: Query) -> Sequence[int]:
    """The positions that the table last showed for a query, whatever was edited since."""
    kept = app.draft.state.get("listed")
    if not kept or kept[0] != _listing(app, query):
        kept = app.draft.state["listed"] = _listing(app, query), select(app.assessment, query)
    positions: Sequence[int] = kept[1]
    return positions


def _listing(app: App, query: Query) -> tuple[Any, ...]:
    return query, app.draft.ledger, len(app.record.episodes)


def _ticked(app: App) -> set[str]:
    """The ids of the ticked episodes, on any page and under any filter."""
    ids: set[str] = app.draft.state.setdefault("ticked", set())
    ids -= {name for name in ids if name not in app.draft.ledger.positions}
    return ids


def _words(app: App, name: str, value: str) -> str:
    if name == "behind":
        return behind_label(value)
    if name == "scorecard":
        return scorecard_label(value)
    if name == "finding":
        return next((f.message for f in app.assessment.findings if f.code == value), value)
    return vocabulary.word(_WORDS.get(name, {}), value) or _("Not recorded")


def _options(app: App) -> dict[str, dict[str, str]]:
    """For each filter that can tell this record's episodes apart, its values."""
    record, groups = app.record, app.assessment.groups
    scenes = record.plan.scenes
    details = [*record.plan.tasks, *scenes]
    # Found once for each visit, so that an edit does not walk through every episode again.
    kept = app.draft.state.setdefault("filter values", {})
    if kept.get("of") != len(record.episodes) or len(record.episodes) < LARGE:
        kept["of"] = len(record.episodes)
        kept["failureMode"] = {episode.failureMode for episode in record.episodes}
        kept["membership"] = {episode.membership for episode in record.episodes}
    values = {
        "policy": {group.policy for group in groups},
        "task": {group.task for group in groups},
        "safety": {group.facts.safety for group in groups},
        "failureMode": kept["failureMode"],
        "cell": {f"{k}={v}" for item in details for k, v in vars(item).get("factors", {}).items()},
        "membership": kept["membership"] | {scene.membership for scene in scenes},
        "labelSource": {group.facts.source for group in groups} - {None},
    }
    return {
        name: {v: _words(app, name, v) for v in sorted(filter(None, some))[:_MOST_OPTIONS]}
        for name, some in values.items()
        if len(some) > 1
    }


def view(app: App) -> dict[str, Any]:
    record, query, assessment = app.record, _query(app), app.assessment
    page, options = paged(app, _selected(app), _ROWS), _options(app)
    app.draft.state["listed"] = _listing(app, query), _selected(app)
    rows = [(at, record.episodes[at], assessment.group_at[at]) for _place, at in page.items]
    in_controls = {"outcome", "text"} | {
        name
        for name in options
        if len(query.get(name, ())) == 1 and query[name][0] in options[name]
    }
    chips = [
        (gettext(FILTERS[name]), [_words(app, name, value) for value in values[:5]], name)
        for name, values in query.items()
        if name not in in_controls
    ]
    return {
        "Episode": Episode,
        "record": record,
        "page": page,
        "rows": rows,
        "has": {name for _at, episode, _group in rows for name in vars(episode)},
        "query": query,
        "within": urlencode(query, doseq=True) or None,
        "ticked": _ticked(app),
        "replays_only": replays_only(record),
        "filters": FILTERS,
        "options": options,
        "outcomes": {group.verdict.outcome for group in assessment.groups},
        "chips": chips,
        "standings": STANDINGS,
        "excuses": EXCUSES,
        "offered": suggestions(record, None),
        "blind": is_blind(record),
    }


@action
async def narrow(app: App, event: Event) -> None:
    if Route.parse(window.location.hash).screen != "episodes":
        return  # A search is sent after a pause in typing, by when the user may have left.
    shown = {"outcome", "text", *(name for name in _options(app) if name in event.form)}
    kept = {name: values for name, values in _query(app).items() if name not in shown}
    chosen = {name: [value for value in event.form.all(name) if value] for name in sorted(shown)}
    window.history.replaceState(None, "", app.href("episodes", kept | chosen))
    await navigation.arrive(app)


@action
def tick(app: App, event: Event) -> None:
    (_ticked(app).add if event.value else _ticked(app).discard)(event.data["episode"])


@action
def untick_all(app: App, event: Event) -> None:
    _ticked(app).clear()


def _episodes_in(edits: Iterable[Path]) -> int:
    return len({path[1] for path in edits})


async def _may_replace(app: App, bulk: BulkEdit, total: int) -> bool:
    count, fields = _episodes_in(bulk.replacing), fields_of(Episode)
    answer = await app.ask(
        _("Replace recorded values?"),
        _("Episodes that have something else recorded: %(n)s of %(total)s.", n=count, total=total),
        points=[f"{gettext(fields[name].label)} ×{n}" for name, n in bulk.lost.items()],
        buttons={"keep": _("Keep them"), "replace": _("Replace them")},
    )
    return answer["choice"] == "replace"


@action
async def edit_many(app: App, event: Event) -> None:
    form, episodes, ticked = event.form, app.record.episodes, _ticked(app)
    everything = form["scope"] == "all"
    chosen = _selected(app) if everything else sorted(app.ledger.positions[n] for n in ticked)
    fields = forms.values(form, Episode, _BULK)
    reasons = {gap: form[f"explain-{gap}"] for gap in EXCUSES if form[f"explain-{gap}"]}
    if not chosen or not (fields or reasons):
        raise RefusedError(_("Tick some episodes, and choose what to set."))
    bulk, large = BulkEdit(fields, reasons, app.stamp()), len(chosen) > LARGE
    async with app.progress(_("Editing…"), at_once=large) as step:
        for done, at in enumerate(chosen):
            bulk.add(episodes[at])
            if done % 1000 == 0:
                await step(done / len(chosen))
    replace = bool(bulk.replacing) and await _may_replace(app, bulk, len(chosen))
    async with app.progress(_("Editing…"), at_once=large) as step:
        await step(1)
        edited = await app.with_reason(
            lambda why: app.ledger.commit(
                bulk.edits(app.stamp(), replace=replace), app.stamp(), why=why
            )
        )
    count = _episodes_in(change.path for change in edited.changes) if edited else 0
    app.notify(_("Episodes edited: %(count)s.", count=count), undo=bool(edited))
    browser.dom.reset(event.element)
    ticked.clear()
