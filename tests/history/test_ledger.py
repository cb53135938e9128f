import random

import pytest

from evalcore import Episode, InputError, Ledger, ReasonNeededError, RefusedError, Stamp, summarize
from evalcore.checks.assessment import Assessment
from evalcore.figures.summary import summary_of
from evalcore.history import editing
from evalcore.history.journal import entry_row, record_row, replay
from evalcore.history.verify import outside_edits, seal
from evalcore.history.wording import changes_text
from evalcore.writers.formats import json_bytes
from evalcore.writers.summary import summary_json, summary_markdown
from making import STAMP, case, codes, figures, locked, record, trial

OUTCOME = ("episodes", "e5", "outcome")


def test_the_record_passed_in_is_left_alone():
    start = record()
    Ledger(start).add(Episode(id="x"), STAMP)
    assert start == record()


def test_a_bad_edit_names_its_place_and_changes_nothing():
    ledger = Ledger(record())
    with pytest.raises(InputError, match="/episodes/4/durationS"):
        ledger.commit({("run", "title"): "New", ("episodes", "e5", "durationS"): -1}, STAMP)
    assert ledger.record == record()


@pytest.mark.parametrize(
    "edits",
    [
        {OUTCOME: "FAILURE"},
        {OUTCOME: None},
        {("plan", "timeLimitS"): 90},
        {("plan", "recoveryTimeCounts"): False},
        {("plan", "tasks", 1): {"id": "second"}},
        {("policies", 0, "checkpoint"): "other"},
        {("run", "mode"): "HYBRID"},
        {("episodes", "e5", "evidence"): None},
    ],
)
def test_after_the_lock_a_change_needs_a_reason(edits):
    ledger = locked(case()["episodes"])
    with pytest.raises(ReasonNeededError):
        ledger.commit(edits, STAMP, why=" ")
    operation = ledger.commit(edits, STAMP, why="Checked the video")
    assert (operation.kind, operation.by, operation.at) == ("AMEND", *STAMP)
    assert ledger.timeline.amendments == [operation]


def test_the_question_names_the_part_of_the_method_that_would_change():
    with pytest.raises(ReasonNeededError, match="/policies/1"):
        locked().commit({("policies", 1): {"id": "b"}}, STAMP, kind="IMPORT")


def test_filling_in_a_blank_and_undoing_need_no_reason():
    ledger = locked(case()["episodes"])
    before = list(ledger.record.episodes)
    more = [*ledger.episode("e5").evidence, {"uri": "second.mp4"}]
    ledger.commit({("episodes", "e5", "steps"): 9, ("episodes", "e5", "evidence"): more}, STAMP)
    ledger.undo(STAMP)
    assert (ledger.record.episodes, ledger.timeline.amendments) == (before, [])
    with pytest.raises(RefusedError, match="nothing to undo"):
        ledger.undo(STAMP)


@pytest.mark.parametrize(
    "edits", [{("episodes", "e5"): None}, {("episodes", "e5", "practice"): True}]
)
def test_a_result_cannot_be_made_to_vanish(edits):
    with pytest.raises(RefusedError):
        Ledger(record()).commit(edits, STAMP, why="It was unlucky")


def test_after_the_seal_even_a_blank_is_an_amendment():
    ledger = locked(case()["episodes"])
    seal(ledger, STAMP)
    with pytest.raises(ReasonNeededError, match="sealed"):
        ledger.commit({("episodes", "e5", "steps"): 9}, STAMP)
    ledger.commit({("episodes", "e5", "steps"): 9}, STAMP, why="Found the log")
    assert "CHANGED_AFTER_SEAL" in codes(ledger.record)
    assert summarize(ledger.record)["amendments"][0]["afterSeal"] is True


def test_raising_a_limit_turns_nothing_into_a_success():
    ledger = locked()
    ledger.add(Episode(**trial("before", durationS=70)), STAMP)
    ledger.commit({("plan", "timeLimitS"): 90}, STAMP, why="Too tight")
    ledger.add(Episode(**trial("after", durationS=70)), STAMP)
    ledger.add(Episode(**trial("entered late", durationS=70, startedAt="2027-01-01T09:00Z")), STAMP)
    policy = summarize(ledger.record)["policies"][0]
    assert (policy["figures"]["success"]["count"], policy["figures"]["success"]["unknown"]) == (
        1,
        2,
    )
    assert policy["underAmendedPlan"]["success"]["value"] == 1


def test_renaming_a_task_does_not_lift_its_limit():
    ledger = locked(plan={"tasks": [{"id": "cube", "timeLimitS": 10}]})
    ledger.add(Episode(**trial("slow")), STAMP)
    ledger.commit(editing.renaming(ledger.record, editing.TASKS, 0, "block"), STAMP, why="Typo")
    assert ledger.episode("slow").taskId == "block"
    assert figures(ledger.record)["success"].unknown == 1


def test_an_amendment_that_moves_the_headline_stands_beside_it():
    ledger = locked(case()["episodes"])
    ledger.commit({("episodes", "e1", "durationS"): 19}, STAMP, why="Misread the clock")
    moving = ledger.commit({OUTCOME: "SUCCESS"}, STAMP, why="It was in time")
    policy = summarize(ledger.record)["policies"][0]
    assert policy["figures"]["success"]["count"] == 4
    assert (policy["firstRecorded"]["success"]["count"], policy["movedBy"]) == (3, [moving.hash])
    text = summary_markdown(summary_of(Assessment(ledger.record)))
    assert "Success as first recorded: 3/5 (60%). Moved by amendment: “It was in time”" in text
    assert "Trial 5 › Outcome: Timed out → Success" in text


