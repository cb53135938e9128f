"""A day at the robot cell, from the lock to unblinding."""

import csv
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.inputs import invented_record
from benchmarks.kills import survive
from benchmarks.operating import INSTRUMENTS, begin, confirmed, downloaded, locked, strike
from driving import choose_file, download, exported, open_record, press, tab
from evalcore.cell.desk import Desk
from evalcore.cell.key import commitment, read_key
from evalcore.cell.schedule import schedule
from evalcore.history.canonical import fingerprint
from evalcore.history.ledger import Ledger, Stamp
from evalcore.record import Record
from evalcore.writers.formats import json_bytes


def plan(trials=120, **rules):
    """Two checkpoints, three tasks and twenty scenes."""
    record = invented_record(trials, 7, tasks=3).changed(episodes=None)
    return record.changed(plan=record.plan.changed(**rules))


@pytest.fixture
def page(open_app):
    return open_app(init_script=INSTRUMENTS)


@pytest.fixture
def cell(page, tmp_path):
    begin(page, locked(plan(rerunErrors=True)), tmp_path)
    return page


def in_phase(page, phase):
    expect(page.locator("#cell")).to_have_attribute("data-phase", phase)


def learn(page, name, *keys):
    page.locator(f"#key-{name} button").click()
    expect(page.locator(f"#key-{name} button")).to_have_text("Listening…")
    for key in keys:
        strike(page, key)
        expect(page.locator(f"#key-{name}")).to_contain_text(key.removeprefix("Key"))


def test_a_day_of_120_trials_takes_240_presses(page):
    open_record(page, plan())
    tab(page, "Plan")
    press(page, "Lock the plan")
    press(page, "Lock")
    written_down = page.locator("#fingerprint").text_content()
    tab(page, "Record")
    page.get_by_role("link", name="Keys").click()
    learn(page, "start", "F5", "Escape")
    learn(page, "success", "KeyA")
    tab(page, "Record")
    page.evaluate(
        "() => addEventListener('keydown', (e) => (window.reloads ||= !e.defaultPrevented))"
    )
    devtools = page.context.new_cdp_session(page)

    def pedal(code):
        """One press, which bounces and repeats. An input method hides which letter it is."""
        key = {"code": code, "key": "Process" if code.startswith("Key") else code}
        key["windowsVirtualKeyCode"] = {"F5": 116, "Escape": 27}.get(code, 229)
        page.evaluate("() => skip(10)")
        for kind, repeat in [
            ("keyDown", 0),
            ("keyUp", 0),
            ("keyDown", 0),
            ("keyDown", 1),
            ("keyUp", 0),
        ]:
            devtools.send(
                "Input.dispatchKeyEvent", {"type": kind, "autoRepeat": bool(repeat), **key}
            )

    outcomes = ["FAILURE" if trial % 3 == 0 else "SUCCESS" for trial in range(120)]
    for trial, outcome in enumerate(outcomes):
        pedal("Escape" if trial % 2 else "F5")
        page.wait_for_function("(heard) => tones.length > heard", arg=2 * trial)
        pedal("KeyA" if outcome == "SUCCESS" else "KeyF")
    expect(page.locator("h1")).to_have_text("120 of 120 trials run")
    record = Record.model_validate(downloaded(page))
    assert page.evaluate("() => [tones.length, reloads]") == [240, False]
    assert [episode.outcome for episode in record.episodes] == outcomes
    assert all(10 <= episode.durationS < 60 for episode in record.episodes)
    assert [episode.slotId for episode in record.episodes] == [s.id for s in schedule(record)]
    assert [operation.kind for operation in record.history[:2]] == ["START", "LOCK"]
    assert (len(record.history), fingerprint(record.history[1].hash)) == (242, written_down)


def test_a_bounce_logs_one_event_and_a_slip_after_a_verdict_starts_nothing(cell):
    confirmed(cell, "Space")
    cell.evaluate("""() => {
      const send = (type, code) => document.body.dispatchEvent(
        new KeyboardEvent(type, { code, bubbles: true, cancelable: true }));
      skip(1); send("keydown", "KeyR"); send("keyup", "KeyR"); send("keydown", "KeyR");
      skip(2); send("keyup", "KeyR"); send("keydown", "KeyR"); send("keyup", "KeyR");
      skip(1); send("keydown", "KeyS"); send("keydown", "Space");
    }""")
    (episode,) = downloaded(cell)["episodes"]
    assert (len(episode["events"]), episode["recoveryPath"]) == (1, "RETRY")


def test_a_double_click_on_start_gives_no_verdict(cell):
    cell.locator("[data-press=start]").dblclick(position={"x": 60, "y": 20}, delay=100)
    in_phase(cell, "running")
    assert "outcome" not in downloaded(cell)["episodes"][0]


