"""A slip in a command's output name destroys nothing that cannot be made again."""

from pathlib import Path

import pytest

import evalcore
from evalcore.cli import main
from making import case, record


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
