import pytest
from scipy.stats import binomtest, fisher_exact
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from comparing import compared, run_of, trials
from evalcore.compare.tables import tables
from evalcore.compare.wording import method, verdicts
from making import record

NO_NUMBERS = {"difference": None, "ci95": None, "p": None, "pHolm": None, "better": None}


def only(*records):
    (found,) = compared(*records).to_json()["comparisons"]
    return found


def wins(count, total):
    return "1" * count + "0" * (total - count)


def test_unpaired_policies_get_fisher_and_newcombe_as_b_less_a():
    found = only(run_of(trials("z", wins(5, 20), scenes=False), trials("y", wins(19, 25))))
    assert (found["a"], found["b"], found["paired"], found["better"]) == ("z", "y", False, "y")
    assert found["difference"] == pytest.approx(0.51)
    assert found["p"] == found["pHolm"] == pytest.approx(fisher_exact([[5, 15], [19, 6]]).pvalue)
    assert found["ci95"] == pytest.approx(confint_proportions_2indep(19, 25, 5, 20, "newcomb"))


def test_trials_are_paired_by_scene_whatever_their_order():
    found = only(run_of(trials("a", "1111111100"), trials("b", "1000000001")[::-1]))
    assert (found["paired"], found["pairs"], found["difference"]) == (True, 10, -0.6)
    assert found["p"] == pytest.approx(binomtest(1, 8).pvalue)
    assert found["ci95"][0] < -0.6 < found["ci95"][1]


def test_repeats_of_a_scene_are_paired_in_their_order():
    a, b = ([t | {"sceneId": "s"} for t in trials(*arm)] for arm in (("a", "110"), ("b", "110")))
    same, crossed = only(run_of(a, b)), only(run_of(a, b[::-1]))
    assert same["pairs"] == crossed["pairs"] == 3
    assert same["ci95"][1] < crossed["ci95"][1]


@pytest.mark.parametrize("change", [{"sceneId": None}, {"sceneId": "s0"}, {"taskId": "towel"}])
def test_one_trial_without_its_match_makes_all_unpaired(change):
    *first, last = trials("b", "101")
    assert only(run_of(trials("a", "110"), [*first, last | change]))["test"] == "FISHER"


@pytest.mark.parametrize(("permitted", "difference"), [(True, 0.25), (False, 0)])
def test_only_a_permitted_rerun_takes_the_errors_place(permitted, difference):
    b = trials("b", "11E0")
    again = [b[2] | {"id": "r1", "rerunOf": b[2]["id"]}]
    again.append(b[2] | {"id": "r2", "rerunOf": "r1", "outcome": "SUCCESS"})
    run = run_of(trials("a", "1100"), b, again, plan={"rerunErrors": permitted})
    assert (only(run)["pairs"], only(run)["difference"]) == (4, difference)
    assert "fill one place" in verdicts(compared(run))[-1]


def test_practice_is_not_compared():
    practice = [trials("b", "1")[0] | {"id": "warm-up", "practice": True}]
    found = only(run_of(trials("a", "10"), practice, trials("b", "10")))
    assert (found["pairs"], found["difference"]) == (2, 0)


def test_an_unknown_gives_no_verdict():
    run = run_of(trials("a", "0" * 20), trials("b", "1" * 19 + "?"))
    assert only(run).items() >= NO_NUMBERS.items()
    assert verdicts(compared(run)) == ["No verdict. “b” has attempts whose success is unknown (1)."]


def test_a_success_that_contradicts_itself_is_not_counted_as_one():
    late = [trials("b", "1")[0] | {"durationS": 999}]
    assert only(run_of(trials("a", "0"), late))["p"] is None


def test_a_withheld_figure_gives_no_verdict_and_no_count():
    judged = [t | {"verdictSource": "MODEL"} for t in trials("b", "1" * 17)]
    run = run_of(trials("a", "0" * 17), judged, plan={"minKappa": 0.8})
    assert only(run).items() >= NO_NUMBERS.items()
    cells = [str(cell) for table in tables(compared(run)) for row in table.rows for cell in row]
    assert "?/17 (withheld)" in cells
    assert not any("17/17" in cell or "100%" in cell for cell in cells)


