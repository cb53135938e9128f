"""The quick form: one trial after another, with or without a plan."""

from typing import Any

from js import browser

from evalcore.checks.episode_rules import hits
from evalcore.checks.facts import facts_of
from evalcore.figures.summary import summary_of
from evalcore.history import editing
from evalcore.history.entry import consistent
from evalcore.history.naming import respelled
from evalcore.i18n import _, gettext
from evalcore.record import Episode
from evalcore.record.operation import Path
from evalcore.record.vocabulary import OUTCOMES, word
from web import forms, host, listing
from web.app import App
from web.choices import suggestions
from web.events import Event, Form, action
from web.filling import labelled

_TYPED = [
    *("policyId", "taskId", "sceneId", "outcome", "recoveryPath", "durationS", "steps", "safety"),
    *("failureMode", "subtasksDone", "notes", "claimedSuccess", "cost", "tokens"),
]


def _next_place(app: App) -> dict[str, str]:
    """The policy and task of the last trial, and the scene after its scene."""
    record, chosen = app.record, app.draft.state.get("quick", {})
    last = record.episodes[-1] if record.episodes else Episode.trusted()
    tasks = {task.id: task for task in record.plan.tasks}
    policy = last.policyId or next((policy.id for policy in record.policies), "")
    task = chosen.get("taskId", last.taskId or next(iter(tasks), ""))
    scenes = tasks[task].scenes if task in tasks else ()
    follows = last.sceneId in scenes and app.assessment.basis.task_of(last) == task
    after = scenes.index(last.sceneId) + 1 if follows else 0
    scene = scenes[after % len(scenes)] if scenes else ""
    return {"policyId": policy, "taskId": task, "sceneId": scene}


def view(app: App) -> dict[str, Any]:
    record, place = app.record, _next_place(app)
    task = next((task for task in record.plan.tasks if task.id == place["taskId"]), None)
    recent = range(len(record.episodes) - 1, max(len(record.episodes) - 6, -1), -1)
    return {
        "Episode": Episode,
        "record": record,
        "robot": record.run.subject == "ROBOT",
        "place": place,
        "pending": app.draft.state.setdefault("form", host.new_id("form")),
        "task": task,
        "limits": app.assessment.basis.limits[task.id if task else None],
        "offered": suggestions(record, place["taskId"]),
        "recent": [(app.assessment.numbers.label(at), record.episodes[at]) for at in recent],
        "policies": lambda: summary_of(app.assessment).policies,
    }


@action
def choose_task(app: App, event: Event) -> None:
    app.draft.state["quick"] = respelled(app.record, {"taskId": event.form["taskId"]})


def _episode(app: App, form: Form) -> Episode:
    blank = Episode(id=host.new_id("t"))
    fields = respelled(app.record, forms.values(form, Episode, _TYPED)) | {
        "violatedSafetySpecIds": form.all("violatedSafetySpecIds") or None,
        "evidence": [{"uri": form["evidence"]}] if form["evidence"] else None,
        "operator": app.operator or None,
    }
    fields.setdefault("safety", None)
    return labelled(Episode, {"id": blank.id, **consistent(blank, fields)})


async def _new_names(app: App, episode: Episode) -> dict[Path, Any]:
    """Without a locked plan, naming a policy or a task is enough to add it."""
    basis = app.assessment.basis
    edits: dict[Path, Any] = {}
    if episode.policyId and episode.policyId not in basis.policies:
        edits |= await listing.naming_one(app, editing.POLICIES, episode.policyId)
    if episode.taskId and episode.taskId not in basis.limits:
        edits |= await listing.naming_one(app, editing.TASKS, episode.taskId)
    return edits


@action
async def add(app: App, event: Event) -> None:
    episode, assessment = _episode(app, event.form), app.assessment
    facts = facts_of(episode, assessment.limits_of(episode), "", assessment.basis.specs)
    if errors := [
        gettext(rule.message) for rule, _field in hits(facts) if rule.severity == "ERROR"
    ]:
        title = _("This entry contradicts the plan")
        await app.ask(title, " ".join(errors), buttons={"ok": _("Record it anyway")})
    edits = await _new_names(app, episode) | {("episodes", episode.id): episode}
    await app.commit(edits, kind="RECORD")
    app.draft.state.pop("quick", None)
    # Emptied before the write is awaited, so that a second Enter finds nothing to submit.
    browser.dom.reset(event.element)
    trial = app.assessment.numbers.title(len(app.record.episodes) - 1)
    outcome = word(OUTCOMES, episode.outcome)
    app.notify(_("%(trial)s recorded: %(outcome)s.", trial=trial, outcome=outcome), undo=True)
    app.focus = ["verdict"]
