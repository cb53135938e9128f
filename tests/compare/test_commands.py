import json
import sys

import pytest

import evalcore
from comparing import Day, run_of, trials
from evalcore.cli import main
from making import record


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *argv: (main(argv), *capsys.readouterr())


def test_compare_gives_b_less_a_across_files(run, tmp_path):
    for folder, results in (("mon", "0000000001"), ("tue", "1111111111")):
        (tmp_path / folder).mkdir()
        evalcore.save(run_of(trials("p", results)), f"{folder}/run.json")
    code, out, _ = run("compare", "mon/run.json", "tue/run.json", "--json")
    (found,) = json.loads(out)["comparisons"]
    assert (code, json.loads(out)["differences"]) == (0, [])
    assert (found["a"], found["b"]) == ("mon/run.json:p", "tue/run.json:p")
    assert (found["paired"], found["difference"], found["p"]) == (True, 0.9, pytest.approx(2**-8))


def test_a_csv_compares_as_its_manifest_does(run):
    day = run_of(trials("a", "1100E"), trials("b", "11110"))
    for name in ("day.json", "day.csv"):
        evalcore.save(day, name)
    from_json, from_csv = (
        json.loads(run("compare", n, "--json")[1]) for n in ("day.json", "day.csv")
    )
    assert from_json["comparisons"] == from_csv["comparisons"] != []


def test_a_name_cannot_steer_the_terminal(run):
    evalcore.save(run_of(trials("a\x1b[2J\nb", "10"), trials("b", "11")), "day.json")
    out = run("compare", "day.json")[1]
    assert "Undecided" in out
    assert "\x1b" not in out


def test_one_policy_is_nothing_to_compare(run):
    evalcore.save(run_of(trials("a", "10")), "one.json")
    assert "nothing to compare" in run("compare", "one.json")[1]
    assert (
        json.loads(run("compare", "one.json", "one.json", "--json")[1])["comparisons"][0]["p"] == 1
    )


def test_too_many_policies_are_refused(run):
    evalcore.save(run_of(*(trials(f"p{n}", "1") for n in range(101))), "many.json")
    assert run("compare", "many.json")[::2] == (
        2,
        "evalcore: At most 100 policies are compared at once.\n",
    )


def test_the_key_says_only_whether_to_stop(run, tmp_path):
    day = Day(blinding="CODES").play("0" * 8, "1" * 8)
    evalcore.save(day.record, "day.json")
    (tmp_path / "key.json").write_text(json.dumps(day.key.dump()))
    assert "key's holder" in run("compare", "day.json")[1]
    assert run("compare", "day.json", "--key", "key.json")[1] == (
        "Watched comparison: Decided, you may stop. One policy was found better at pair 8.\n"
    )
    data = json.loads(run("compare", "day.json", "--key", "key.json", "--json")[1])
    assert (data["watch"]["state"], data["comparisons"][0]["difference"]) == ("DECIDED", None)


@pytest.mark.parametrize(
    ("argv", "needed"),
    [
        (["--difference", "80", "50"], [44, 46, 66]),
        (["--difference", "50,0", "80 %"], [44, 46, 66]),
        (["--difference", "50", "50.5"], [None, None, None]),
        (["--margin", "50", "10"], [93]),
        (["--bound", "5"], [59]),
        (["--bound", "0.1%"], [2995]),
    ],
)
def test_the_planner_answers_in_trials(run, argv, needed):
    assert [need["trials"] for need in json.loads(run("trials", *argv, "--json")[1])] == needed


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["--difference", "0.5", "0.8"], "write 50% or 0.5%"),
        (["--difference", "50", "50"], "equal rates"),
        (["--difference", "50", "180"], "from 0 to 100"),
        (["--margin", "nan", "5"], "Expected success"),
        (["--bound", "few"], "is not a number"),
        (["--bound", "5", "--power", "90"], "only with --difference"),
    ],
)
def test_the_planner_names_what_is_wrong(run, argv, cause):
    code, out, err = run("trials", *argv)
    assert (code, out) == (2, "")
    assert cause in err


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows such a name.")
def test_a_file_name_that_is_not_unicode_still_tells_the_records_apart(tmp_path, capsys):
    paths = [tmp_path / "caf\udce9.json", tmp_path / "b.json"]
    for limit, path in enumerate(paths, 60):
        evalcore.save(record(plan={"timeLimitS": limit}), path)
    assert main(["compare", *map(str, paths), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["comparisons"][0]["a"] == "caf\ufffd.json:a"
