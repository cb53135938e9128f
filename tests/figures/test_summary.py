import pytest

import evalcore
from evalcore.query import select
from evalcore.record.validation import to_record
from making import case, codes, record, trial

TWO = [{"id": "a"}, {"id": "b"}]
TASKS = [{"id": "x", "suite": "s"}, {"id": "y", "suite": "s"}, {"id": "z"}]


def policies(of):
    return evalcore.summarize(of)["policies"]


def on_tasks(**outcomes):
    return [
        trial(f"{task}{n}", taskId=task, outcome={"S": "SUCCESS", "F": "FAILURE"}.get(letter))
        for task, letters in outcomes.items()
        for n, letter in enumerate(letters)
    ]


def test_the_mean_over_tasks_stands_beside_the_pooled_share():
    (policy,) = policies(record(on_tasks(x="SSSS", y="F", z="SF"), plan={"tasks": TASKS}))
    assert policy["figures"]["success"]["value"] == pytest.approx(5 / 7)
    assert policy["successMeanOverTasks"] == {"tasks": 3, "value": 0.5, "bounds": [0.5, 0.5]}
    assert [(suite["id"], suite["attempts"]) for suite in policy["suites"]] == [("s", 5)]
    assert [task["figures"]["success"]["value"] for task in policy["tasks"]] == [1, 0, 0.5]


def test_a_task_that_was_not_run_is_unknown_in_the_mean():
    (policy,) = policies(record(on_tasks(x="SS", y="S?"), plan={"tasks": TASKS}))
    assert policy["successMeanOverTasks"]["value"] is None
    assert policy["successMeanOverTasks"]["bounds"] == pytest.approx([0.5, 1])


def test_an_attempt_with_no_policy_is_counted_apart_and_never_lost():
    of = record([trial("1"), trial("2", policyId=None)], policies=TWO)
    assert [(p["id"], p["attempts"], p["planned"]) for p in policies(of)] == [
        ("a", 1, 5),
        ("b", 0, 5),
        (None, 1, None),
    ]
    assert "POLICY_MISSING" in codes(of)


def test_blind_trials_of_several_policies_are_not_pooled():
    of = record([trial(n, policyId=None, blindCode=n) for n in "12"], policies=TWO)
    (pool,) = policies(of)
    assert (pool["attempts"], pool["outcomes"]) == (2, {})
    assert all(share["count"] is None and share["withheld"] for share in pool["figures"].values())
    assert "POLICY_MISSING" not in codes(of)


@pytest.mark.parametrize(("bound", "worst"), [("MAX", 50), ("MIN", 35), (None, None)])
def test_a_violation_in_practice_is_still_listed(bound, worst):
    def violating(name, value, **more):
        values = {"violatedSafetySpecIds": ["F"], "worstViolations": {"F": value}}
        return trial(name, safety="VIOLATION_OBSERVED", **values, **more)

    entries = [violating("1", 35), violating("2", 50, practice=True)]
    (policy,) = policies(record(entries, plan={"safetySpecs": [{"id": "F", "bound": bound}]}))
    assert (policy["attempts"], policy["practice"], policy["figures"]["violation"]["count"]) == (
        1,
        1,
        1,
    )
    assert policy["specs"] == [
        {"id": "F", "episodes": ["1", "2"], "notAttempts": 1, "worst": worst, "unit": None}
    ]


def test_every_count_leads_to_exactly_that_many_episodes():
    of = to_record(case("mixed"))
    assessment = evalcore.check(of)
    for policy in policies(of):

        def count(name=policy["id"], **query):
            wanted = {"policy": name, "standing": "attempt", **query}
            return len(select(assessment, {key: [value] for key, value in wanted.items()}))

        for name, share in policy["figures"].items():
            assert (count(figure=name), count(unknown=name)) == (share["count"], share["unknown"])
        assert {name: count(outcome=name) for name in policy["outcomes"]} == policy["outcomes"]
        assert {name: count(safetyCell=name) for name in policy["safety"]} == policy["safety"]
