"""One episode: every field, its evidence and its events."""

from bisect import bisect_left, bisect_right
from typing import Any
from urllib.parse import parse_qs

from js import browser

from evalcore.checks.episode_rules import hits
from evalcore.errors import RefusedError
from evalcore.history.entry import consistent_edits
from evalcore.history.wording import value_text
from evalcore.i18n import _
from evalcore.record import Episode, Evidence
from evalcore.record import Event as Happening
from evalcore.record.typed import number_of
from evalcore.record.validation import quoted, validate
from web import forms
from web.app import App
from web.choices import suggestions
from web.events import Event, action
from web.screens.episodes import EXCUSES, STANDINGS, as_listed

TAB = "episodes"

_EXCUSE_FOR = {
    "EVIDENCE_MISSING": "evidence",
    "DURATION_MISSING": "duration",
    "SAFETY_NOT_ASSESSED": "safety",
    "VIOLATION_WITHOUT_SPEC": "violation",
}


def _current(app: App) -> Episode:
    episode = app.draft.ledger.episode(app.route.get("id"))
    if episode is None:
        raise RefusedError(_("There is no episode %(id)s.", id=quoted(app.route.get("id"))))
    return episode


def _neighbours(app: App, at: int) -> dict[str, Any]:
    """Links within the list that the episode was opened from."""
    within = app.route.get("within") or None
    query = parse_qs(within or "", keep_blank_values=True)
    listed = as_listed(app, query)

    def link(place: int) -> str | None:
        episode = app.record.episodes[listed[place]] if 0 <= place < len(listed) else None
        return app.href("episode", id=episode.id, within=within) if episode else None

    return {
        "previous": link(bisect_left(listed, at) - 1),
        "next": link(bisect_right(listed, at)),
        "filtered": within and app.href("episodes", query),
        "listed": len(listed),
    }


def view(app: App) -> dict[str, Any]:
    record, episode = app.record, _current(app)
    at = app.draft.ledger.positions[episode.id]
    group = app.assessment.group_at[at]
    open_gaps = {_EXCUSE_FOR.get(rule.code) for rule, _field in hits(group.facts)}
    return {
        "Evidence": Evidence,
        "Happening": Happening,
        "record": record,
        "robot": record.run.subject == "ROBOT",
        "episode": episode,
        "name": app.assessment.numbers.title(at),
        "value_text": value_text,
        "group": group,
        "standings": STANDINGS,
        "findings": [f for f in app.assessment.findings if any(at in some for some in f.groups)],
        "offered": suggestions(record, group.task),
        "specs": [*dict.fromkeys([*group.facts.specs, *sorted(group.facts.marks.named_specs)])],
        "excuses": {
            k: v for k, v in EXCUSES.items() if k in open_gaps | group.facts.marks.explained
        },
        **_neighbours(app, at),
    }


async def _set(app: App, event: Event, **fields: Any) -> None:
    """Commit the fields. Whatever comes of that, the control then shows what is recorded."""
    try:
        await app.commit(consistent_edits(_current(app), fields, app.stamp()))
    finally:
        browser.dom.reset(event.element)


@action
async def explain(app: App, event: Event) -> None:
    reasons = _current(app).dump().get("explained", {}) | {event.data["gap"]: event.value.strip()}
    await _set(app, event, explained={gap: why for gap, why in reasons.items() if why} or None)


@action
async def set_specs(app: App, event: Event) -> None:
    ids, form = event.form.all("spec"), event.form
    worst = {n: number_of(form[f"worst {n}"], n) for n in ids if form[f"worst {n}"]}
    await _set(app, event, violatedSafetySpecIds=ids or None, worstViolations=worst or None)


@action
async def add_evidence(app: App, event: Event) -> None:
    item = validate(Evidence, forms.values(event.form, Evidence))
    await _set(app, event, evidence=[*_current(app).evidence, item])


@action
async def add_event(app: App, event: Event) -> None:
    fields = forms.values(event.form, Happening, ("atS", "kind", "recovered", "label"))
    item = validate(Happening, fields | {"evidence": event.form["evidence"] or None})
    await _set(app, event, events=[*(_current(app).events or ()), item])


@action
async def no_events(app: App, event: Event) -> None:
    await _set(app, event, events=[])


@action
async def remove(app: App, event: Event) -> None:
    name = event.data["list"]
    items = [
        item for at, item in enumerate(getattr(_current(app), name)) if str(at) != event.data["at"]
    ]
    await _set(app, event, **{name: items})
    app.notify(_("Removed."), undo=True)
