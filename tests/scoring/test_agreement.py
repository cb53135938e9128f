"""Agreement, and the figures that it holds back. Every label here is invented."""

import pytest
from statsmodels.stats.inter_rater import cohens_kappa

import evalcore
from evalcore.figures.summary import summary_of
from evalcore.record.validation import to_record
from evalcore.scoring.sample import sample_of
from evalcore.writers.results import beside_headline
from making import STAMP

S, F = "SUCCESS", "FAILURE"


def by_model(outcome, by="model 1"):
    return {"source": "MODEL", "by": by, "outcome": outcome}


def by_person(outcome, by="reviewer 1", selection="RANDOM", **more):
    return {"source": "HUMAN", "by": by, "outcome": outcome, "selection": selection, **more}


def record_of(rows, source="MODEL", **plan):
    episodes = [
        {"id": f"e{n}", "outcome": row[0]["outcome"], "verdictSource": source, "labels": row}
        for n, row in enumerate(rows)
    ]
    return to_record({"format": "evalcore/1", "plan": plan, "episodes": episodes})


def audited(ss=0, sf=0, fs=0, ff=0, unaudited=0):
    pairs = [(S, S)] * ss + [(S, F)] * sf + [(F, S)] * fs + [(F, F)] * ff
    return [[by_model(m), by_person(p)] for m, p in pairs] + [[by_model(S)]] * unaudited


def success(record):
    return evalcore.summarize(record)["policies"][0]["figures"]["success"]


def agreement(record, name="modelHuman"):
    return evalcore.summarize(record)["agreement"][name]


def codes(record):
    return {finding.code: finding.severity for finding in evalcore.check(record).findings}


def test_kappa_matches_statsmodels():
    record = record_of(audited(11, 2, 3, 9, unaudited=30), minKappa=0.5)
    kappa = cohens_kappa([[11, 2], [3, 9]]).kappa
    assert agreement(record) == {"n": 25, "observed": 0.8, "kappa": pytest.approx(kappa)}
    assert agreement(record, "humanHuman") == {"n": 0, "observed": None, "kappa": None}
    assert (success(record)["count"], success(record)["modelVerdicts"]) == (43, 55)


@pytest.mark.parametrize(
    ("rows", "least", "code"),
    [
        (audited(8, 2, 2, 8), 0.6, None),
        (audited(8, 2, 2, 8), 0.61, "MODEL_AGREEMENT_LOW"),
        (audited(ss=20, unaudited=5), 0.9, None),
        (audited(ss=19, sf=1), 0.1, "MODEL_AGREEMENT_LOW"),
        (audited(ss=10, ff=9, unaudited=5), 0.6, "AUDIT_UNSCORED"),
        (audited(ss=3, ff=2), 0.6, None),
        (audited(ss=3, ff=2, unaudited=1), 0.6, "AUDIT_UNSCORED"),
        (audited(unaudited=3), 0, "AUDIT_UNSCORED"),
    ],
)
def test_figures_wait_for_a_measured_agreement_at_the_threshold(rows, least, code):
    record = record_of(rows, minKappa=least)
    figure = success(record)
    if code:
        assert codes(record)[code] == "GAP"
        assert figure["withheld"]
        assert figure["count"] is figure["value"] is figure["bounds"] is figure["ci95"] is None
    else:
        assert figure["value"] is not None


def test_a_model_with_no_threshold_is_a_gap_and_withholds_nothing():
    record = record_of(audited(unaudited=4))
    assert codes(record)["MODEL_VERDICTS_UNCHECKED"] == "GAP"
    assert success(record)["value"] == 1


def test_a_model_that_gave_no_verdict_withholds_nothing():
    record = record_of(audited(sf=10, fs=10), source="HUMAN", minKappa=0.6)
    assert agreement(record)["kappa"] == -1
    assert success(record)["value"] == 0.5


def test_only_first_labels_of_the_random_sample_count():
    rows = [
        [by_model(S), by_person(F), by_person(S)],
        [by_model(F), by_model(S), by_person("TIMEOUT")],
        [by_model(S), by_person(F, selection="DISPUTED")],
        [by_model(S), by_person(S), by_person(F, "lead", None, correction=True)],
    ]
    record = record_of(rows)
    assert agreement(record) == {"n": 3, "observed": 2 / 3, "kappa": 0.4}
    assert agreement(record, "humanHuman")["n"] == 0


