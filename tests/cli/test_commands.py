import json
import subprocess
import sys

import pytest

import evalcore
from evalcore.cli import main
from making import CASES, case

READY, SHORT = (str(CASES / "records" / f"{name}.json") for name in ("ready", "short"))


@pytest.fixture
def run(capsys):
    return lambda *args: (main(list(map(str, args))), *capsys.readouterr())


def test_check_exits_0_only_if_ready(run):
    code, out, _err = run("check", READY)
    assert code == 0
    assert "no pass mark" in out
    code, out, _err = run("check", SHORT, "--json")
    assert (code, json.loads(out)["status"]) == (1, "INCOMPLETE")
    assert json.loads(out)["findings"][0].keys() == {"code", "severity", "message", "paths"}


def test_summary_exits_0_whatever_the_status(run):
    code, out, _err = run("summary", SHORT)
    assert code == 0
    assert "3/4" in out
    assert "replace no safety controller" in out
    assert json.loads(run("summary", SHORT, "--json")[1])["policies"][0]["planned"] == 5


@pytest.mark.parametrize("ending", ["json", "csv", "CSV", "zip"])
def test_an_export_opens_again_with_the_same_episodes(run, tmp_path, ending):
    assert run("export", READY, "-o", tmp_path / f"out.{ending}")[0] == 0
    assert evalcore.load(tmp_path / f"out.{ending}").episodes == evalcore.load(READY).episodes
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (json.dumps(case()).encode()[:700], "cut off"),
        (b'{"format": "evalcore/2"}', "newer format"),
        (None, "No such file"),
    ],
)
def test_unreadable_input_exits_2_and_touches_nothing(run, tmp_path, content, cause):
    source, target = tmp_path / "in.json", tmp_path / "out.csv"
    target.write_text("earlier")
    if content is not None:
        source.write_bytes(content)
    code, out, err = run("export", source, "-o", target)
    assert (code, out, target.read_text()) == (2, "", "earlier")
    assert cause in err
    assert "in.json" in err


@pytest.mark.parametrize("target", ["out.docx", "missing/out.json", "folder.json"])
def test_a_wrong_output_exits_2(run, tmp_path, target):
    (tmp_path / "folder.json").mkdir()
    code, _out, err = run("export", READY, "-o", tmp_path / target)
    assert (code, [path.name for path in tmp_path.iterdir()]) == (2, ["folder.json"])
    assert target in err


def test_merge_seal_and_adopt(run, tmp_path):
    other, out = tmp_path / "other.json", tmp_path / "out.json"
    data = case()
    data["episodes"] = [data["episodes"][0] | {"id": "e6"}]
    other.write_text(json.dumps(data))
    assert run("merge", READY, other, "-o", out)[:2] == (
        0,
        "Merged. Episodes: 6. In conflict: 0.\n",
    )
    assert "Sealed, fingerprint" in run("seal", out, "-o", out)[1]
    assert run("verify", out)[0] == 0
    out.write_text(out.read_text().replace('"timeLimitS": 60.0', '"timeLimitS": 90', 1))
    code, printed, _err = run("verify", out)
    assert code == 1
    assert "/plan/timeLimitS" in printed
    assert run("adopt", out, "-o", out)[0] == 2
    assert run("adopt", out, "-o", out, "--why", "Slower arm")[0] == 0
    assert run("verify", out)[0] == 0


def test_merge_counts_its_conflicts(run, tmp_path):
    other = CASES / "records" / "late_success.json"
    assert "In conflict: 1." in run("merge", READY, other, "-o", tmp_path / "out.json")[1]


def test_the_help_lists_the_commands_and_the_schema_is_json():
    def output(*args):
        return subprocess.check_output([sys.executable, "-m", "evalcore", *args], encoding="utf-8")

    assert {"page", "check", "summary", "export", "schema"} <= set(output("--help").split())
    assert json.loads(output("schema"))["required"] == ["format"]
