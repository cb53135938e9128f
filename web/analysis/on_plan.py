"""How results will be read: coverage factors, hypotheses, watching, and the trials needed."""

from itertools import count
from typing import Any

from js import browser

from evalcore.checks.method import needs_trials
from evalcore.compare import planner
from evalcore.compare.terms import NOT_LOCKED, analysis_of, terms_of
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.record import Plan, Scene
from evalcore.record.operation import Path
from evalcore.record.typed import items_of
from evalcore.record.validation import quoted
from web import forms
from web.app import App
from web.events import Event, action


def _scenes_by_level(plan: Plan) -> dict[tuple[str, str], list[str]]:
    found: dict[tuple[str, str], list[str]] = {}
    for scene in plan.scenes:
        for level in (scene.factors or {}).items():
            found.setdefault(level, []).append(scene.id)
    return dict(sorted(found.items()))


def view(app: App) -> dict[str, Any] | None:
    record = app.record
    if not needs_trials(record):
        return None
    analysis, asked = analysis_of(record), app.draft.state.get("planner", {})
    obstacle = terms_of(app.assessment).obstacle if analysis.watch else None
    return {
        "analysis": analysis,
        "in_use": record.plan.analysis is not None,
        "policies": {policy.id: policy.id for policy in record.policies},
        "obstacle": obstacle,
        "only_unlocked": obstacle == NOT_LOCKED,
        "has_scenes": any(task.scenes for task in record.plan.tasks),
        "levels": _scenes_by_level(record.plan),
        "questions": planner.QUESTIONS,
        "inputs": planner.INPUTS,
        "typed": asked.get("typed", {}),
        "answers": {
            name: planner.needs_table(needs) for name, needs in asked.get("needs", {}).items()
        },
    }


async def _relabel(app: App, names: list[str], factors: dict[str, str]) -> None:
    """Set these factors of the scenes. A blank level takes the factor away."""
    scenes = app.record.plan.scenes
    places = {scene.id: at for at, scene in enumerate(scenes)}
    edits: dict[Path, Any] = {}
    free = count(len(scenes))
    for name in dict.fromkeys(names):
        at = places[name] if name in places else next(free)
        before = (scenes[at].factors or {}) if at < len(scenes) else {}
        after = {factor: level for factor, level in (before | factors).items() if level} or None
        if at >= len(scenes):
            edits["plan", "scenes", at, "id"] = name
        edits["plan", "scenes", at, "factors"] = after
    await app.commit(edits)


@action
async def set_factors(app: App, event: Event) -> None:
    names = items_of(event.form["scenes"])
    planned = {name for task in app.record.plan.tasks for name in task.scenes}
    for name in names:
        if name not in planned:
            raise InputError(_("No task has a scene %(name)s.", name=quoted(name)))
    await _relabel(app, names, forms.values(event.form, Scene, ["factors"]).get("factors", {}))
    browser.dom.reset(event.element)


@action
async def clear_factor(app: App, event: Event) -> None:
    factor = event.data["factor"]
    names = _scenes_by_level(app.record.plan).get((factor, event.data["level"]), [])
    await _relabel(app, names, {factor: ""})
    app.notify(_("Removed."), undo=True)


@action
async def work_out(app: App, event: Event) -> None:
    """Answer a question of the planner. The plan is left as it is."""
    question, asked = event.data["question"], app.draft.state.setdefault("planner", {})
    typed = {name: event.form[name] for name in planner.QUESTIONS[question][1]}
    asked.setdefault("typed", {}).update(typed)
    asked.setdefault("needs", {}).pop(question, None)
    needs = []
    async with app.progress(_("Working out the trials…")) as step:
        for need in planner.answer(question, typed):
            needs.append(need)
            await step(None)
    asked["needs"][question] = needs
