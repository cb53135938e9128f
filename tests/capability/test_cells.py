import pytest

from evalcore.capability import tables
from evalcore.capability.allocation import allocation_table
from evalcore.capability.cells import coverage_of
from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.figures.summary import summary_of
from evalcore.query import select
from lab_day import lab_day
from measuring import summary, texts

PLAN = {
    "tasks": [
        {"id": "cube", "scenes": ["s1", "s2"], "factors": {"object": "cube"}},
        {"id": "cup", "scenes": ["s1"], "factors": {"object": "cup"}},
    ],
    "scenes": [
        {"id": "s1", "factors": {"light": "bright"}},
        {"id": "s2", "factors": {"light": "dim"}},
    ],
    "analysis": {"minCellSize": 2},
}
RUN = (
    ("SUCCESS", 9),
    ("FAILURE", 9, {"failureMode": "GRASP_SLIP"}),
    ("SUCCESS", 9, {"sceneId": "s2"}),
)


def cells(found, factors=None):
    (policy,) = found.policies
    return [
        (cell.label, cell.tallies[policy].attempts, cell.flag(policy))
        for cell in coverage_of(found.assessment, factors).cells
    ]


def test_every_combination_is_a_cell_and_thin_and_empty_ones_are_flagged():
    assert cells(summary(*RUN, plan=PLAN)) == [
        ("cube · bright", 2, None),
        ("cube · dim", 1, "thin"),
        ("cup · bright", 0, "empty"),
        ("cup · dim", 0, "empty"),
    ]


def test_any_of_the_factors_can_be_chosen_or_the_task():
    found = summary(*RUN, plan=PLAN)
    assert cells(found, ["light"]) == [("bright", 2, None), ("dim", 1, "thin")]
    assert cells(found, ["task"]) == [("cube", 3, None), ("cup", 0, "empty")]
    with pytest.raises(InputError, match="It has: object, light"):
        cells(found, ["colour"])


def test_an_attempt_with_no_level_is_in_a_cell_of_its_own():
    found = summary(*RUN, ("SUCCESS", 9, {"sceneId": None}), plan=PLAN)
    assert cells(found, ["light"])[-1] == ("Not recorded", 1, "thin")


def test_many_factors_give_only_the_planned_combinations():
    scenes = [{"id": f"s{n}", "factors": {f"f{k}": str(n) for k in range(30)}} for n in (1, 2, 3)]
    plan = {"scenes": scenes, "tasks": [{"id": "cube", "scenes": ["s1", "s2", "s3"]}]}
    assert [attempts for _label, attempts, _flag in cells(summary(*RUN, plan=plan))] == [2, 1, 0]


def test_every_count_leads_to_as_many_episodes():
    day = summary_of(Assessment(lab_day().record))
    coverage = coverage_of(day.assessment)
    shown = [tables.failure_table(day), tables.cell_success_table(day, coverage)]
    shown.append([*tables.cell_tables(day, coverage)][-1])
    counts = [row[table.headers.index("Count")] for table in shown for row in table.rows]
    assert len(counts) > 50
    for cell in counts:
        assert len(select(day.assessment, cell.query)) == int(cell.text.partition("/")[0])


def test_the_allocation_follows_its_rule():
    plan = PLAN | {"cohort": {"targetCells": [{"object": "cup", "light": "dim"}]}}
    assert texts(allocation_table(summary(*RUN, plan=plan))) == [
        ["cup · dim", "A target cell. Empty.", "2"],
        ["cup · bright", "Empty.", "2"],
        ["cube · dim", "Thin: under 2 attempts.", "1"],
        ["cube · bright", "To narrow the widest interval, 9.5% – 90.5%, to ±10 points.", "91"],
        ["Grasp slipped, most often in cube · bright", "The commonest failure mode: 1/1.", "–"],
    ]


def test_unknown_verdicts_come_first_and_unclassified_failures_are_named():
    rows = texts(allocation_table(summary(("NOT_RECORDED", 9), ("FAILURE", 9))))
    assert [row[0] for row in rows] == ["Settle the verdicts", "cube", "Classify the failures"]
