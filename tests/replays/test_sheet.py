import csv
import io
import json
import random
from pathlib import Path

import openpyxl
import pytest

from evalcore.cli import main
from evalcore.errors import EvalcoreError
from evalcore.readers import read
from evalcore.readers.options import AmbiguousError, Options
from evalcore.replays.results import configurations
from evalcore.replays.sheet import importing
from making import STAMP, codes
from replaying import bench, enter

SHEET = (Path(__file__).parents[2] / "examples" / "replays.csv").read_text(encoding="utf-8")
HEAD = "request,role,agent,model,"
GRADED = HEAD + "judge,covers the request,concrete,risks,quick to approve,comparison"


def imported(sheet, ledger=None, /, **options):
    ledger = ledger or bench()
    data = sheet.encode() if isinstance(sheet, str) else sheet
    ledger.commit(importing(ledger.record, data, Options(**options)).edits, STAMP)
    return ledger.record


def table(record):
    return [row.to_json() for row in configurations(record)]


def workbook(text, copies=0):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in csv.reader(text.splitlines()):
        book.active.append([float(cell) if cell[:1].isdigit() else cell for cell in row])
    for _copy in range(copies):
        book.copy_worksheet(book.active)
    book.save(file)
    return file.getvalue()


def test_the_example_sheet_is_read():
    record = imported(SHEET)
    assert [row["n"] for row in table(record)] == [3, 2, 1]
    assert table(record)[0]["medians"] == {"durationS": 95, "cost": 0.42, "judgeCost": 0.08}
    assert record.run.currency == "USD"


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: "Replays in May\n\n" + text.replace("\n", "\r\n\r\n") + "Total,,,\n",
        lambda text: text.replace(",plan,", ", PLAN ,").replace("better", "Better"),
        lambda text: text.replace(",95,", ",1:35,").replace("judge cost (USD)", "judge_cost_usd"),
        workbook,
    ],
)
def test_a_resaved_sheet_gives_the_same_table(resave):
    assert table(imported(resave(SHEET))) == table(imported(SHEET))


def test_a_sheet_opens_as_a_record_of_its_own():
    assert table(read(SHEET.encode(), "replays.csv").record) == table(imported(SHEET))


def test_no_sheet_of_a_workbook_is_dropped_in_silence():
    with pytest.raises(AmbiguousError, match="Sheet, Sheet Copy"):
        imported(workbook(SHEET, copies=1))
    assert len(imported(workbook(SHEET, copies=1), sheet="Sheet Copy").replays) == 6


def test_importing_twice_adds_nothing():
    ledger = bench()
    imported(SHEET, ledger)
    again = importing(ledger.record, SHEET.encode(), Options())
    assert (again.edits, again.unchanged) == ({}, 6)


def test_a_sheet_completes_a_prepared_replay_but_changes_nothing_fixed():
    ledger = bench()
    name = enter(ledger, judge="J")
    with pytest.raises(EvalcoreError, match=f"Row 2: Replay {name} is already there"):
        imported(GRADED + "\npr 412,plan,a,M1,K,1,2,3,4,worse", ledger)
    (replay,) = imported(GRADED + "\npr 412,plan,a,M1,j,1,2,3,4,worse", ledger).replays
    assert (replay.id, replay.agent, replay.grade.judge) == (name, "A", "J")
    with pytest.raises(EvalcoreError, match="with other values"):
        imported(GRADED + "\npr 412,plan,a,M1,j,1,2,3,5,worse", ledger)


def test_units_other_columns_and_a_verdict_of_words():
    head = GRADED.replace("comparison", "verdict,time (min),ticket")
    (replay,) = imported(head + "\nr,plan,a,m,,1,2,3,4,worse,1.5,T-9").replays
    assert (replay.grade.comparison, replay.durationS) == ("WORSE", 90)
    assert replay.extra == {"ticket": "T-9"}


def test_an_unknown_size_is_a_gap():
    assert "REPLAY_SIZE_MISSING" in codes(imported(HEAD + "cost\nr,build,a,m,1"))