def test_events_safety_and_notes_reach_their_own_trial(cell):
    expect(cell.locator("h1")).to_have_text("Trial 1 of 120")
    confirmed(cell, "Space", "KeyM", "KeyI")
    expect(cell.locator("[data-press=success]")).to_contain_text("Helped by operator")
    confirmed(cell, "KeyS", "KeyN", "KeyV")
    press(cell, "force")
    cell.get_by_label("Notes").press_sequentially("slid off")
    expect(cell.get_by_text("Keys are typing text")).to_be_visible()
    cell.keyboard.press("Enter")
    confirmed(cell, "Space")
    expect(cell.get_by_label("Notes")).to_have_value("")
    first, second = downloaded(cell)["episodes"]
    assert (first["outcome"], first["notes"]) == ("OPERATOR_ASSIST", "slid off")
    assert (first["events"][0]["recovered"], first["violatedSafetySpecIds"]) == (False, ["force"])
    assert not second.keys() & {"notes", "safety", "events"}


def test_the_limit_sounds_and_guesses_nothing_and_a_late_press_is_corrected(cell):
    confirmed(cell, "Space")
    cell.evaluate("() => skip(61)")
    expect(cell.get_by_text("Over the limit")).to_be_visible()
    in_phase(cell, "running")
    confirmed(cell, "KeyS")
    assert len({str(tone) for tone in cell.evaluate("() => tones")}) == 3
    expect(cell.locator("#status")).to_contain_text("Inconsistent")
    press(cell, "Correct the time")
    cell.get_by_label("Duration (s)").fill("55")
    cell.keyboard.press("Enter")
    expect(cell.locator("#last-time")).to_have_text("≈ 55 s")
    expect(cell.locator("#status")).not_to_contain_text("Inconsistent")
    assert downloaded(cell)["history"][-1]["kind"] == "AMEND"


def test_a_reload_interrupts_the_trial_and_keeps_the_learnt_keys(cell, ready):
    cell.get_by_role("link", name="Keys").click()
    learn(cell, "failure", "PageUp")
    tab(cell, "Record")
    confirmed(cell, "Space", "KeyS", "Space")
    cell.reload()
    ready(cell)
    expect(cell.locator("#state")).to_have_text("Interrupted, verdict owed")
    expect(cell.locator("h1")).to_have_text("Trial 2 of 120")
    expect(cell.locator("[data-press=failure]")).to_contain_text("PageUp")
    confirmed(cell, "PageUp")
    episode = downloaded(cell)["episodes"][1]
    assert (episode["outcome"], "durationS" in episode) == ("FAILURE", False)


def show_next(page, number):
    press(page, "More")
    page.locator("#go-to").fill(str(number))
    press(page, "Show it next")
    expect(page.locator("h1")).to_have_text(f"Trial {number} of 120")


def test_a_reload_keeps_the_chosen_trial_and_practice_until_they_are_started(cell, ready):
    show_next(cell, 6)
    strike(cell, "KeyP")
    for heading in ("Practice", "Trial 6 of 120", "Trial 7 of 120"):
        expect(cell.locator("h1")).to_have_text(heading)
        cell.reload()
        ready(cell)
        expect(cell.locator("h1")).to_have_text(heading)
        confirmed(cell, "Space", "KeyS")


def test_a_merge_leaves_the_clock_the_place_and_the_keys_with_this_browser(cell, ready):
    ledger = Ledger(Record.model_validate(downloaded(cell)))
    other, stamp = Desk(ledger, {"go_to": 6, "conditions": "dim light"}), Stamp("Bo", None)
    ledger.commit(other.start(0, "theirs", None, "Bo").edits, stamp, kind="RECORD")
    confirmed(cell, "Space")
    choose_file(cell, ledger.record)
    press(cell, "Merge")
    expect(cell.get_by_text("Merged.")).to_be_visible()
    tab(cell, "Record")
    in_phase(cell, "running")
    confirmed(cell, "KeyS")
    cell.reload()
    ready(cell)
    expect(cell.locator("h1")).to_have_text("Trial 2 of 120")
    expect(cell.locator(".which")).to_have_text("Last trial · 1")
    expect(cell.locator("#elsewhere a")).to_have_text("Trial 6")
    confirmed(cell, "KeyV", "Space")
    record = Record.model_validate(downloaded(cell))
    first, second = (episode for episode in record.episodes if episode.id != "theirs")
    assert (first.safety, second.conditions) == ("VIOLATION_OBSERVED", None)
    assert first.durationS >= 5
    assert ledger.episode("theirs") in record.episodes


