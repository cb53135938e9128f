"""Other tools' logs are counted from each trial's own data."""

import sqlite3
from contextlib import closing

import pytest

from evalcore import InputError, summarize
from evalcore.readers import read
from evalcore.readers.preview import headline_note
from importing import IMPORTS, by_policy, counts, from_json, log
from making import codes


def outcomes(data, **options):
    return [episode.outcome for episode in from_json(data, **options).record.episodes]


def inspect_log(grader=None, **scene):
    return {"eval": {"grader": grader}, "status": "success", "samples": [scene]}


@pytest.mark.parametrize(
    ("scene", "expected"),
    [
        ({"epochs": [{}, {}], "status": "cancelled"}, ["ERROR", "ABORTED"]),
        ({"epochs": [{}, {}], "error": "SafetyAbort: force"}, ["ERROR", "SAFETY_STOP"]),
        (
            {"epochs": [{"x": 0}] * 2, "operator_judgements": ["PASS", "partial"]},
            ["SUCCESS", "FAILURE"],
        ),
        ({"epochs": [{"success_at_end": 1}], "termination_reasons": ["failure"]}, ["FAILURE"]),
        ({"epochs": [{"success_at_end": 1}], "grader": "vlm"}, ["NOT_RECORDED"]),
        (
            {"epochs": [{"reached_goal_state": 0.5}, {"success_at_end": 0.4}]},
            ["SUCCESS", "FAILURE"],
        ),
        ({"epochs": [{"success_at_end": 0}], "termination_reasons": ["max_steps"]}, ["TIMEOUT"]),
        ({"epochs": [{"success_at_end": float("nan")}]}, ["NOT_RECORDED"]),
    ],
)
def test_the_first_rule_that_fits_decides_an_inspect_robots_trial(scene, expected):
    assert outcomes(inspect_log(**scene)) == expected


def test_a_models_verdict_against_the_reason_is_marked_and_noted():
    scene = {"epochs": [{"x": 0}], "operator_judgements": ["n"], "judgement_sources": ["vlm"]}
    (episode,) = from_json(inspect_log(termination_reasons=["success"], **scene)).record.episodes
    assert (episode.outcome, episode.verdictSource) == ("FAILURE", "MODEL")
    assert "ended in success" in episode.notes


def test_a_log_is_its_episodes_evidence_and_invents_nothing():
    record = from_json(log("04_")).record
    (source,), (evidence,) = record.sources, record.episodes[0].evidence
    assert (evidence.kind, evidence.uri, evidence.sha256) == ("log", "log.json", source.sha256)
    assert (record.run.mode, record.plan.stepLimit) == ("SIMULATION", 20)
    assert {"PATH_MISSING", "POLICY_CHECKPOINT_MISSING"} <= codes(record)
    assert {"EVIDENCE_MISSING", "EVIDENCE_SHARED", "SOURCE_UNFINISHED"}.isdisjoint(codes(record))


def test_the_files_own_figure_is_told_only_where_it_differs():
    assert "says 100% (success_at_end), but 1 of its 6" in headline_note(from_json(log("04_")))
    assert headline_note(from_json(log("01_"))) is None


@pytest.mark.parametrize("name", ["06_", "13_", "v0.8.0_mixed"])
def test_an_unfinished_log_is_a_gap(name):
    assert "SOURCE_UNFINISHED" in codes(from_json(log(name) | {"partial": True}).record)


def test_a_wrong_type_in_a_log_is_named_with_its_path():
    with pytest.raises(InputError, match="/samples/0/epochs: 3 is not a list"):
        from_json(inspect_log(epochs=3))


def test_lerobot_groups_are_suites_and_only_some_episodes_have_videos():
    record = from_json(log("per_task")).record
    (policy,) = summarize(record)["policies"]
    assert [task["id"] for task in policy["tasks"]] == ["suite_a/0", "suite_a/1", "suite_b/0"]
    assert [suite["attempts"] for suite in policy["suites"]] == [24, 12]
    assert [len(episode.evidence) for episode in record.episodes[:12]] == [2] * 10 + [1] * 2
    assert by_policy(from_json(log("per_task"), policy="act").record) == {"act": (17, 36)}


def test_a_vla_eval_timeout_is_a_rig_error_of_unknown_length():
    fault = {"success": False, "steps": 0, "elapsed_sec": 0, "failure_reason": "timeout"}
    data = {"benchmark": "b", "tasks": [{"task": "t", "episodes": [fault]}]}
    (episode,) = from_json(data).record.episodes
    assert (episode.outcome, episode.steps, episode.durationS) == ("ERROR", None, None)
    assert counts(from_json(data | {"tasks": [], "mean_success": 0}).record) == (0, 0, 0, 0)


