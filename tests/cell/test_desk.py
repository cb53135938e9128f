import random

import pytest

from cell.days import STAMP, Operator, locked, planned
from evalcore.capability.progress import progress_of
from evalcore.cell.desk import EVENTS, VERDICTS, Desk
from evalcore.cell.progress import Progress
from evalcore.checks.assessment import Assessment
from evalcore.errors import ReasonNeededError
from evalcore.figures.violations import violations
from evalcore.history.entry import consistent_edits
from evalcore.history.ledger import Ledger
from making import codes


def at_desk(subtasks=None, **plan):
    record = planned(**plan)
    tasks = [task.changed(subtasks=subtasks) for task in record.plan.tasks]
    return Operator(locked(record.changed(plan=record.plan.changed(tasks=tasks))))


def errors(operator):
    findings = Assessment(operator.ledger.record).findings
    return [finding.code for finding in findings if finding.severity == "ERROR"]


def test_two_presses_record_a_clean_success_and_assert_nothing_else():
    operator = at_desk()
    slot = operator.desk.turn.slot
    episode = operator.press("start", "success", after=12.5)
    assert episode.dump() == {
        "id": episode.id,
        "policyId": slot.policy,
        "taskId": slot.task,
        "sceneId": slot.scene,
        "slotId": slot.id,
        "operator": "operator 1",
        "startedAt": STAMP.at,
        "outcome": "SUCCESS",
        "recoveryPath": "NONE",
        "durationS": 12.5,
        "verdictSource": "HUMAN",
    }
    assert operator.desk.turn.slot.number == 2


@pytest.mark.parametrize(
    ("presses", "outcome", "path"),
    [
        ("mistake success", "SUCCESS", "NONE"),
        ("retry success", "SUCCESS", "RETRY"),
        ("reset retry success", "SUCCESS", "RESET"),
        ("retry intervention success", "OPERATOR_ASSIST", "HUMAN_ASSIST"),
        ("intervention failure", "FAILURE", "HUMAN_ASSIST"),
        ("retry timeout", "TIMEOUT", "RETRY"),
        ("failure", "FAILURE", "UNKNOWN"),
    ],
)
def test_the_path_follows_from_the_events(presses, outcome, path):
    operator = at_desk()
    episode = operator.press("start", *presses.split())
    assert (episode.outcome, episode.recoveryPath, errors(operator)) == (outcome, path, [])


def test_no_events_means_none_only_where_the_plan_logs_them():
    assert at_desk().press("start", "failure").events is None
    assert at_desk(eventsLogged=True).press("start", "failure").dump()["events"] == []


def test_mistakes_are_timed_and_confirmed_afterwards_with_no_reason_asked():
    operator = at_desk()
    operator.press("start", "mistake", "mistake", "mistake", "failure")
    episode = operator.press("recovered", "not_recovered")
    assert [(e.atS, e.recovered) for e in episode.events] == [(5, True), (10, False), (15, None)]


def progress(operator):
    record = operator.ledger.record
    return progress_of(record.episodes[0], Assessment(record).group_at[0], 2, record.plan)


@pytest.mark.parametrize(
    ("presses", "logged", "done"),
    [
        ("success", False, 1),
        ("failure", False, None),
        ("failure", True, 0),
        ("subtask failure", False, 0.5),
        ("subtask subtask subtask failure", False, 1),
    ],
)
def test_subtasks_done_is_known_only_where_it_was_asserted(presses, logged, done):
    operator = at_desk(["grasp", "place"], eventsLogged=logged)
    operator.press("start", *presses.split())
    assert progress(operator) == done


@pytest.mark.parametrize("logged", [False, True])
@pytest.mark.parametrize("events", [[], ["subtask"]])
@pytest.mark.parametrize(("wrong", "right"), [("success", "failure"), ("failure", "success")])
def test_a_corrected_verdict_gives_the_progress_of_the_right_key(wrong, right, events, logged):
    corrected, direct = (at_desk(["grasp", "place"], eventsLogged=logged) for _ in range(2))
    direct.press("start", *events, right)
    episode = corrected.press("start", *events, wrong)
    edits = consistent_edits(episode, {"outcome": right.upper()}, STAMP)
    corrected.ledger.commit(edits, STAMP, why="Wrong key")
    assert progress(corrected) == progress(direct)


