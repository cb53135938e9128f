import pytest

from cell.days import STAMP, Operator, blinded, locked, planned
from evalcore.cell.milestones import unblind
from evalcore.checks.assessment import Assessment
from evalcore.history.journal import record_row, replay
from evalcore.history.ledger import Ledger
from evalcore.history.merge import merge
from evalcore.history.verify import outside_edits


def two_laptops(second_starts_at):
    ledger, key = blinded("CODES")
    first, second = Operator(Ledger(ledger.record)), Operator(Ledger(ledger.record))
    second.desk.go_to = second_starts_at
    first.press(*["start", "retry", "success"] * 3)
    second.press(*["start", "failure"] * 3)
    return Ledger(merge([first.ledger.record, second.ledger.record])), key


def test_two_halves_of_a_blind_day_join_and_the_rest_is_run_once():
    ledger, key = two_laptops(second_starts_at=7)
    assert unblind(ledger, STAMP, key) == 6
    Operator(ledger).finish()
    ran = sorted((episode.blindCode, episode.policyId) for episode in ledger.record.episodes)
    assert ran == sorted((trial.code, trial.policyId) for trial in key.trials)
    assert outside_edits(ledger.record) == []


def test_a_trial_run_on_both_fills_one_slot_and_is_a_conflict():
    ledger, _ = two_laptops(second_starts_at=3)
    assert Operator(ledger).desk.progress.done == 5
    assert "MERGE_CONFLICT" in {finding.code for finding in Assessment(ledger.record).findings}


def side_by_side():
    record = locked(planned(rerunErrors=True)).record
    here, there = Operator(Ledger(record)), Operator(Ledger(record))
    there.desk.go_to, there.desk.conditions = 6, "dim light"
    return here, there


@pytest.mark.parametrize("reloaded", [False, True])
@pytest.mark.parametrize("theirs", ["start failure", "start error", "start", "start withdraw"])
@pytest.mark.parametrize("done", [0, 2])
def test_a_merge_leaves_each_desk_where_it_was(done, theirs, reloaded):
    here, there = side_by_side()
    last = here.press(*["start", "success"] * done)
    there.press("start", "success", *theirs.split())
    rows = [record_row(here.ledger.record)]
    for _ in range(2):
        here.merge(there)
        rows.append(record_row(here.ledger.record))
    here = Operator(replay(rows)) if reloaded else here
    desk = here.desk
    assert (desk.phase, desk.turn.slot.number, desk.subject) == ("ready", done + 1, last)
    assert (desk.conditions, desk.undoable) == (None, None)
    assert len(list(desk.progress.owed_by_others())) == (theirs == "start")
    here.press("failure", "violation")
    assert all(here.ledger.episode(e.id) == e for e in there.ledger.record.episodes)


def test_a_running_trial_keeps_its_clock_through_a_merge():
    here, there = side_by_side()
    running = here.press("start")
    there.press("start")
    here.merge(there)
    here.press("success", after=12)
    assert here.ledger.episode(running.id).durationS == 12


def test_a_rerun_that_the_other_desk_left_comes_last():
    here, there = side_by_side()
    error = there.press("start", "error")
    here.merge(there)
    here.finish()
    assert here.ledger.record.episodes[-1].rerunOf == error.id
