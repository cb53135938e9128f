import json
import random

import pytest

from evalcore.checks.assessment import Assessment
from evalcore.errors import EvalcoreError, InputError, RefusedError
from evalcore.figures.summary import summary_of
from evalcore.record.replay import Original, Rubric
from evalcore.record.validation import to_record
from evalcore.replays import entering, replies
from evalcore.replays.results import configurations
from evalcore.starters import starters
from evalcore.writers.summary import summary_json, summary_markdown
from making import STAMP, codes, record
from replaying import WORK, bench, diff, enter, finish, grade, reply

SCORES = {"coversRequest": 4, "concrete": 4, "risks": 4, "quickToApprove": 4}


def test_the_same_replay_is_refused_and_the_message_points_to_the_first():
    ledger = bench()
    first = enter(ledger)
    with pytest.raises(RefusedError, match=first):
        enter(ledger, agent=" a. ", model="M1", judge="someone else")
    others = {enter(ledger, model="m2"), enter(ledger, agent="B"), enter(ledger, "BUILD")}
    assert len(others - {first}) == 3


@pytest.mark.parametrize(
    ("role", "judge"),
    [("CHECK", None), ("CHECK", "The Check role"), ("BUILD", "build"), ("PLAN", "a")],
)
def test_the_judge_is_never_under_test(role, judge):
    with pytest.raises(RefusedError, match="separate judge"):
        enter(bench(), role, judge=judge)


def test_the_check_role_judges_by_default_and_a_later_plan_does_not_move_it():
    ledger = bench()
    name = enter(ledger)
    ledger.commit({("replayPlan", "judge"): "judge 2"}, STAMP)
    with pytest.raises(RefusedError, match="Only a grade by 'check'"):
        grade(ledger, reply(ledger, name, judge="judge 2"))
    with pytest.raises(RefusedError, match="are fixed"):
        finish(ledger, name, judge="judge 2")
    grade(ledger, reply(ledger, name, judge="Check"))
    assert ledger.record.replays[0].grade.comparison == "SAME"


@pytest.mark.parametrize("model", [None, "other"])
def test_a_judges_fixed_model_is_part_of_who_it_is(model):
    ledger = bench({"judgeModel": "big"})
    with pytest.raises(RefusedError, match=r"check \(big\)"):
        grade(ledger, reply(ledger, enter(ledger), judgeModel=model))


@pytest.mark.parametrize("role", ["BUILD", "CHECK"])
def test_build_and_check_are_refused_above_the_size_limit(role):
    assert enter(bench(diff=diff(800)), role, judge="J")
    assert enter(bench({"maxChangedLines": 801}, diff=diff(801)), role, judge="J")
    for work in (
        {"diff": diff(801)},
        {"diff": diff(801), "changedLines": 5},
        {"changedLines": 801},
    ):
        with pytest.raises(RefusedError, match=r"801 lines.*limited to 800"):
            enter(bench(**work), role, judge="J")
    with pytest.raises(RefusedError, match="size"):
        enter(bench(diff="not a diff"), role, judge="J")


def test_a_plan_replay_has_no_size_limit():
    assert enter(bench(diff=diff(5000)))


def test_work_cannot_grow_past_the_limit_under_a_replay():
    ledger = bench()
    enter(ledger, "BUILD")
    with pytest.raises(RefusedError, match="limited to 800"):
        entering.describing(ledger.record, Original(**WORK | {"diff": diff(900)}))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"originalId": "PR 9"}, "no request 'PR 9'"),
        ({"rubric": "mine"}, "no rubric 'mine'"),
        ({"rubric": "build"}, "no rubric 'build'"),
    ],
)
def test_unknown_names_are_refused(fields, message):
    with pytest.raises(RefusedError, match=message):
        enter(bench(), **fields)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"scores": SCORES | {"risks": 0}}, "/scores/risks: 0 is below"),
        ({"scores": SCORES | {"risks": 6}}, "/scores/risks: 6 is above"),
        ({"scores": SCORES | {"risks": 3.5}}, "not a whole number"),
        ({"scores": SCORES | {"risks": True}}, "not a whole number"),
        ({"scores": SCORES | {"style": 3}}, "differs in: style"),
        ({"scores": SCORES | {"Risks": 1}}, "differs in: Risks"),
        ({"scores": {"risks": 3}}, "differs in: concrete"),
        ({"comparison": "great"}, "/comparison"),
        ({"comparison": None}, "/comparison"),
        ({"judge": None}, "/judge"),
        ({"replay": "plan-0"}, "no replay 'plan-0'"),
    ],
)
def test_a_faulty_reply_is_refused(fields, message):
    ledger = bench()
    with pytest.raises(EvalcoreError, match=message):
        grade(ledger, reply(ledger, enter(ledger), **fields))
    assert ledger.record.replays[0].grade is None


def test_a_reply_is_read_as_judges_write_it():
    ledger = bench()
    scores = {"Covers the request": 5.0, "concrete": 4, "Risks": 3, "quick_to_approve": 2}
    text = reply(ledger, enter(ledger), scores=scores, comparison="better")
    with pytest.raises(InputError, match="exactly one"):
        grade(ledger, f"```\n{text}\n```\nor\n```\n{text}\n```")
    with pytest.raises(InputError, match="is for replay"):
        replies.accepting(ledger.record, replies.read_reply(text), "another")
    grade(ledger, f"My grade:\r\n```json\r\n{text}\r\n```\r\nThanks.")
    assert ledger.record.replays[0].grade.scores == dict(zip(SCORES, (5, 4, 3, 2), strict=True))


