import csv
import json
from pathlib import Path

import pytest

from cell.days import Operator, planned
from evalcore.cli import main
from evalcore.history.canonical import fingerprint
from evalcore.history.ledger import Ledger
from evalcore.record import Record
from evalcore.writers.formats import json_bytes


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("plan.json").write_bytes(json_bytes(planned(seed=None)))

    def command(line):
        code = main(line.split())
        return code, "".join(capsys.readouterr())

    return command


def opened(name):
    return Record.model_validate_json(Path(name).read_bytes())


def test_lock_prints_the_fingerprint_and_schedule_lists_the_trials(run):
    assert run("schedule plan.json")[0] == 2
    code, said = run("lock plan.json -o day.json")
    assert code == 0
    assert fingerprint(opened("day.json").history[-1].hash) in said
    assert [row["trial"] for row in json.loads(run("schedule day.json --json")[1])] == [
        *range(1, 13)
    ]
    assert "Shuffled across tasks and scenes" in run("schedule day.json")[1]
    assert run("lock day.json -o day.json") == (2, "evalcore: The plan is already locked.\n")


def test_a_blind_day_from_lock_to_unblinding(run):
    assert run("lock plan.json -o day.json --blind codes --key key.json")[0] == 0
    assert "old" not in run("schedule day.json")[1]
    assert "old" in run("schedule day.json --key key.json")[1]
    ledger = Ledger(opened("day.json"))
    Operator(ledger).finish()
    Path("day.json").write_bytes(json_bytes(ledger.record))
    assert run("unblind day.json --key key.json -o open.json") == (0, "Episodes unblinded: 12\n")
    sheet = csv.DictReader(Path("key.csv").read_text("utf-8-sig").splitlines())
    ran = [(episode.blindCode, episode.policyId) for episode in opened("open.json").episodes]
    assert ran == [(row["code"], row["policyId"]) for row in sheet]


def test_each_lock_makes_a_new_key_that_opens_only_its_own_record(run):
    for name in "ab":
        run(f"lock plan.json -o {name}.json --blind aliases --key {name}-key.json")
    code, said = run("unblind a.json --key b-key.json -o open.json")
    assert (code, "another record" in said, Path("open.json").exists()) == (2, True, False)


@pytest.mark.parametrize(
    "options",
    [
        "-o day.json --blind codes",
        "-o day.json --key key.json",
        "-o day.json --blind codes --key plan.json",
        "-o day.json --blind codes --key day.json",
        "-o day.txt --blind codes --key key.json",
    ],
)
def test_a_wrong_call_leaves_no_file_behind(run, options):
    assert run(f"lock plan.json {options}")[0] == 2
    assert [path.name for path in Path().iterdir()] == ["plan.json"]
    assert opened("plan.json") == planned(seed=None)
