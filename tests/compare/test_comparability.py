import pytest

from comparing import Day, compared, run_of, trials
from evalcore.compare.tables import differences_table
from evalcore.history.paths import with_value
from evalcore.record.validation import to_record
from making import case, record


def fields(*records):
    return [difference.field for difference in compared(*records).differences]


@pytest.mark.parametrize(
    ("path", "value", "field"),
    [
        (("run", "mode"), "HYBRID", "run.mode"),
        (("setup", "benchmark"), "kitchen", "setup.benchmark"),
        (("setup", "benchmarkVersion"), "4", "setup.benchmarkVersion"),
        (("setup", "hardware"), None, "setup.hardware"),
        (("plan", "timeLimitS"), 90, "plan.timeLimitS"),
        (("plan", "maxResets"), None, "plan.maxResets"),
        (("plan", "stopRule"), "never", "plan.stopRule"),
        (("plan", "recoveryTimeCounts"), False, "plan.recoveryTimeCounts"),
        (("plan", "tasks", 1), {"id": "towel"}, "plan.tasks"),
        (("plan", "tasks", 0, "scenes", 5), "s6", "plan.tasks[cube].scenes"),
        (("plan", "tasks", 0, "stepLimit"), 9, "plan.tasks[cube].stepLimit"),
        (("plan", "tasks", 0, "successDefinition"), "x", "plan.tasks[cube].successDefinition"),
        (("plan", "safetySpecs", 0, "limit"), 31, "plan.safetySpecs[FORCE].limit"),
        (("plan", "safetySpecs"), None, "plan.safetySpecs"),
        (("plan", "agent", "verifierVersion"), "2", "plan.agent.verifierVersion"),
        (("episodes", 0, "sceneId"), "s2", "episodes[cube].sceneId"),
    ],
)
def test_each_condition_that_differs_is_listed_alone(path, value, field):
    changed = to_record(with_value(case(), path, value))
    assert fields(record(), changed) == [field]
    assert len(differences_table(compared(record(), changed)).rows) == 2


def test_order_spacing_titles_and_checkpoints_are_no_difference():
    data = case()
    data["plan"]["tasks"][0]["scenes"].reverse()
    data["setup"]["hardware"] = " " + data["setup"]["hardware"].replace(" ", "  ")
    data["run"]["title"] = data["policies"][0]["checkpoint"] = "another"
    assert fields(record(), to_record(data)) == []


@pytest.mark.parametrize("change", [{"version": 2}, {"fingerprint": "B"}, {"name": "other"}])
def test_another_cohort_version_is_flagged(change):
    cohort = {"name": "kitchen", "version": 1, "fingerprint": "A"}
    first, second = record(plan={"cohort": cohort}), record(plan={"cohort": cohort | change})
    (found,) = compared(first, second).to_json()["differences"]
    assert found["values"] == {"r1": cohort, "r2": cohort | change}


def test_a_policy_that_ran_more_of_one_task_is_flagged_within_a_record():
    def arm(name, cubes, towels):
        return trials(name, "1" * cubes, scenes=False) + trials(
            name, "0" * towels, scenes=False, task="towel"
        )

    assert fields(run_of(arm("a", 15, 5), arm("b", 5, 15))) == ["episodes.taskId"]
    assert fields(run_of(arm("a", 10, 10), arm("b", 5, 5))) == []


def test_a_limit_raised_between_two_policies_trials_is_flagged():
    day = Day(analysis=None).play("1", "-")
    day.amend("plan", "timeLimitS", to=90)
    day.played = 0
    (found,) = compared(day.play("-", "1").record).differences
    assert found.values == {"old": [60], "new": [90]}


def test_long_lists_show_only_what_is_not_shared():
    scenes = [f"s{number}" for number in range(40)]
    plans = ({"tasks": [{"id": "cube", "scenes": some}]} for some in (scenes, [*scenes, "z"]))
    table = differences_table(compared(*(record(plan=plan) for plan in plans)))
    assert [row[2] for row in table.rows] == ["–", "z"]