def test_an_ambiguous_number_is_asked_about():
    sheet = HEAD + 'cost\nr,plan,a,m,"1,250"'
    with pytest.raises(AmbiguousError, match="Row 2, column cost"):
        imported(sheet)
    assert imported(sheet, decimal="comma").replays[0].cost == 1.25


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("request,role,agent\nr,plan,a", "needs these columns: model"),
        (HEAD + "cost\n", "no replays"),
        (HEAD + "cost\nr,deploy,a,m,1", "Row 2, column role: 'deploy' is not one of"),
        (HEAD + "cost\nr,plan,,m,1", "Row 2, column agent: This is required"),
        (HEAD + "cost\nr,plan,a,m,-1", "Row 2, column cost"),
        (HEAD + "cost\nr,plan,a,m,1\nR,plan,A,m,2", "Row 3: .* already in row 2"),
        (HEAD + "cost\nr,check,a,m,1", "Row 2: .*separate judge"),
        (HEAD + "changed lines\nr,build,a,m,801", "Row 2: .*limited to 800"),
        (HEAD + "changed lines\nr,build,a,m,8\nr,plan,a,m,9", "Row 3: .*another size"),
        (HEAD + "cost,role cost\nr,plan,a,m,1,2", "mean the same"),
        (HEAD + "cost (USD),judge cost (EUR)\nr,plan,a,m,1,2", "EUR, USD"),
        (HEAD + "time (days)\nr,plan,a,m,1", "'days' is not one of"),
        (GRADED + "\nr,plan,a,m,,1,2,6,4,same", "Row 2, column risks: 6 is above"),
        (GRADED + "\nr,plan,a,m,,1,2,3.5,4,same", "Row 2, column risks: .* not a whole number"),
        (GRADED + "\nr,plan,a,m,,1,2,,4,same", "Row 2: .*differs in: risks"),
        (GRADED + "\nr,plan,a,m,,1,2,3,4,", "Row 2, column comparison"),
        (GRADED + ",graded by\nr,plan,a,m,J,1,2,3,4,same,K", "Row 2: The grade is by 'K'"),
    ],
)
def test_a_faulty_sheet_is_refused_with_its_place(sheet, message):
    with pytest.raises(EvalcoreError, match=message):
        imported(sheet)


def test_a_damaged_sheet_gives_sound_replays_or_a_message():
    draw, read_whole = random.Random(2), 0
    pieces = [b"", b",", b'"', b"\n", b"\0", b"\xff", b"-", b"1e999", b"(", b"9" * 30, b"plan"]
    for _round in range(300):
        data = SHEET.encode()
        for _cut in range(draw.randint(1, 2)):
            at = draw.randrange(len(data))
            data = data[:at] + draw.choice(pieces) + data[at + draw.randrange(4) :]
        try:
            record = imported(data)
        except EvalcoreError:
            continue
        read_whole += 1
        assert sum(row["n"] for row in table(record)) == len(record.replays)
    assert 0 < read_whole < 300


def test_the_command_goes_from_nothing_to_the_table(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def replay(action, line, code=0):
        target = [] if " -o " in line or action == "list" else ["-o", "r.json"]
        file = [] if action == "new" else ["r.json"]
        assert main(["replay", action, *file, *line.split(), *target]) == code
        return "".join(capsys.readouterr())

    for name in ("request", "plan", "mine"):
        Path(name).write_text(f"The {name}.")
    replay("new", "--title May --currency USD")
    assert "already taken" in replay("new", "", 2)
    replay("original", "w1 --request request --base-commit 3f9c2ab")
    replay("original", "w1 --plan plan")
    replay("rubric", "short --role plan --criterion brevity")
    name = replay("add", "w1 --role plan --agent a --model m --rubric short").strip()
    assert name in replay("add", "w1 --role plan --agent a --model m", 2)
    assert ".md" in replay("brief", f"{name} -o r.json", 2)
    replay("brief", f"{name} -o agent.md")
    assert "The request." in Path("agent.md").read_text()
    replay("result", f"{name} --produced mine --ran-model m --seconds 30 --cost 0.5")
    assert "Waits for the judge" in replay("list", "")
    replay("judge-brief", f"{name} -o judge.md")
    assert "The mine." in Path("judge.md").read_text()
    grade = {"replay": name, "judge": "check", "scores": {"brevity": 5}, "comparison": "BETTER"}
    Path("reply").write_text(json.dumps(grade), encoding="utf-16")
    replay("grade", "reply --judge-cost 0.1")
    Path("more.csv").write_text(SHEET)
    assert "New replays: 6" in replay("import", "more.csv")
    main(["summary", "r.json", "--json"])
    row = json.loads(capsys.readouterr().out)["replays"][1]
    assert row["scores"] == {"brevity": 5}
    assert row["medians"] == {"durationS": 30, "cost": 0.5, "judgeCost": 0.1}
