import re

import pytest

from benchmarks.inputs import invented_record
from comparing import Day
from evalcore.figures.shares import Share
from evalcore.record.validation import to_record
from evalcore.report.episodes import MAX_EXAMPLES
from evalcore.writers.wording import brief
from lab_day import lab_day
from making import CASES, STAMP, case, locked, record, trial
from measuring import Report, trials

NAMES = sorted({path.stem for path in (CASES / "records").glob("*.json")} - {"expected"})
MODEL = {"verdictSource": "MODEL"}


@pytest.fixture(scope="module")
def day():
    return Report(lab_day().record)


@pytest.mark.parametrize("name", NAMES)
def test_every_sample_has_a_report_whose_links_all_arrive(name):
    html = Report(to_record(case(name))).html
    targets = re.findall(r' id="([^"]*)"', html)
    assert len(targets) == len(set(targets))
    assert set(re.findall(r'href="#?([^"]*)"', html)) <= set(targets)


def test_a_blank_record_has_a_report_with_no_rate():
    assert "%" not in Report(to_record({"format": "evalcore/1"})).text()


def test_it_is_the_same_each_time_and_can_run_and_fetch_nothing(day):
    assert day.html == Report(lab_day().record).html
    assert "default-src 'none'" in day.html
    assert not re.search(r"<script|<link|<img|src=|@import| on\w+=", day.html)


def test_it_leads_with_results_differences_and_limits(day):
    assert " ".join(day.sections) == (
        "results scope summary comparison safety cells failures recovery experiments "
        "allocation gaps methods episodes"
    )
    for words in ("83.3% 40/48", "finetune-40k − baseline +47.9", "fit to deploy", "3 of 6"):
        assert words in day.text("results")
    assert "no pass mark" in day.text()
    assert "replace no safety controller" in day.text("safety")
    assert re.search(r"Plan fingerprint (\w{4}-){4}\w{4}", day.text("scope"))


def test_a_figure_leads_to_its_episodes_and_their_evidence():
    report = Report(record())
    assert report.follow("results", "60%") == [1, 2, 3]
    assert report.follow("recovery", "1/3") == [3]
    assert "videos/e3.mp4" in report.text("episodes")


def test_an_unknown_gives_a_range_and_no_point():
    report = Report(record(trials(("SUCCESS", 9), ("NOT_RECORDED", 9))))
    assert "could be 50% – 100%" in report.text("results")
    assert "<circle" not in report.html
    assert 'class="curve"' not in report.html


def test_safety_that_was_not_assessed_has_no_bound():
    assert "0/5 (0%) 0 45.1%" in Report(record()).text("safety")
    unseen = Report(record(trials(("SUCCESS", 9, {"safety": "NOT_ASSESSED"}))))
    assert "0/1 (could be 0% – 100%) 1 –" in unseen.text("safety")
    assert "replace no safety controller" in unseen.text("safety")


def test_a_contradicted_success_is_not_drawn_as_a_success():
    report = Report(record(trials(("SUCCESS", 9), ("SUCCESS", 61))))
    assert "Success 1 Success, contradicted 1" in report.text("summary")


def test_the_users_text_stays_text_everywhere():
    evil = "\"'></style></svg><script>alert(1)</script>"
    fields = {"policyId": evil, "taskId": evil, "sceneId": evil, "notes": evil, "failureMode": evil}
    fields |= {"evidence": [{"uri": "javascript:alert(1)"}], "explained": {"safety": evil}}
    plan = {"tasks": [{"id": evil, "factors": {evil: evil}}, {"id": "b", "factors": {evil: "c"}}]}
    episodes = trials(("SUCCESS", 9, fields), ("FAILURE", 9, fields))
    report = Report(record(episodes, run={"title": evil}, policies=[{"id": evil}], plan=plan))
    assert ("<script" in report.html, report.html.count("</style>")) == (False, 1)
    assert all(href.startswith("#") for href in re.findall(r'href="([^"]*)', report.html))
    assert "javascript:alert(1)" in report.text("episodes")


def test_explained_gaps_show_their_reasons():
    gap = {"evidence": [], "explained": {"evidence": "The camera died"}}
    report = Report(record(trials(("SUCCESS", 9), ("FAILURE", 9, gap), ("FAILURE", 9, gap))))
    assert "Evidence The camera died 2" in report.text("gaps")
    assert report.follow("gaps", "2") == [2, 3]


def test_an_amendment_that_moves_the_headline_stands_beside_it():
    ledger = locked()
    ledger.add(record([trial("e1", outcome="FAILURE")]).episodes[0], STAMP)
    ledger.commit({("episodes", "e1", "outcome"): "SUCCESS"}, STAMP, why="Wrong key")
    report = Report(ledger.record)
    assert "100% 1/1" in report.text("results")
    assert "0/1" in report.text("results")
    assert "Wrong key" in report.text("gaps")


def test_figures_say_how_many_verdicts_are_a_models():
    tasks = {"tasks": [{"id": "cube"}, {"id": "cup"}]}
    report = Report(record(trials(("SUCCESS", 9, MODEL), ("FAILURE", 9, MODEL)), plan=tasks))
    for section in ("results", "summary", "safety", "cells", "failures", "recovery", "episodes"):
        assert "by a model" in report.text(section), section


