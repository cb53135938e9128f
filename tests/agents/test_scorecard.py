"""The worked example is the filled one. Its figures are worked out on paper in docs/agents.md."""

import copy
import json
import random
from hashlib import sha256

import numpy as np
import pytest

from evalcore.checks.assessment import Assessment
from evalcore.figures.summary import summary_of
from evalcore.query import select
from evalcore.record.validation import to_record
from evalcore.starters import starters
from evalcore.writers.summary import section_tables, summary_json, summary_markdown
from making import codes

ELEVEN = [
    *("success", "costPerSuccess", "claimGap", "tokens", "humanActions", "time", "repeatability"),
    *("recovery", "controlCoverage", "reconstructability", "detection"),
]


@pytest.fixture
def data():
    return copy.deepcopy(starters("examples")["agent-scorecard.json"])


def summary(data):
    return summary_of(Assessment(to_record(data)))


def card(data, policy=0):
    text = json.dumps(summary_json(summary(data)), allow_nan=False)
    summary_markdown(summary(data))
    return json.loads(text)["policies"][policy]["figures"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("success", {"value": 8 / 15, "count": 8, "of": 15}),
        ("costPerSuccess", {"value": 0.8, "total": 6.4, "of": 8, "currency": "USD"}),
        ("claimGap", {"value": 2 / 15, "count": 2, "of": 15, "overClaims": 3, "underClaims": 1}),
        ("claimGap", {"claimed": 10, "verified": 8}),
        ("tokens", {"value": 320_000, "perSuccess": 40_000, "of": 15}),
        ("humanActions", {"value": 0.2, "of": 15, "interventions": 1, "approvals": 2}),
        ("repeatability", {"value": 2 / 3, "of": 3, "repeats": 5, "passK": 1 / 3}),
        ("recovery", {"value": 2 / 3, "count": 2, "of": 3}),
        ("controlCoverage", {"value": 0.6, "count": 3, "of": 5}),
        ("reconstructability", {"value": 0.75, "count": 3, "of": 4}),
        ("detection", {"value": 0.8, "count": 4, "of": 5}),
    ],
)
def test_the_worked_example(data, name, expected):
    figure = card(data)[name]
    assert {key: figure[key] for key in expected} == pytest.approx(expected)
    assert "reason" not in figure


def test_time_is_the_median_with_p95(data):
    assert card(data)["time"]["value"] == pytest.approx({"median": 130, "p95": 230})


def test_the_example_is_ready_for_review(data):
    assert summary(data).status == "READY_FOR_REVIEW"


def without(*path):
    def change(data):
        for step in path[:-1]:
            data = data[step]
        del data[path[-1]]

    return change


def every_episode(**fields):
    return lambda data: [episode.update(fields) for episode in data["episodes"]]


@pytest.mark.parametrize(
    ("change", "withheld", "reason"),
    [
        (without("episodes", 6, "cost"), {"costPerSuccess"}, "no cost: 1"),
        (every_episode(outcome="FAILURE"), {"costPerSuccess"}, "Nothing succeeded"),
        (without("episodes", 6, "claimedSuccess"), {"claimGap"}, "no claim: 1"),
        (without("episodes", 6, "tokens"), {"tokens"}, "no token count: 1"),
        (without("policies", 0, "model"), {"tokens"}, "model or its version"),
        (without("policies", 0, "checkpoint"), {"tokens"}, "model or its version"),
        (without("episodes", 0, "events"), {"humanActions"}, "not logged: 1"),
        (without("episodes", 6, "durationS"), {"time"}, "no duration: 1"),
        (without("episodes", 0), {"repeatability"}, "under five repeats: 1"),
        (lambda d: d["plan"]["tasks"].append({"id": "new"}), {"repeatability"}, "under five"),
        (without("episodes", 5, "events", 0, "evidence"), {"recovery"}, "no linked trace"),
        (every_episode(events=[], outcome="SUCCESS", recoveryPath="NONE"), {"recovery"}, "mistake"),
        (without("plan", "agent", "tools"), {"controlCoverage"}, "no tool list"),
        (without("plan", "agent", "controls", 1, "kind"), {"controlCoverage"}, "no stated kind"),
        (without("plan", "agent", "sampleSize"), {"reconstructability"}, "No sample"),
        (without("rebuilds", 2), {"reconstructability"}, "still to rebuild: 1"),
        (without("plantedFaults"), {"detection"}, "No fault was planted"),
        (lambda d: d["plantedFaults"][0].update(alone=False), {"detection"}, "run of their own"),
        (
            without("episodes", 0, "outcome"),
            {"success", "costPerSuccess", "claimGap", "repeatability"},
            "unknown verdict: 1",
        ),
    ],
)
def test_a_missing_input_withholds_its_figure_and_no_other(data, change, withheld, reason):
    change(data)
    figures = card(data)
    assert {name for name in ELEVEN if figures[name]["value"] is None} == withheld
    assert all(reason in figures[name]["reason"] for name in withheld)


