import random

from evalcore import Episode, Ledger
from evalcore.checks.assessment import Assessment
from evalcore.checks.numbering import Numbering
from evalcore.figures.summary import summary_of
from evalcore.report.episodes import episodes_table
from tests.cell.days import STAMP, Operator, locked, planned, untidy_day
from tests.making import record, trial


def labels(numbers, of):
    return [numbers.label(at) for at in range(len(of.episodes))]


def followed(ledger):
    assessment = Assessment(ledger.record)
    ledger.listeners.append(lambda _entry, touched: assessment.update(ledger.record, touched))
    return assessment


def test_a_scheduled_trial_has_the_number_that_the_key_gives_it():
    ledger, key = untidy_day()
    day = ledger.record
    numbers = Numbering(day)
    assert labels(numbers, day)[:6] == ["1", "Practice 1", "2", "2 (rerun)", "3", "4"]
    assert [numbers.title(at) for at in (1, 3, 5)] == ["Practice 1", "Trial 2 (rerun)", "Trial 4"]
    assert day.episodes[5].blindCode == key.trials[3].code
    assert numbers.positions(2) == [2, 3]
    assert numbers.next_title() == "Unscheduled 1"


def test_the_report_uses_the_same_numbers():
    table = episodes_table(summary_of(Assessment(untidy_day()[0].record)), range(5))
    assert [row[0] for row in table.rows] == ["#1", "Practice 1", "#2", "#2 (rerun)", "#3"]


def test_without_a_schedule_in_force_the_number_is_the_place():
    day = record([trial("a", practice=True), trial("b", outcome="ERROR"), trial("c", rerunOf="b")])
    assert labels(Numbering(day), day) == ["1 (practice)", "2", "3 (rerun)"]
    ledger = Ledger(planned(schedule={}))
    assessment = followed(ledger)
    ledger.add(Episode(id="early"), STAMP)
    assert assessment.numbers.title(0) == "Trial 1"
    ledger.commit({}, STAMP, kind="LOCK")
    assert assessment.numbers.title(0) == "Unscheduled 1"


def test_following_changes_gives_the_same_names_as_starting_afresh():
    draw, ledger = random.Random(1), locked(planned(episodes=20))
    assessment, operator = followed(ledger), Operator(ledger)
    for step in range(120):
        operator.desk.practice = draw.random() < 0.2
        episode = operator.press("start", draw.choice(["success", "withdraw"]))
        ledger.add(Episode(id=f"by hand {step}"), STAMP)
        labels(assessment.numbers, ledger.record)
        if draw.random() < 0.7:
            ledger.undo(STAMP)
        elif draw.random() < 0.5:
            ledger.commit({("episodes", episode.id, "slotId"): None}, STAMP, why="ran twice")
        else:
            ledger.commit({("plan", "tasks", 0, "episodes"): 10 + step}, STAMP, why="time")
        day = ledger.record
        assert labels(assessment.numbers, day) == labels(Numbering(day), day)


def test_a_press_reads_neither_the_schedule_nor_the_other_episodes_again():
    ledger = untidy_day()[0]
    numbers = followed(ledger).numbers
    numbers.label(1)
    slots, outside = numbers._slots, numbers._outside
    ledger.add(Episode(id="one more"), STAMP)
    assert numbers.label(14) == "Unscheduled 1"
    assert numbers._slots is slots
    assert numbers._outside is outside