def withheld(wins, size, **fields):
    """A record that differs from its like in nothing but results."""
    fields |= {"recoveryPath": "UNKNOWN", "safety": "NOT_ASSESSED", "durationS": None}
    won = {"outcome": "SUCCESS", "subtasksDone": 2, "notes": "Went well"}
    lost = {"outcome": "FAILURE", "failureMode": "GRASP_SLIP", "events": [{"kind": "MISTAKE"}]}
    first = trial("", **fields)
    return [
        first
        | {"id": f"e{n}", "taskId": ("cube", "cup")[n % 2]}
        | (won if n < wins else lost)
        | fields
        for n in range(size)
    ]


@pytest.mark.parametrize("size", [12, 600])
@pytest.mark.parametrize("why", ["raters", "blind", "agent"])
def test_a_withheld_report_is_the_same_whatever_the_results(why, size):
    tasks = [{"id": name, "subtasks": ["grasp", "place"]} for name in ("cube", "cup")]
    plan = {"tasks": tasks} | ({"minKappa": 0.6} if why != "blind" else {})
    fields = {"policyId": None, "blindCode": "K7"} if why == "blind" else MODEL
    fields = fields | {"events": []} if why == "agent" else fields
    policies, run = [{"id": "a"}, {"id": "b"}], {"subject": "AGENT" if why == "agent" else "ROBOT"}
    few, many = (
        Report(record(withheld(wins, size, **fields), plan=plan, policies=policies, run=run))
        for wins in (3, size - 2)
    )
    assert "withheld" in few.text("results")
    assert few.html == many.html


def test_a_large_report_lists_examples_and_points_to_the_csv():
    report = Report(invented_record(2000, seed=1))
    assert 20 < report.sections["episodes"].count("<tr class=") <= MAX_EXAMPLES
    assert "of 2000. The CSV has them all." in report.text("episodes")
    examples = re.search(r">(#\d+, #\d+, #\d+)<", report.sections["failures"])[1]
    assert report.follow("failures", examples) == [int(n) for n in re.findall(r"\d+", examples)]


def test_the_running_comparison_is_drawn_unless_blind():
    assert "Running comparison" in Report(Day().play("0" * 9, "1" * 9).record).text()
    blind = Day(blinding="ALIASES").play("0" * 9, "1" * 9)
    assert "Running comparison" not in Report(blind.record).text()


def test_an_agent_run_has_its_scorecard_and_nothing_of_robots():
    episodes = [
        {"id": f"e{n}", "outcome": o} for n, o in enumerate(["SUCCESS", "FAILURE", "ERROR"])
    ]
    run = {"subject": "AGENT", "evidenceLevel": "BENCHMARK"}
    parts = {"run": run, "policies": [{"id": "a"}], "plan": {"tasks": [{"id": "fix"}]}}
    report = Report(to_record({"format": "evalcore/1", "episodes": episodes} | parts))
    assert "Scorecard" in report.text("summary")
    assert not {"safety", "recovery"} & set(report.sections)
    told = " ".join(report.text(name) for name in report.sections if name != "gaps")
    assert not re.search(r"(?i)\b(robot|rig|policy|scene|operator|safety)\b", told)


def test_a_latency_trace_leads_with_timings_and_claims_no_success():
    latency = {"basis": "MEASURED", "traces": [{"id": "t", "timingsMs": [10, 20, 30]}]}
    run = {"evidenceLevel": "LATENCY_TRACE"}
    report = Report(to_record({"format": "evalcore/1", "run": run, "latency": latency}))
    assert list(report.sections) == ["results", "scope", "gaps"]
    assert "Measured latency" in report.text("results")
    assert "nothing of task success" in report.text("results")


def test_unknown_safety_is_never_shown_as_none():
    seen = {"safety": "VIOLATION_OBSERVED", "violatedSafetySpecIds": ["FORCE"]}
    some = Report(record([trial("e1", **seen), trial("e2"), trial("e3", safety=None)]))
    assert "violations: 1/3 (could be 33.3% – 66.7%). Safety unknown: 1." in some.text("results")
    assert some.follow("results", "Safety unknown: 1.") == [3]
    assert " 0%" not in some.text("safety")
    none = Report(record([trial(name, safety=None) for name in "ab"]))
    assert "violations: 0/2 (could be 0% – 100%). Safety unknown: 2." in none.text("results")
    assert "At most 30 N 0 2 –" in none.text("safety")


def test_a_policy_whose_trials_are_blind_has_no_count():
    assert brief(Share(0, 0).held_back("Blind")) == "withheld"


def test_scope_has_one_form_of_time_and_says_what_the_seal_does_not_cover():
    ledger = locked([trial("e1")])
    ledger.commit({}, STAMP, kind="SEAL")
    ledger.commit({("episodes", "e1", "outcome"): "FAILURE"}, STAMP, why="It fell")
    report, time = Report(ledger.record), STAMP.at[:16].replace("T", " ")
    assert f"Plan locked {time} Seal" in report.text("scope")
    assert f"does not cover: 1. Sealed {time} " in report.text("scope")
    assert "changed after it was sealed" in report.text("results")
