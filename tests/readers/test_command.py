"""The `import` command, and the flags that every command reads a sheet with."""

import json

import pytest

from evalcore import load
from evalcore.cli import main
from importing import IMPORTS, by_policy, counts

ANSWERS = ["--map-value", "S=SUCCESS", "--map-value", "*=failure"]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "codes.csv").write_text("Day 1\ntrial,model,code\n1,ACT,S\n2,ACT,G\n")


def test_a_refusal_lists_the_values_and_the_flags_that_map_them(capsys):
    assert main(["summary", "codes.csv"]) == 2
    assert "--map-value=S=MEANING --map-value=G=MEANING" in capsys.readouterr().err
    assert main(["summary", "codes.csv", "--json", *ANSWERS]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["policies"][0]["outcomes"] == {"SUCCESS": 1, "FAILURE": 1}
    assert err == "codes.csv: Left out (Above the header): row 1.\n"


def test_without_an_output_it_only_previews(capsys, tmp_path):
    assert main(["import", str(IMPORTS / "inspect-robots" / "04_one_survivor.json")]) == 0
    out = capsys.readouterr().out
    assert "1/6 (16.7%)" in out
    assert "The file says 100%" in out
    assert [path.name for path in tmp_path.iterdir()] == ["codes.csv"]


def test_a_saved_mapping_brings_the_next_sheet_into_the_record(tmp_path):
    (tmp_path / "next.csv").write_text("trial,model,code\n1,PI,S\n")
    assert (
        main(["import", "codes.csv", *ANSWERS, "--save-mapping", "map.json", "-o", "r.json"]) == 0
    )
    again = ["import", "next.csv", "codes.csv", "--mapping", "map.json", "--into", "r.json"]
    assert main([*again, "-o", "r.json", "--by", "operator 1"]) == 0
    record = load("r.json")
    assert by_policy(record) == {"ACT": (1, 2), "PI": (1, 1)}
    assert (record.history[-1].kind, record.history[-1].by) == ("IMPORT", "operator 1")
    assert main(["verify", "r.json"]) == 0


def test_one_bad_file_among_several_writes_nothing(tmp_path):
    good = str(IMPORTS / "lerobot" / "per_task.eval_info.json")
    assert main(["import", good, "codes.csv", "-o", "r.json"]) == 2
    assert not (tmp_path / "r.json").exists()
    assert main(["import", good, "--assume", "policy=act", "-o", "r.json"]) == 0
    assert by_policy(load("r.json")) == {"act": (17, 36)}


def test_the_example_sheet_needs_no_flags():
    assert counts(load(IMPORTS.parents[2] / "examples" / "trial-sheet.csv")) == (12, 7, 1, 1)
