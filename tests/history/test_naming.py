import pytest

from evalcore import FORMAT, Ledger, summarize
from evalcore.history.editing import POLICIES, TASKS, unnamed
from evalcore.history.naming import keeping_apart, respelled
from evalcore.history.verify import outside_edits
from evalcore.record.validation import to_record
from making import STAMP


def noted(*episodes, **parts):
    numbered = [{"id": str(at), **episode} for at, episode in enumerate(episodes)]
    return to_record({"format": FORMAT, "episodes": numbered, **parts})


@pytest.mark.parametrize(
    ("field", "typed", "kept"),
    [
        ("policyId", "ACT", "act"),
        ("policyId", "act2", "act2"),
        ("policyId", "PI", "PI"),
        ("taskId", "Hang  Mug.", "hang mug"),
        ("sceneId", "S1", "s1"),
        ("sceneId", "left", "Left"),
        ("notes", "ACT", "ACT"),
    ],
)
def test_a_typed_name_takes_the_spelling_that_the_record_has(field, typed, kept):
    record = noted(
        {"sceneId": "Left"},
        policies=[{"id": "act"}, {"id": "pi"}, {"id": "PI"}],
        plan={"tasks": [{"id": "hang mug", "scenes": ["s1"]}]},
    )
    assert respelled(record, {field: typed}) == {field: kept}


@pytest.mark.parametrize(("name", "other"), [("v2", "unnamed"), ("unnamed", "unnamed+")])
def test_earlier_trials_are_kept_from_the_first_policy(name, other):
    ledger = Ledger(noted({}, {}))
    ledger.commit(keeping_apart(ledger.record, POLICIES, {"id": name}), STAMP)
    counts = {policy["id"]: policy["attempts"] for policy in summarize(ledger.record)["policies"]}
    assert (counts, outside_edits(ledger.record)) == ({name: 0, other: 2}, [])
    ledger.undo(STAMP)
    assert (len(unnamed(ledger.record, POLICIES)), ledger.record.policies) == (2, ())


def test_a_blind_trial_has_its_policy_but_may_lack_its_task():
    record = noted({"blindCode": "K7M"})
    assert (unnamed(record, POLICIES), len(unnamed(record, TASKS))) == ([], 1)
