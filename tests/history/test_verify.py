import json
import random

import pytest

from evalcore import Episode, InputError, Ledger, RefusedError, summarize
from evalcore.cell.milestones import lock
from evalcore.history.ledger import Entry, hashed
from evalcore.history.merge import merge
from evalcore.history.paths import value_at
from evalcore.history.verify import adopt, outside_edits, seal
from evalcore.record.validation import pointer, to_record
from making import STAMP, case, codes, locked, record, trial

OTHER_WORDS = ["FAILURE", "RETRY", "NOT_ASSESSED", "MIN", "HYBRID", "BENCHMARK", "EDIT", "LOCK"]


def worked():
    """Episodes that were there from the start, recorded, amended, imported and merged."""
    ledger = locked(case()["episodes"])
    other = Ledger(ledger.record)
    ledger.add(Episode(**trial("new", extra={"n": 1})), STAMP)
    ledger.commit({("episodes", "e2", "outcome"): "FAILURE"}, STAMP, why="Fell out")
    ledger.commit({}, STAMP, kind="IMPORT", episodes=[Episode(**trial("imported"))])
    other.commit({("episodes", "e2", "outcome"): "TIMEOUT"}, STAMP, why="Late")
    ledger = Ledger(merge([ledger.record, other.record]))
    ledger.commit({("plan", "tasks", 0, "episodes"): 7}, STAMP, why="More trials")
    return ledger.record.dump()


def paths(value, path=()):
    if path:
        yield path
    if isinstance(value, (dict, list)):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from paths(value[step], (*path, step))


def edited_copies(data, path, rng):
    old = value_at(data, path)
    if isinstance(old, str):
        values = [old + "x", "2026-05-05", *OTHER_WORDS]
    else:
        values = [old + rng.randint(1, 9)] if isinstance(old, (int, float)) else []
    for value in [None, *values]:
        copy = json.loads(json.dumps(data))
        holder = value_at(copy, path[:-1])
        if value is None:
            del holder[path[-1]]
        else:
            holder[path[-1]] = value
        try:
            if value != old:
                yield to_record(copy)
        except InputError:
            continue


def test_any_single_edited_or_removed_field_is_found():
    data, rng, tried = worked(), random.Random(1), 0
    assert outside_edits(to_record(data)) == []
    for path in paths(data):
        if path == ("history",):
            continue  # With none, a manifest is a valid starting point.
        for copy in list(edited_copies(data, path, rng))[:2]:
            found = [edit.pointer for edit in outside_edits(copy)]
            tried += 1
            assert found, path
            if path[0] != "history" and len(path) > 2 and path[-1] != "id":
                assert any(pointer(path).startswith(place) for place in found), (path, found)
    assert tried > 400


def test_an_edit_is_named_with_both_values_and_can_be_adopted():
    before = Ledger(to_record(worked()))
    before.add(Episode(id="stray"), STAMP)
    data = before.record.dump()
    data["plan"]["timeLimitS"] = 600
    new = next(episode for episode in data["episodes"] if episode["id"] == "new")
    new["durationS"] = 5
    data["episodes"][0]["notes"] = "typed in"
    data["episodes"].append(trial("smuggled"))
    data["episodes"] = [episode for episode in data["episodes"] if episode["id"] != "stray"]
    ledger = Ledger(to_record(data))
    messages = [edit.message for edit in outside_edits(ledger.record)]
    assert len(messages) == 5
    assert "The history says 18.2, but the file says 5.0." in messages
    assert "Episode 'stray' was removed outside evalcore." in messages
    assert "EDITED_OUTSIDE" in codes(ledger.record)
    with pytest.raises(RefusedError, match="Adopt the edit first"):
        seal(ledger, STAMP)

    adopt(ledger, STAMP, "Corrected in a text editor")
    assert outside_edits(to_record(ledger.record.dump())) == []
    assert ledger.timeline.amendments[-1].why == "Corrected in a text editor"


@pytest.mark.parametrize("path", [("episodes", "new", "durationS"), ("plan", "timeLimitS")])
def test_a_later_edit_does_not_bury_an_outside_one(path):
    data = worked()
    value_at(data, path[:-1])[path[-1]] = 44
    ledger = Ledger(to_record(data))
    ledger.commit({path: 45}, STAMP, why="One more")
    assert len(outside_edits(ledger.record)) == 1
    adopt(ledger, STAMP, "Seen")
    assert outside_edits(ledger.record) == []


