import pytest
from scipy import stats

from evalcore.capability.figures import FIGURES, filled_figures
from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.query import select
from making import record, trial
from measuring import capability, summary

STAGES = {"tasks": [{"id": "cube", "subtasks": ["reach", "grasp", "move", "release"]}]}
LOGGED = {"events": []}
HELP = {"events": [{"kind": "INTERVENTION"}], "recoveryPath": "HUMAN_ASSIST"}
MISTAKE = {
    "kind": "MISTAKE",
    "atS": 0,
    "label": "regrasped",
    "evidence": "a.mp4",
    "recovered": True,
}


def done(count):
    return {"subtasksDone": count}


def test_progress_is_the_mean_share_of_subtasks():
    found = capability(("SUCCESS", 9), ("FAILURE", 9, done(1)), ("ERROR", 9, done(0)), plan=STAGES)[
        "progress"
    ]
    assert (found.value, found.of) == (pytest.approx(1.25 / 3), 3)
    assert found.ci95[0] < found.value < found.ci95[1]


@pytest.mark.parametrize("fields", [{}, done(5), LOGGED, {"conflicts": {"subtasksDone": [1, 2]}}])
def test_progress_that_is_missing_or_impossible_is_unknown(fields):
    found = capability(("FAILURE", 9, done(2)), ("FAILURE", 9, fields), plan=STAGES)["progress"]
    assert (found.value, found.unknown, found.bounds) == (None, 1, (0.25, 0.75))


def test_progress_comes_from_events_where_the_plan_logs_them():
    stage = {"events": [{"kind": "SUBTASK_DONE"}] * 2}
    plan = STAGES | {"eventsLogged": True}
    found = capability(("FAILURE", 9, stage), ("FAILURE", 9, LOGGED), plan=plan)
    assert found["progress"].value == 0.25


def test_median_and_p95_are_over_successes_only():
    found = capability(*[("SUCCESS", s) for s in (10, 20, 30, 40, 50, 60)], ("FAILURE", 1))
    median = found["medianTimeS"]
    assert (median.value, median.of, median.ci95) == (35, 6, (10, 60))
    assert (found["p95TimeS"].value, found["p95TimeS"].ci95) == (57.5, None)


@pytest.mark.parametrize("doubt", [("SUCCESS", None), ("NOT_RECORDED", 5), ("SUCCESS", 61)])
def test_an_untimed_or_doubtful_success_leaves_only_a_range(doubt):
    found = capability(("SUCCESS", 10), ("SUCCESS", 20), ("SUCCESS", 30), doubt)
    assert (found["medianTimeS"].value, found["medianTimeS"].bounds) == (None, (15, 25))
    assert found["p95TimeS"].bounds[1] is None
    assert (found["restrictedMeanS"].value, found["restrictedMeanS"].bounds) == (None, (15, 30))


def test_timeouts_are_censored_and_other_failures_stay_at_risk():
    found = capability(("FAILURE", 1), ("SUCCESS", 10), ("TIMEOUT", 15), ("SUCCESS", 20))
    curve, _fastest = found.timing.curves
    assert [(step.time, step.survival) for step in curve.steps] == [(10, 0.75), (20, 0.375)]
    mean = found["restrictedMeanS"]
    assert mean.value == 10 + 7.5 + 0.375 * 40
    assert mean.ci95[0] < mean.value < mean.ci95[1]


def test_throughput_counts_the_time_of_failures():
    plan = {"tasks": [{"id": "cube", "humanReferenceS": 10}]}
    found = capability(("SUCCESS", 20), ("SUCCESS", 40), ("TIMEOUT", 60), plan=plan)
    assert found["successesPerHour"].value == pytest.approx(60)
    assert found["relativeThroughput"].value == pytest.approx(60 / 360)
    scaled = [end / 360 for end in found["successesPerHour"].ci95]
    assert found["relativeThroughput"].ci95 == pytest.approx(scaled)


def test_a_person_is_timed_on_the_same_tasks():
    tasks = [{"id": "cube", "humanReferenceS": 10}, {"id": "b", "humanReferenceS": 30}, {"id": "c"}]
    results = ("SUCCESS", 20), ("FAILURE", 60, {"taskId": "b"}), ("SUCCESS", 1, {"taskId": "c"})
    found = capability(*results, plan={"tasks": tasks})["relativeThroughput"]
    assert (found.value, found.of) == (pytest.approx((1 / 80) / (2 / 40)), 2)


def test_an_untimed_failure_did_not_take_no_time():
    found = capability(("SUCCESS", 36), ("FAILURE", None))["successesPerHour"]
    assert (found.value, found.unknown, found.bounds) == (None, 1, (0, 100))


def test_no_time_at_all_gives_no_rate():
    found = capability(("SUCCESS", 0, LOGGED))
    assert found["successesPerHour"].value is found["interventionsPerHour"].value is None


def test_interventions_by_attempt_and_by_autonomous_hour():
    found = capability(("SUCCESS", 30, LOGGED), ("OPERATOR_ASSIST", 50, HELP | {"recoveryS": 20}))
    assert found["interventionsPerAttempt"].value == 0.5
    assert found["interventionsPerHour"].value == pytest.approx(60)
    exact = stats.chi2.ppf([0.025, 0.975], [2, 4]) / 2 * 60
    assert found["interventionsPerHour"].ci95 == pytest.approx(exact)


