"""Beyond the fixed cases: every small input, and large ones."""

import random
from itertools import product

import numpy as np
import pytest
from scipy import stats

from evalcore.stats import planning
from evalcore.stats.bootstrap import mean_interval, ratio_interval
from evalcore.stats.differences import fisher, tango
from evalcore.stats.exact import poisson_interval, upper_bound
from evalcore.stats.multiple import compact_letters
from evalcore.stats.repeats import pass_hat_k
from evalcore.stats.times import quantile_interval


def test_fisher_on_small_and_huge_tables():
    sizes = product((1, 2, 5, 8), (1, 3, 8))
    small = [(k1, n1, k2, n2) for n1, n2 in sizes for k1 in range(n1 + 1) for k2 in range(n2 + 1)]
    for k1, n1, k2, n2 in [*small, (250_000, 500_000, 251_000, 500_000), (3, 9, 900, 99_999)]:
        expected = stats.fisher_exact([[k1, n1 - k1], [k2, n2 - k2]]).pvalue
        assert fisher(k1, n1, k2, n2) == pytest.approx(expected, rel=1e-6)


def test_tango_holds_its_estimate_at_every_edge():
    for n in (1, 2, 7, 100_000):
        for won, lost in ((0, 0), (n, 0), (0, n), (n // 2, n - n // 2)):
            low, high = tango(won, lost, n)
            assert -1 <= low <= (won - lost) / n <= high <= 1
            assert low < high


def test_exact_bounds_at_a_million():
    assert upper_bound(400_000, 10**6) == pytest.approx(stats.beta.ppf(0.95, 400_001, 600_000))
    assert poisson_interval(10**6, 1)[0] == pytest.approx(stats.gamma.ppf(0.025, 10**6))


def test_the_95th_percentile_has_an_interval_from_72_values():
    assert quantile_interval(range(71), 0.95) is None
    for n in (72, 500):
        expected = stats.quantile_test(range(n), p=0.95).confidence_interval()
        assert quantile_interval(range(n), 0.95) == tuple(expected)


def test_letters_stay_distinct_past_the_alphabet():
    everyone = [(one, other) for one in range(60) for other in range(one)]
    assert len(set(compact_letters(60, everyone))) == 60


def test_pass_k_is_the_mean_over_cases_and_needs_enough_repeats():
    assert pass_hat_k([(3, 4), (3, 4), (1, 2)], 2) == pytest.approx(1 / 3)
    assert pass_hat_k([(5, 5), (1, 1)], 2) is None


@pytest.mark.parametrize("n", [15, 70, 2000])
def test_the_bootstrap_matches_a_plain_one(n):
    rng = np.random.default_rng(n)
    done, seconds = (rng.random(n) < 0.6) * 20.0, rng.uniform(5, 60, n)
    draws = rng.integers(n, size=(4000, n))
    expected = np.quantile(done[draws].sum(1) / seconds[draws].sum(1), [0.025, 0.975])
    found = ratio_interval(done.tolist(), seconds.tolist())
    assert found == pytest.approx(expected, abs=0.07 * (expected[1] - expected[0]))


def test_the_bootstrap_covers_the_truth_in_95_of_100_runs():
    rng = random.Random(1)
    ends = [mean_interval([rng.random() for _ in range(200)]) for _ in range(300)]
    assert 0.92 <= sum(low < 0.5 < high for low, high in ends) / 300 <= 0.98


def test_the_bootstrap_repeats_and_claims_no_false_certainty():
    assert mean_interval([0, 1, 0.5] * 40) == mean_interval([0, 1, 0.5] * 40)
    assert mean_interval([0.1] * 99) is mean_interval([0.4]) is mean_interval([]) is None
    assert ratio_interval([1, 0], [0, 0]) is None


def test_power_is_the_chance_of_all_tables_that_name_the_better_policy():
    n, worse, better = 14, 0.3, 0.75
    unpaired = sum(
        stats.binom.pmf(a, n, worse) * stats.binom.pmf(b, n, better)
        for a, b in product(range(n + 1), repeat=2)
        if b > a and stats.fisher_exact([[a, n - a], [b, n - b]]).pvalue <= 0.05
    )
    chances = [worse * (1 - better), better * (1 - worse)]
    paired = sum(
        stats.multinomial.pmf([a, b, n - a - b], n, [*chances, 1 - sum(chances)])
        for a, b in product(range(n + 1), repeat=2)
        if b > a and a + b <= n and stats.binomtest(a, a + b).pvalue <= 0.05
    )
    assert planning.fisher_power(worse, better, n) == pytest.approx(unpaired)
    assert planning.mcnemar_power(worse, better, n) == pytest.approx(paired)


@pytest.mark.parametrize(("worse", "better"), [(0.5, 0.7), (0.6, 0.9), (0, 0.3), (0.8, 1)])
def test_the_planned_size_is_the_smallest_with_that_power(worse, better):
    n = planning.trials_for_power(lambda n: planning.fisher_power(worse, better, n), 0.8)
    powers = [planning.fisher_power(worse, better, size) for size in range(1, n + 1)]
    assert max(powers[:-1]) < 0.8 <= powers[-1]
