import hashlib
import json
import os
import zipfile

import bagit
import pytest

from evalcore import files as file_module
from evalcore import load
from evalcore.cli import main
from making import case


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command beside `r.json` and its five videos, and gives its code and its output."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.json").write_text(json.dumps(case()))
    (tmp_path / "videos").mkdir()
    for n in range(1, 6):
        (tmp_path / f"videos/e{n}.mp4").write_bytes(bytes([n]) * 700_000 * n)

    def command(line):
        code, (out, err) = main(line.split()), capsys.readouterr()
        return code, json.loads(out) if out and "--json" in line else out + err

    return command


@pytest.fixture
def attached(run):
    assert run("attach r.json videos -o r.json") == (0, "Files attached: 5 of 5.\n")


def states(result):
    return {entry["uri"]: entry["state"] for entry in result["evidence"]["files"]}


def test_attach_records_name_size_and_hash_and_shows_only_doubtful_files(run, tmp_path):
    for name in ("GOPR0412.MP4", ".DS_Store", "Thumbs.db"):
        (tmp_path / "videos" / name).write_bytes(b"x")
    code, text = run("attach r.json videos -o out.json")
    assert (code, "GOPR0412.MP4" in text, "e1.mp4" in text, "5 of 6" in text) == (
        1,
        True,
        False,
        True,
    )
    assert load("out.json").episodes[2].evidence[0].dump() == {
        "uri": "videos/e3.mp4",
        "sha256": hashlib.sha256(b"\3" * 2_100_000).hexdigest(),
        "bytes": 2_100_000,
        "kind": "video",
    }
    assert run("attach out.json videos --pair GOPR0412.MP4=4 -o out.json")[0] == 0
    assert load("out.json").episodes[3].evidence[1].uri == "videos/GOPR0412.MP4"


@pytest.mark.parametrize("wrong", ["nowhere", "videos --pair x.mp4=e1", "videos --pair e1.mp4=9"])
def test_a_wrong_call_writes_nothing(run, tmp_path, wrong):
    assert run(f"attach r.json {wrong} -o out.json")[0] == 2
    assert not (tmp_path / "out.json").exists()


def test_a_manifest_with_no_history_verifies_and_says_what_that_is_worth(run):
    code, text = run("verify r.json")
    assert (code, "nothing to check it against" in text) == (0, True)
    result = run("verify r.json --evidence videos --json")[1]
    assert (result["evidence"]["holds"], result["evidence"]["counts"]) == (None, {"unhashed": 5})


def test_an_edit_made_outside_does_not_verify(run, attached, tmp_path):
    assert run("verify r.json")[0] == 0
    manifest = json.loads((tmp_path / "r.json").read_text())
    manifest["episodes"][4]["outcome"] = "SUCCESS"
    (tmp_path / "r.json").write_text(json.dumps(manifest))
    code, result = run("verify r.json --json")
    assert (code, result["history"]["problems"][0]["place"][:11]) == (1, "/episodes/4")


def test_verify_lists_missing_changed_and_renamed_evidence(run, attached, tmp_path):
    stick = (tmp_path / "videos").rename(tmp_path / "stick")
    assert run("verify r.json --evidence stick")[0] == run("verify r.json --evidence .")[0] == 0
    (stick / "e1.mp4").unlink()
    (stick / "e2.mp4").write_bytes(b"\0" * 1_400_000)
    (stick / "e3.mp4").rename(stick / "third.mp4")
    code, result = run("verify r.json --evidence stick --json")
    assert code == 1
    assert states(result) == {
        "videos/e1.mp4": "missing",
        "videos/e2.mp4": "changed",
        "videos/e3.mp4": "renamed",
    }


