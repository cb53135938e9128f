import subprocess
import sys
from pathlib import Path

import pytest

import evalcore
from evalcore.starters import starter, starters

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*.json"))


@pytest.mark.parametrize("name", starters("templates"))
def test_a_template_fills_in_no_result_and_no_number_of_trials(name):
    record = starter("templates", name, "run-1")
    assert (record.run.id, record.run.title, len(record.episodes)) == ("run-1", None, 0)
    assert all(task.episodes is None for task in record.plan.tasks)
    assert evalcore.check(record).status == "INCOMPLETE"


@pytest.mark.parametrize("name", starters("examples"))
def test_an_example_is_complete_and_says_that_it_is_invented(name):
    record = starter("examples", name, "run-1")
    assert evalcore.check(record).status == "READY_FOR_REVIEW"
    assert "invented" in f"{record.run.title} {record.run.notes}".lower()


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_a_manifest_in_the_examples_folder_is_ready_for_review(path):
    assert evalcore.check(evalcore.load(path)).status == "READY_FOR_REVIEW"


def test_the_example_harness_writes_a_record(tmp_path):
    script = Path(__file__).parents[1] / "examples" / "harness.py"
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)
    assert len(evalcore.load(tmp_path / "run.json").episodes) == 10
