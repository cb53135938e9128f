"""Planning an analysis, comparing policies and watching a comparison, in the page."""

import json
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.operating import INSTRUMENTS
from comparing import Day, run_of, trials
from driving import exported, field, fill, open_record, press, tab
from evalcore.writers.formats import json_bytes
from making import record

TESTS = Path(__file__).parents[1] / "tests"


def upload(name, data):
    return {"name": name, "mimeType": "application/json", "buffer": data}


def test_the_statistics_meet_their_cases_in_the_page(app, python):
    cases = json.loads((TESTS / "cases/statistics.json").read_text())["statistics"]
    del cases["sample_size_two_arms"]
    code = (TESTS / "statistics_cases.py").read_text()
    code += f"\nimport json\njson.dumps(list(failures(json.loads({json.dumps(cases)!r}))))"
    assert python(app, code) == "[]"


def test_the_planner_answers_and_fills_in_nothing(app):
    open_record(app, record())
    tab(app, "Plan")
    app.get_by_text("How many trials?").click()
    form = app.locator("#planner-difference")
    expect(form.get_by_label("First policy")).to_have_value("")
    form.get_by_label("First policy").fill("50")
    form.get_by_label("Second policy").fill("80")
    form.get_by_role("button").click()
    expect(form.locator("td:nth-child(2)")).to_have_text(["44", "46", "66"])
    form.get_by_label("Second policy").fill("0.8")
    form.get_by_role("button").click()
    expect(app.locator(".notice")).to_contain_text("write 80% or 0.8%")
    expect(form.locator("table")).to_have_count(0)
    assert exported(app)["plan"] == record().plan.dump()


def test_a_hypothesis_on_a_cell_is_written_and_measured(app):
    task = {"id": "cube", "scenes": [f"s{at}" for at in range(20)]}
    open_record(app, run_of(trials("a", "0" * 20), trials("b", "1" * 20), plan={"tasks": [task]}))
    tab(app, "Plan")
    app.get_by_text("Analysis", exact=True).click()
    app.get_by_label("For these scenes").fill("s0..s9")
    app.get_by_label("Set these factors").fill("lighting=dim")
    press(app, "Set")
    expect(app.get_by_text("lighting=dim", exact=True)).to_be_visible()
    press(app, "Add a hypothesis")
    typed = {
        "statement": "<b>b</b> wins",
        "policyId": "b",
        "baselineId": "a",
        "cell": "lighting=dim",
    }
    for name, text in typed.items():
        fill(app, f"/plan/analysis/hypotheses/0/{name}", text)
    field(app, "/plan/analysis/watch").check()
    expect(app.locator(".analysis .callout")).to_contain_text("Watching needs")
    tab(app, "Results")
    expect(app.locator("#hypotheses tbody")).to_contain_text("<b>b</b> wins")
    expect(app.locator("#hypotheses tbody")).to_contain_text("Supported 10/10 (100%) against 0/10")
    expect(app.locator("#comparison")).to_contain_text("“b” succeeds more often than “a”")
    app.locator("#comparison").get_by_role("link", name="20/20").click()
    expect(app.locator("h1")).to_contain_text("20")


def test_one_policy_shows_no_comparison_until_another_record_is_chosen(app):
    open_record(app, run_of(trials("p", "0" * 10), run={"id": "mon", "title": "Monday"}))
    tab(app, "Results")
    expect(app.locator("#comparison")).to_have_count(0)
    tuesday = {"run": {"id": "tue", "title": "Tuesday"}, "setup": {"benchmarkVersion": "4"}}
    open_record(app, run_of(trials("p", "1" * 10), **tuesday))
    tab(app, "Results")
    app.get_by_role("link", name="Compare with other records").click()
    app.get_by_role("checkbox", name="Monday").check()
    panel = app.locator("#comparison")
    expect(panel).to_contain_text("“Tuesday:p” succeeds more often than “Monday:p”")
    expect(panel).to_contain_text("Benchmark version")
    simulated = json_bytes(run_of(trials("q", "1" * 10), run={"mode": "SIMULATION"}))
    app.get_by_label("Add files…").set_input_files(upload("sim.json", simulated))
    expect(panel).to_contain_text("The records differ in mode")
    app.get_by_role("checkbox", name="sim.json").click()
    expect(panel).not_to_contain_text("sim.json")


def test_the_deciding_press_says_so_and_names_nobody_while_blind(open_app):
    app = open_app(init_script=INSTRUMENTS)
    day = Day(blinding="ALIASES").play("0" * 7, "1" * 7)
    new_is_first = day.policy[day.slots[14].id] == "new"
    open_record(app, (day.play("-", "1") if new_is_first else day.play("0", "-")).record)
    tab(app, "Record")
    expect(app.locator("#watch")).to_have_text("Keep going Pairs judged: 7 of 20.")
    app.keyboard.press("Space")
    expect(app.locator("#state")).to_have_text("Under way")
    app.evaluate("() => skip(5)")  # Past the guard against a bouncing pedal.
    app.locator("#deck").get_by_role(
        "button", name="Failure" if new_is_first else "Success"
    ).click()
    expect(app.locator("#watch")).to_have_text(
        "Decided, you may stop One policy was found better at pair 8."
    )


def test_with_codes_the_keys_holder_asks_and_the_key_is_not_kept(app, python):
    day = Day(blinding="CODES").play("0" * 8, "1" * 8)
    open_record(app, day.record)
    tab(app, "Results")
    key = json.dumps(day.key.dump()).encode()
    app.get_by_label("Ask with the key…").set_input_files(upload("key.json", key))
    expect(app.get_by_role("dialog")).to_contain_text("Decided, you may stop")
    expect(app.get_by_role("dialog")).not_to_contain_text("new")
    press(app, "Close")
    expect(app.locator("#comparison")).to_contain_text("The key's holder can ask")
    rows = (
        "from js import browser\nfrom web.main import app\nawait browser.storage.rows(app.draft.id)"
    )
    assert day.record.blind.commitment in python(app, rows)
    assert day.key.secret not in python(app, rows)
