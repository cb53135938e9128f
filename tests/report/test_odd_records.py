"""Seeded records that are valid but strange: each has a report, and JSON with finite numbers."""

import json
import random
import re

import pytest

from evalcore.capability.cells import coverage_of
from evalcore.capability.tables import capability_json
from evalcore.checks.assessment import Assessment
from evalcore.figures.summary import summary_of
from evalcore.record.validation import to_record
from evalcore.record.vocabulary import EVENTS, OUTCOMES, PATHS, SAFETY
from evalcore.report import report_html
from evalcore.report.paper import results_latex

TIMES = [None, 0, 5e-324, 1e-9, 0.5, 30, 30, 60, 1e12]


def odd_record(seed):
    rng = random.Random(seed)

    def drawn(**choices):
        return {name: rng.choice(list(values)) for name, values in choices.items()}

    times = rng.sample(TIMES, rng.randint(1, 3))
    events = [None, [], *([drawn(kind=EVENTS, atS=times)] for _ in range(3))]
    factors = [None, {"f": ""}, {"f": "x=y"}, {"f": "1", "g": "2"}]
    episodes = [
        drawn(outcome=[*OUTCOMES, *["SUCCESS"] * 9], recoveryPath=PATHS, safety=SAFETY)
        | drawn(
            policyId=["a", "a", "b", None], taskId=["t", "t", "u", "", None], sceneId=["s", None]
        )
        | drawn(
            durationS=times, recoveryS=[None, None, 1], events=events, subtasksDone=[None, 0, 9]
        )
        | drawn(
            id=[f"e{n}"] * 9 + ["e0"], practice=[False] * 9 + [True], failureMode=[None, "", "m"]
        )
        for n in range(rng.choice([1, 2, 12]))
    ]
    tasks = [
        {"id": name} | drawn(humanReferenceS=TIMES, subtasks=[[], ["x"]], factors=factors)
        for name in "tu"[: rng.randrange(3)]
    ]
    plan = {"tasks": tasks, "scenes": [{"id": "s"} | drawn(factors=factors)]}
    plan |= drawn(timeLimitS=TIMES, analysis=[None, {"factors": ["absent"]}])
    policies = [{"id": name} for name in "ab"[: rng.randrange(3)]]
    return to_record(
        {"format": "evalcore/1", "policies": policies, "plan": plan, "episodes": episodes}
    )


def check(seed):
    assessment = Assessment(odd_record(seed))
    summary = summary_of(assessment)
    figures = json.loads(
        json.dumps(capability_json(summary, coverage_of(assessment)), allow_nan=False)
    )
    for policy in figures["policies"]:
        assert sum(cell["attempts"] for cell in policy["cells"]) == policy["attempts"]
        assert all(f["value"] is None for f in policy["figures"].values() if f["unknown"])
    assert not re.search(r"\b(nan|inf|None)\b", report_html(assessment) + results_latex(summary))


@pytest.mark.parametrize("seed", [*range(30), 119])
def test_an_odd_record_has_a_report(seed):
    check(seed)