def test_an_edited_history_cannot_be_adopted():
    data = worked()
    data["history"][-1]["why"] = "Another reason"
    with pytest.raises(RefusedError, match="history itself"):
        adopt(Ledger(to_record(data)), STAMP, "Please")


def test_saving_with_another_json_tool_is_no_edit():
    text = json.dumps(worked(), sort_keys=True, indent=4).replace(".0,", ",").replace(".0\n", "\n")
    assert outside_edits(to_record(json.loads(text))) == []


def test_a_manifest_with_no_history_verifies():
    assert outside_edits(record()) == []


def test_an_adopted_removal_keeps_the_episode_and_the_figure_as_first_recorded():
    ledger = locked()
    ledger.add(Episode(**trial("good")), STAMP)
    ledger.add(Episode(**trial("bad", outcome="FAILURE")), STAMP)
    ledger = Ledger(ledger.record.changed(episodes=ledger.record.episodes[:1]))
    adopt(ledger, STAMP, "Entered twice")
    assert outside_edits(ledger.record) == []
    assert ledger.record.history[-1].changes[0].old["outcome"] == "FAILURE"
    first = summarize(ledger.record)["policies"][0]["firstRecorded"]["success"]
    assert (first["count"], first["of"]) == (1, 2)


def test_a_removal_that_would_leave_nothing_of_the_attempt_is_not_adopted():
    data = locked(case()["episodes"]).record.dump()
    del data["episodes"][4]
    with pytest.raises(RefusedError, match=r"'e5' was removed.*never deleted"):
        adopt(Ledger(to_record(data)), STAMP, "It timed out")


def test_a_garbled_path_in_the_history_is_a_finding():
    history = [{"hash": "a", "kind": "EDIT", "changes": [{"path": [0], "new": 1}]}]
    assert "EDITED_OUTSIDE" in codes(record(history=history))


def test_a_record_that_does_not_verify_gets_no_lock():
    ledger = Ledger(record())
    ledger.commit({("run", "notes"): "Begun"}, STAMP)
    edited = ledger.record.changed(plan=ledger.record.plan.changed(timeLimitS=600))
    with pytest.raises(RefusedError, match="Adopt the edit first"):
        lock(Ledger(edited), STAMP, None, 1)


def test_a_changed_choice_is_named_even_in_an_episode_that_is_known_by_its_digest():
    data = locked(case()["episodes"]).record.dump()
    data["episodes"][4]["outcome"] = "SUCCESS"
    (edit,) = outside_edits(to_record(data))
    assert (edit.pointer, edit.change.old) == ("/episodes/4/outcome", "TIMEOUT")


@pytest.mark.parametrize(
    ("edit", "rule"),
    [({"practice": True}, "declared before"), ({"limits": {"timeLimitS": 99}}, "locked plan")],
)
def test_what_no_amendment_may_change_is_not_adopted(edit, rule):
    data = locked(case()["episodes"]).record.dump()
    data["episodes"][4] |= edit
    with pytest.raises(RefusedError, match=rule):
        adopt(Ledger(to_record(data)), STAMP, "Warm-up")


@pytest.mark.parametrize("kind", ["UNDO", "UNBLIND", "SEAL", "LOCK"])
@pytest.mark.parametrize("sealed", [False, True])
def test_an_amendment_is_listed_whatever_kind_it_claims_to_be(kind, sealed):
    ledger = locked(case()["episodes"])
    if sealed:
        seal(ledger, STAMP)
    last = ledger.record.history[-1].hash
    change = {"path": ("episodes", "e5", "outcome"), "old": "TIMEOUT", "new": "SUCCESS"}
    undoes = last if kind == "UNDO" else None
    forged = hashed(parents=[last], kind=kind, undoes=undoes, changes=[change])
    ledger.apply(Entry(forged))
    assert ledger.timeline.amendments == [forged]
    assert len(ledger.timeline.after_seal) == sealed


def test_all_that_another_copy_did_is_after_the_seal():
    start = locked(case()["episodes"]).record
    here, there = Ledger(start), Ledger(start)
    for name in ("e1", "e2", "e3"):
        there.commit({("episodes", name, "notes"): "Seen"}, STAMP._replace(at="2027-01-01"))
    seal(here, STAMP)
    assert len(Ledger(merge([here.record, there.record])).timeline.after_seal) == 3
