"""What a hurried person does: clicks before leaving a field, goes back, mistypes and goes on."""

import pytest
from playwright.sync_api import expect

from driving import exported, field, fill, home, open_record, press, record_trial, slow_disk, tab
from lab_day import lab_day
from making import record, trial


def slow_click(page, target, python):
    """Hold the button down until the page has answered the field that this leaves."""
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    python(page, "import asyncio, web.main\nawait asyncio.gather(*web.main.app._tasks)\nNone")
    page.mouse.up()


def test_a_click_straight_after_typing_lands_on_what_was_under_it(app, python):
    press(app, "Write a plan first")
    field(app, "/run/title").press_sequentially("Monday")
    slow_click(app, app.get_by_role("link", name="Name the owner"), python)
    expect(field(app, "/run/owner")).to_be_focused()
    expect(app.locator(".record-title")).to_have_text("Monday")


def test_a_gap_leads_to_its_field_a_second_time(app):
    press(app, "Write a plan first")
    for _ in range(2):
        field(app, "/run/title").focus()
        app.get_by_role("link", name="Give the seed").click()
        expect(field(app, "/plan/seed")).to_be_focused()


def test_back_returns_to_the_figure_that_was_opened(app):
    open_record(app, lab_day().record)
    tab(app, "Results")
    figure = app.locator("#cells .plot-grids a").last
    figure.click()
    expect(app.locator("#filters")).to_contain_text("object=hinged, lighting=dim")
    app.get_by_role("checkbox", name="Success").check()
    expect(app.locator("#matching")).to_have_text("6")
    app.go_back()
    expect(figure).to_be_focused()
    expect(figure).to_be_in_viewport()
    tab(app, "Episodes")
    app.get_by_role("link", name="Next").click()
    expect(app.get_by_role("link", name="51", exact=True)).to_be_in_viewport()


def test_a_mistyped_field_holds_up_no_other(app):
    open_record(app, record())
    tab(app, "Plan")
    fill(app, "/plan/timeLimitS", "soon")
    expect(field(app, "/plan/timeLimitS")).to_have_attribute("aria-invalid", "true")
    fill(app, "/run/title", "Monday")
    expect(app.locator(".record-title")).to_have_text("Monday")
    expect(field(app, "/plan/timeLimitS")).to_have_value("soon")
    fill(app, "/plan/timeLimitS", "90")
    expect(app.get_by_role("alert")).to_have_count(0)
    assert exported(app)["plan"]["timeLimitS"] == 90


def test_refused_text_does_not_outstay_its_message(app):
    open_record(app, record())
    tab(app, "Plan")
    fill(app, "/plan/timeLimitS", "soon")
    expect(app.get_by_role("alert")).to_be_visible()
    app.locator("#language").select_option("de")
    expect(field(app, "/plan/timeLimitS")).to_have_value("60")


def test_a_mistyped_duration_keeps_the_rest_of_the_trial(app):
    press(app, "Start recording")
    app.get_by_role("radio", name="Failure").check()
    app.get_by_label("Notes").fill("slipped")
    app.get_by_label("Duration").fill("soon")
    press(app, "Record trial")
    expect(app.get_by_role("alert")).to_contain_text("Duration")
    app.get_by_label("Duration").fill("12")
    press(app, "Record trial")
    expect(app.locator("h1")).to_have_text("Trial 2")
    (episode,) = exported(app)["episodes"]
    assert (episode["outcome"], episode["notes"], episode["durationS"]) == (
        "FAILURE",
        "slipped",
        12,
    )


def test_a_half_filled_trial_waits_while_another_tab_is_visited(app):
    press(app, "Start recording")
    app.get_by_role("radio", name="Failure").check()
    app.locator("#new-failureMode").select_option("GRASP_SLIP")
    app.locator("#new-taskId").fill("mug")
    app.get_by_label("Notes").fill("slipped")
    tab(app, "Plan")
    tab(app, "Record")
    press(app, "Record trial")
    expect(app.locator("h1")).to_have_text("Trial 2")
    (episode,) = exported(app)["episodes"]
    kept = [episode[name] for name in ("outcome", "failureMode", "taskId", "notes")]
    assert kept == ["FAILURE", "GRASP_SLIP", "mug", "slipped"]
    tab(app, "Record")
    expect(app.get_by_label("Notes")).to_have_value("")
    app.get_by_label("Notes").fill("for this record only")
    home(app)
    press(app, "Start recording")
    expect(app.get_by_label("Notes")).to_have_value("")


@pytest.mark.parametrize(
    ("answer", "tally"),
    [
        ("Keep apart", ["v2 · Success 2/2", "unnamed · Success 0/1"]),
        ("Count them", ["v2 · Success 2/3"]),
    ],
)
def test_the_first_name_asks_about_earlier_trials_and_has_one_spelling(app, answer, tally):
    press(app, "Start recording")
    record_trial(app, "Failure")
    app.get_by_role("radio", name="Success", exact=True).check()
    app.locator("#new-policyId").fill("v2")
    press(app, "Record trial")
    press(app, answer)
    expect(app.locator("h1")).to_have_text("Trial 3")
    record_trial(app, "Success", policyId="V2")
    expect(app.locator("#tally a")).to_contain_text(tally)
    expect(app.locator("#tally a")).to_have_count(len(tally))


