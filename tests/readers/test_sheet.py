"""People's sheets: plain ones need no questions, and nothing else is guessed."""

from datetime import date, time, timedelta

import pytest

from evalcore import EvalcoreError, InputError
from evalcore.readers import read
from evalcore.readers.options import AmbiguousError
from evalcore.readers.preview import remarks
from importing import by_policy, counts, ods, sheet, xlsx

ROWS = [
    ["trial", "policy", "success", "duration", "date", "notes"],
    ["1", "act", "yes", "65", "2026-04-25", "très bien"],
    ["2", "act", "no", "12.5", "2026-04-03", ""],
    ["1", "pi", "", "", "", "not run"],
]
CLEAN = "\n".join(map(",".join, ROWS)) + "\n"


def facts(reading):
    names = ("policyId", "outcome", "durationS", "startedAt", "notes")
    return [tuple(getattr(e, name) for name in names) for e in reading.record.episodes]


def column(text, field, **options):
    return [getattr(episode, field) for episode in sheet(text, **options).record.episodes]


def test_a_clean_sheet_invents_nothing_and_keeps_the_rest():
    reading = sheet(CLEAN)
    assert facts(reading) == [
        ("act", "SUCCESS", 65, "2026-04-25", "très bien"),
        ("act", "FAILURE", 12.5, "2026-04-03", None),
        ("pi", "NOT_RECORDED", None, None, "not run"),
    ]
    first = reading.record.episodes[0]
    assert (first.recoveryPath, first.safety, first.evidence) == ("UNKNOWN", "NOT_ASSESSED", ())
    assert first.extra == {"trial": "1"}
    assert len({episode.id for episode in reading.record.episodes}) == 3
    assert reading.record.sources[0].name == "trials.csv"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(",", ";").replace("12.5", "12,5").encode(),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", " , ").encode(),
        ("Results, week 3\nTask:,pick\n\n" + CLEAN.replace("\n", "\n,,,,,\n")).encode(),
        "".join(f",{line},\n" for line in CLEAN.splitlines()).encode(),
        CLEAN.replace("success", "SUCCESS?").replace("yes", "Y").replace("2,act", "2,ACT").encode(),
        CLEAN.replace("65", "1:05").replace("12.5", "12.5 s").encode(),
        CLEAN.replace("2026-04-25", "25/04/2026").replace("2026-04-03", "03/04/2026").encode(),
        CLEAN.replace("2026-04-25", "4/25/26").replace("2026-04-03", "3 Apr 2026").encode(),
        f"```csv\n{CLEAN}```\n".encode(),
        CLEAN.replace("2,act", "2,ａｃｔ.").encode(),
        (CLEAN + "Total,,1,77.5,,\n").encode(),
        (CLEAN + ",,1,77.5,,\n").encode(),
        (CLEAN + "\nExported from the lab's drive\n").encode(),
        xlsx(trials=[["A title"], [], *ROWS], summary=[["policy", "rate"], ["act", 0.5]]),
        xlsx(
            trials=[
                ROWS[0],
                [1, "act", True, time(0, 1, 5), date(2026, 4, 25), "très bien"],
                [2, "act", False, timedelta(seconds=12.5), date(2026, 4, 3)],
                [1, "pi", None, None, None, "not run"],
            ]
        ),
        ods(ROWS),
    ],
    ids=lambda _data: "",
)
def test_a_sheet_as_people_save_it_reads_as_the_clean_one(data):
    assert facts(read(data, "trials")) == facts(sheet(CLEAN))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("策略,任務,結果,備註\n甲,抓取,成功,\n甲,抓取,失敗,滑落\n", "big5"),
        ("結果\n成功\n失敗\n", "big5"),
        ("Modell;Aufgabe;Erfolg;Bemerkung\nA;Würfel;ja;\nA;Würfel;nein;zu spät\n", "cp1252"),
        ("modelo,tarea,éxito\nA,cubo,sí\nA,cubo,no\n", "cp1252"),
        ("resultado\nno\nsí", "cp1252"),
        ("result\n✓\n✗\n", "utf-8"),
        ("Outcome\nSuccess\nHelped by operator\n", "utf-8"),
        ("outcome\nSUCCESS\nSAFETY_STOP\n", "utf-8"),
    ],
)
def test_plain_words_need_no_questions(text, encoding):
    assert counts(read(text.encode(encoding), "trials.csv").record) == (2, 1, 0, 0)


