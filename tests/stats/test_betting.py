"""Seeded simulations of a comparison that is read after every pair, up to 200."""

import random
from statistics import fmean, stdev

import pytest

from evalcore.stats.betting import Betting
from evalcore.stats.differences import mcnemar
from evalcore.stats.planning import betting_outlook

CAP = 200


def watched(rng, a, b):
    test = Betting()
    while test.pairs < CAP and not test.winner:
        test.add((rng.random() < b) - (rng.random() < a))
    return test


def test_false_winners_stay_under_5_in_100():
    rng = random.Random(2027)
    false = sum(bool(watched(rng, 0.5, 0.5).winner) for _ in range(2000))
    assert 0.02 < false / 2000 < 0.04


def test_an_ordinary_test_read_as_often_does_not():
    def finds_a_winner(rng):
        only = {1: 0, 0: 0, -1: 0}
        for pairs in range(1, CAP + 1):
            only[rng.getrandbits(1) - rng.getrandbits(1)] += 1
            if mcnemar(only[1], only[-1], pairs) <= 0.05:
                return True
        return False

    rng = random.Random(2027)
    assert sum(finds_a_winner(rng) for _ in range(300)) / 300 > 0.15


@pytest.mark.parametrize(
    ("a", "b", "chance", "mean"),
    [(0.5, 0.8, 1, 45.1), (0.3, 0.7, 1, 29.1), (0.6, 0.9, 1, 37.4), (0.5, 0.6, 0.24, 176)],
)
def test_the_mean_pairs_are_as_documented(a, b, chance, mean):
    rng, runs = random.Random(2027), 2000 if mean < 100 else 600
    tests = [watched(rng, a, b) for _ in range(runs)]
    pairs = [test.pairs for test in tests]
    assert fmean(pairs) == pytest.approx(mean, abs=3 * stdev(pairs) / runs**0.5)
    assert sum(test.winner == "B" for test in tests) / runs == pytest.approx(chance, abs=0.05)
    assert betting_outlook(a, b)(CAP).mean_pairs == pytest.approx(mean, rel=0.003)


def test_the_interval_covers_the_truth_in_runs_that_stopped_early():
    rng = random.Random(2027)
    stopped = [test for _ in range(600) if (test := watched(rng, 0.5, 0.6)).winner]
    covered = [low <= 0.1 <= high for low, high in map(Betting.interval, stopped)]
    assert len(stopped) > 100
    assert fmean(covered) >= 0.9
