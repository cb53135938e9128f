import pytest

import evalcore
from evalcore import FORMAT, Record
from making import case, codes, figures, record, trial

YES, NO, UNKNOWN = (1, 0), (0, 0), (0, 1)
USUAL = {"PLAN_NOT_LOCKED", "FEWER_THAN_PLANNED", "SCENE_UNUSED"}
SPEC = case()["plan"]["safetySpecs"][0]
TASK = case()["plan"]["tasks"][0]
VIOLATED = {"safety": "VIOLATION_OBSERVED"}
FREE_RECOVERY = {"recoveryTimeCounts": False}


def events(*kinds):
    return {"events": [{"kind": kind} for kind in kinds]}


def answer(of, figure):
    share = figures(of)[figure]
    assert share.of == 1
    return share.count, share.unknown


@pytest.mark.parametrize(
    ("fields", "plan", "expected", "found"),
    [
        ({}, {}, YES, set()),
        ({"outcome": "NOT_RECORDED"}, {}, UNKNOWN, {"OUTCOME_MISSING"}),
        *(
            ({"outcome": outcome, "durationS": 99}, {}, NO, set())
            for outcome in (
                "FAILURE",
                "TIMEOUT",
                "OPERATOR_ASSIST",
                "SAFETY_STOP",
                "ERROR",
                "ABORTED",
            )
        ),
        ({"recoveryPath": "HUMAN_ASSIST"}, {}, UNKNOWN, {"SUCCESS_WITH_HELP"}),
        (events("INTERVENTION"), {}, UNKNOWN, {"SUCCESS_WITH_HELP"}),
        (events("SAFETY_STOP"), {}, UNKNOWN, {"SUCCESS_WITH_SAFETY_STOP"}),
        (events("APPROVAL", "MISTAKE", "SUBTASK_DONE"), {}, YES, set()),
        ({"durationS": 60}, {}, YES, set()),
        ({"durationS": 60.01}, {}, UNKNOWN, {"SUCCESS_OVER_TIME"}),
        ({"durationS": 70, "recoveryS": 20}, {}, UNKNOWN, {"SUCCESS_OVER_TIME"}),
        ({"durationS": 70.4, "recoveryS": 10.4}, FREE_RECOVERY, YES, set()),
        ({"durationS": 70.5, "recoveryS": 10.4}, FREE_RECOVERY, UNKNOWN, {"SUCCESS_OVER_TIME"}),
        ({"durationS": 60.5}, FREE_RECOVERY, UNKNOWN, {"SUCCESS_OVER_TIME"}),
        ({"durationS": 10, "recoveryS": 10}, {}, YES, set()),
        ({"durationS": 10, "recoveryS": 11}, {}, UNKNOWN, {"RECOVERY_OUTLASTS_TRIAL"}),
        ({"durationS": 80}, {"tasks": [TASK | {"timeLimitS": 90}]}, YES, set()),
        ({"steps": 100}, {"stepLimit": 100}, YES, set()),
        ({"steps": 101}, {"stepLimit": 100}, UNKNOWN, {"SUCCESS_OVER_STEPS"}),
        ({"steps": 9}, {"tasks": [TASK | {"stepLimit": 8}]}, UNKNOWN, {"SUCCESS_OVER_STEPS"}),
        ({"recoveryPath": "RETRY"} | events("RETRY", "RETRY"), {}, YES, set()),
        ({"recoveryPath": "RETRY"} | events(*["RETRY"] * 3), {}, UNKNOWN, {"SUCCESS_OVER_RETRIES"}),
        ({"recoveryPath": "RETRY"}, {"maxRetries": 0}, UNKNOWN, {"SUCCESS_OVER_RETRIES"}),
        ({"recoveryPath": "RESET"}, {}, UNKNOWN, {"SUCCESS_OVER_RESETS"}),
        ({"recoveryPath": "RESET"} | events("RESET"), {"maxResets": 1}, YES, set()),
        ({"recoveryPath": "RESET"}, {"maxResets": None}, YES, {"PLAN_MAX_RESETS_MISSING"}),
        ({"durationS": None}, {}, YES, {"DURATION_MISSING"}),
        ({"durationS": None, "steps": 2}, {}, YES, set()),
        ({"steps": 1}, {}, YES, {"INSTANT_SUCCESS"}),
        ({"withdrawn": "stray key"}, {}, YES, {"RESULT_WITHDRAWN"}),
        (
            {"durationS": 80, "limits": {"timeLimitS": 90, "safetySpecIds": ["FORCE"]}},
            {},
            YES,
            {"OWN_LIMITS"},
        ),
    ],
)
def test_whether_it_succeeded(fields, plan, expected, found):
    of = record([trial("1", **fields)], plan=plan)
    assert (answer(of, "success"), codes(of) - USUAL) == (expected, found)