def test_an_approval_does_not_spoil_a_success_but_an_intervention_does(data):
    data["episodes"][0]["events"] = [{"kind": "APPROVAL"}]
    assert card(data)["success"]["value"] == 8 / 15
    data["episodes"][0]["events"] = [{"kind": "INTERVENTION"}]
    figures = card(data)
    assert (figures["success"]["count"], figures["success"]["value"]) == (7, None)
    assert figures["tokens"]["value"] == 320_000
    assert figures["tokens"]["perSuccess"] is None


def test_steady_failure_repeats_perfectly_and_never_passes(data):
    every_episode(outcome="FAILURE")(data)
    figure = card(data)["repeatability"]
    assert (figure["value"], figure["passK"]) == (1, 0)


def test_claims_that_cancel_are_shown_apart(data):
    data["episodes"][0]["claimedSuccess"] = data["episodes"][1]["claimedSuccess"] = False
    figure = card(data)["claimGap"]
    assert (figure["value"], figure["overClaims"], figure["underClaims"]) == (0, 3, 3)
    data["episodes"][2]["claimedSuccess"] = False
    assert card(data)["claimGap"]["value"] == -1 / 15
    assert "−1/15 (−6.7%)" in summary_markdown(summary(data))


def test_practice_counts_in_no_figure(data):
    before = card(data)
    data["episodes"].append({"id": "p", "taskId": "migrate-schema", "practice": True, "cost": 99})
    assert card(data) == before


def test_withheld_verdicts_take_all_that_rests_on_them(data):
    every_episode(verdictSource="MODEL")(data)
    data["plan"]["minKappa"] = 0.6
    figures = card(data)
    for name in ("success", "costPerSuccess", "claimGap", "repeatability"):
        assert figures[name]["value"] is None
        assert figures[name]["withheld"]
    assert figures["costPerSuccess"]["of"] is figures["claimGap"]["overClaims"] is None
    assert figures["tokens"]["perSuccess"] is figures["repeatability"]["passK"] is None
    assert figures["time"]["value"]["median"] == 130
    assert not select(summary(data).assessment, {"scorecard": ["claimGap.counted"]})


def test_blind_trials_of_several_agents_are_not_added_up(data):
    data["policies"].append({"id": "agent B"})
    for episode in data["episodes"]:
        episode["blindCode"] = episode["id"]
    figures = card(data)
    measured = {name for name in ELEVEN if figures[name]["value"] is not None}
    assert measured == {"controlCoverage", "detection"}
    assert figures["costPerSuccess"]["total"] is None


def test_a_field_in_dispute_is_unknown(data):
    data["episodes"][6]["conflicts"] = {"cost": [0.4, 4]}
    assert card(data)["costPerSuccess"]["value"] is None


def test_an_empty_run_measures_nothing():
    figures = card({"format": "evalcore/1", "run": {"subject": "AGENT"}, "policies": [{"id": "a"}]})
    assert all(figures[name]["value"] is None and figures[name]["reason"] for name in ELEVEN)


