"""How an episode counts beside others: slots, reruns, conflicts, and names left out."""

import pytest

import evalcore
from making import STAMP, case, codes, figures, record, trial

TWO = [{"id": "a"}, {"id": "b"}]
UNRUN = {"outcome": None, "withdrawn": "stray key"}


def success(of):
    share = figures(of)["success"]
    return share.count, share.of, share.unknown


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ({"slotId": "1"}, (0, 1, 1)),
        ({"slotId": "1", "outcome": None}, (0, 1, 1)),
        ({"slotId": "1", "withdrawn": "unlucky"}, (0, 1, 1)),
        ({"slotId": "2"}, (2, 2, 0)),
        ({"slotId": "1", "practice": True}, (1, 1, 0)),
        ({"slotId": "1"} | UNRUN, (1, 1, 0)),
        ({"slotId": "1", "policyId": "b"}, (1, 1, 0)),
    ],
)
def test_two_results_for_one_slot_count_once_as_unknown(second, expected):
    entries = [trial("1", slotId="1", evidence=None), trial("2", evidence=None, **second)]
    assert success(record(entries, policies=TWO)) == expected


def test_a_contested_slot_keeps_its_first_place_and_touches_no_other():
    slots = {"a": "1", "b": "1", "c": "1", "d": "2"}
    of = record([trial(name, slotId=slot) for name, slot in slots.items()])
    assert [episode.id for _at, episode, _group in evalcore.check(of).attempts()] == ["a", "d"]
    assert success(of) == (1, 2, 1)


def test_a_slot_is_the_same_slot_blind_or_unblinded():
    entries = [
        trial("1", slotId="1", blindCode="K"),
        trial("2", slotId="1", blindCode="K", policyId=None),
    ]
    assert success(record(entries)) == (0, 1, 1)


@pytest.mark.parametrize(
    ("error", "reruns", "allowed"),
    [
        ({}, [{}], True),
        ({"sceneId": ""}, [{"sceneId": None}], True),
        ({"sceneId": None}, [{"sceneId": ""}], True),
        ({}, [UNRUN, {}], True),
        ({}, [{"outcome": None}, {}], False),
        ({}, [{"withdrawn": "unlucky"}, {}], False),
        ({"practice": True}, [{}], False),
        ({}, [{"policyId": "b"}], False),
        ({}, [{"taskId": "other"}], False),
    ],
)
def test_a_rerun_shares_the_slot_of_its_error(error, reruns, allowed):
    again = [trial(f"r{n}", rerunOf="1", slotId="1", **more) for n, more in enumerate(reruns)]
    found = codes(record([trial("1", outcome="ERROR", slotId="1", **error), *again], policies=TWO))
    assert ("RERUN_NOT_ALLOWED" not in found) == allowed
    assert "MERGE_CONFLICT" not in found


def test_a_rerun_is_found_without_a_slot_or_evidence():
    again = [trial(name, rerunOf="1", evidence=None) for name in "23"]
    assert "RERUN_NOT_ALLOWED" in codes(record([trial("1", outcome="ERROR"), *again]))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"conflicts": {"durationS": [50, 70]}, "durationS": None}, (0, 1, 1)),
        ({"conflicts": {"taskId": ["cube", "u"]}, "taskId": None}, (0, 1, 1)),
        ({"conflicts": {"notes": ["a", "b"]}}, (1, 1, 0)),
        (UNRUN | {"conflicts": {"outcome": ["FAILURE", None]}}, (0, 1, 1)),
    ],
)
def test_only_what_is_in_dispute_is_unknown(fields, expected):
    assert success(record([trial("1", **fields)])) == expected


def test_a_failure_whose_safety_is_unknown_is_no_safe_success():
    share = figures(record([trial("1", outcome="FAILURE", safety=None)]))["safeSuccess"]
    assert (share.count, share.unknown) == (0, 0)


def test_a_recovery_time_with_no_duration_contradicts_nothing():
    of = record([trial("1", durationS=None, recoveryS=5)], plan={"recoveryTimeCounts": False})
    assert success(of) == (1, 1, 0)


def test_the_only_policy_and_task_need_not_be_named():
    entries = [episode | {"policyId": None, "taskId": None} for episode in case()["episodes"]]
    assert evalcore.summarize(record(entries)) == evalcore.summarize(record())


@pytest.mark.parametrize(("blinding", "names"), [("ALIASES", ["X", "Y"]), ("CODES", [None])])
def test_only_fixed_aliases_stand_for_policies(blinding, names):
    entries = [trial(code, policyId=None, blindCode=code) for code in "XY"]
    of = record(entries, policies=TWO, plan={"schedule": {"blinding": blinding}})
    policies = evalcore.summarize(of)["policies"]
    assert [policy["id"] for policy in policies] == names
    assert [policy["figures"]["success"]["value"] for policy in policies] == [
        n and 1 for n in names
    ]


def test_a_harness_log_may_be_evidence_for_many_episodes():
    log = [{"sha256": "ab", "kind": "log"}]
    assert "EVIDENCE_SHARED" not in codes(record([trial(name, evidence=log) for name in "12"]))


def test_a_second_rerun_puts_the_first_in_doubt_as_it_is_entered():
    ledger = evalcore.Ledger(record([trial("1", outcome="ERROR"), trial("2", rerunOf="1")]))
    live = evalcore.check(ledger.record)
    ledger.add(evalcore.Episode(**trial("3", rerunOf="1")), STAMP)
    live.update(ledger.record, [2])
    assert [f.episodes for f in live.findings if f.code == "RERUN_NOT_ALLOWED"] == [[1, 2]]


@pytest.mark.parametrize(("said", "disputed"), [("SUCCESS", False), ("FAILURE", True)])
def test_only_a_label_that_differs_disputes_the_outcome(said, disputed):
    of = record([trial("1", labels=[{"source": "HUMAN", "outcome": said}])])
    assert ("VERDICT_DISPUTED" in codes(of)) == disputed
