import json
import random

import pytest

from comparing import Day, compared
from evalcore import RefusedError, readers
from evalcore.cell import milestones
from evalcore.checks.assessment import Assessment
from evalcore.compare.comparison import comparison_of
from evalcore.compare.tables import tables
from evalcore.compare.watch import Watch, read, read_with_key
from evalcore.compare.wording import verdicts, watch_line
from evalcore.history.merge import merge
from evalcore.stats.betting import Betting
from evalcore.writers.episodes_csv import episodes_csv
from making import STAMP


def state(day):
    return read(day.assessment).state


def judged(day):
    return read(day.assessment).watch.differences


def contrast(day):
    (found,) = comparison_of(day.assessment).contrasts
    return found


def decided(**options):
    return Day(**options).play("0" * 8, "1" * 8)


def test_it_says_keep_going_until_the_evidence_is_there():
    day = Day().play("0" * 7, "1" * 7)
    assert state(day) == "KEEP_GOING"
    assert contrast(day).winner is None
    assert state(day.play("0", "1")) == "DECIDED"
    assert "“new” was found better at pair 8" in watch_line(read(day.assessment))


def test_after_an_early_stop_only_the_anytime_interval_is_shown():
    day = decided().play("1", "-")
    day.stop()
    found, test = contrast(day), Betting(0.05, [1] * 8)
    assert (found.test, found.pairs, found.winner.label) == ("BETTING", 8, "new")
    assert (found.ci95, found.p) == (test.interval(), test.p)
    assert [len(table.rows) for table in tables(comparison_of(day.assessment))] == [2, 1]
    assert compared(day.record, Day().play("1", "1").record).contrasts[0].test == "BETTING"


def test_a_run_that_has_ended_is_given_no_advice():
    for day, title in ((Day().play("0", "1"), "Undecided."), (decided(), "Decided.")):
        day.stop()
        assert title in watch_line(read(day.assessment))


def test_two_laptops_pairs_count_in_the_schedules_order_once_merged():
    first, second = Day().play("0" * 4, "1" * 4), Day()
    second.played = 4
    assert judged(second.play("1" * 3, "0" * 3)) == []
    merged = merge([second.record, first.record])
    assert read(Assessment(merged)).watch.differences == [1] * 4 + [-1] * 3


def test_a_shuffled_run_that_stops_early_unwatched_gets_the_anytime_interval_too():
    day = decided(analysis=None)
    assert contrast(day).test == "MCNEMAR"
    day.stop()
    assert contrast(day).test == "BETTING"


def test_a_finished_run_does_not_get_a_second_chance_from_the_fixed_test():
    day = Day().play("0" * 6 + "1" * 14, "1" * 20)
    assert (state(day), contrast(day).winner) == ("UNDECIDED", None)
    reference = tables(comparison_of(day.assessment))[-1].rows[-1]
    assert (reference[1], reference[-1]) == ("For reference only", "0.031")


@pytest.mark.parametrize("hole", ["?", "-"])
def test_an_unjudged_pair_holds_the_test(hole):
    day = Day().play("0" * 12, "1" + hole + "1" * 10)
    assert (state(day), judged(day)) == ("KEEP_GOING", [1])
    number = next(slot.number for slot in day.slots[2:4] if slot.policy == "new")
    assert f"result of trial {number}." in watch_line(read(day.assessment))


def test_judging_the_held_pair_releases_the_rest():
    day = Day().play("0" * 12, "1?" + "1" * 10)
    assert state(day) == "KEEP_GOING"
    day.amend("episodes", "new-2", "outcome", to="SUCCESS")
    assert (read(day.assessment).watch.decided_at, len(judged(day))) == (8, 12)


def test_undoing_the_deciding_trial_takes_the_decision_back():
    day = decided()
    assert state(day) == "DECIDED"
    day.ledger.undo(STAMP)
    assert state(day) == "KEEP_GOING"


def test_a_rig_error_waits_for_its_rerun_only_if_the_plan_allows_one():
    assert judged(Day().play("11", "E1")) == [-1, 0]
    day = Day(rerunErrors=True).play("11", "E1")
    assert judged(day) == []
    day.rerun("new-1", "1")
    assert judged(day) == [0, 0]


