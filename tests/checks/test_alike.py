"""Judging only the first of each kind gives what judging every episode would."""

import random

import pytest

from evalcore import Episode, Event, Label
from evalcore.checks.assessment import Assessment
from evalcore.checks.facts import facts_of
from making import case, record

# Every field, with values on both sides of whatever a rule could ask about it.
VALUES = {
    "policyId": ["a", "b", ""],
    "taskId": ["short", "long", "other"],
    "sceneId": ["s1", "s2", "elsewhere"],
    "outcome": ["SUCCESS", "ERROR"],
    "recoveryPath": ["NONE", "RETRY"],
    "durationS": [0, 30, 30.0000000001, 31, 60, 61],
    "steps": [0, 1, 2, 10, 11],
    "safety": ["NO_VIOLATION_OBSERVED", "VIOLATION_OBSERVED"],
    "verdictSource": ["MODEL", "HUMAN"],
    "evidence": [[], [{"uri": " "}], [{"uri": "a.mp4"}], [{"sha256": "ab"}]],
    "violatedSafetySpecIds": [["FORCE"]],
    "worstViolations": [{"FORCE": 99}],
    "recoveryS": [20, 99],
    "events": [[Event(kind="INTERVENTION")]],
    "eventKinds": [["RETRY"]],
    "slotId": ["one"],
    "blindCode": ["X"],
    "rerunOf": ["0"],
    "practice": [True],
    "withdrawn": ["stray key"],
    "explained": [{"evidence": "the camera died"}],
    "labels": [[Label(source="HUMAN", outcome="FAILURE")]],
    "limits": [{"timeLimitS": 1}],
    "conflicts": [{"outcome": ["SUCCESS", "FAILURE"]}],
    "settled": [{}],
    "membership": ["train"],
    "leakageGroups": [{"location": "kitchen"}],
    "extra": [{"a": 1}],
    "startedAt": ["2027-01-02"],
    **dict.fromkeys(("durationEstimated", "claimedSuccess"), (True,)),
    **dict.fromkeys(("subtasksDone", "seed", "cost", "tokens"), (1,)),
    **dict.fromkeys(("failureMode", "failureStage", "notes", "operator"), ("text",)),
    **dict.fromkeys(("conditions", "sourceId"), ("text",)),
}


def test_every_field_is_tried():
    assert {"id", *VALUES} == set(Episode.model_fields)


@pytest.mark.parametrize("seed", range(10))
def test_episodes_that_differ_in_one_field_keep_their_own_facts(seed):
    rng, task = random.Random(seed), case()["plan"]["tasks"][0] | {"scenes": ["s1", "s2"]}
    base = {name: rng.choice(VALUES[name]) for name in list(VALUES)[:10]}
    rows = [base | {name: value} for name in VALUES for value in (None, *VALUES[name])] * 2
    tasks = [task | {"id": "short", "timeLimitS": 30, "stepLimit": 10}, task | {"id": "long"}]
    plan = {"tasks": tasks, "recoveryTimeCounts": bool(seed % 2)}
    found = Assessment(record([row | {"id": str(at)} for at, row in enumerate(rows)], plan=plan))
    used = []
    for at, (episode, group) in enumerate(zip(found.record.episodes, found.group_at, strict=True)):
        limits, link, basis = found.limits_of(episode), found.links.link(at, episode), found.basis
        assert group.facts == facts_of(episode, limits, link, basis.specs)
        assert (group.policy, group.task) == (basis.policy_of(episode), basis.task_of(episode))
        assert at in group.members
        if group.task == "short" and group.verdict.standing == "attempt":
            used.append(episode.sceneId)
    assert found.scenes_used["short", "s2"] == used.count("s2")