def test_a_rerun_in_a_recording_is_a_further_attempt(tmp_path):
    path = tmp_path / "recording.sqlite"
    path.write_bytes((IMPORTS / "vla-eval" / "v0.8.0_recording-mixed.sqlite").read_bytes())
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            "INSERT INTO episode_results"
            " (sid, eid, eval_id, task_name, episode_id, context, metrics)"
            " SELECT 'later', 'again', eval_id, task_name, episode_id, context, ?"
            " FROM episode_results WHERE status = 'error' LIMIT 1",
            ['{"success": true}'],
        )
    record = read(path.read_bytes(), path.name).record
    assert counts(record) == (13, 7, 0, 3)
    assert {"MORE_THAN_PLANNED", "RERUN_NOT_ALLOWED"}.isdisjoint(codes(record))


def label(uid, outcome, **fields):
    return {"sequence_uid": uid, "outcome": outcome, "version": 1, "is_current": True} | fields


def test_the_current_avala_label_gives_the_outcome_and_all_are_kept():
    groups = {"object": "cups", "environment_family": "kitchen"}
    labels = [
        label("s1", "failure", version=2, source="human", leakage_groups=groups),
        label("s1", "expert_success", is_current=False, source="model", confidence=0.6),
        label("s2", "mistake_and_recovery", evaluation_membership="held_out_eval"),
        label("s3", "intervention"),
        label("s4", "unsafe"),
    ]
    first, second, third, fourth = from_json({"results": labels}).record.episodes
    assert (first.outcome, first.verdictSource) == ("FAILURE", "HUMAN")
    assert [(x.source, x.outcome) for x in first.labels] == [
        ("MODEL", "SUCCESS"),
        ("HUMAN", "FAILURE"),
    ]
    assert first.leakageGroups.dump() == {"objectSet": "cups", "environmentFamily": "kitchen"}
    assert (second.outcome, second.events[0].kind) == ("SUCCESS", "MISTAKE")
    assert (second.membership, second.recoveryPath) == ("held_out_eval", "UNKNOWN")
    assert third.outcome == "OPERATOR_ASSIST"
    assert (fourth.outcome, fourth.safety) == ("NOT_RECORDED", "VIOLATION_OBSERVED")


def test_a_superseded_avala_label_is_kept_and_gives_no_outcome():
    reading = from_json([label("s1", "expert_success", is_current=False, model_version="v2")])
    (episode,) = reading.record.episodes
    assert (episode.outcome, episode.policyId) == ("NOT_RECORDED", "v2")
    assert [each.outcome for each in episode.labels] == ["SUCCESS"]
    assert "no current label" in reading.notices[0]


def test_an_avala_success_that_a_person_had_a_hand_in_is_helped():
    levels = ["teleoperation", "human_demonstration", "Shared autonomy", "intervention"]
    labels = [
        label(f"s{n}", "mistake_and_recovery", autonomy_level=x) for n, x in enumerate(levels)
    ]
    labels += [
        label("blank", "slow_success", version=2, autonomy_level=""),
        label("blank", "failure", is_current=False, autonomy_level="teleoperation"),
        label("lost", "failure", autonomy_level="teleoperation"),
        label("odd", "expert_success", autonomy_level="level_3"),
        label("alone", "expert_success", autonomy_level="autonomous"),
    ]
    reading = from_json(labels)
    *helped, lost, odd, alone = reading.record.episodes
    assert [(e.outcome, e.labels[-1].outcome, e.recoveryPath, e.events) for e in helped] == [
        ("OPERATOR_ASSIST", "OPERATOR_ASSIST", "HUMAN_ASSIST", None)
    ] * 5
    assert (lost.outcome, lost.recoveryPath) == ("FAILURE", "HUMAN_ASSIST")
    assert (odd.outcome, alone.outcome) == ("NOT_RECORDED", "SUCCESS")
    assert "helped: s0 (teleoperation)" in reading.notices[0]
    assert "unknown: odd (level_3)" in reading.notices[1]


def test_the_avala_mapping_can_be_changed_and_a_new_outcome_is_asked_about():
    strict = {"outcome": {"slow_success": "TIMEOUT"}}
    assert outcomes([label("s1", "slow_success")], values=strict) == ["TIMEOUT"]
    with pytest.raises(InputError, match="'lucky'"):
        outcomes([label("s1", "lucky")])
    assert "SOURCE_UNFINISHED" in codes(
        from_json({"results": [label("s", "failure")], "next": "2"}).record
    )