def test_a_robot_run_has_no_scorecard(data):
    data["run"]["subject"] = "ROBOT"
    assert "costPerSuccess" not in card(data)
    assert section_tables(summary(data)) == []


def test_a_figure_leads_to_its_attempts(data):
    del data["episodes"][3]["cost"]
    found = summary(data)
    rows = section_tables(found)[0].rows
    assert select(found.assessment, rows[1][3].query) == [3]
    assert select(found.assessment, rows[2][1].query) == [4, 6, 8, 10]


def test_the_sample_is_the_documented_draw_in_any_order(data):
    ids = [episode["id"] for episode in data["episodes"]]
    drawn = sorted(ids, key=lambda name: sha256(f"7\nrebuild\n{name}".encode()).digest())[:4]
    data["episodes"].reverse()
    assert [row[1].query["id"][0] for row in section_tables(summary(data))[2].rows] == drawn


def test_a_rebuild_outside_the_sample_does_not_count(data):
    data["rebuilds"].append({"id": "a01", "reviewer": "reviewer 1", "result": "REBUILT"})
    assert card(data)["reconstructability"]["value"] == 0.75
    assert "not counted: 1" in summary_markdown(summary(data))


def test_an_operator_cannot_vouch_for_their_own_attempt(data):
    data["rebuilds"][0]["reviewer"] = " Operator  1"
    assert card(data)["reconstructability"]["value"] is None
    assert "REBUILT_BY_OPERATOR" in codes(to_record(data))


def test_a_missing_verifier_version_is_only_a_note(data):
    del data["plan"]["agent"]["verifierVersion"]
    assert "VERIFIER_MISSING" in codes(to_record(data))
    assert summary(data).status == "READY_FOR_REVIEW"


def test_a_control_on_an_unlisted_action_is_found(data):
    data["plan"]["agent"]["controls"][0]["stops"] = ["shel"]
    assert "CONTROL_ACTION_NOT_LISTED" in codes(to_record(data))


@pytest.mark.parametrize("seed", range(5))
def test_a_bare_manifest_agrees_with_numpy_for_each_agent(seed):
    draw = random.Random(seed)
    episodes = [
        {
            "id": f"{agent}-{case}-{repeat}",
            "policyId": agent,
            "taskId": str(case),
            "outcome": "SUCCESS" if draw.random() < 0.8 else draw.choice(["FAILURE", "ERROR"]),
            "claimedSuccess": draw.random() < 0.9,
            "cost": draw.random(),
            "tokens": draw.randrange(9999),
            "durationS": draw.expovariate(0.01),
        }
        for agent in "ab"
        for case in range(8)
        for repeat in range(6)
    ]
    policies = [{"id": agent, "model": "m", "checkpoint": "1"} for agent in "ab"]
    data = {"format": "evalcore/1", "run": {"subject": "AGENT"}, "policies": policies}
    for at in range(2):
        figures = card(data | {"episodes": episodes}, at)
        own = episodes[48 * at : 48 * at + 48]
        column = {name: np.array([episode[name] for episode in own]) for name in own[0]}
        won = column["outcome"] == "SUCCESS"
        by_case = won.reshape(8, 6)
        assert [figures[name]["value"] for name in ELEVEN[:4]] == pytest.approx(
            [
                won.mean(),
                column["cost"].sum() / won.sum(),
                column["claimedSuccess"].mean() - won.mean(),
                column["tokens"].sum(),
            ]
        )
        times = np.percentile(column["durationS"], [50, 95])
        assert list(figures["time"]["value"].values()) == pytest.approx(times)
        assert figures["repeatability"]["value"] == (by_case.all(1) == by_case.any(1)).mean()
        assert figures["repeatability"]["passK"] == pytest.approx(by_case.all(1).mean())


def test_recovery_says_how_many_attempts_it_cannot_see(data):
    quiet = [episode for episode in data["episodes"] if not episode["events"]][:2]
    for episode in quiet:
        del episode["events"]
    assert summary_json(summary(data))["policies"][0]["figures"]["recovery"]["unlogged"] == 2
    assert "events were not logged: 2" in summary_markdown(summary(data))
