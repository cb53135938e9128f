"""A slip in a command's output name destroys nothing that cannot be made again."""

from pathlib import Path

import pytest

import evalcore
from evalcore.cli import main
from making import STAMP, case, record


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("act.csv").write_text("trial,success\n1,1\n")
    Path("pi.csv").write_text("trial,success\n1,0\n")
    evalcore.save(record(), "harness.json")
    evalcore.save(record([], policies=[{"id": "a"}, {"id": "b"}]), "plan.json")
    assert main(["lock", "plan.json", "-o", "day.json", "--blind", "codes", "--key", "k.json"]) == 0


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("import act.csv -o day.json", "Add --into day.json"),
        ("export day.json -o k.json", "blinding key"),
        ("export day.json -o k.csv", "blinding key"),
        ("export act.csv -o act.csv", "a source of this record"),
        ("import act.csv -o harness.json", "Add --into harness.json"),
        ("merge act.csv pi.csv -o plan.json", "Use import"),
    ],
)
def test_it_is_refused_and_the_file_stays(line, reason, capsys):
    output = Path(line.split()[-1])
    before = output.read_bytes()
    assert main(line.split()) == 2
    assert reason in capsys.readouterr().err
    assert output.read_bytes() == before


def test_an_import_can_be_run_again():
    for name in ("act.csv", "pi.csv"):
        assert main(["import", name, "--assume", "mode=real", "-o", "out.json"]) == 0
    written = evalcore.load("out.json")
    assert (written.run.mode, written.episodes[0].outcome) == ("REAL_WORLD", "FAILURE")


def test_the_api_saves_plain_data_only_if_it_is_a_manifest():
    evalcore.save(case(), "plan.json")
    with pytest.raises(evalcore.InputError, match="/run/titel"):
        evalcore.save(case() | {"run": {"titel": "Monday"}}, "plan.json")
    assert evalcore.load("plan.json") == record()


def entered(name, *ids):
    ledger = evalcore.Ledger(evalcore.load("plan.json"))
    for each in ids:
        ledger.add(evalcore.Episode(id=each, outcome="SUCCESS"), STAMP)
    evalcore.save(ledger.record, name)


@pytest.mark.parametrize(
    ("line", "lost"),
    [
        ("export noon.json -o", 1),
        ("seal noon.json -o", 1),
        ("merge noon.json plan.json -o", 1),
        ("import act.csv --into noon.json -o", 1),
        ("export harness.json -o", 2),
        ("lock plan.json --blind codes --key other.json -o", 2),
        ("score packet noon.json -o", 2),
        ("import act.csv --save-mapping", 2),
    ],
)
def test_entered_trials_are_not_replaced_by_a_file_that_lacks_them(line, lost, capsys):
    entered("noon.json", "e1")
    entered("evening.json", "e1", "e2")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main([*line.split(), "evening.json"]) == 2
    assert f"would be lost: {lost}." in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_later_copy_may_replace_an_earlier_one():
    entered("noon.json", "e1")
    entered("evening.json", "e1", "e2")
    assert main(["seal", "evening.json", "-o", "noon.json"]) == 0
    assert len(evalcore.load("noon.json").episodes) == 2


def test_an_older_copy_does_not_replace_a_seal(capsys):
    for _again in range(2):
        assert main(["seal", "day.json", "-o", "sealed.json", "--by", f"lead {_again}"]) == 0
    assert main(["export", "day.json", "-o", "sealed.json"]) == 2
    assert "would be lost: 1." in capsys.readouterr().err
    assert evalcore.load("sealed.json").history[-1].by == "lead 1"
