"""An import is one step, adds nothing twice, and changes how no episode counts."""

import gzip
import json

import pytest

from comparing import Day
from evalcore import FORMAT, Ledger, ReasonNeededError, Record, RefusedError, check, summarize
from evalcore.readers import read
from evalcore.readers.joining import Joining
from evalcore.writers.episodes_csv import episodes_csv
from importing import IMPORTS, by_policy, counts, from_json, log, sheet
from making import STAMP, case, codes, locked, record, trial

BLANK = Record(format=FORMAT)
TRIALS = "trial,success,duration\n1,1,10\n2,0,20\n"


def imported(into, *readings, why=None):
    ledger = Ledger(into)
    Joining(into, readings).commit(ledger, STAMP, why)
    return ledger.record


def csv_of(of):
    return read(episodes_csv(check(of)), "episodes.csv")


def test_several_files_are_one_operation_that_one_undo_takes_back():
    ledger = Ledger(BLANK)
    Joining(BLANK, [from_json(log("03_")), from_json(log("01_"))]).commit(ledger, STAMP)
    assert counts(ledger.record) == (16, 8, 0, 4)
    assert [operation.kind for operation in ledger.record.history] == ["START", "IMPORT"]
    assert check(ledger.record).status == "INCOMPLETE"
    ledger.undo(STAMP)
    after = ledger.record
    assert not any([after.episodes, after.sources, after.policies, after.plan.tasks])


def test_the_same_file_twice_adds_nothing_even_zipped():
    data = json.dumps(log("per_task")).encode()
    once = imported(BLANK, read(data, "a.json"), read(data, "b.json"))
    assert counts(once) == (36, 17, 0, 0)
    assert imported(once, read(gzip.compress(data), "a.json.gz")) == once


def test_one_run_as_json_and_as_a_database_counts_once():
    first, second = (
        read(path.read_bytes(), path.name) for path in (IMPORTS / "vla-eval").iterdir()
    )
    assert by_policy(imported(imported(BLANK, first), second)) == {None: (6, 12)}


def test_the_final_log_completes_the_live_one():
    final = log("13_") | {"status": "success"}
    for scene in final["samples"]:
        scene["termination_reasons"] = [
            r or (None if scene["error"] else "success") for r in scene["termination_reasons"]
        ]
        scene["epochs"] = [{"success_at_end": 0} if r else {} for r in scene["termination_reasons"]]
    both = imported(imported(BLANK, from_json(log("13_"))), from_json(final))
    assert counts(both) == (5, 3, 0, 1)
    assert "SOURCE_UNFINISHED" not in codes(both)


def test_a_sheet_that_has_grown_adds_only_its_new_rows():
    planned = imported(BLANK, sheet(TRIALS + "3,,\n"))
    grown = imported(planned, sheet(TRIALS + "3,1,30\n4,1,9\n"))
    assert by_policy(grown) == {None: (3, 4)}
    assert counts(imported(grown, sheet(TRIALS + "3,1,30\n4,1,9\n5,0,9\n"))) == (5, 3, 0, 0)
    assert counts(imported(planned, sheet(TRIALS, "tuesday.csv"))) == (5, 2, 1, 0)


def test_rows_with_nothing_but_an_outcome_are_never_taken_for_earlier_ones():
    first = imported(BLANK, sheet("success\n1\n"))
    assert by_policy(imported(first, sheet("success\n1\n0\n"))) == {None: (2, 3)}


def test_ids_that_sheets_share_do_not_collide():
    both = imported(BLANK, *(sheet(f"id,policy,success\n1,a,{n}\n", f"{n}.csv") for n in (0, 1)))
    assert by_policy(both) == {"a": (1, 2)}


def test_files_that_name_no_policy_are_not_pooled():
    act, pi = sheet(TRIALS, "act.csv"), sheet(TRIALS + "3,1,5\n", "pi.csv")
    assert by_policy(imported(BLANK, act, pi)) == {"act": (1, 2), "pi": (2, 3)}
    first, second = (from_json(log(name), "eval_info.json") for name in ("per_task", "per_episode"))
    assert by_policy(imported(imported(BLANK, first), second)) == {
        "eval_info": (3, 6),
        "unnamed": (17, 36),
    }


def test_episodes_that_left_out_the_only_policy_stay_with_it():
    mine = record([trial("e1", policyId=None)])
    assert by_policy(imported(mine, sheet("policy,success\nb,0\n"))) == {"a": (1, 1), "b": (0, 1)}


def test_another_checkpoint_is_another_policy():
    text = "policy,checkpoint,success\na,%s,0\n"
    assert by_policy(imported(record([trial("e1")]), sheet(text % "step-40000"))) == {"a": (1, 2)}
    assert by_policy(imported(record([trial("e1")]), sheet(text % "9"))) == {
        "a": (1, 1),
        "a@9": (0, 1),
    }


def test_a_sheet_is_judged_by_the_plan_and_cannot_loosen_a_locked_one():
    for text in ("success,duration\n1,70\n", "success,duration,time limit\n1,70,90\n"):
        assert counts(imported(locked().record, sheet(text))) == (1, 0, 1, 0)