def test_the_call_for_a_reason_leads_with_what_is_amended():
    ledger = locked(case()["episodes"])
    with pytest.raises(ReasonNeededError) as raised:
        ledger.commit({("episodes", "e5", "notes"): "Seen again", OUTCOME: "SUCCESS"}, STAMP)
    first, _notes = changes_text(raised.value.pending, Assessment(ledger.record))
    assert first.endswith("Outcome: Timed out → Success")


def test_a_second_policy_does_not_orphan_the_episodes_of_the_only_one():
    ledger = Ledger(record([trial("1", policyId=None)]))
    ledger.commit(editing.adding(ledger.record, editing.POLICIES, "b"), STAMP)
    assert figures(ledger.record)["success"].of == 1


def test_an_import_does_not_double_the_file():
    episodes = [Episode(**trial(f"e{n}")) for n in range(500)]
    ledger = Ledger(record([]))
    ledger.commit({}, STAMP, kind="IMPORT", episodes=episodes)
    assert len(json_bytes(ledger.record)) < 1.25 * len(json_bytes(record(episodes)))
    ledger.undo(STAMP)
    assert (ledger.record.episodes, outside_edits(ledger.record)) == ([], [])


def test_shared_ids_must_be_separated_before_a_change():
    twins = record([trial("1"), trial("1"), trial("1-2")])
    with pytest.raises(RefusedError, match="share an id"):
        Ledger(twins).add(Episode(id="x"), STAMP)
    assert [e.id for e in editing.with_distinct_ids(twins).episodes] == ["1", "1-3", "1-2"]


def random_change(rng, ledger):
    names = [episode.id for episode in ledger.record.episodes] or ["none"]
    values = {
        "outcome": ["SUCCESS", "ERROR", None],
        "rerunOf": [*names, None],
        "slotId": ["1", "2", None],
        "sceneId": ["s1", "s2", "elsewhere"],
        "withdrawn": ["stray key", None],
        "durationS": [5, 65],
        "evidence": [[{"sha256": "ab"}], None],
    }
    name, what = rng.choice(list(values)), rng.randrange(10)
    if what < 2 or not ledger.record.episodes:
        ledger.add(Episode(**trial(str(rng.random()), **{name: rng.choice(values[name])})), STAMP)
    elif what == 2 and ledger.undoable:
        ledger.undo(STAMP)
    elif what == 3:
        ledger.commit({("plan", "timeLimitS"): rng.choice([60, 70])}, STAMP, why="because")
    else:
        edit = {("episodes", rng.choice(names), name): rng.choice(values[name])}
        ledger.commit(edit, STAMP, why="because")


@pytest.mark.parametrize("seed", range(20))
def test_following_changes_one_by_one_equals_starting_afresh(seed):
    rng, ledger = random.Random(seed), locked() if seed % 2 else Ledger(record())
    live, rows = Assessment(ledger.record), [record_row(ledger.record)]
    ledger.listeners.append(lambda entry, touched: live.update(ledger.record, touched))
    ledger.listeners.append(lambda entry, touched: rows.append(entry_row(entry)))
    for _ in range(40):
        random_change(rng, ledger)
        fresh = Assessment(ledger.record)
        assert [f.to_json() for f in live.findings] == [f.to_json() for f in fresh.findings]
    assert summary_json(summary_of(live)) == summarize(ledger.record)
    assert replay(rows).record == ledger.record


@pytest.mark.parametrize("whole", [False, True])
def test_no_reason_gives_an_episode_of_a_locked_plan_limits_of_its_own(whole):
    late, limits = trial("1", durationS=70), {"timeLimitS": 90}
    edits = {("episodes", "1"): late | {"limits": limits}}
    ledger, edits = (
        (locked(), edits) if whole else (locked([late]), {("episodes", "1", "limits"): limits})
    )
    with pytest.raises(RefusedError, match="judged by the locked plan"):
        ledger.commit(edits, STAMP, why="It was close")


@pytest.mark.parametrize("stamp", [Stamp("operator 1", "noon"), Stamp("op\udce9rateur", None)])
def test_a_bad_stamp_is_refused_and_changes_nothing(stamp):
    ledger = Ledger(record())
    with pytest.raises(InputError):
        ledger.add(Episode(id="new"), stamp)
    assert ledger.record == record()


def test_an_empty_object_is_refused_as_an_episode():
    ledger = Ledger(record())
    with pytest.raises(InputError, match="/episodes/0/id"):
        ledger.commit({("episodes", "e1"): {}}, STAMP)
    assert ledger.record == record()


def test_hashing_ahead_changes_no_operation_and_trusts_no_namesake():
    given = record().changed(episodes=[Episode(id="1"), Episode(id="2", outcome="FAILURE")])
    ledger = Ledger(given)
    ledger.hash_ahead([given.episodes[0], Episode(id="2", outcome="SUCCESS")])
    assert ledger.start == Ledger(given).start
