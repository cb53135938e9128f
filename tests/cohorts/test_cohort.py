"""Saving, versioning and reusing a cohort."""

import json

import pytest

import evalcore
import making
from evalcore import Ledger
from evalcore.checks.assessment import Assessment
from evalcore.cohorts.cohort import cohort_of, grouping, parse_cell, read_cohort, using
from evalcore.errors import InputError, RefusedError
from evalcore.figures.summary import summary_of
from evalcore.record.validation import to_record
from evalcore.writers.formats import json_bytes
from evalcore.writers.summary import summary_text
from making import STAMP, codes

DIM = {"lighting": "dim"}


def on_cohort():
    scenes = [{"id": "s1", "factors": DIM}, {"id": "s2", "factors": DIM}]
    ledger = Ledger(making.record(plan={"scenes": scenes}))
    cohort = cohort_of(ledger.record, "tabletop", [DIM, {"lighting": "dark"}])
    ledger.commit(using(ledger.record, cohort), STAMP)
    return ledger, cohort


def test_a_saved_cohort_gives_another_record_the_same_plan_and_version():
    ledger, cohort = on_cohort()
    fresh = Ledger(to_record({"format": "evalcore/1"}))
    fresh.commit(using(fresh.record, read_cohort(json_bytes(cohort))), STAMP)
    assert fresh.record.plan.tasks == ledger.record.plan.tasks
    assert fresh.record.plan.cohort == ledger.record.plan.cohort
    assert "COHORT_CHANGED" not in codes(fresh.record) | codes(ledger.record)
    assert cohort_of(fresh.record).ref == cohort.ref


@pytest.mark.parametrize(
    "edit",
    [
        {("plan", "tasks", 0, "successDefinition"): "The cube touches the bowl"},
        {("plan", "tasks", 0, "scenes"): ["s1"]},
        {("plan", "scenes", 0, "leakageGroups"): {"location": "lab 2"}},
        {("plan", "failureModes"): ["cable snag"]},
        {("plan", "cohort", "targetCells"): [DIM]},
    ],
)
def test_any_change_makes_a_new_version(edit):
    ledger, first = on_cohort()
    ledger.commit(edit, STAMP)
    assert "COHORT_CHANGED" in codes(ledger.record)
    second = cohort_of(ledger.record)
    assert (first.version, second.version) == (1, 2)
    assert second.fingerprint != first.fingerprint
    ledger.commit(using(ledger.record, second), STAMP)
    assert "COHORT_CHANGED" not in codes(ledger.record)


def test_running_a_cohort_again_adds_its_episodes_and_keeps_its_version():
    ledger, first = on_cohort()
    later = ledger.record.changed(episodes=[making.trial("next-1")])
    again = cohort_of(later, earlier=first)
    assert again.ref == first.ref
    assert [episode.id for episode in again.episodes] == ["e1", "e2", "e3", "e4", "e5", "next-1"]


def test_a_file_that_was_edited_is_refused_and_one_that_was_only_resaved_is_not():
    cohort = on_cohort()[1]
    data = cohort.dump()
    data["scenes"].reverse()
    assert read_cohort(json.dumps(data, sort_keys=True).encode("utf-16")).ref == cohort.ref
    data["tasks"][0]["instruction"] = "Something easier"
    with pytest.raises(InputError, match="edited after version 1"):
        read_cohort(json.dumps(data).encode())
    with pytest.raises(InputError, match="not a cohort"):
        read_cohort(json_bytes(making.record()))


def test_a_cohort_cannot_take_a_task_away_from_its_episodes():
    other = cohort_of(making.record([], plan={"tasks": [{"id": "towel"}]}), "laundry")
    with pytest.raises(RefusedError, match="'cube' has episodes"):
        using(making.record(), other)


def test_groups_are_set_on_many_scenes_and_what_was_there_stays():
    ledger, _cohort = on_cohort()
    ledger.commit(grouping(ledger.record.plan, ["s1"], None, {"operator": "operator 1"}), STAMP)
    ledger.commit(grouping(ledger.record.plan, ["s1", "s3"], "train", {"location": "lab"}), STAMP)
    s1, s2, s3 = ledger.record.plan.scenes
    assert (s1.factors, s1.leakageGroups.operator, s1.membership) == (DIM, "operator 1", "train")
    assert (s2.leakageGroups, s3.leakageGroups.location) == (None, "lab")


def test_the_summary_names_the_version_and_counts_each_target_cell():
    ledger, cohort = on_cohort()
    lines = [
        line.split() for line in summary_text(summary_of(Assessment(ledger.record))).split("\n")
    ]
    assert ["lighting=dim", "2"] in lines
    assert ["lighting=dark", "0"] in lines
    assert ["tabletop,", "version", "1", f"({cohort.fingerprint})", "1", "5"] in lines
    assert evalcore.summarize(ledger.record)["cohort"]["version"] == 1


@pytest.mark.parametrize("text", ["dim", "a=", "=b", "a=1, a=2"])
def test_a_malformed_cell_is_refused(text):
    with pytest.raises(InputError, match="not a cell"):
        parse_cell(text)