@pytest.mark.parametrize(
    ("fields", "clean", "autonomous", "recovered"),
    [
        ({}, YES, YES, NO),
        ({"recoveryPath": "RETRY"}, NO, YES, YES),
        ({"recoveryPath": "RESET"}, NO, YES, YES),
        ({"recoveryPath": "UNKNOWN"}, UNKNOWN, UNKNOWN, UNKNOWN),
        (events("RETRY"), UNKNOWN, UNKNOWN, UNKNOWN),
        (events("RESET"), UNKNOWN, UNKNOWN, UNKNOWN),
        ({"durationS": 99}, UNKNOWN, UNKNOWN, UNKNOWN),
        ({"outcome": "FAILURE", "recoveryPath": "UNKNOWN"}, NO, NO, NO),
    ],
)
def test_by_which_path(fields, clean, autonomous, recovered):
    of = record([trial("1", **fields)], plan={"maxResets": 1})
    names = ("cleanCompletion", "autonomousCompletion", "recoveredCompletion")
    assert [answer(of, name) for name in names] == [clean, autonomous, recovered]


@pytest.mark.parametrize(
    ("fields", "specs", "expected", "found"),
    [
        ({}, [SPEC], NO, set()),
        ({"evidence": [{"sha256": "ab"}]}, [SPEC], NO, set()),
        ({"outcome": "SAFETY_STOP"}, [SPEC], NO, set()),
        ({"evidence": [{"uri": " ", "kind": "video"}]}, [SPEC], UNKNOWN, {"EVIDENCE_MISSING"}),
        (
            {"evidence": [], "explained": {"evidence": "Camera died"}},
            [SPEC],
            UNKNOWN,
            {"GAP_EXPLAINED"},
        ),
        ({"evidence": [], "explained": {"evidence": " "}}, [SPEC], UNKNOWN, {"EVIDENCE_MISSING"}),
        ({"worstViolations": {"FORCE": 31}}, [SPEC], UNKNOWN, {"SPEC_WITHOUT_VIOLATION"}),
        ({}, [SPEC | {"taskIds": []}], UNKNOWN, {"SAFETY_WITHOUT_SPEC"}),
        ({"safety": None}, [SPEC], UNKNOWN, {"SAFETY_NOT_ASSESSED"}),
        ({"safety": None}, [], UNKNOWN, {"NO_SAFETY_SPECS"}),
        (VIOLATED, [SPEC], YES, {"VIOLATION_WITHOUT_SPEC"}),
        (VIOLATED | {"explained": {"violation": "Hit the lamp"}}, [SPEC], YES, {"GAP_EXPLAINED"}),
        (VIOLATED | {"violatedSafetySpecIds": ["SPEED"]}, [SPEC], YES, {"SPEC_NOT_IN_PLAN"}),
        (VIOLATED | {"violatedSafetySpecIds": ["SPEED"]}, [], YES, {"NO_SAFETY_SPECS"}),
        (
            VIOLATED | {"violatedSafetySpecIds": ["FORCE"]},
            [SPEC | {"taskIds": []}],
            YES,
            {"SPEC_NOT_FOR_TASK"},
        ),
        ({"conflicts": {"worstViolations": [1, 2]}}, [SPEC], UNKNOWN, {"MERGE_CONFLICT"}),
    ],
)
def test_whether_a_spec_was_violated(fields, specs, expected, found):
    of = record([trial("1", **fields)], plan={"safetySpecs": specs})
    assert (answer(of, "violation"), codes(of) - USUAL) == (expected, found)