def test_a_grade_and_what_it_graded_are_final():
    ledger = bench()
    name = enter(ledger)
    finish(ledger, name)
    grade(ledger, reply(ledger, name))
    grade(ledger, reply(ledger, name))
    with pytest.raises(RefusedError, match="already has its grade"):
        grade(ledger, reply(ledger, name, comparison="BETTER"))
    with pytest.raises(RefusedError, match="is graded"):
        finish(ledger, name, output="a better one")


def test_a_team_adds_its_own_rubric_but_redefines_none():
    ledger = bench()
    rubric = Rubric(id="security", role="BUILD", criteria=("secrets", "inputs"))
    ledger.commit(entering.adding_rubric(ledger.record, rubric), STAMP)
    grade(ledger, reply(ledger, enter(ledger, "BUILD", rubric="security")))
    assert configurations(ledger.record)[0].scores == {"secrets": 4, "inputs": 4}
    for faulty in (rubric, rubric.changed(id="Build"), Rubric(id="x", criteria=("a", "A"))):
        with pytest.raises(RefusedError):
            entering.adding_rubric(ledger.record, faulty)


def test_the_worked_table():
    found = summary_json(summary_of(Assessment(to_record(example()))))
    plan, build, _check = found["replays"]
    assert (plan["n"], plan["comparisons"]) == (3, {"WORSE": 1, "SAME": 1, "BETTER": 1})
    assert list(plan["scores"].values()) == pytest.approx([12 / 3, 10 / 3, 9 / 3, 12 / 3])
    assert plan["medians"] == {"durationS": 95, "cost": 0.42, "judgeCost": 0.08}
    assert [(it["model"], it["count"]) for it in plan["ranModels"]] == [
        ("model-large", 2),
        ("model-small", 1),
    ]
    assert build["medians"] == pytest.approx({"durationS": 970, "cost": 1.9, "judgeCost": 0.2})
    assert (found["status"], found["policies"]) == ("READY_FOR_REVIEW", [])


def example():
    return json.loads(json.dumps(starters("examples")["judged-replays.json"]))


def test_different_judges_are_not_pooled():
    data = example()
    data["replays"][0]["judge"] = data["replays"][0]["grade"]["judge"] = "judge 2"
    data["replays"][1]["grade"]["judgeModel"] = "another model"
    assert [len(row.replays) for row in configurations(to_record(data))[:3]] == [1, 1, 1]


def test_a_missing_cost_withholds_its_median_and_an_ungraded_replay_stays_in_n():
    data = example()
    del data["replays"][0]["cost"], data["replays"][1]["grade"]
    row = configurations(to_record(data))[0].to_json()
    assert (row["n"], row["graded"], row["medians"]["cost"]) == (3, 2, None)
    assert row["medians"]["durationS"] == 95
    assert "REPLAY_UNGRADED" in codes(to_record(data))


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda d: d["replays"][0]["grade"].update(judge="J"), "REPLAY_WRONG_JUDGE"),
        (lambda d: d["replays"][0].update(judge="plan"), "REPLAY_JUDGE_UNDER_TEST"),
        (lambda d: d["replays"][0].update(originalId="Export as CSV"), "REPLAY_REPEATED"),
        (lambda d: d["replays"][0]["grade"]["scores"].clear(), "REPLAY_WRONG_CRITERIA"),
        (lambda d: d["replayPlan"].update(maxChangedLines=300), "REPLAY_TOO_LARGE"),
    ],
)
def test_a_script_cannot_get_past_the_rules(change, code):
    data = example()
    change(data)
    assessment = Assessment(to_record(data))
    assert code in codes(assessment.record)
    assert assessment.status == "INCONSISTENT"
    assert sum(len(row.replays) for row in configurations(assessment.record)) == 5
    assert "break a rule: 1" in summary_markdown(summary_of(assessment))


def test_a_record_with_no_replay_yet_is_not_ready():
    found = codes(to_record(example() | {"replays": []}))
    assert found == {"REPLAYS_MISSING"}


def test_replays_count_in_no_other_figure():
    parts = {name: example()[name] for name in ("originals", "replays")}
    plain, mixed = (
        summary_json(summary_of(Assessment(record(run={"subject": "AGENT"}, **more))))
        for more in ({}, parts)
    )
    assert len(mixed.pop("replays")) == 3
    assert mixed == plain


def test_a_damaged_reply_gives_a_grade_or_a_message():
    draw, ledger = random.Random(1), bench()
    text, refused = reply(ledger, enter(ledger)), 0
    pieces = ["", "{", "}", "[", '"', "null", "NaN", "1e999", "```\n", "\0", ":", ",", "{}", "-"]
    for _round in range(1500):
        at = draw.randrange(len(text))
        damaged = text[:at] + draw.choice(pieces) + text[at + draw.randrange(12) :]
        try:
            edits = replies.accepting(ledger.record, replies.read_reply(damaged))
        except EvalcoreError:
            refused += 1
        else:
            assert next(iter(edits.values())).scores == SCORES
    assert 1000 < refused < 1500


def test_the_same_work_under_another_name_is_refused():
    with pytest.raises(RefusedError, match="This request is already"):
        entering.describing(bench().record, Original(**WORK | {"id": "again"}))


def test_what_a_replay_was_graded_against_stays():
    ledger, reworded = bench(), Original(**WORK | {"request": "Something else"})
    name = enter(ledger)
    assert entering.describing(ledger.record, reworded)
    grade(ledger, reply(ledger, name))
    with pytest.raises(RefusedError, match="was graded against this"):
        entering.describing(ledger.record, reworded)