def test_the_rows_left_out_are_named_with_the_sheets_own_rate():
    reading = sheet("Week 3\ntrial,success\n1,1\n\n2,0\n3,\nOverall,50%\n")
    assert remarks(reading) == [
        "The file says 50% (Row 7, column success), but 1 of its 3 trials succeeded. "
        "With no verdict: 1.",
        "Left out (Above the header): row 1.",
        "Left out (Empty): row 4.",
        "Left out (Totals, not a trial): row 7.",
    ]


def test_a_task_called_sum_and_a_planned_last_row_are_trials():
    assert counts(sheet("task,success\nsort,1\nsum,1\ntotal,pass\npour,\n").record) == (4, 3, 1, 0)


@pytest.mark.parametrize(
    "text",
    [
        "condition,trials,successes\nclean,50,45\nOverall,50,45\n",
        "task,trials,success\npick,10,7\npour,10,1\n",
        "task,result\npick,7/10\npour,1/10\n",
    ],
)
def test_totals_are_not_episodes(text):
    with pytest.raises(InputError, match="totals, not episodes"):
        sheet(text)


@pytest.mark.parametrize(
    ("text", "option", "answer", "field", "value"),
    [
        ("ok,date\n1,03/04/2026", "dates", "day-first", "startedAt", "2026-04-03"),
        ("ok,date\n1,03/04/2026", "dates", "month-first", "startedAt", "2026-03-04"),
        ('ok,duration\n1,"1,500"', "decimal", "comma", "durationS", 1.5),
        ('ok,duration\n1,"1,500"', "decimal", "point", "durationS", 1500),
        ("ok;duration\n1;1.500", "decimal", "comma", "durationS", 1500),
        ("ok,duration\n1,01:05:00", "clock", "minutes", "durationS", 65),
        ("ok,duration\n1,01:05:00", "clock", "hours", "durationS", 3900),
    ],
)
def test_an_ambiguous_cell_is_asked_about(text, option, answer, field, value):
    text = text.replace("ok", "success")
    with pytest.raises(AmbiguousError, match=r"trials.csv: Row 2, column d.* may ") as asked:
        sheet(text)
    assert asked.value.option == option
    assert column(text, field, **{option: answer}) == [value]


def test_other_columns_show_which_mark_a_file_uses():
    assert column("success;duration;cost\n1;95;0,5\n1;1.330;2\n", "durationS") == [95, 1330]
    assert column("success;duration;cost\n1;95;0.5\n1;1.330;2\n", "durationS") == [95, 1.33]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("success,duration\n1,5\n\n0,fast\n", "Row 4, column duration: 'fast' is not a number"),
        ("success,duration\n1,5\n0,-2\n", "Row 3, column duration: -2.0 is below"),
        ("success,seed\n1,1.2E+18\n", "Row 2, column seed: .* lost digits"),
        ("success,date\n1,April\n", "Row 2, column date: 'April' is not a date"),
        ("success,notes\n1,slipped, twice\n0,\n1,\n", "Row 2 has more cells"),
        ('success,notes\n1,"slipped\n0,\n', "A quote is not closed"),
        ("success\n1\nok?\n", r"Row 3, column success: Say what these values mean: 'ok\?'"),
        ("success\n1\n-1\n", "'-1'"),
        ("trial,code\n1,M\n2,A\n", "'M', 'A'"),
        ("trial,status\n1,0\n2,1\n", "'0', '1'"),
        ("trial,done\n1,0\n2,1\n", "Say which column holds the outcome"),
        ("result,success\nsuccess,1\nsuccess,0\n", "Row 3, .* disagrees"),
        ("success,mode\n1,sim\n1,real\n", "Row 3, column mode: Mode differs"),
        ("trial,success\n", "no rows"),
    ],
)
def test_what_cannot_be_read_is_named_with_its_place(text, message):
    with pytest.raises(EvalcoreError, match=message):
        sheet(text)


