import json
from pathlib import Path

import pytest

from evalcore.cli import main
from evalcore.starters import starters

SHEET = Path(__file__).parents[2] / "examples" / "agent-attempts.csv"


@pytest.fixture
def path(tmp_path):
    data = starters("examples")["agent-scorecard.json"] | {"rebuilds": [], "plantedFaults": []}
    (tmp_path / "run.json").write_text(json.dumps(data))
    return str(tmp_path / "run.json")


def agent(path, action, *more):
    return main(["agent", action, path, *more, "-o", path])


def figures(path, capsys):
    capsys.readouterr()
    assert main(["summary", str(path), "--json"]) == 0
    return json.loads(capsys.readouterr().out)["policies"][0]["figures"]


def test_a_sample_is_drawn_and_rebuilt(path, capsys):
    assert agent(path, "sample", "2") == 0
    listing = capsys.readouterr().out
    for name, result in (("a07", "rebuilt"), ("a10", "helped")):
        assert name in listing
        assert figures(path, capsys)["reconstructability"]["value"] is None
        assert agent(path, "rebuild", name, "--reviewer", "reviewer 1", "--result", result) == 0
    assert figures(path, capsys)["reconstructability"]["value"] == 0.5
    assert agent(path, "sample", "1") == 2
    assert "grow but not shrink" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("episode", "reviewer", "message"),
    [
        ("a01", "reviewer 1", "not in the drawn sample"),
        ("a07", "OPERATOR 1", "Another person"),
        ("a07", " ", "Name the reviewer"),
    ],
)
def test_an_unfair_rebuild_is_refused(path, capsys, episode, reviewer, message):
    before = Path(path).read_bytes()
    assert agent(path, "rebuild", episode, "--reviewer", reviewer, "--result", "rebuilt") == 2
    assert message in capsys.readouterr().err
    assert Path(path).read_bytes() == before


def test_a_fault_counts_once_it_has_a_result_of_its_own(path, capsys):
    assert agent(path, "fault", "off by one", "--alone", "--caught") == 0
    assert agent(path, "fault", "no header", "--alone") == 0
    assert figures(path, capsys)["detection"]["value"] is None
    assert agent(path, "fault", "no header", "--no-caught") == 0
    assert figures(path, capsys)["detection"]["value"] == 0.5


def test_a_robot_run_takes_no_reviews(path, capsys):
    Path(path).write_text('{"format": "evalcore/1"}')
    assert agent(path, "fault", "off by one") == 2
    assert "AGENT" in capsys.readouterr().err


def test_the_example_sheet_gives_the_worked_figures(capsys):
    found = figures(SHEET, capsys)
    names = ("success", "costPerSuccess", "claimGap", "tokens", "humanActions", "repeatability")
    expected = [8 / 15, 0.8, 2 / 15, 320_000, 0.2, 2 / 3]
    assert [found[name]["value"] for name in names] == pytest.approx(expected)
    assert found["time"]["value"] == pytest.approx({"median": 130, "p95": 230})
