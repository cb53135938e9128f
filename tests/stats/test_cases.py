import json
from pathlib import Path

import pytest

from statistics_cases import STATISTICS, failures

CASES = json.loads((Path(__file__).parents[1] / "cases/statistics.json").read_text())["statistics"]


@pytest.mark.parametrize("name", STATISTICS)
def test_every_case_is_met(name):
    assert CASES[name]["cases"]
    assert list(failures({name: CASES[name]})) == []


def test_only_the_normal_sample_size_formula_is_left_out():
    assert CASES.keys() - STATISTICS.keys() == {"sample_size_two_arms"}


def test_a_wrong_expectation_is_noticed():
    case = {"id": "wrong", "input": {"p": [0.5]}, "expected": {"adjusted": [0.5001]}}
    assert [found[0] for found in failures({"holm": CASES["holm"] | {"cases": [case]}})] == [
        "wrong"
    ]
