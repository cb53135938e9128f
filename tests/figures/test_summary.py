import pytest

import evalcore
from evalcore.figures.shares import Share
from evalcore.figures.summary import summary_of
from evalcore.query import select
from evalcore.record.validation import to_record
from evalcore.writers.results import beside_headline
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


def by_a_model(*outcomes):
    entries = [trial(str(n), outcome=o, verdictSource="MODEL") for n, o in enumerate(outcomes)]
    return [*entries, trial("by a person")]


def test_a_figure_says_how_many_of_its_verdicts_are_a_models():
    (policy,) = policies(record(by_a_model("SUCCESS", "ERROR")))
    counts = {name: share.get("modelVerdicts") for name, share in policy["figures"].items()}
    assert (counts["success"], counts["successWithoutErrors"], counts["violation"]) == (2, 1, None)


def test_a_withheld_figure_cannot_be_read_from_any_other():
    def withheld(*outcomes):
        entries = [entry | {"recoveryPath": None} for entry in by_a_model(*outcomes)]
        return policies(record(entries, plan={"minKappa": 0.6}))[0]

    policy = withheld("SUCCESS", "SUCCESS")
    assert policy == withheld("FAILURE", "TIMEOUT")
    assert policy["figures"]["success"]["count"] is None
    assert policy["successMeanOverTasks"] == {"tasks": 1, "value": None, "bounds": None}
    assert policy["figures"]["violation"]["value"] == 0
    assert policy["tasks"][0]["figures"]["violation"]["value"] == 0


def test_nothing_run_has_no_mean_and_a_blank_count_no_planned_total():
    tasks = [{"id": "x", "episodes": 2}, {"id": "y"}]
    (policy,) = policies(record([], plan={"tasks": tasks}))
    assert policy["successMeanOverTasks"] == {"tasks": 2, "value": None, "bounds": None}
    assert policy["planned"] is None


def test_a_record_that_names_no_policy_still_has_its_figures():
    (policy,) = policies(record([trial("1", policyId=None)], policies=None))
    assert (policy["id"], policy["planned"], policy["figures"]["success"]["value"]) == (None, 5, 1)


def test_a_plan_with_no_tasks_plans_no_number():
    assert policies(record(plan={"tasks": None}))[0]["planned"] is None


def test_a_task_with_only_practice_is_unknown_in_the_mean_and_an_unnamed_one_comes_last():
    entries = [*on_tasks(x="S"), trial("p", taskId="y", practice=True), trial("n", taskId=None)]
    (policy,) = policies(record([*entries, trial("o", taskId="other")], plan={"tasks": TASKS[:2]}))
    assert [task["id"] for task in policy["tasks"]] == ["x", "y", "other", None]
    assert policy["successMeanOverTasks"] == {"tasks": 4, "value": None, "bounds": [0.75, 1]}


def test_a_tally_knows_where_its_attempts_are():
    assessment = evalcore.check(record([trial("p", practice=True), trial("1"), trial("2")]))
    assert summary_of(assessment).policies[0].positions() == [1, 2]


def test_after_unblinding_a_policy_with_no_trial_is_shown_again():
    of = record([trial("1", blindCode="K")], policies=TWO)
    assert [(p["id"], p["figures"]["success"]["count"]) for p in policies(of)] == [
        ("a", 1),
        ("b", 0),
    ]


def test_one_worst_value_needs_no_bound():
    entry = trial("1", safety="VIOLATION_OBSERVED", worstViolations={"F": 3})
    assert policies(record([entry], plan={"safetySpecs": None}))[0]["specs"][0]["worst"] == 3


def test_violations_keep_their_unit_and_one_that_names_no_spec_is_listed():
    named = {"violatedSafetySpecIds": ["FORCE"]}
    entries = [
        trial(n, safety="VIOLATION_OBSERVED", **more) for n, more in (("1", named), ("2", {}))
    ]
    specs = policies(record(entries))[0]["specs"]
    assert [(s["id"], s["episodes"], s["unit"], s["notAttempts"]) for s in specs] == [
        ("FORCE", ["1"], "N", 0),
        (None, ["2"], None, 0),
    ]


@pytest.mark.parametrize(("outcome", "end"), [("FAILURE", 0), ("SUCCESS", 1)])
def test_an_interval_reaches_exactly_to_none_and_to_all(outcome, end):
    for attempts in range(1, 30):
        (policy,) = policies(record([trial(str(n), outcome=outcome) for n in range(attempts)]))
        assert policy["figures"]["success"]["ci95"][end] == end


def test_a_policy_with_no_tasks_at_all_has_no_mean():
    (policy,) = policies(record([], plan={"tasks": None}))
    assert policy["successMeanOverTasks"] == {"tasks": 0, "value": None, "bounds": None}


def test_a_plain_share_has_nothing_unknown_and_no_verdict_by_a_model():
    shown = Share(1, 2).to_json()
    assert (shown["value"], "modelVerdicts" in shown) == (0.5, False)


@pytest.mark.parametrize(("code", "label"), [(None, "Policy not recorded"), ("K", "Blind trials")])
def test_attempts_with_no_policy_are_labelled_for_what_they_are(code, label):
    of = record([trial("1"), trial("2", policyId=None, blindCode=code)], policies=TWO)
    labels = [policy.label for policy in summary_of(evalcore.check(of)).policies]
    assert (labels[0], labels[-1]) == ("a", label)


def test_a_safety_verdict_that_does_not_count_says_why_beside_the_figure():
    def notes(*episodes):
        return " ".join(beside_headline(summary_of(evalcore.check(record(episodes))).policies[0]))

    assert "lack of one: 1." in notes(trial("a"), trial("b", evidence=[]))
    assert "lack of one" not in notes(trial("a"), trial("b", evidence=[], safety="NOT_ASSESSED"))
