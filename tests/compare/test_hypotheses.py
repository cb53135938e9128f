import pytest

from comparing import Day, run_of, trials
from evalcore.checks.assessment import Assessment
from evalcore.compare.hypotheses import hypotheses_table
from evalcore.compare.wording import points_span
from evalcore.stats.betting import Betting

DIM = [{"id": f"s{at}", "factors": {"light": "dim"}} for at in range(10)]


def row(**hypothesis):
    plan = {"scenes": DIM, "analysis": {"hypotheses": [{"id": "H1", **hypothesis}]}}
    run = run_of(trials("a", "1" * 10 + "0" * 19), trials("b", "1" * 29), plan=plan)
    return hypotheses_table(Assessment(run)).rows[0]


@pytest.mark.parametrize(
    ("hypothesis", "result"),
    [
        ({"policyId": "b", "threshold": 0.9}, "Supported"),
        ({"policyId": "b", "threshold": 0.91}, "Undecided"),
        ({"policyId": "a", "threshold": 0.6}, "Contradicted"),
        ({"policyId": "a", "threshold": 0.6, "claim": "AT_MOST"}, "Supported"),
        ({"policyId": "a", "threshold": 0.6, "cell": {"light": "dim"}}, "Supported"),
        ({"policyId": "b", "baselineId": "a"}, "Supported"),
        ({"policyId": "a", "baselineId": "b"}, "Contradicted"),
        ({"policyId": "b", "baselineId": "a", "threshold": 0.6}, "Undecided"),
        ({"policyId": "b", "baselineId": "a", "cell": {"light": "dim"}}, "Undecided"),
        ({"policyId": "b", "cell": {"light": "bright"}}, "Not measured"),
        ({"policyId": "c"}, "Not measured"),
        ({"statement": "It looks smoother"}, "Not measured"),
    ],
)
def test_a_hypothesis_is_measured_as_written(hypothesis, result):
    assert row(**hypothesis)[2] == result


def test_a_cell_of_a_watched_run_gets_the_anytime_interval():
    claim = {"id": "H1", "policyId": "new", "baselineId": "old", "cell": {"light": "dim"}}
    day = Day(scenes=DIM[1:2], analysis={"watch": True, "hypotheses": [claim]})
    inside = sum(slot.scene == "s1" for slot in day.slots[:16:2])
    measured = hypotheses_table(day.play("0" * 8, "1" * 8).assessment).rows[0][3]
    assert 0 < inside < 8
    assert points_span(Betting(0.05, [1] * inside).interval()) in str(measured)


def test_a_hypothesis_written_after_the_lock_is_marked():
    day = Day(analysis={"hypotheses": [{"id": "H1"}]}).play("1", "1")
    day.amend("plan", "analysis", "hypotheses", 1, to={"id": "H2"})
    assert [row[-1] for row in hypotheses_table(day.assessment).rows] == ["Yes", "No"]