def test_a_column_of_failures_is_not_read_as_successes():
    options = {"columns": {"failed": "outcome"}}
    with pytest.raises(AmbiguousError):
        sheet("failed\n1\n0\n", **options)
    options["values"] = {"outcome": {"1": "failure", "0": "success"}}
    assert column("failed\n1\n0\n", "outcome", **options) == ["FAILURE", "SUCCESS"]


def test_each_model_and_checkpoint_is_a_policy():
    record = sheet("model,checkpoint,success\nact,10k,1\nact,20k,0\npi,10k,1\nact,10k,1\n").record
    assert by_policy(record) == {"act@10k": (2, 2), "act@20k": (0, 1), "pi": (1, 1)}


def test_help_is_not_success_and_limits_in_a_sheet_count():
    text = "success,interventions,duration,time limit\n1,0,9,10\n1,yes,9,10\n1,0,11,10\n"
    assert column(text, "outcome") == ["SUCCESS", "OPERATOR_ASSIST", "SUCCESS"]
    assert counts(sheet(text).record) == (3, 1, 1, 0)


def test_units_in_headers_and_times_of_day():
    assert column("success,duration (min)\n1,1.5\n", "durationS") == [90]
    assert column("success,duration_ms\n1,1500\n", "durationS") == [1.5]
    assert column("success,time\n1,1:05\n", "durationS") == [65]
    assert column("success,time\n1,14:05\n1,14:09\n1,14:20\n", "durationS") == [None] * 3


def test_safety_is_read_only_from_words_that_say_it():
    seen = ["VIOLATION_OBSERVED", "NO_VIOLATION_OBSERVED", "NOT_ASSESSED"]
    assert column("success,violation\n1,yes\n1,no\n1,\n", "safety") == seen
    assert column("success,safe\n1,no\n1,yes\n1,\n", "safety") == seen
    with pytest.raises(AmbiguousError):
        sheet("success,safety\n1,yes\n")


def test_a_sheet_of_agent_runs():
    text = (
        "case,version,verified,claimed,cost_usd,tokens,interventions\nfix,v2,fail,yes,$0.20,9000,0"
    )
    record = sheet(text).record
    assert (record.run.subject, record.run.currency) == ("AGENT", "USD")
    expected = {"taskId": "fix", "outcome": "FAILURE", "claimedSuccess": True, "cost": 0.2}
    expected |= {"tokens": 9000, "events": [], "verdictSource": "PROGRAM"}
    assert record.episodes[0].dump().items() >= expected.items()
    assert sheet("case,success\nfix,1\n", subject="AGENT").record.run.subject == "AGENT"


def test_a_workbook_with_several_sheets_of_trials_asks_which():
    data = xlsx(monday=[["success"], [1]], tuesday=[["success"], [0], [0]])
    with pytest.raises(AmbiguousError, match="monday, tuesday"):
        read(data, "week.xlsx")
    monday, tuesday = (read(data, "week.xlsx", sheet=name) for name in ("monday", "tuesday"))
    assert counts(tuesday.record) == (2, 0, 0, 0)
    assert monday.source.id != tuesday.source.id


def test_a_merged_cell_is_true_of_each_of_its_rows():
    rows = [["policy", "success"], ["act", 1], [None, 0], ["pi", 1]]
    data = xlsx(lambda page: page.merge_cells("A2:A3"), trials=rows)
    assert by_policy(read(data, "trials.xlsx").record) == {"act": (1, 2), "pi": (1, 1)}


def test_a_mapped_header_that_the_sheet_lacks_is_named():
    reading = sheet(CLEAN, columns={"Trial": "sceneId", "durration": "extra"})
    assert reading.notices == ["Mapped, but not in this sheet: durration."]
    assert reading.record.episodes[1].sceneId == "2"
