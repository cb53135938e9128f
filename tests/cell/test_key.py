import json
from collections import Counter

import pytest

from cell.days import STAMP, Operator, blinded, keyed, planned
from evalcore.cell.codes import Codes
from evalcore.cell.key import checked, opened_key, policies_by_slot, read_key
from evalcore.cell.milestones import lock, unblind
from evalcore.cell.schedule import is_blind, schedule
from evalcore.cell.sheets import key_csv
from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError, RefusedError
from evalcore.history.editing import POLICIES, TASKS, renaming
from evalcore.history.ledger import Entry, Ledger, hashed
from evalcore.history.verify import outside_edits, seal
from evalcore.record import Episode
from evalcore.writers.formats import json_bytes

either = pytest.mark.parametrize("blinding", ["ALIASES", "CODES"])


def launched(key):
    return {trial.code: trial.policyId for trial in key.trials}


@either
def test_a_blind_record_holds_neither_the_secret_nor_a_policy_of_any_trial(blinding):
    ledger, key = blinded(blinding, planned(policies=("alpha", "omega")))
    Operator(ledger).finish()
    record = ledger.record
    assert key.secret.encode() not in json_bytes(record)
    after_the_plan = json_bytes([record.episodes, record.history[1:], schedule(record)])
    assert b"alpha" not in after_the_plan
    assert b"omega" not in after_the_plan
    assert "POLICY_MISSING" not in {finding.code for finding in Assessment(record).findings}


@either
def test_the_seed_orders_the_slots_and_only_the_key_assigns_them(blinding):
    orders, first, lowest_code = set(), Counter(), Counter()
    for secret in range(200):
        ledger, key = blinded(blinding, planned(tasks=["cube"]), secret)
        orders.add(tuple(slot.id for slot in schedule(ledger.record)))
        first[key.trials[0].policyId] += 1
        lowest_code[min(key.trials, key=lambda trial: trial.code).policyId] += 1
    assert len(orders) == 1
    assert 75 < first["old"] < 125
    assert 75 < lowest_code["old"] < 125


def test_an_alias_is_one_policy_and_a_code_is_one_trial():
    _, key = blinded("ALIASES")
    assert len({(trial.code, trial.policyId) for trial in key.trials}) == 2
    ledger, key = blinded("CODES", planned(episodes=2000))
    assert len(launched(key)) == 8000
    places = policies_by_slot(ledger.record, key).items()
    assert 1800 < sum(slot.endswith("#1") and policy == "old" for slot, policy in places) < 2200


def test_two_aliases_share_no_character_and_many_are_still_distinct():
    for seed in map(str, range(300)):
        first, second = Codes(seed, []).aliases(2)
        assert set(first).isdisjoint(second)
    assert len(set(Codes("0", []).aliases(40))) == 40


def test_no_code_is_a_policys_name():
    ledger, _ = blinded("CODES")
    code = schedule(ledger.record)[0].code
    ledger.commit(renaming(ledger.record, POLICIES, 0, code.lower()), STAMP, why="a test")
    assert code not in {slot.code for slot in schedule(ledger.record)}


@either
def test_unblinding_is_one_operation_that_names_what_was_launched(blinding):
    ledger, key = blinded(blinding)
    operator = Operator(ledger)
    operator.desk.practice = True
    operator.press(*["start", "success"] * 6)
    before = len(ledger.record.history)
    assert unblind(ledger, STAMP, key) == 6
    assert [operation.kind for operation in ledger.record.history[before:]] == ["UNBLIND"]
    assert not is_blind(ledger.record)
    operator.finish()
    assert all(e.policyId == launched(key)[e.blindCode] for e in ledger.record.episodes)
    assert outside_edits(ledger.record) == []
    assert launched(checked(ledger.record, opened_key(ledger.record))) == launched(key)
    with pytest.raises(RefusedError, match="not blind"):
        unblind(ledger, STAMP, key)


@either
def test_the_key_outlives_amendments(blinding):
    ledger, key = blinded(blinding)
    operator = Operator(ledger)
    operator.finish()
    ledger.commit({(*TASKS, 0, "episodes"): 1, (*TASKS, 1, "episodes"): 5}, STAMP, why="a test")
    ledger.commit(renaming(ledger.record, POLICIES, 0, "older"), STAMP, why="a test")
    operator.finish()
    sheet = launched(key) | launched(checked(ledger.record, key))
    assert unblind(ledger, STAMP, key) == 16
    for episode in ledger.record.episodes:
        assert episode.policyId == {"old": "older"}.get(name := sheet[episode.blindCode], name)
    ledger.commit(renaming(ledger.record, POLICIES, 0, "oldest"), STAMP, why="a test")
    ledger.commit({("episodes", episode.id, "policyId"): "other"}, STAMP, why="a test")
    assert outside_edits(ledger.record) == []


