"""One replay, step by step: its brief, its result, the judge's brief and the judge's reply."""

from typing import Any

from evalcore.i18n import _
from evalcore.readers.text import decode
from evalcore.record.replay import COMPARISONS, ROLES, Grade, Replay
from evalcore.replays import briefs, entering, replies
from evalcore.replays.rubrics import Scheme, rubric_name
from evalcore.replays.rules import Rules, short_name
from evalcore.writers.tables import Table
from web import host
from web.app import App
from web.events import Event, action

TAB = "record"
_BRIEFS = {"agent": briefs.agent_brief, "judge": briefs.judge_brief}


def _shown(app: App) -> Replay:
    return entering.replay_named(app.record, app.route.get("id"))


def _grade_table(grade: Grade, scheme: Scheme | None) -> Table:
    rows = [
        (scheme.label(name) if scheme and name in scheme.criteria else name, f"{score}/5")
        for name, score in grade.scores.items()
    ]
    title = _("Against the original: %(result)s", result=_(COMPARISONS[grade.comparison]))
    return Table(title, (_("Criteria"), _("Scores")), rows)


def view(app: App) -> dict[str, Any]:
    replay, rules = _shown(app), Rules(app.record)
    return {
        "replay": replay,
        "judge": rules.judge_of(replay),
        "grade": replay.grade
        and _grade_table(replay.grade, rules.schemes.get(rubric_name(replay))),
        "problems": [problem.message for problem in rules.problems(replay)],
        "roles": ROLES,
    }


@action
def download(app: App, event: Event) -> None:
    replay, reader = _shown(app), event.data["brief"]
    name = f"{short_name(replay)}-{reader}.md"
    host.download(name, _BRIEFS[reader](app.record, replay.id).encode())
    app.notify(_("Downloaded %(name)s.", name=name))


@action
async def copy(app: App, event: Event) -> None:
    await host.copy(_BRIEFS[event.data["brief"]](app.record, _shown(app).id))
    app.notify(_("Copied."))


async def _accept(app: App, text: str) -> None:
    await app.commit(replies.accepting(app.record, replies.read_reply(text), _shown(app).id))
    app.notify(_("Recorded."), undo=True)


@action
async def paste_reply(app: App, event: Event) -> None:
    await _accept(app, event.form["reply"])


@action
async def open_reply(app: App, event: Event) -> None:
    for file in event.files:
        await _accept(app, decode(await host.read_file(file)))
