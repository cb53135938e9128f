import pytest

import evalcore
from evalcore.errors import ReasonNeededError
from evalcore.history.verify import adopt
from evalcore.record.validation import to_record
from making import STAMP, case, locked, trial


@pytest.mark.parametrize(
    ("edit", "unknown"), [({"outcome": "SUCCESS"}, 0), ({"outcome": "SUCCESS", "durationS": 9}, 1)]
)
def test_an_adopted_edit_to_an_imported_episode_stands_beside_the_figure(edit, unknown):
    data = locked(case()["episodes"]).record.dump()
    data["episodes"][4] |= edit
    ledger = evalcore.Ledger(to_record(data))
    adopt(ledger, STAMP, "Changed in an editor")
    (policy,) = evalcore.summarize(ledger.record)["policies"]
    first = policy["firstRecorded"]["success"]
    assert policy["figures"]["success"]["value"] == 4 / 5
    assert (first["count"], first["of"], first["unknown"]) == (3, 5, unknown)
    assert policy["movedBy"] == [ledger.record.history[-1].hash]


@pytest.mark.parametrize("before", [0, 2, 5])
def test_a_spec_added_afterwards_stands_beside_the_violations_that_it_clears(before):
    ledger = locked(plan={"safetySpecs": []})
    for n in range(before):
        ledger.add(evalcore.Episode(**trial(f"a{n}")), STAMP)
    specs = {("plan", "safetySpecs"): case()["plan"]["safetySpecs"]}
    adding = ledger.commit(specs, STAMP, why="It was forgotten")
    for n in range(5 - before):
        ledger.add(evalcore.Episode(**trial(f"b{n}")), STAMP)
    (policy,) = evalcore.summarize(ledger.record)["policies"]
    assert policy["figures"]["violation"]["value"] == 0
    assert policy.get("movedBy") == ([adding.hash] if before else None)
    if before:
        assert policy["firstRecorded"]["violation"]["unknown"] == before


@pytest.mark.parametrize(
    "path",
    [
        ("plan", "tasks", 0, "timeLimitS"),
        ("plan", "tasks", 0, "stepLimit"),
        ("plan", "audit", "sampleSize"),
        ("plan", "analysis", "minCellSize"),
        ("replayPlan", "maxChangedLines"),
    ],
)
def test_a_blank_that_stands_for_another_value_is_amended_not_filled_in(path):
    ledger = locked()
    with pytest.raises(ReasonNeededError):
        ledger.commit({path: 600}, STAMP)
    assert ledger.commit({("plan", "tasks", 0, "humanReferenceS"): 9}, STAMP).kind == "EDIT"