def test_a_trial_with_a_violation_is_withdrawn_with_a_reason_and_can_be_brought_back(cell):
    confirmed(cell, "Space", "KeyV", "KeyX", "Backspace")
    press(cell, "Started by mistake")
    cell.get_by_label("Reason").fill("The wrong scene")
    cell.get_by_label("Your name").fill("lead")
    press(cell, "Withdraw")
    in_phase(cell, "ready")
    assert downloaded(cell)["episodes"][0]["withdrawn"] == "The wrong scene"
    tab(cell, "Results")
    expect(cell.get_by_text("1 (1 not attempts)")).to_be_visible()
    expect(cell.get_by_text("A violation was seen in practice or in a withdrawn")).to_be_visible()
    tab(cell, "Record")
    confirmed(cell, "Backspace")
    in_phase(cell, "held")


@pytest.mark.parametrize("language", ["de", "es"])
def test_the_notes_stay_on_the_line_of_the_last_trial(cell, language):
    cell.set_viewport_size({"width": 1366, "height": 768})
    confirmed(cell, "Space", "KeyX", "KeyV")
    cell.get_by_label("Language").select_option(language)
    expect(cell.locator("html")).to_have_attribute("lang", language)
    time, notes = (cell.locator(part).bounding_box() for part in ("#last-time", "[id^=notes-]"))
    assert notes["y"] < time["y"] + time["height"]
    assert notes["x"] + notes["width"] <= 1366


def test_a_press_that_is_not_stored_gets_the_alarm_and_not_its_tone(cell):
    confirmed(cell, "Space", "KeyS")
    cell.evaluate("""() => { IDBObjectStore.prototype.add = () => {
      throw new DOMException("full", "QuotaExceededError"); }; }""")
    confirmed(cell, "Space", "KeyS")
    start, success, *alarms = cell.evaluate("() => tones")
    assert alarms[0] == alarms[1] not in (start, success)
    expect(cell.get_by_text("Not saved")).to_be_visible()
    assert len(downloaded(cell)["episodes"]) == 2


def test_practice_a_rerun_an_undo_a_new_operator_and_an_early_end(cell):
    strike(cell, "KeyP")
    expect(cell.locator("h1")).to_have_text("Practice")
    confirmed(cell, "Space", "KeyF", "Space", "KeyE")
    expect(cell.locator(".state.odd")).to_have_text("Rerun")
    press(cell, "More")
    cell.get_by_label("Operator").fill("operator 2")
    cell.get_by_label("Conditions").fill("new pads")
    cell.keyboard.press("Enter")
    confirmed(cell, "Space", "KeyS", "Backspace", "KeyT")
    press(cell, "More")
    press(cell, "End the run early")
    cell.get_by_label("Reason").fill("The gripper broke")
    cell.keyboard.press("Enter")
    in_phase(cell, "stopped")
    record = downloaded(cell)
    practice, error, rerun = record["episodes"]
    assert (practice["practice"], rerun["rerunOf"], rerun["outcome"]) == (
        True,
        error["id"],
        "TIMEOUT",
    )
    assert (rerun["operator"], rerun["conditions"]) == ("operator 2", "new pads")
    assert (record["history"][-1]["kind"], record["run"]["countReason"]) == (
        "STOP",
        "The gripper broke",
    )
    press(cell, "Resume the schedule")
    expect(cell.locator("h1")).to_have_text("Trial 2 of 120")


def test_a_blind_day_keeps_the_key_out_of_the_browser(page, tmp_path):
    open_record(page, plan(6))
    tab(page, "Plan")
    page.get_by_label("Blinding").select_option("CODES")
    with (
        page.expect_download(lambda file: file.suggested_filename.endswith(".json")) as as_json,
        page.expect_download(lambda file: file.suggested_filename.endswith(".csv")) as as_csv,
    ):
        press(page, "Download a new key")
    key_file, sheet = Path(as_json.value.path()), Path(as_csv.value.path())
    expect(page.locator("#fingerprint")).to_have_count(0)
    page.get_by_label("Your name").fill("launcher")
    page.get_by_label("Open the saved key and lock").set_input_files(sheet)
    expect(page.get_by_role("alert")).to_contain_text("This is not a key")
    page.get_by_label("Open the saved key and lock").set_input_files(key_file)
    ending = f"key-{commitment(read_key(key_file.read_bytes()))[:8]}"
    assert as_json.value.suggested_filename.endswith(f"{ending}.json")
    assert as_csv.value.suggested_filename.endswith(f"{ending}.csv")
    expect(page.get_by_text(f"Their names end in {ending}.")).to_be_visible()
    page.get_by_role("link", name="Go to the trials").click()
    launched = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    for row in launched:
        expect(page.locator("#code")).to_have_text(row["code"])
        assert row["policyId"] not in page.locator("main").inner_text()
        confirmed(page, "Space", "KeyS")
    stored = page.evaluate("""async () => {
      const [draft] = await browser.storage.drafts();
      return draft + await browser.storage.rows(JSON.parse(draft).id);
    }""")
    assert "blindCode" in stored
    assert "policyId" not in stored
    assert read_key(key_file.read_bytes()).secret not in stored
    page.get_by_role("link", name="Unblind").click()
    page.get_by_label("Unblind with the key").set_input_files(key_file)
    page.get_by_label("Your name").fill("lead")
    page.get_by_role("dialog").get_by_role("button", name="Unblind").click()
    expect(page.get_by_text("Episodes unblinded: 6")).to_be_visible()
    saved = exported(page)
    assert [e["policyId"] for e in saved["episodes"]] == [r["policyId"] for r in launched]
    signed = {step["kind"]: step["by"] for step in saved["history"] if "by" in step}
    assert signed == {"LOCK": "launcher", "UNBLIND": "lead"}


