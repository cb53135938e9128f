"""Files in the first format, which every later version must open whole. Never change them."""

import json

import pytest

import evalcore
from evalcore.cli import main
from evalcore.history.verify import outside_edits
from making import CASES

FIRST = CASES / "released" / "1"


def stored(name):
    return json.loads((FIRST / name).read_bytes())


@pytest.mark.parametrize("name", ["day.json", "day.zip", "day.evalcore-draft.jsonl"])
def test_a_locked_merged_and_sealed_day_opens_whole(name):
    record = evalcore.load(FIRST / name)
    assert record.dump() == stored("day.json")
    assert outside_edits(record) == []
    summary = evalcore.summarize(record)
    shares = [policy["figures"]["success"] for policy in summary["policies"]]
    assert [(s["count"], s["of"], s["unknown"]) for s in shares] == [(3, 6, 2), (4, 5, 0)]
    assert summary["fingerprints"]["seal"] == "294F-28B3-FAE6-7926-4DBB"


def test_the_archive_still_verifies():
    assert main(["verify", str(FIRST / "day.zip")]) == 0


@pytest.mark.parametrize("name", ["agent-scorecard.json", "judged-replays.json"])
def test_an_agent_record_opens_whole(name):
    assert evalcore.load(FIRST / name).dump() == stored(name)


def test_a_newer_format_is_refused_and_left_untouched(tmp_path, capsys):
    path, text = tmp_path / "day.json", json.dumps(stored("day.json") | {"format": "evalcore/2"})
    path.write_text(text)
    assert main(["seal", str(path), "-o", str(path)]) == 2
    assert "newer format" in capsys.readouterr().err
    assert path.read_text() == text