def test_the_model_that_is_audited_is_the_one_whose_verdicts_are_in_force():
    sample = [[by_model(F), by_person(S), by_model(S, "model 2")]]
    tried_on_the_sample = record_of([*sample, *[[by_model(F)]] * 5])
    assert agreement(tried_on_the_sample)["observed"] == 0
    run_on_all = record_of([*sample, *[[by_model(F), by_model(S, "model 2")]] * 5])
    assert agreement(run_on_all)["observed"] == 1


def test_an_imported_verdict_with_no_label_is_the_models_rating():
    episode = {"id": "e", "outcome": S, "verdictSource": "MODEL", "labels": [by_person(F)]}
    record = to_record({"format": "evalcore/1", "episodes": [episode]})
    assert agreement(record) == {"n": 1, "observed": 0, "kappa": 0}


def test_people_hold_figures_back_only_where_the_plan_asks_for_double_scoring():
    rows = [[by_person(a), by_person(b, "reviewer 2")] for a, b in [(S, F), (F, S), (S, S)]]
    assert success(record_of(rows, "HUMAN", minKappa=0.6))["value"] is not None
    asked = record_of(rows, "HUMAN", minKappa=0.6, audit={"doubleScored": 3})
    assert "HUMAN_AGREEMENT_LOW" in codes(asked)
    owing = record_of([*rows, [by_person(S)]], "HUMAN", minKappa=-1, audit={"doubleScored": 4})
    assert "DOUBLE_SCORING_UNSCORED" in codes(owing)


def test_kappa_between_people_does_not_depend_on_who_scored_first():
    rows = [[by_person(a), by_person(b, "reviewer 2")] for a, b in [(S, F), (S, F), (S, S), (F, F)]]
    swapped = [rows[0][::-1], *rows[1:]]
    kappas = [agreement(record_of(r, "HUMAN"), "humanHuman")["kappa"] for r in (rows, swapped)]
    assert kappas == [0.2, 0.2]


def test_three_people_also_get_alpha():
    rows = [[by_person(said, f"reviewer {n}") for n in (1, 2, 3)] for said in (S, F)]
    assert agreement(record_of(rows, "HUMAN"), "humanHuman")["alpha"] == 1


def test_a_planned_sample_cannot_be_swapped_for_easier_episodes():
    plan = {"minKappa": 0.6, "seed": 5, "audit": {"sampleSize": 4}}
    drawn = sample_of(evalcore.check(record_of(audited(unaudited=30), **plan))).once

    def scored(places):
        rows = [[by_model(S), *[by_person(S)] * (at in places)] for at in range(30)]
        return success(record_of(rows, **plan))["value"]

    assert scored(drawn) == 1
    assert scored(set(range(30)) - drawn) is None


@pytest.mark.parametrize(
    ("rows", "edit", "released"),
    [
        (audited(8, 2, 2, 8), {("plan", "minKappa"): None}, True),
        (audited(8, 2, 2, 8), {("plan", "minKappa"): 0.5}, True),
        (audited(10, 0, 0, 10), {("plan", "minKappa"): 0.5}, False),
        (audited(8, 2, 2, 8), {("plan", "minKappa"): 0.65}, False),
    ],
)
def test_an_amendment_that_releases_a_figure_stands_beside_it(rows, edit, released):
    ledger = evalcore.Ledger(record_of(rows, minKappa=0.7))
    ledger.commit({}, STAMP, kind="LOCK")
    easing = ledger.commit(edit, STAMP, why="The bar was too high")
    (policy,) = evalcore.summarize(ledger.record)["policies"]
    assert policy.get("releasedByAmendment", False) == released
    assert policy.get("movedBy") == ([easing.hash] if released else None)
    notes = " ".join(beside_headline(summary_of(evalcore.check(ledger.record)).policies[0]))
    assert ("The bar was too high" in notes, "Withheld under" in notes) == (released, released)


def test_attempts_that_no_model_rated_owe_no_pair():
    rows = [*audited(ss=3, ff=2), [by_person(S)], [by_person(F)]]
    data = record_of(rows, minKappa=0.6).dump()
    for episode in data["episodes"][-2:]:
        episode["verdictSource"] = "HUMAN"
    assert agreement(to_record(data))["n"] == 5
    assert success(to_record(data))["value"] == 4 / 7