@pytest.mark.parametrize(
    "other", [{"mode": "SIMULATION"}, {"evidenceLevel": "BENCHMARK"}, {"mode": None}]
)
def test_unlike_records_stand_side_by_side_with_no_test(other):
    records = run_of(trials("a", "0" * 20)), run_of(trials("b", "1" * 20), run=other)
    assert only(*records).items() >= (NO_NUMBERS | {"paired": False}).items()
    what_differs, policies = tables(compared(*records))
    assert len(what_differs.rows) == 2
    assert [str(row[-2]) for row in policies.rows] == ["0/20 (0%)", "20/20 (100%)"]


def test_only_ids_that_collide_are_told_apart_by_file():
    first, second = run_of(trials("a", "1"), trials("b", "1")), run_of(trials("a", "0"))
    assert [arm.label for arm in compared(first, second).arms] == ["r1:a", "b", "r2:a"]


def test_a_record_that_names_no_policy_goes_by_its_file():
    sheet = record([{"id": "1", "outcome": "SUCCESS"}], policies=[])
    assert (only(sheet, sheet)["a"], only(sheet, sheet)["b"]) == ("r1", "r2")


def test_attempts_of_no_policy_are_not_dropped_in_silence():
    run = run_of(trials("a", "1"), trials("b", "1"))
    run = run.changed(episodes=[*run.episodes, {"id": "stray", "outcome": "FAILURE"}])
    assert verdicts(compared(run))[-1] == "Attempts that name no policy, and are left out: 1."


def test_three_policies_get_holm_and_letters():
    arms = (
        trials(name, wins(k, 30), scenes=False) for name, k in zip("abc", (9, 26, 18), strict=True)
    )
    comparison = compared(run_of(*arms))
    raw = [one.p for one in comparison.contrasts]
    assert [one.p_holm for one in comparison.contrasts] == pytest.approx(
        multipletests(raw, method="holm")[1]
    )
    assert max(raw) < 0.05
    assert {arm.label: text for arm, text in comparison.letters.items()} == {
        "b": "a",
        "c": "ab",
        "a": "b",
    }
    assert verdicts(comparison)[0] == "“b” succeeds more often than “a”."
    assert "Holm" in " ".join(method(comparison))


def test_policies_that_were_not_tested_against_each_other_get_no_letters():
    real = run_of(trials("a", "10"), trials("b", "11"))
    simulated = run_of(trials("c", "10"), trials("d", "11"), run={"mode": "SIMULATION"})
    assert compared(real, simulated).letters == {}


def test_the_test_decides_where_the_interval_disagrees():
    run = run_of(trials("a", wins(10, 20), scenes=False), trials("b", wins(16, 20), scenes=False))
    assert only(run)["ci95"][0] > 0
    assert only(run)["better"] is None


def test_equal_counts_are_undecided_and_never_equal():
    (sentence,) = verdicts(compared(run_of(trials("a", "10"), trials("b", "01"))))
    assert sentence.startswith("Undecided")
    assert "does not make them equal" in sentence


def test_the_winner_is_named_first_with_a_positive_lead():
    (sentence,) = verdicts(compared(run_of(trials("a", "1" * 10), trials("b", wins(2, 10)))))
    assert sentence.startswith("“a” succeeds more often than “b”: +80 points (95% interval +")


def test_a_fixed_size_test_on_an_unfinished_run_says_so():
    plan = {"tasks": [{"id": "cube", "episodes": 30}]}
    run = run_of(trials("a", "10"), trials("b", "11"), plan=plan)
    assert verdicts(compared(run))[-1].startswith("Fewer trials were run than planned.")


def test_a_verdict_from_a_record_that_contradicts_itself_says_so():
    run = run_of(trials("a", "10"), trials("b", "11"), run={"mode": "SIMULATION"})
    assert verdicts(compared(run))[-1].startswith("A record contradicts itself.")


def test_one_policy_has_nothing_to_say():
    comparison = compared(record())
    assert (comparison.contrasts, verdicts(comparison), tables(comparison)) == ([], [], [])


def test_coded_trials_with_no_key_in_the_record_are_blind_and_get_no_verdict():
    coded = [{"id": code, "blindCode": code, "outcome": "SUCCESS"} for code in ("K1", "K2")]
    found = only(record(coded, policies=[{"id": "a"}, {"id": "b"}]))
    assert found.items() >= (NO_NUMBERS | {"reason": "The trials are blind."}).items()


def test_a_plan_too_large_to_schedule_is_still_compared():
    again = [[t | {"sceneId": "s1"} for t in trials(name, "10")] for name in "ab"]
    plan = {"tasks": [{"id": "cube", "episodes": 10**9}], "schedule": {"order": "SHUFFLED"}}
    assert only(run_of(*again, plan=plan))["pairs"] == 2