@pytest.mark.parametrize(
    ("other", "least"), [(("SUCCESS", 9), 0.5), (("OPERATOR_ASSIST", 9, LOGGED), 1)]
)
def test_unlogged_events_and_unlogged_help_are_not_zero(other, least):
    found = capability(("OPERATOR_ASSIST", 9, HELP), other)["interventionsPerAttempt"]
    assert (found.value, found.unknown, found.bounds) == (None, 1, (least, None))


def test_failure_modes_are_shares_of_what_did_not_succeed():
    slip = {"failureMode": "GRASP_SLIP"}
    modes = capability(
        ("TIMEOUT", 60),
        ("ERROR", 1, {"failureMode": "UNCLASSIFIED"}),
        ("ABORTED", 1, {"failureMode": " "}),
        ("FAILURE", 9, slip),
        ("SUCCESS", 9, slip),
    ).failure_modes
    assert [(mode, m.count, m.of) for mode, m in modes.items()] == [
        ("GRASP_SLIP", 1, 4),
        ("UNCLASSIFIED", 3, 4),
    ]


def test_an_unjudged_attempt_is_unknown_in_every_failure_mode():
    (found,) = capability(("FAILURE", 9), ("NOT_RECORDED", 9)).failure_modes.values()
    assert (found.value, found.bounds) == (None, (0.5, 1))


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (("SUCCESS", 9), (0, 0, 0)),
        (("ERROR", 9), (0, 0, 0)),
        (("SAFETY_STOP", 9, {"failureMode": "MISALIGNMENT"}), (0, 1, 0)),
        (("FAILURE", 9), (0, 1, 0)),
        (("TIMEOUT", 60), (0, 1, 0)),
        (("OPERATOR_ASSIST", 9), (0, 1, 0)),
        (("SUCCESS", 9, {"recoveryPath": "RETRY"}), (1, 1, 0)),
        (("SUCCESS", 9, {"events": [{"kind": "MISTAKE"}]}), (1, 1, 0)),
        (("SUCCESS", 9, {"recoveryPath": "UNKNOWN"}), (0, 1, 1)),
        (("SUCCESS", 9, HELP), (0, 1, 1)),
        (("NOT_RECORDED", 9), (0, 1, 1)),
    ],
)
def test_recovery_by_episode(result, expected):
    found = capability(result)["recoveryByEpisode"]
    assert (found.count, found.of, found.unknown) == expected


def test_recovery_by_event_counts_events_not_episodes():
    found = capability(
        ("FAILURE", 9, {"events": [MISTAKE, MISTAKE, MISTAKE | {"recovered": False}]})
    )
    assert (found["recoveryByEvent"].value, found["recoveryByEpisode"].value) == (2 / 3, 0)


@pytest.mark.parametrize("lacking", ["atS", "label", "evidence", "recovered"])
def test_a_mistake_that_cannot_be_traced_is_unknown(lacking):
    events = {"events": [MISTAKE, MISTAKE | {lacking: None}]}
    found = capability(("SUCCESS", 9, events))["recoveryByEvent"]
    assert (found.value, found.unknown, found.bounds) == (None, 1, (0.5, 1))


def test_practice_counts_in_no_figure():
    found = capability(("SUCCESS", 10), ("SUCCESS", 50, {"practice": True}))
    assert (found["medianTimeS"].value, found["successesPerHour"].value) == (10, 360)


def test_each_figure_counts_its_own_model_verdicts():
    model = {"verdictSource": "MODEL"}
    found = capability(("SUCCESS", 9, model), ("SUCCESS", 9), ("FAILURE", 9, model))
    assert (found["medianTimeS"].model_verdicts, found["successesPerHour"].model_verdicts) == (1, 2)


def test_withheld_figures_tell_nothing_not_even_by_their_denominators():
    model = {"verdictSource": "MODEL"}
    found = capability(("SUCCESS", 9, model), ("FAILURE", 9, model), plan={"minKappa": 0.6})
    told = {(m.of, m.count, m.value, m.bounds) for m in map(found.__getitem__, FIGURES)}
    assert (told, found.failure_modes) == ({(2, None, None, None)}, {})
    assert not select(found.assessment, {"behind": ["medianTimeS"]})


def test_only_figures_with_data_are_shown():
    bare = summary(("SUCCESS", None, {"recoveryPath": "UNKNOWN"}))
    assert filled_figures(bare.assessment) == []
    assert "interventionsPerHour" not in filled_figures(summary(("SUCCESS", 9)).assessment)
    assert "interventionsPerHour" in filled_figures(summary(("SUCCESS", 9, LOGGED)).assessment)


def test_a_figure_leads_to_its_attempts():
    assessment = summary(("SUCCESS", 9), ("FAILURE", 9), ("SUCCESS", None)).assessment
    names = "medianTimeS", "medianTimeS.unknown", "failureModes.count"
    assert [select(assessment, {"behind": [name]}) for name in names] == [[0, 2], [2], [1]]
    with pytest.raises(InputError, match="not a figure"):
        select(assessment, {"behind": ["speed"]})


def test_the_unclassified_filter_lists_the_attempts_behind_that_share():
    episodes = [
        trial("won"),
        trial("blank", outcome="FAILURE"),
        trial("named", outcome="FAILURE", failureMode="GRASP"),
        trial("open", outcome="NOT_RECORDED"),
    ]
    assert select(Assessment(record(episodes)), {"failureMode": ["UNCLASSIFIED"]}) == [1]
