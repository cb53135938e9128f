"""Sheets that a plain reading would count wrongly: each is read right, asked about or refused."""

import pytest

from evalcore import EvalcoreError, InputError, check
from evalcore.capability.interventions import per_attempt
from evalcore.readers import read
from evalcore.readers.options import AmbiguousError
from evalcore.readers.preview import remarks
from evalcore.writers.episodes_csv import episodes_csv
from importing import by_policy, counts, ods, sheet


def first(text, **options):
    return sheet(text, **options).record.episodes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('trial,success,notes\n1,1,"\n2,0,\n3,0,"\n', "Line 2: A quote here takes the next rows"),
        ('trial\tnotes\tsuccess\n1\t"wobbly\t1\n2\tmoved 2"\t0\n', "Line 2: A quote here"),
        ("trial,success\nACT,\n1,1\n2,1\nDP,\n1,0\n2,0\n", "Row 2, column trial: 'ACT' .* heading"),
        ("task,success\npick,1\nPolicy: DP\ntask,success\npick,0\n", "Row 3, .* heading"),
        ("trial,success\n1,1\n-,\n2,0\n", "Row 3, column trial: '-' .* not a trial"),
        ("success,cost\n1,$1\n1,€2\n", "Row 3, column cost: This is in another currency"),
        ("success,cost_usd\n1,1\n1,¥300\n", "Row 3, column cost_usd: .* another currency"),
        ("success,cost (€)\n1,$1\n", "Row 2, .* another currency"),
        ("success,sim/real\n1,sim\n0,real\n", "Mode differs"),
        ("success,time\n1,1:05:00\n1,1:45:00\n1,1:15:00\n", "minutes or with hours"),
        ("success,duration\n1,1:05:00\n1,0:00:45\n", "Row 2, .* minutes or with hours"),
        ("Result\nF\nT\n", "Say what these values mean: 'T'"),
        ("trial,status,reward\n1,ok,0\n2,ok,1\n", "Say which column holds the outcome"),
        ("success,Intervention needed?\n1,Yes\n1,N/A\n", "counts interventions"),
        ("Result (0=good 1=bad)\n0\n1\n", "Say what these values mean: '0', '1'"),
    ],
)
def test_it_is_refused_with_its_place(text, message):
    with pytest.raises(EvalcoreError, match=message):
        sheet(text)


def test_a_note_of_several_lines_is_still_one_cell():
    text = 'trial,success,notes\n1,1,"slipped, twice\nthen, at last, held"\n2,0,\n'
    assert first(text).notes == "slipped, twice\nthen, at last, held"


@pytest.mark.parametrize(
    "totals", ["{0},Total,{1}", "{0},mean,{1}", "{0} Total,,{1}", "Total {0},,{1}", "{0} 合計,,{1}"]
)
def test_subtotals_are_not_trials(totals):
    rows = ["a,1,1", "a,2,0", totals.format("a", 1), *(f"b,{n},0" for n in range(1, 21))]
    text = "\n".join(["policy,trial,success", *rows, totals.format("b", 0)])
    assert by_policy(sheet(text).record) == {"a": (1, 2), "b": (0, 20)}


@pytest.mark.parametrize(
    "text",
    [
        "policy,task,success,notes\na,pick,1,fine\na,sum,1,\na,pick,0,total\n",
        "trial,placed,success\n1,2,0\n2,all,1\n3,all,1\n",
        "demos,success\n50,0\nall,1\nall,1\n",
        "case,verified,tokens\nsort,1,900\nmedian,0,\ncount,1,\n",
        "dificultad,éxito,notas\nbaja,1,bien\nmedia,0,\nmedia,1,\n",
    ],
)
def test_a_trial_may_have_a_word_for_totals_in_it(text):
    assert counts(sheet(text).record) == (3, 2, 0, 0)


@pytest.mark.parametrize(
    ("header", "cell", "field", "value"),
    [
        ('"Time (s, max 60)"', "12", "durationS", 12),
        ("Time (if successful)", "12", "durationS", 12),
        ("Time (hh:mm:ss)", "11:40:02", "durationS", None),
        ("Time (UTC)", "2027-01-02 11:40", "startedAt", "2027-01-02 11:40"),
        ("time", "1798848000.5", "startedAt", "2027-01-02T00:00:00+00:00"),
        ("timestamp", "1798848000000", "startedAt", "2027-01-02T00:00:00+00:00"),
        ("start", "left", "startedAt", None),
        ("Steps (max 300)", "12", "steps", 12),
        ("Cost (INR)", "12", "cost", 12),
        ("video", "yes", "evidence", ()),
        ("reset", "1", "events", None),
        ("assistant_turns", "3", "outcome", "SUCCESS"),
        ("notes", '"Steps:\n1, reach"', "notes", "Steps:\n1, reach"),
    ],
)
def test_an_ordinary_side_column_needs_no_question(header, cell, field, value):
    assert getattr(first(f"success,{header}\n1,{cell}\n"), field) == value