def test_a_new_task_amends_a_locked_plan():
    with pytest.raises(ReasonNeededError):
        imported(locked().record, sheet("task,success\npour,1\n"))
    assert counts(imported(locked().record, sheet("task,success\npour,1\n"), why="added"))[1] == 1


def test_logs_of_one_task_keep_their_own_step_limits():
    short, long = log("06_"), log("06_")
    short["eval"] |= {"max_steps": 5}
    expected = [
        sum(each)
        for each in zip(*(counts(from_json(x).record) for x in (short, long)), strict=True)
    ]
    assert (
        list(counts(imported(BLANK, from_json(short), from_json(long))))
        == expected
        == [10, 3, 3, 0]
    )


@pytest.mark.parametrize(
    ("into", "reading"),
    [
        (record(), lambda: from_json(log("01_"))),
        (record(), lambda: from_json(log("per_task"))),
        (record(), lambda: sheet(TRIALS, evidenceLevel="BENCHMARK")),
        (record(), lambda: sheet(TRIALS, subject="AGENT")),
        (imported(BLANK, from_json(log("01_"))), lambda: sheet(TRIALS)),
        (imported(BLANK, sheet(TRIALS)), lambda: from_json(log("01_"))),
        (
            record(plan={"safetySpecs": [case()["plan"]["safetySpecs"][0] | {"unit": "lbf"}]}),
            lambda: csv_of(record(run={"id": "other"})),
        ),
    ],
)
def test_unlike_results_do_not_join(into, reading):
    with pytest.raises(RefusedError, match="never pooled"):
        imported(into, reading())


def test_our_csv_makes_the_same_figures_and_adds_nothing_to_its_own_record():
    assert summarize(imported(BLANK, csv_of(record()))) == summarize(record())
    assert imported(record(), csv_of(record())) == record()
    with pytest.raises(RefusedError, match="'e1' is already there as SUCCESS"):
        imported(record(), csv_of(record([trial("e1", outcome="FAILURE")])))


def test_another_runs_specs_do_not_make_earlier_trials_safe():
    mine = record([trial("e1")], plan={"safetySpecs": None})
    both = imported(mine, csv_of(record([trial("e1")], run={"id": "other"})))
    safety = summarize(both)["policies"][0]["safety"]
    assert (safety["safeSuccess"], safety["undetermined"]) == (1, 1)


def test_two_policies_that_filled_in_a_template_alike_both_count():
    act, pi = (sheet(TRIALS, f"{name}.csv", policy=name) for name in ("act", "pi"))
    both = imported(imported(BLANK, act), pi)
    assert by_policy(both) == {"act": (1, 2), "pi": (1, 2)}
    assert imported(both, pi, act, sheet(TRIALS)) == both
    assert "same content as act.csv" in Joining(both, [sheet(TRIALS)]).arrivals[0].notices[0]


def test_giving_a_policy_does_not_count_the_same_trials_again():
    for text in (TRIALS, "policy,success\nact,1\n"):
        once = imported(BLANK, sheet(text))
        assert imported(once, sheet(text, "copy.csv", policy="pi")) == once


@pytest.mark.parametrize(
    "again", ["1,1,10\n2,0,25\n3,1,30\n", "1,1,10\n2,1,20\n3,1,30\n4,1,9\n", "1,1,10\n3,1,30\n"]
)
def test_a_corrected_sheet_is_refused_and_not_counted_twice(again):
    first = imported(BLANK, sheet(TRIALS + "3,1,30\n"))
    with pytest.raises(RefusedError, match=r"trials that differ: 2\."):
        imported(first, sheet("trial,success,duration\n" + again))
    other_day = sheet("trial,success,duration\n1,1,11\n2,0,22\n3,1,33\n")
    assert by_policy(imported(first, other_day)) == {None: (4, 6)}


def test_what_a_grown_sheet_changes_and_what_it_does_not_is_said():
    first = imported(BLANK, sheet("trial,success,notes\n1,0,slip\n2,,\n"))
    (arrival,) = Joining(first, [sheet("trial,success,notes\n1,0,fell\n2,1,\n")]).arrivals
    assert arrival.notices[1:] == [
        "These of its trials differ in other cells, where the record stays as it is: 1.",
        "Verdicts filled in on earlier trials: 1.",
    ]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("policy,success\na,1\na,0\n", "policy,success\na,1\na,0\na,1\n", (3, 2, 0, 0)),
        ("trial,date,success\n1,,\n", "trial,date,success\n1,2027-01-02,1\n", (1, 1, 0, 0)),
        ("trial,grip,success\n1,,\n", "trial,grip,success\n1,soft,0\n", (1, 0, 0, 0)),
        ("success\n" + "1\n0\n" * 5, "success\n" + "1\n0\n" * 6, (12, 6, 0, 0)),
    ],
)
def test_a_sheet_that_was_added_to_or_filled_in_counts_once(before, after, expected):
    assert counts(imported(imported(BLANK, sheet(before)), sheet(after))) == expected


def test_a_blind_record_takes_no_trials_that_name_their_policies():
    with pytest.raises(RefusedError, match="Unblind the record first"):
        imported(Day(blinding="ALIASES").record, sheet("policy,task,success\nold,cube,1\n"))
