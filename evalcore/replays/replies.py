"""The judge's reply: the schema that its brief gives, and reading what comes back."""

import re
from typing import Any

from evalcore.errors import InputError
from evalcore.history.ledger import Edits
from evalcore.i18n import _
from evalcore.record import Record
from evalcore.record.base import Id
from evalcore.record.replay import COMPARISONS, Grade, Replay
from evalcore.record.validation import parse_json, quoted, validate
from evalcore.replays.entering import grading, replay_named
from evalcore.replays.rubrics import Scheme, rubric_name, schemes_of
from evalcore.replays.rules import Judge


class Reply(Grade):
    """A grade that names its replay, so that it cannot land on another."""

    replay: Id


def reply_schema(replay: Replay, judge: Judge, scheme: Scheme) -> dict[str, Any]:
    """The JSON Schema of the one reply that will be accepted for this replay."""
    score = {"type": "integer", "minimum": 1, "maximum": 5}

    def exactly(properties: dict[str, Any]) -> dict[str, Any]:
        closed = {"required": list(properties), "additionalProperties": False}
        return {"type": "object", "properties": properties, **closed}

    return exactly(
        {
            "replay": {"const": replay.id},
            "judge": {"const": judge.name},
            **({"judgeModel": {"const": judge.model}} if judge.model else {}),
            "scores": exactly(dict.fromkeys(scheme.criteria, score)),
            "comparison": {"enum": list(COMPARISONS)},
            "reasons": {"type": "string"},
        }
    )


def _json_in(text: str) -> Any:
    """The reply's JSON. Judges often put it in a code fence, with some words around it."""
    if text.lstrip().startswith("{"):
        return parse_json(text)
    fenced = re.split(r"(?m)^[ \t]*`{3,}.*$", text)[1::2]
    objects = [block for block in fenced if block.lstrip().startswith("{")]
    if len(objects) != 1:
        raise InputError(
            _("The reply must hold exactly one JSON object, alone or in a code fence.")
        )
    return parse_json(objects[0])


def read_reply(text: str) -> Reply:
    """The reply in a judge's text."""
    data = _json_in(text)
    if isinstance(comparison := data.get("comparison"), str):
        data["comparison"] = comparison.strip().upper()
    if isinstance(scores := data.get("scores"), dict):
        # As in JSON Schema, 4.0 is a whole number.
        scores |= {k: int(v) for k, v in scores.items() if isinstance(v, float) and v.is_integer()}
    return validate(Reply, data)


def accepting(record: Record, reply: Reply, replay_id: str | None = None) -> Edits:
    """The edits that give a replay its grade. `replay_id` is the one that the user means."""
    if replay_id not in (None, reply.replay):
        raise InputError(_("This reply is for replay %(id)s.", id=quoted(reply.replay)))
    replay = replay_named(record, reply.replay)
    scheme = schemes_of(record).get(rubric_name(replay))
    scores = {
        (scheme and scheme.criterion_named(name)) or name: score
        for name, score in reply.scores.items()
    }
    # Two spellings of one criterion are left as they came, to be refused.
    named = scores if len(scores) == len(reply.scores) else reply.scores
    fields = {name: value for name, value in vars(reply).items() if name != "replay"}
    return grading(record, replay.id, Grade(**fields | {"scores": named}))