def test_the_schedule_prints_and_downloads_and_the_quick_form_is_near(cell):
    press(cell, "More")
    cell.get_by_role("link", name="Schedule", exact=True).click()
    expect(cell.locator(".schedule tbody tr")).to_have_count(120)
    assert len(download(cell, "Download CSV").splitlines()) == 121
    tab(cell, "Record")
    press(cell, "More")
    cell.get_by_role("link", name="Enter an unscheduled trial").click()
    expect(cell.locator("#quick")).to_be_visible()


@pytest.mark.parametrize("height", [768, 650])
def test_a_full_trial_fits_the_window(open_app, height):
    page = open_app(init_script=INSTRUMENTS, viewport={"width": 1366, "height": height})
    words = "Pick up the <b>red</b> cube from the left bin and put it in the bowl beside the cup"
    task = plan().plan.tasks[0].changed(instruction=words, scenes=["s1"], subtasks=["grasp"])
    open_record(page, locked(plan(tasks=[task])))
    tab(page, "Plan")
    page.get_by_text("Scene photos").click()
    picture = {"name": "s1.png", "mimeType": "image/png", "buffer": page.screenshot()}
    page.locator("#photos input").set_input_files(picture)
    page.get_by_label("Reason").fill("A photo")
    page.get_by_label("Your name").fill("lead")
    press(page, "Amend")
    expect(page.locator("#photos img")).to_be_visible()
    tab(page, "Record")
    for key in ("Space", "KeyM", "KeyF", "KeyV"):
        confirmed(page, key)
        assert page.evaluate("() => document.documentElement.scrollHeight") <= height
        for part in ("#photo", "#scene", "[role=timer]", "#deck", "#after"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator(".instruction")).to_have_text(words)


def test_the_screen_stays_awake_and_says_when_presses_go_elsewhere(open_app, tmp_path):
    page = open_app(
        init_script="""if (navigator.wakeLock) navigator.wakeLock.request = async () => {
          window.awake = true;
          return { release: () => (window.awake = false) };
        };"""
    )
    begin(page, locked(plan()), tmp_path)
    page.wait_for_function("() => window.awake")
    warning = page.get_by_text("Presses are going to another window")
    expect(warning).to_be_hidden()
    page.evaluate("() => { document.hasFocus = () => false; }")  # A driven page never loses it.
    expect(warning).to_be_visible()
    page.evaluate("() => { delete document.hasFocus; }")
    tab(page, "Results")
    page.wait_for_function("() => !window.awake")


def test_kills_of_the_browser_lose_no_confirmed_press(chromium, page_file, tmp_path):
    day = survive(chromium.browser_type, page_file, tmp_path, kills=3, seed=3)
    assert day.faults == []
    assert day.confirmed > 3


def test_firefox_records_a_trial_and_resumes(firefox, tmp_path):
    def showing(selector, text):
        script = "return document.querySelector(arguments[0])?.textContent"
        WebDriverWait(firefox, 30, 0.1).until(
            lambda _: text in (firefox.execute_script(script, selector) or "")
        )

    (tmp_path / "day.json").write_bytes(json_bytes(locked(plan())))
    firefox.find_element("css selector", "input[type=file]").send_keys(str(tmp_path / "day.json"))
    showing("nav", "Record")
    firefox.find_element("link text", "Record").click()
    for key, state in ((" ", "Set up"), ("s", "Under way")):
        showing("#state", state)
        firefox.switch_to.active_element.send_keys(key)
    showing("h1", "Trial 2 of 120")
    firefox.refresh()
    showing("h1", "Trial 2 of 120")
    firefox.switch_to.active_element.send_keys("b")
    (copy,) = WebDriverWait(firefox, 30, 0.1).until(
        lambda _: [file for file in tmp_path.glob("*-001.json") if file.stat().st_size]
    )
    assert json.loads(copy.read_bytes())["episodes"][0]["outcome"] == "SUCCESS"