def test_nothing_outside_the_folder_is_read_or_packed(run, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("outside")
    (tmp_path / "videos/link.txt").symlink_to(secret)
    (tmp_path / "videos/up").symlink_to(tmp_path)
    (tmp_path / "videos/loop").symlink_to("loop")
    os.mkfifo(tmp_path / "videos/pipe")
    uris = ["../secret.txt", str(secret), secret.as_uri(), "link.txt", "up/secret.txt", "pipe"]
    manifest, sha256 = case(), hashlib.sha256(b"outside").hexdigest()
    manifest["episodes"][0]["evidence"] = [{"uri": uri, "sha256": sha256} for uri in uris]
    (tmp_path / "r.json").write_text(json.dumps(manifest))
    found = states(run("verify r.json --evidence videos --json")[1])
    assert {found[uri] for uri in uris} == {"missing"}
    assert run("export r.json -o a.zip --evidence videos --allow-missing")[0] == 0
    packed = [name for name in zipfile.ZipFile("a.zip").namelist() if "/evidence/" in name]
    assert [name[-6:] for name in packed] == ["e2.mp4", "e3.mp4", "e4.mp4", "e5.mp4"]


def test_an_archive_with_evidence_is_a_valid_bag_and_verifies_past_the_size_limit(
    run, attached, tmp_path, monkeypatch
):
    (tmp_path / "videos/private.txt").write_text("not listed")
    assert run("export r.json -o a.zip --evidence videos")[0] == 0
    zipfile.ZipFile("a.zip").extractall("out")
    bag = bagit.Bag(str(next((tmp_path / "out").iterdir())))
    bag.validate()
    assert sum("evidence" in name for name in bag.payload_files()) == 5
    monkeypatch.setattr(file_module, "MAX_FILE_BYTES", 2**20)
    code, result = run("verify a.zip --json")
    assert (code, result["evidence"]["counts"]) == (0, {"intact": 5})
    data = (tmp_path / "a.zip").read_bytes()
    (tmp_path / "a.zip").write_bytes(data.replace(b"\4" * 1000, b"\5" * 1000, 1))
    code, result = run("verify a.zip --json")
    assert (code, states(result)) == (1, {"videos/e4.mp4": "changed"})
    (tmp_path / "a.zip").write_bytes(data[:-100])
    assert run("verify a.zip") == (2, "evalcore: This zip file is cut off or damaged.\n")


def test_changed_or_missing_evidence_is_not_archived(run, attached, tmp_path):
    (tmp_path / "videos/e1.mp4").unlink()
    assert "videos/e1.mp4" in run("export r.json -o a.zip --evidence videos")[1]
    (tmp_path / "videos/e2.mp4").write_bytes(b"\0" * 1_400_000)
    code, text = run("export r.json -o a.zip --evidence videos --allow-missing")
    assert (code, "changed since it was attached: videos/e2.mp4" in text) == (2, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["r.json", "videos"]


@pytest.mark.parametrize(
    ("name", "old", "new", "place"),
    [
        (
            "figures.json",
            '"count": 3',
            '"count": 4',
            "figures.json/policies/0/figures/success/count",
        ),
        ("manifest.json", '"TIMEOUT"', '"SUCCESS"', "figures.json/policies/0/outcomes/SUCCESS"),
        ("episodes.csv", "TIMEOUT", "SUCCESS", "episodes.csv"),
    ],
)
def test_figures_are_worked_out_again_so_fresh_hashes_hide_no_edit(
    run, tmp_path, name, old, new, place
):
    run("export r.json -o a.zip")
    assert run("verify a.zip")[0] == 0
    zipfile.ZipFile("a.zip").extractall("out")
    (folder,) = (tmp_path / "out").iterdir()
    path = folder / "data" / name
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))
    bagit.Bag(str(folder)).save(manifests=True)
    zipfile.main(["-c", "b.zip", str(folder)])
    code, result = run("verify b.zip --json")
    assert (code, result["archive"]["holds"]) == (1, True)
    assert result["figures"]["problems"][0]["place"] == place


def test_telemetry_changes_nothing_until_it_is_accepted(run, tmp_path):
    (tmp_path / "videos/e2.csv").write_text("t,fz\n0,3\n1,41.5\n")
    code, text = run("telemetry r.json videos --signal FORCE=fz")
    assert (code, "FORCE: worst 41.5 N, limit ≤ 30" in text) == (1, True)
    assert load("r.json").episodes[1].safety == "NO_VIOLATION_OBSERVED"
    run("telemetry r.json videos --signal FORCE=fz -o r.json")
    assert load("r.json").episodes[1].worstViolations == {"FORCE": 41.5}
    assert run("verify r.json --evidence videos --json")[1]["evidence"]["counts"]["intact"] == 1


def test_latency_reaches_the_summary_and_claims_no_success(run, tmp_path):
    (tmp_path / "t.json").write_text('{"format": "evalcore/1", "policies": [{"id": "a"}]}')
    (tmp_path / "calls.csv").write_text("call,rtt\n" + "".join(f"{n},{n}\n" for n in range(1, 101)))
    assert "--unit" in run("latency t.json calls.csv")[1]
    assert (
        run("latency t.json calls.csv --unit ms --basis modelled --deadline-ms 90 -o t.json")[0]
        == 0
    )
    text = run("summary t.json")[1]
    assert "Modelled latency (ms)" in text
    assert "calls.csv 100 50 95 99 100 10/100 (10%)" in " ".join(text.split())
    assert "0/0" not in text