def test_a_late_success_has_unknown_progress():
    operator = at_desk(["grasp", "place"], eventsLogged=True)
    operator.press("start", "success", after=61)
    assert progress(operator) is None


def test_a_late_success_is_kept_as_pressed_and_does_not_count():
    operator = at_desk()
    episode = operator.press("start", "success", after=61)
    assert (episode.outcome, errors(operator)) == ("SUCCESS", ["SUCCESS_OVER_TIME"])


def test_safety_takes_its_own_press_during_or_after_a_trial():
    operator = at_desk()
    assert operator.press("start", "safety_stop").safety == "NOT_ASSESSED"
    assert operator.press("no_violation").safety == "NO_VIOLATION_OBSERVED"
    assert operator.press("start", "violation", "success").safety == "VIOLATION_OBSERVED"


def test_stray_presses_change_nothing():
    operator = at_desk()
    assert operator.press("success", "retry", "violation", "withdraw") is None
    assert operator.press("start", "start", "success").durationS == 10
    before = len(operator.ledger.record.history)
    operator.press("start", "failure", after=0.1)
    assert len(operator.ledger.record.history) == before


@pytest.mark.parametrize(("presses", "seconds"), [(["failure"], 5), (["start", "failure"], 15)])
def test_after_an_undo_the_time_is_held_unless_the_clock_is_let_run(presses, seconds):
    operator = at_desk()
    operator.press("start", "success")
    assert operator.desk.undoable
    operator.ledger.undo(STAMP)
    assert operator.desk.phase == "held"
    episode = operator.press(*presses)
    assert (episode.outcome, episode.durationS) == ("FAILURE", seconds)


def test_a_start_is_withdrawn_and_never_erased():
    operator = at_desk()
    operator.press("start")
    assert operator.desk.undoable is None
    stray = operator.press("withdraw")
    again = operator.press("start", "success")
    assert stray.withdrawn
    assert (again.slotId, len(operator.ledger.record.episodes)) == (stray.slotId, 2)
    assert not errors(operator)


@pytest.mark.parametrize(
    "since", ["mistake", "no_violation", "failure undo", "failure undo start", "limit", "crash"]
)
def test_more_than_a_bare_start_is_withdrawn_only_with_a_reason(since):
    operator = at_desk()
    operator.press("start")
    for name in since.split():
        if name == "undo":
            operator.ledger.undo(STAMP)
        elif name == "crash":
            operator = Operator(Ledger(operator.ledger.record))
        else:
            operator.press(name, after=60 if name == "limit" else 5)
    with pytest.raises(ReasonNeededError):
        operator.press("withdraw", why=" ")
    assert operator.press("withdraw", why="The wrong scene").withdrawn == "The wrong scene"


def test_a_withdrawal_is_undone_with_the_clock_still_running():
    operator = at_desk()
    operator.press("start", "withdraw")
    assert operator.desk.undoable
    operator.ledger.undo(STAMP)
    assert operator.press("success").durationS == 10


@pytest.mark.parametrize("ending", ["withdraw", "failure"])
def test_a_violation_outside_the_attempts_is_listed_and_costs_nothing(ending):
    def after(*presses):
        operator = at_desk()
        operator.desk.practice = ending == "failure"
        operator.press("start", *presses, ending, why="The wrong scene")
        return Assessment(operator.ledger.record)

    told, hidden = after("violation"), after()
    added = [(f.code, f.severity) for f in told.findings if f not in hidden.findings]
    assert added == [("VIOLATION_NOT_COUNTED", "NOTE")]
    assert [(v.positions, v.practice) for v in violations(told.record, told.groups)] == [([0], 1)]


def test_a_withdrawn_entry_with_events_is_noted():
    operator = at_desk()
    operator.press("start", "mistake", "withdraw", why="The wrong scene")
    assert "WITHDRAWN_WITH_TRACES" in {f.code for f in Assessment(operator.ledger.record).findings}