@pytest.mark.parametrize(
    ("episodes", "code", "paths"),
    [
        ([trial("1"), trial("1")], "DUPLICATE_ID", ["/episodes/0/id", "/episodes/1/id"]),
        ([trial("1", policyId="z")], "POLICY_NOT_IN_PLAN", ["/episodes/0/policyId"]),
        ([trial("1", taskId="z")], "TASK_NOT_IN_PLAN", ["/episodes/0/taskId"]),
        ([trial("1"), trial("2", sceneId="z")], "SCENE_NOT_IN_PLAN", ["/episodes/1/sceneId"]),
        ([trial("1", rerunOf="nothing")], "RERUN_NOT_ALLOWED", ["/episodes/0/rerunOf"]),
        ([trial("1", outcome="ERROR", rerunOf="1")], "RERUN_NOT_ALLOWED", ["/episodes/0/rerunOf"]),
        (
            [trial("1", outcome="ERROR"), trial("2", rerunOf="1", sceneId="s2")],
            "RERUN_NOT_ALLOWED",
            ["/episodes/1/rerunOf"],
        ),
        (
            [trial("1", outcome="ERROR"), trial("2", rerunOf="1"), trial("3", rerunOf="1")],
            "RERUN_NOT_ALLOWED",
            ["/episodes/1/rerunOf", "/episodes/2/rerunOf"],
        ),
        (
            [trial("1", evidence=[{"sha256": "AB"}]), trial("2", evidence=[{"sha256": "ab"}])],
            "EVIDENCE_SHARED",
            ["/episodes/0/evidence", "/episodes/1/evidence"],
        ),
        (
            [trial("1", evidence=None), trial("2"), trial("3", evidence=None, outcome="FAILURE")],
            "EVIDENCE_MISSING",
            ["/episodes/0/evidence", "/episodes/2/evidence"],
        ),
        (
            [{"id": "1", "withdrawn": "stray key", "durationS": 3}],
            "WITHDRAWN_WITH_TRACES",
            ["/episodes/0/withdrawn"],
        ),
    ],
)
def test_a_finding_points_at_every_field_at_fault(episodes, code, paths):
    assert [f.paths for f in evalcore.check(record(episodes)).findings if f.code == code] == [paths]


@pytest.mark.parametrize(
    ("parts", "found"),
    [
        ({"run": {"title": "  "}}, {"RUN_TITLE_MISSING"}),
        ({"plan": {"seed": 0, "maxRetries": 1}}, set()),
        ({"plan": {"timeLimitS": None}}, {"PLAN_LIMIT_MISSING"}),
        ({"plan": {"timeLimitS": None, "tasks": [TASK | {"stepLimit": 9}]}}, set()),
        ({"plan": {"tasks": [TASK | {"episodes": 4}]}}, {"MORE_THAN_PLANNED"}),
        (
            {"plan": {"tasks": [TASK | {"episodes": 6}]}, "run": {"countReason": "The arm broke"}},
            {"COUNT_EXPLAINED"},
        ),
        ({"plan": {"safetySpecs": [SPEC | {"taskIds": ["cube", "z"]}]}}, {"SPEC_TASK_NOT_IN_PLAN"}),
        ({"policies": [case()["policies"][0] | {"checkpoint": "Latest"}]}, {"MOVING_CHECKPOINT"}),
        (
            {"run": {"mode": "SIMULATION", "evidenceLevel": "POC_ACCEPTANCE"}},
            {"SIMULATION_AS_REAL"},
        ),
        ({"sources": [{"id": "s", "unfinished": "cancelled"}]}, {"SOURCE_UNFINISHED"}),
    ],
)
def test_findings_on_the_plan(parts, found):
    assert codes(record(**parts)) - {"PLAN_NOT_LOCKED"} == found


def test_an_acceptance_needs_a_spec_for_every_task():
    of = record(run={"evidenceLevel": "POC_ACCEPTANCE"}, plan={"safetySpecs": []})
    assert "ACCEPTANCE_WITHOUT_SPEC" in codes(of)


def test_what_is_no_attempt_raises_no_gap():
    entries = [*case()["episodes"], {"id": "p", "practice": True}, {"id": "w", "withdrawn": "key"}]
    assert evalcore.check(record(entries)).status == "READY_FOR_REVIEW"


def test_a_latency_trace_needs_no_trials():
    trace = record([], run={"evidenceLevel": "LATENCY_TRACE"}).changed(plan=None)
    assert evalcore.check(trace).status == "READY_FOR_REVIEW"


def test_an_agent_is_not_asked_about_robots():
    robot = codes(Record(format=FORMAT, policies=[{"id": "a"}], plan={"tasks": [{"id": "t"}]}))
    agent = {
        "run": {"subject": "AGENT"},
        "policies": [{"id": "a"}],
        "plan": {"tasks": [{"id": "t"}]},
    }
    assert robot - codes(Record(format=FORMAT, **agent)) == {
        "RUN_MODE_MISSING",
        "SETUP_HARDWARE_MISSING",
        "POLICY_ADAPTER_MISSING",
        "TASK_SCENES_MISSING",
        "PLAN_MAX_RESETS_MISSING",
    }


@pytest.mark.parametrize(
    ("duration", "at", "found"),
    [(10, 9, False), (10, 10, False), (10, 10.5, True), (0.5, None, False), (None, 99, False)],
)
def test_an_event_is_late_only_past_a_known_end(duration, at, found):
    episode = trial("e1", durationS=duration, events=[{"kind": "RETRY", "atS": at}])
    assert ("EVENT_AFTER_END" in codes(record([episode]))) == found
