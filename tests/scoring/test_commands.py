"""The commands `score`, `cohort`, `contamination` and `list`, on the invented example."""

import csv
import json
import shutil
from io import StringIO
from pathlib import Path
from zipfile import ZipFile

import pytest

import making
from evalcore.cli import main
from evalcore.writers.formats import json_bytes
from making import trial

EXAMPLE = Path(__file__).parents[2] / "examples" / "scoring"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def call(*words, code=0):
        assert main(" ".join(words).split()) == code
        out, err = capsys.readouterr()
        return out + err

    return call


def test_a_figure_is_withheld_until_both_reviewers_have_scored(run):
    def success():
        return json.loads(run("summary record.json --json"))["policies"][0]["figures"]["success"]

    run("score import record.json replies.jsonl --model vlm-1 -o record.json")
    replies = map(json.loads, Path("replies.jsonl").read_text().splitlines())
    truth = {reply["item"]: reply["outcome"] for reply in replies}
    for reviewer in ("--by first", "--by other --second"):
        assert success()["withheld"]
        for item in json.loads(run("score queue record.json --json", reviewer)):
            ends = "--subtask-ends 2 5.5 -o record.json"
            run("score label record.json", item["item"], truth[item["item"]], reviewer, ends)
    assert success()["count"] == 8
    assert json.loads(run("summary record.json --json"))["agreement"] == {
        "modelHuman": {"n": 8, "observed": 1, "kappa": 1},
        "humanHuman": {"n": 4, "observed": 1, "kappa": 1},
    }
    assert "Say why" in run("score settle record.json mug-01 timeout -o record.json", code=2)
    run("score settle record.json mug-01 timeout --why late -o record.json")
    assert success()["count"] == 7
    assert "Open disagreements: 0" in run("score disputes record.json")


def test_bad_replies_exit_1_and_a_file_of_nothing_else_writes_nothing(run):
    Path("bad.jsonl").write_text("Sorry\n")
    assert "Line 1" in run("score import record.json bad.jsonl --model m -o out.json", code=2)
    assert not Path("out.json").exists()
    Path("bad.jsonl").write_text(Path("replies.jsonl").read_text() + "Sorry\n")
    said = run("score import record.json bad.jsonl --model m -o out.json", code=1)
    assert "Labels added: 12." in said
    assert "Line 13" in said


def test_a_packet_carries_the_videos_under_its_own_names(run):
    Path("videos").mkdir()
    for n in range(1, 13):
        Path(f"videos/mug-{n:02}.webm").write_text(f"video {n}")
    run("score packet record.json -o packet.zip --evidence videos --names names.csv")
    names = list(csv.DictReader(StringIO(Path("names.csv").read_text("utf-8-sig"))))
    with ZipFile("packet.zip") as packet:
        items = json.loads(packet.read("packet.json"))["items"]
        assert [item["evidence"][0]["file"] for item in items] == packet.namelist()[1:]
        assert len(names) == 12
        assert all(packet.read(row["file"]) == Path(row["uri"]).read_bytes() for row in names)
    assert b"mug-" not in Path("packet.zip").read_bytes()


def test_a_packet_never_takes_the_place_of_its_record(run):
    run("score packet record.json -o record.json", code=2)
    assert Path("record.json").read_bytes() == (EXAMPLE / "record.json").read_bytes()


def test_saving_a_cohort_over_its_last_version_counts_on_from_it(run):
    assert "kitchen-b, version 1" in run("cohort save record.json -o cohort.json")
    assert "version 2" in run("cohort save record.json --cell lighting=bright -o cohort.json")
    Path("cohort.json").write_text(Path("cohort.json").read_text().replace("2 s", "5 s"))
    assert "edited after version 2" in run("cohort use record.json cohort.json -o b.json", code=2)
    assert "version 3" in run("cohort save cohort.json -o cohort.json")
    run("cohort use record.json cohort.json -o b.json")
    assert json.loads(run("summary b.json --json"))["cohort"]["version"] == 3
    assert "already taken" in run("cohort save b.json -o record.json", code=2)


def test_contamination_guards_a_pipeline_by_its_exit_code(run):
    found = json.loads(run("contamination release.csv cohort.json --json", code=1))
    assert [(o["kind"], o["heldBy"]) for o in found["checks"][0]["overlaps"]] == [
        ("evidence", ["mug-05"]),
        ("objectSet", ["s1", "s3"]),
    ]
    run("contamination release.csv record.json -o kept.json", code=1)
    assert "Blue mugs" in run("summary kept.json")
    Path("other.csv").write_text("id\ntrain-1\n")
    assert "Not checked" in run("contamination other.csv cohort.json record.json")
    Path("other.csv").write_text("operator\noperator 1\n")
    assert "nothing was checked" in run("contamination other.csv cohort.json", code=2)
    assert "missing.csv" in run("contamination missing.csv cohort.json", code=2)


@pytest.fixture
def listed(run):
    episodes = [
        trial("a", sceneId="s1"),
        trial("b", sceneId="s2", outcome="FAILURE", failureMode="IDLE_LOOP", verdictSource="MODEL"),
        trial("c", sceneId="s2", outcome="TIMEOUT", membership="train", safety="NOT_ASSESSED"),
    ]
    scenes = [{"id": "s2", "factors": {"light": "dim"}, "membership": "held_out_eval"}]
    Path("r.json").write_bytes(json_bytes(making.record(episodes, plan={"scenes": scenes})))
    return lambda *words, **options: run("list r.json", *words, **options)


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ("--policy a --task cube", "abc"),
        ("--outcome failure timeout", "bc"),
        ("--outcome SUCCESS,TIMEOUT", "ac"),
        ("--outcome SUCCESS --outcome FAILURE --cell light=dim", "b"),
        ("--membership held_out_eval", "b"),
        ("--failure-mode idle_loop", "b"),
        ("--safety NOT_ASSESSED", "c"),
        ("--label-source model", "b"),
        ("--outcome ERROR", ""),
    ],
)
def test_list_gives_the_same_episodes_in_each_form(listed, filters, ids):
    assert [episode["id"] for episode in json.loads(listed(filters, "--json"))] == list(ids)
    rows = csv.DictReader(StringIO(listed(filters, "--csv").lstrip("\ufeff")))
    assert [row["id"] for row in rows] == list(ids)
    assert [line[0] for line in listed(filters).splitlines()[2:-1]] == list(ids)


@pytest.mark.parametrize("filters", ["--outcome failed", "--policy b", "--cell light=dark"])
def test_a_misspelt_filter_is_an_error_and_not_an_empty_list(listed, filters):
    assert "is not one of" in listed(filters, code=2)


def test_a_failed_audit_can_go_on_to_every_episode(run):
    run("score import record.json replies.jsonl --model vlm-1 -o record.json")
    for option in ("", "--all"):
        assert ("add --all" in run("score queue record.json --by a")) == bool(option)
        for item in json.loads(run("score queue record.json --by a --json", option)):
            run("score label record.json", item["item"], "failure --by a -o record.json", option)
    assert "MODEL_AGREEMENT_LOW" not in run("check record.json --json", code=1)
