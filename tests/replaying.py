"""A small record of finished work, and the steps of a replay."""

import json

from evalcore import Ledger
from evalcore.record.replay import Replay
from evalcore.record.validation import to_record
from evalcore.replays import entering, replies
from evalcore.replays.rubrics import rubric_name, schemes_of
from making import STAMP


def diff(lines, name="a.py", text="merged line"):
    """A diff that adds that many lines to one file."""
    head = f"diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -0,0 +1,{lines} @@\n"
    return head + "".join(f"+{text} {at}\n" for at in range(lines))


WORK = {
    "id": "PR 412",
    "request": "Uploads that time out are lost.",
    "baseCommit": "3f9c2ab",
    "plan": "APPROVED: try three times, and pause between the tries.",
    "diff": diff(3),
    "reviews": "REVIEWED: there is no test for the last try.",
}


def bench(plan=None, **work):
    """A ledger with one finished piece of work."""
    data = {"format": "evalcore/1", "replayPlan": plan or {}, "originals": [WORK | work]}
    return Ledger(to_record(data))


def enter(ledger, role="PLAN", **fields):
    """Add a replay, and give its id."""
    draft = {"id": "draft", "originalId": "PR 412", "role": role, "agent": "A", "model": "m1"}
    replay, edits = entering.adding(ledger.record, Replay(**draft | fields))
    ledger.commit(edits, STAMP)
    return replay.id


def finish(ledger, name, **result):
    ledger.commit(entering.recording(ledger.record, name, {"output": "REPLAYED"} | result), STAMP)


def reply(ledger, name, **fields):
    """A judge's sound reply, unless `fields` say otherwise."""
    replay = entering.replay_named(ledger.record, name)
    scores = dict.fromkeys(schemes_of(ledger.record)[rubric_name(replay)].criteria, 4)
    sound = {"replay": name, "judge": replay.judge, "scores": scores, "comparison": "SAME"}
    return json.dumps(sound | {"reasons": "Close to it."} | fields)


def grade(ledger, text):
    ledger.commit(replies.accepting(ledger.record, replies.read_reply(text)), STAMP)