@either
@pytest.mark.parametrize("forged", ["policies", "key"])
def test_an_unblinding_that_departs_from_the_sealed_key_does_not_verify(blinding, forged):
    ledger, key = blinded(blinding)
    Operator(ledger).finish()
    seal(ledger, STAMP)
    sealed = ledger.record
    copy = Ledger(sealed)
    unblind(copy, STAMP, key)
    assert outside_edits(copy.record) == []
    operation = copy.record.history[-1].dump()
    del operation["hash"]
    blind, first, *_others = sorted(operation["changes"], key=lambda change: change["path"])
    if forged == "key":
        blind["new"]["secret"] = "0" * 64
    else:
        first["new"] = {"old": "new", "new": "old"}[first["new"]]
    ledger.apply(Entry(hashed(**operation)))
    (found,) = outside_edits(ledger.record)
    assert found.pointer == f"/history/{len(ledger.record.history) - 1}"
    assert "key" in found.message


@either
@pytest.mark.parametrize("wrong", [{"policyId": "old"}, {"blindCode": None}])
def test_a_harness_cannot_name_a_blind_trials_policy_or_leave_out_its_code(blinding, wrong):
    ledger, key = blinded(blinding)
    slot = schedule(ledger.record)[0]
    fields = {"id": "1", "taskId": slot.task, "slotId": slot.id, "blindCode": slot.code}
    with pytest.raises(RefusedError, match="its code and no policy"):
        ledger.add(Episode(**fields | wrong), STAMP)
    ledger.commit({}, STAMP, kind="IMPORT", episodes=[Episode(**fields | wrong)])
    unblind(ledger, STAMP, key)
    assert ledger.record.episodes[0].policyId == key.trials[0].policyId
    assert outside_edits(ledger.record) == []


def test_trials_that_come_in_after_unblinding_are_named_without_the_file():
    ledger, key = blinded("CODES")
    other = Operator(Ledger(ledger.record)).press("start", "failure")
    unblind(ledger, STAMP, key)
    ledger.add(other, STAMP)
    assert unblind(ledger, STAMP, opened_key(ledger.record)) == 1
    assert ledger.record.episodes[0].policyId == key.trials[0].policyId


@either
def test_another_key_or_an_edited_one_is_refused(blinding):
    ledger, key = blinded(blinding)
    first, second, *rest = key.trials
    for wrong in (
        blinded(blinding, secret=2)[1],
        key.changed(policies=key.policies[::-1]),
        key.changed(trials=[first.changed(policyId=second.policyId), second, *rest]),
    ):
        with pytest.raises(RefusedError, match="another record, or has been edited"):
            unblind(ledger, STAMP, wrong)
    assert is_blind(ledger.record)


def test_the_lock_waits_for_a_key_that_fits_the_plan():
    ledger, key = keyed("CODES")
    wanted = ledger.record.plan.schedule
    with pytest.raises(RefusedError, match="saved key file"):
        lock(ledger, STAMP, wanted, 1)
    with pytest.raises(RefusedError, match="another record"):
        lock(ledger, STAMP, wanted, 1, key.changed(runId="other"))
    ledger.commit({(*TASKS, 0, "episodes"): 4}, STAMP)
    with pytest.raises(RefusedError, match="Make a new key"):
        lock(ledger, STAMP, wanted, 1, key)
    assert ledger.timeline.lock is None


def test_one_policy_cannot_be_blind():
    with pytest.raises(RefusedError, match="two policies"):
        keyed("CODES", planned(policies=["only"]))


def test_a_key_that_an_editor_saved_again_still_opens():
    _, key = blinded("CODES")
    text = json.dumps(key.dump(), indent=4, sort_keys=True).replace("\n", "\r\n")
    assert read_key(text.encode("utf-8-sig")) == key


def test_a_wrong_file_is_named_as_such():
    ledger, key = blinded("CODES")
    for data in (b"", b"[]", b"\xff\x00", key_csv(key), json_bytes(ledger.record)):
        with pytest.raises(InputError, match="not a key"):
            read_key(data)
    with pytest.raises(InputError, match="cut off"):
        read_key(json_bytes(key)[:90])


def test_the_launchers_sheet_has_no_secret_and_no_formula():
    _, key = blinded("CODES", planned(policies=("=1+1", "b")))
    text = key_csv(key).decode("utf-8-sig")
    assert text.splitlines()[0] == "trial,code,policyId,taskId,sceneId"
    assert text.count("'=1+1") == 6
    assert key.secret not in text