def test_allowing_reruns_after_an_error_does_not_replace_it():
    day = Day(analysis=None).play("11", "E1")
    day.amend("plan", "rerunErrors", to=True)
    day.rerun("new-1", "1")
    assert (contrast(day).pairs, contrast(day).difference) == (2, -0.5)


def test_following_changes_gives_what_reading_afresh_gives():
    rng, day = random.Random(5), Day(60, rerunErrors=True)
    longest = 0
    for _step in range(150):
        episodes, move = day.record.episodes, rng.random()
        if move < 0.4 and day.played < 60:
            day.play(rng.choice("01"), rng.choice("011"))
        elif episodes and move < 0.8:
            name, outcome = rng.choice(episodes).id, rng.choice(["SUCCESS", "FAILURE", "ERROR"])
            day.amend("episodes", name, "outcome", to=outcome)
            if outcome == "ERROR" and not day.ledger.episode(f"{name}r"):
                day.rerun(name, "1")
        elif day.ledger.undoable and day.ledger.undoable.kind == "AMEND":
            day.ledger.undo(STAMP)
        followed, fresh = read(day.assessment).watch, Watch(Assessment(day.record))
        assert (followed.differences, followed.test.p) == (fresh.differences, fresh.test.p)
        longest = max(longest, len(fresh.differences))
    assert longest > 30


def test_a_press_scores_only_its_own_pair(monkeypatch):
    day = Day(200).play("01" * 40, "10" * 40)
    watch, scored = read(day.assessment).watch, []
    difference = watch._difference
    monkeypatch.setattr(watch, "_difference", lambda at: scored.append(at) or difference(at))
    assert len(judged(day.play("1", "1"))) == 81
    assert scored == [80, 81]


def test_tasks_in_blocks_get_only_the_fixed_size_test():
    day = decided(order="BY_TASK")
    assert (state(day), contrast(day).test) == ("VOID", "MCNEMAR")


def test_results_before_the_lock_void_the_watch():
    day = decided(lock=False)
    assert state(day) == "VOID"
    day.ledger.commit({}, STAMP, kind="LOCK")
    assert "not show a lock before the first result" in watch_line(read(day.assessment))


def test_the_csv_of_a_watched_run_gives_no_verdict_until_the_plan_is_run():
    def from_csv(day):
        record = readers.read(episodes_csv(day.assessment), "day.csv").record
        return compared(record).contrasts[0]

    day = Day().play("0" * 6, "1" * 6)
    assert (contrast(day).winner, from_csv(day).winner, from_csv(day).ci95) == (None, None, None)
    assert from_csv(day.play("0" * 14, "1" * 14)).winner.label == "new"


def test_trials_that_name_no_slot_are_not_waited_for():
    day = Day()
    day.play("00", "11", old={"slotId": None}, new={"slotId": None})
    assert state(day) == "VOID"
    assert "No trial names its slot" in watch_line(read(day.assessment))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("plan", "analysis", "alpha"), 0.2),
        (("plan", "analysis", "metric"), "PROGRESS"),
        (("plan", "analysis", "watch"), None),
        (("plan", "rerunErrors"), True),
        (("plan", "schedule", "order"), "BY_TASK"),
        (("plan", "seed"), 8),
        (("plan", "tasks", 0, "episodes"), 4),
        (("plan", "tasks", 0, "scenes"), ["s1"]),
    ],
)
def test_an_amendment_that_matters_voids_it_and_opens_no_way_to_the_ordinary_interval(path, value):
    day = decided()
    assert state(day) == "DECIDED"
    day.amend(*path, to=value)
    assert (state(day), contrast(day).ci95) == ("VOID", None)
    day.ledger.undo(STAMP)
    assert state(day) == "DECIDED"