def test_the_plan_asks_before_its_only_task_takes_over_earlier_trials(app):
    press(app, "Start recording")
    record_trial(app, "Failure")
    tab(app, "Plan")
    press(app, "Add a task")
    press(app, "Count them")
    press(app, "Remove task-1")
    expect(field(app, "/plan/tasks/0/id")).to_have_count(0)
    press(app, "Add a task")
    press(app, "Keep apart")
    expect(field(app, "/plan/tasks/0/id")).to_be_focused()
    expect(field(app, "/plan/tasks/1/id")).to_have_value("unnamed")
    assert exported(app)["episodes"][0]["taskId"] == "unnamed"


def test_a_renamed_policy_keeps_its_trials_and_drafts_stay_apart(app):
    open_record(app, record([trial("e1", policyId="a")], run={"title": "First"}))
    tab(app, "Plan")
    fill(app, "/policies/0/id", "baseline")
    home(app)
    press(app, "Start recording")
    expect(app.locator("#new-policyId")).to_have_value("")
    record_trial(app, "Failure")
    home(app)
    app.get_by_role("link", name="First").click()
    expect(app.locator("#tally")).to_contain_text("baseline · Success 1/1")
    expect(app.locator("#new-policyId")).to_have_value("baseline")


def test_a_policy_that_has_not_run_is_named_but_has_no_figures(app):
    open_record(app, record([trial("e1", policyId="b")], policies=[{"id": "a"}, {"id": "b"}]))
    tab(app, "Results")
    expect(app.locator(".headline h2")).to_have_text(["b"])
    expect(app.locator(".untried")).to_contain_text("No trials yet")


def test_leaving_straight_after_typing_a_search_does_not_come_back(app):
    open_record(app, record())
    tab(app, "Episodes")
    app.evaluate("""async () => {
        search.value = "s5";
        search.dispatchEvent(new Event("input", { bubbles: true }));
        document.querySelector("nav a[href$='/export']").click();
        await new Promise((done) => setTimeout(done, 1000));
    }""")
    expect(app.locator("h1")).to_have_text("Export")


def test_a_late_answer_leaves_the_focus_in_the_field_that_the_user_went_on_to(app):
    press(app, "Write a plan first")
    expect(field(app, "/run/owner")).to_be_visible()
    with slow_disk(app):
        press(app, "Add a safety spec")
        field(app, "/run/owner").focus()
    expect(field(app, "/plan/safetySpecs/0/id")).to_be_visible()
    app.keyboard.type("Lab 2\t")
    press(app, "Add a safety spec")
    expect(field(app, "/plan/safetySpecs/1/id")).to_be_focused()
    saved = exported(app)
    assert saved["run"]["owner"] == "Lab 2"
    assert [spec["id"] for spec in saved["plan"]["safetySpecs"]] == ["spec-1", "spec-2"]


def test_a_duration_begun_before_the_last_trial_is_stored_presses_no_verdict_key(app):
    press(app, "Start recording")
    app.get_by_role("radio", name="Failure").check()
    with slow_disk(app):
        app.locator("#new-durationS").press("Enter")
        expect(app.locator("#verdict input:checked")).to_have_count(0)
        app.keyboard.type("1")
    expect(app.locator("h1")).to_have_text("Trial 2")
    app.keyboard.type("2")
    expect(app.locator("#new-durationS")).to_have_value("12")
    expect(app.locator("#verdict input:checked")).to_have_count(0)


def test_a_double_click_removes_one_item_and_the_next_edit_lands_on_its_own(app):
    open_record(app, record([], policies=[{"id": name} for name in "abcd"]))
    tab(app, "Plan")
    with slow_disk(app):
        app.get_by_role("button", name="Remove a", exact=True).dblclick(delay=60)
        expect(field(app, "/policies/0/id")).to_have_value("b")
        fill(app, "/policies/0/model", "second")
    saved = exported(app)["policies"]
    assert saved == [{"id": "b", "model": "second"}, {"id": "c"}, {"id": "d"}]


def test_a_reload_asks_while_a_field_is_being_typed_in_and_staying_stores_it(app):
    open_record(app, record())
    tab(app, "Plan")
    field(app, "/run/title").click()
    field(app, "/run/title").fill("Monday")
    with app.expect_event("dialog") as asked:
        app.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    assert exported(app)["run"]["title"] == "Monday"


def test_a_reload_asks_before_it_loses_a_half_entered_trial(app):
    press(app, "Start recording")
    app.get_by_label("Notes").fill("slipped")
    with app.expect_event("dialog") as asked:
        app.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    expect(app.get_by_label("Notes")).to_have_value("slipped")
