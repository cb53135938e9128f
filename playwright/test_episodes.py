"""The table of episodes, one episode's screen, and the numbers that they show."""

from playwright.sync_api import expect

from driving import exported, field, fill, open_record, press, tab
from evalcore import FORMAT, Record
from tests.cell.days import untidy_day
from tests.making import record, trial


def show(app, of):
    open_record(app, of)
    tab(app, "Episodes")


def follow(app, name):
    app.get_by_role("link", name=name, exact=True).click()


def test_a_trial_has_one_number_in_the_table_on_its_screen_and_for_its_video(app):
    show(app, untidy_day()[0].record)
    names = ["1", "Practice 1", "2", "2 (rerun)", *map(str, range(3, 13))]
    expect(app.locator("a.trial")).to_have_text(names)
    follow(app, "Evidence")
    files = [
        {"name": f"trial_{n}.mp4", "mimeType": "video/mp4", "buffer": b"%d" % n} for n in (2, 4)
    ]
    app.get_by_label("Choose files").set_input_files(files)
    expect(app.locator("#doubtful").get_by_role("textbox")).to_have_value("2 (rerun)")
    press(app, "Confirm")
    expect(app.locator("#ready .count")).to_have_text("2")
    press(app, "Attach them")
    expect(app.locator("#notices")).to_contain_text("Files attached: 2 of 2.")
    tab(app, "Episodes")
    for name, file in (("4", "trial_4.mp4"), ("2 (rerun)", "trial_2.mp4")):
        follow(app, name)
        expect(app.locator("h1")).to_have_text(f"Trial {name}")
        expect(app.locator("#episode-history")).to_contain_text(f"Trial {name} › Evidence: {file}")
        tab(app, "Episodes")


def test_an_edit_of_many_keeps_what_is_recorded_unless_told_to_replace_it(app):
    seen = {"safety": "VIOLATION_OBSERVED", "violatedSafetySpecIds": ["force"]}
    show(app, record([trial("a", safety=None), trial("b", **seen)]))
    app.get_by_text("Edit many at once").click()
    cleared = app.get_by_role("cell", name="No violation seen")
    for count, answer in enumerate(
        (lambda: app.keyboard.press("Enter"), lambda: press(app, "Replace them")), 1
    ):
        app.locator("#new-safety").select_option("NO_VIOLATION_OBSERVED")
        press(app, "Apply to all 2 listed")
        expect(app.get_by_role("dialog")).to_contain_text("Violated specs ×1")
        answer()
        expect(cleared).to_have_count(count)


def test_ticks_are_kept_from_page_to_page(app):
    show(app, record([trial(f"e{n}") for n in range(1, 61)]))
    app.get_by_text("Edit many at once").click()
    app.get_by_role("checkbox", name="Trial 2", exact=True).check()
    follow(app, "Next")
    app.get_by_role("checkbox", name="Trial 55").check()
    follow(app, "Previous")
    expect(app.get_by_role("checkbox", name="Trial 2", exact=True)).to_be_checked()
    app.locator("#new-operator").fill("Zed")
    press(app, "Apply to the 2 ticked")
    expect(app.locator("#notices")).to_contain_text("Episodes edited: 2.")
    expect(app.locator(".episodes :checked")).to_have_count(0)
    episodes = exported(app)["episodes"]
    assert [each["id"] for each in episodes if each.get("operator") == "Zed"] == ["e2", "e55"]


def test_previous_and_next_stay_within_the_list_even_after_an_edit(app):
    failed = {"outcome": "FAILURE", "failureMode": "GRASP_SLIP", "verdictSource": "MODEL"}
    show(app, record([trial(f"e{n}", **(failed if n % 2 else {})) for n in range(1, 7)]))
    expect(app.get_by_role("columnheader", name="Failure mode")).to_be_visible()
    expect(app.get_by_role("columnheader", name="Notes")).to_have_count(0)
    expect(app.locator(".episodes").get_by_text("By a model")).to_have_count(3)
    app.get_by_role("checkbox", name="Failure").check()
    expect(app.locator("#matching")).to_have_text("3")
    follow(app, "3")
    fill(app, "/episode/outcome", "TIMEOUT")
    expect(app.locator("h1")).to_have_text("Trial 3")
    follow(app, "Next")
    expect(app.locator("h1")).to_contain_text("Trial 5")
    expect(app.get_by_role("link", name="Next", exact=True)).to_have_count(0)
    follow(app, "Previous")
    expect(field(app, "/episode/outcome")).to_have_value("TIMEOUT")


def test_a_record_of_replays_asks_for_no_trial(app):
    show(app, Record(format=FORMAT, replayPlan={}))
    expect(app.get_by_role("link", name="Show the replays")).to_be_visible()
    expect(app.get_by_text("No trials yet")).to_have_count(0)
