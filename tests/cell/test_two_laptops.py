from cell.days import STAMP, Operator, blinded
from evalcore.cell.milestones import unblind
from evalcore.checks.assessment import Assessment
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