def test_changing_a_setting_back_does_not_restore_it_but_the_full_plan_can_decide():
    day = decided()
    day.amend("plan", "analysis", "alpha", to=0.2)
    day.amend("plan", "analysis", "alpha", to=None)
    assert state(day) == "VOID"
    assert contrast(day.play("0" * 12, "1" * 12)).test == "MCNEMAR"


def test_watching_cannot_be_turned_on_after_the_lock():
    day = decided(analysis=None)
    day.amend("plan", "analysis", "watch", to=True)
    assert state(day) == "VOID"


def test_an_amendment_that_does_not_matter_leaves_it():
    day = decided()
    day.amend("plan", "tasks", 0, "instruction", to="Fold it")
    assert state(day) == "DECIDED"


@pytest.mark.parametrize("analysis", [{"watch": True, "alpha": 0.5}, None])
def test_a_setting_edited_outside_the_tool_voids_it(analysis):
    record = Day().play("0" * 6, "1" * 6).record
    edited = record.changed(plan=record.plan.changed(analysis=analysis))
    assert read(Assessment(edited)).state == "VOID"
    assert compared(edited).contrasts[0].ci95 is None


def test_the_plans_alpha_decides_and_ci95_stays_at_95():
    day = decided(analysis={"watch": True, "alpha": 0.01})
    assert (state(day), contrast(day).winner) == ("KEEP_GOING", None)
    assert contrast(day).ci95 == Betting(0.05, [1] * 8).interval()


def test_partial_progress_can_be_watched_where_nothing_succeeds():
    day = Day(40, analysis={"watch": True, "metric": "PROGRESS"})
    day.play("0" * 15, "0" * 15, old={"subtasksDone": 0}, new={"subtasksDone": 1})
    assert (state(day), judged(day)) == ("DECIDED", [0.5] * 15)
    assert (contrast(day).test, contrast(day).difference, contrast(day).winner) == (
        "BETTING",
        0,
        None,
    )


def test_with_aliases_it_decides_without_naming_anyone():
    day = decided(blinding="ALIASES")
    comparison = comparison_of(day.assessment)
    assert watch_line(comparison.reading).endswith("One policy was found better at pair 8.")
    assert comparison.to_json()["watch"]["difference"] is None
    assert "new" not in json.dumps([comparison.to_json(), verdicts(comparison)])
    milestones.unblind(day.ledger, STAMP, day.key)
    assert read(day.assessment).watch.winner == contrast(day).winner.label == "new"


def test_with_codes_only_the_key_can_ask_and_nothing_is_kept():
    day = decided(blinding="CODES")
    answer = read_with_key(day.assessment, json.dumps(day.key.dump()).encode())
    assert (answer.state, answer.to_json()["better"]) == ("DECIDED", None)
    assert (state(day), contrast(day).difference) == ("KEY_NEEDED", None)
    with pytest.raises(RefusedError, match="another record"):
        read_with_key(day.assessment, json.dumps(day.key.dump() | {"secret": "f" * 64}).encode())


def test_disagreeing_raters_withhold_it():
    by_model = {"verdictSource": "MODEL"}
    day = Day(minKappa=0.8).play("0" * 9, "1" * 9, old=by_model, new=by_model)
    assert (state(day), comparison_of(day.assessment).watch) == ("WITHHELD", None)


def test_the_series_ends_at_the_last_pair_and_shows_the_decision():
    watch = read(Day(300).play("0" * 251, "1" * 251).assessment).watch
    points = {point.pairs: point for point in watch.series()}
    assert len(points) <= 102
    assert points[8].low > 0 > points[6].low
    assert points[251][1:] == (1, *watch.test.interval())


@pytest.mark.parametrize("edit", [{"aliases": ["K1"]}, {"size": 3}])
def test_a_key_that_is_not_for_two_policies_voids_the_watch(edit):
    day = Day(blinding="ALIASES").play("1", "0")
    edited = day.record.changed(blind=day.record.blind.changed(**edit))
    assert compared(edited).reading.state == "VOID"


def test_one_policy_listed_twice_voids_the_watch():
    twice = Day().record.changed(policies=[{"id": "old"}, {"id": "old"}])
    assert compared(twice).reading.state == "VOID"