def test_a_header_says_the_unit_and_what_its_codes_mean():
    assert first("success,Duration (in minutes)\n1,1.5\n").durationS == 90
    assert first("success,Dauer (mm:ss)\n1,1:05\n").durationS == 65
    assert counts(sheet("Result (0=success 1=fail)\n0\n0\n1\n").record) == (3, 2, 0, 0)
    assert counts(sheet("Result (S: success F: fail)\nS\nF\n").record) == (2, 1, 0, 0)
    assert counts(sheet('"Success (1 = no drop, 0 = fail)"\n1\n1\n0\n').record) == (3, 2, 0, 0)
    assert sheet("success,cost\n1,€2\n1,3\n").record.run.currency == "EUR"


@pytest.mark.parametrize(
    ("header", "field", "expected"),
    [
        ("duration (steps)", "steps", {"steps": 3}),
        ("tokens (k)", "extra", {"extra": {"tokens (k)": "3"}}),
        ("cost (cents)", "cost", {"cost": 3}),
        ("times the operator helped", "interventions", {"outcome": "OPERATOR_ASSIST"}),
    ],
)
def test_a_doubtful_column_is_asked_about(header, field, expected):
    text = f"success,{header}\n1,3\n"
    with pytest.raises(AmbiguousError) as asked:
        sheet(text)
    assert [c.header for c in asked.value.mapped.columns if c.field is None] == [header]
    assert first(text, columns={header: field}).dump().items() >= expected.items()


@pytest.mark.parametrize("header", ["num_interventions", "Human help", "Eingriff", "介入次數"])
def test_help_under_its_usual_names_is_not_success(header):
    assert first(f"success,{header}\n1,1\n").outcome == "OPERATOR_ASSIST"


def test_the_columns_that_count_for_nothing_are_named():
    assert remarks(sheet("trial,success,gripper,unused\n1,1,soft,\n")) == ["Only kept: gripper."]


def test_a_name_that_is_given_once_is_asked_about():
    rows = [["policy", "success"], ["act", "1"], ["", "1"], ["pi", "0"], ["", "1"]]
    for data in ("\n".join(map(",".join, rows)).encode(), ods(rows)):
        with pytest.raises(AmbiguousError, match="Row 3, column policy"):
            read(data, "trials")
        assert by_policy(read(data, "trials", blanks="above").record) == {
            "act": (2, 2),
            "pi": (1, 2),
        }
        assert by_policy(read(data, "trials", blanks="unknown").record)[None] == (2, 2)


def test_ditto_marks_and_letter_case_make_no_new_names():
    text = "policy,checkpoint,scene,success\nact,Best,S1,1\n〃,best,s1,0\nact,best,〃,0\n"
    record = sheet(text).record
    assert by_policy(record) == {"act": (1, 3)}
    assert len({episode.sceneId for episode in record.episodes}) == 1


def test_times_of_day_over_two_days_are_no_durations():
    assert first("success,time\n1,14:05\n1,14:12\n0,14:20\n1,9:30\n1,9:41\n").durationS is None
    assert first("success,time\n1,1:05:00\n", clock="minutes").durationS == 65


@pytest.mark.parametrize(
    ("column", "cells", "value", "unknown"),
    [
        ("interventions", "002", 2 / 3, 0),
        ("interventions", "0 2", None, 1),
        ("retries", "111", None, 3),
    ],
)
def test_only_the_events_that_a_sheet_counts_are_known(column, cells, value, unknown):
    record = sheet(f"success,{column}\n" + "".join(f"0,{cell}\n" for cell in cells)).record
    for each in (record, read(episodes_csv(check(record)), "episodes.csv").record):
        found = per_attempt(list(check(each).attempts()))
        assert (found.value, found.unknown) == (value, unknown)


@pytest.mark.parametrize(
    ("task", "encoding"),
    [("疊杯子", "big5"), ("élégant", "cp1252"), ("¿Qué", "cp1252"), ("°C", "cp1252")],
)
def test_one_word_is_enough_to_tell_the_encoding(task, encoding):
    record = read(f"task,success\n{task},1\n".encode(encoding), "trials.csv").record
    assert record.plan.tasks[0].id == task


def test_a_key_given_twice_in_a_manifest_is_refused():
    text = '{"format": "evalcore/1", "episodes": [{"id": "1", "steps": 1, "steps": 2}]}'
    with pytest.raises(InputError, match="/episodes/0/steps: This key is given twice"):
        sheet(text)