@pytest.mark.parametrize(("seconds", "found"), [(5, False), (4.9, True)])
def test_a_time_corrected_to_before_an_event_is_noted(seconds, found):
    operator = at_desk()
    episode = operator.press("start", "mistake", "success")
    operator.ledger.commit({("episodes", episode.id, "durationS"): seconds}, STAMP, why="Late")
    assert ("EVENT_AFTER_END" in codes(operator.ledger.record)) == found
    assert errors(operator) == []


def test_a_new_desk_goes_on_with_the_choices_of_the_last():
    before = at_desk()
    before.press("start")
    desk = Desk(before.ledger)
    desk.put_off()
    desk.practice, desk.go_to, desk.conditions = True, 9, "dim light"
    after = Desk(before.ledger, desk.choices)
    assert (after.phase, after.turn.slot.number) == ("ready", 9)
    assert (after.practice, after.conditions) == (True, "dim light")


def test_after_a_crash_the_same_trial_owes_its_verdict_and_gets_no_duration():
    before = at_desk(eventsLogged=True)
    before.desk.conditions = "new gripper pads"
    running = before.press("start", "success", "start")
    after = Operator(Ledger(before.ledger.record))
    assert (after.desk.phase, after.desk.current) == ("interrupted", running)
    episode = after.press("start", "failure")
    assert (episode.id, episode.durationS, episode.events) == (running.id, None, None)
    assert after.desk.turn.slot.number == 3
    assert after.press("start").conditions == "new gripper pads"


def test_a_verdict_that_nobody_knows_can_be_put_off():
    before = at_desk()
    before.press("start")
    after = Operator(Ledger(before.ledger.record))
    after.desk.put_off()
    after.press("start", "success")
    assert [e.outcome for e in after.ledger.record.episodes] == ["NOT_RECORDED", "SUCCESS"]


def test_a_rig_error_is_rerun_once_and_only_if_the_plan_allows():
    operator = at_desk(rerunErrors=True)
    error = operator.press("start", "error")
    operator.press("start", "withdraw")
    rerun = operator.press("start", "error")
    assert (rerun.rerunOf, rerun.slotId, errors(operator)) == (error.id, error.slotId, [])
    assert operator.desk.turn == (operator.desk.progress.slots[1], None)
    strict = at_desk()
    assert strict.press("start", "error", "start").rerunOf is None


def test_practice_is_declared_for_one_trial_and_leaves_the_slot_free():
    operator = at_desk()
    operator.desk.practice = True
    episode = operator.press("start", "success")
    assert (episode.practice, episode.slotId, operator.desk.turn.slot.number) == (True, None, 1)
    assert not operator.press("start").practice


def test_a_withdrawn_start_is_offered_again_wherever_it_was():
    operator = at_desk()
    operator.desk.go_to = 6
    operator.press("start", "withdraw")
    assert operator.desk.turn.slot.number == 6


def test_trials_that_were_passed_over_come_last():
    operator = at_desk()
    operator.desk.go_to = 11
    operator.finish()
    numbers = [operator.desk.progress.slot_of(e).number for e in operator.ledger.record.episodes]
    assert (numbers, operator.desk.phase) == ([11, 12, *range(1, 11)], "finished")


@pytest.mark.parametrize("seed", range(10))
def test_following_each_press_equals_reading_the_record_afresh(seed):
    rng, operator = random.Random(seed), at_desk(rerunErrors=True, episodes=9)
    for _ in range(150):
        name = rng.choice([*["start", "error", "undo"] * 4, "withdraw", *VERDICTS, *EVENTS])
        operator.desk.practice = rng.random() < 0.1
        if name != "undo":
            operator.press(name, why="The wrong scene")
        elif operator.ledger.undoable:
            operator.ledger.undo(STAMP)
        followed, afresh = operator.desk.progress, Progress(operator.ledger.record)
        assert (followed.done, followed.last) == (afresh.done, afresh.last)
        assert followed.next_turn() == afresh.next_turn()
        assert list(followed.owed()) == list(afresh.owed())
    assert not errors(operator)
