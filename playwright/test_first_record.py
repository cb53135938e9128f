import csv
import io
import json

import pytest
from playwright.sync_api import expect

from driving import (
    choose_file,
    download,
    exported,
    field,
    fill,
    home,
    open_record,
    press,
    record_trial,
    tab,
)
from evalcore.cli import main
from evalcore.writers.formats import json_bytes
from making import record, trial

PLAN = {
    "/run/title": "Cube into bowl",
    "/run/owner": "cell 2",
    "/run/mode": "REAL_WORLD",
    "/run/evidenceLevel": "REAL_ROBOT_TRIAL",
    "/policies/0/id": "a",
    "/policies/0/model": "example-vla",
    "/policies/0/checkpoint": "step-40000",
    "/policies/0/adapter": "none",
    "/policies/0/container": "none",
    "/setup/benchmark": "tabletop",
    "/setup/benchmarkVersion": "3",
    "/setup/environment": "第二工作站",
    "/setup/hardware": "one arm",
    "/plan/tasks/0/id": "cube",
    "/plan/tasks/0/successDefinition": "The cube rests in the bowl",
    "/plan/tasks/0/scenes": "s1..s5",
    "/plan/tasks/0/episodes": "5",
    "/plan/split": "held out",
    "/plan/seed": "7",
    "/plan/timeLimitS": "1:00",
    "/plan/stopRule": "Success or the limit",
    "/plan/maxRetries": "2",
    "/plan/maxResets": "0",
    "/plan/safetySpecs/0/signal": "wrist force",
    "/plan/safetySpecs/0/unit": "N",
    "/plan/safetySpecs/0/limit": "30",
    "/plan/safetySpecs/0/bound": "MAX",
}
TRIALS = [
    ("Success", "No recovery", "18,2"),
    ("Success", "No recovery", 21),
    ("Success", "Policy retried", 37.5),
    ("Helped by operator", None, 44.1),
    ("Timed out", "No recovery", 60),
]
HOSTILE = "<img src=x onerror=alert(1)> {{7*7}}"


def count_of(page, figure):
    name = page.get_by_role("cell", name=figure, exact=True)
    return page.locator(".headline tr").filter(has=name).get_by_role("link").first


def assert_five_trials(page):
    expect(count_of(page, "Clean completion")).to_have_text("2/5")
    expect(count_of(page, "Autonomous completion")).to_have_text("3/5")
    expect(count_of(page, "Recovered completion")).to_have_text("1/5")
    expect(page.locator("#status")).to_have_text("Ready for review")


def test_a_plan_and_five_trials_go_from_a_blank_page_to_another_machine(
    app, open_app, ready, tmp_path
):
    press(app, "Write a plan first")
    gaps = app.locator("#checklist .gaps li")
    for button in ("Add a policy", "Add a task", "Add a safety spec"):
        press(app, button)
    expect(gaps).to_have_count(len(PLAN) - 1)
    for pointer, text in PLAN.items():
        fill(app, pointer, text)
    expect(gaps).to_have_text(["Record the first trial."])
    gaps.get_by_role("link").click()
    for number, (outcome, recovery, seconds) in enumerate(TRIALS, 1):
        expect(app.locator("#quick input:checked")).to_have_count(0)
        typed = {"durationS": seconds, "evidence": f"{number}.mp4"}
        record_trial(app, outcome, recovery, "No violation seen", **typed)
    expect(gaps).to_have_count(0)

    tab(app, "Export")
    manifest, table = download(app, "Download JSON"), download(app, "Download CSV")
    tab(app, "Results")
    app.reload()
    ready(app)
    assert_five_trials(app)
    count_of(app, "Clean completion").click()
    expect(app.locator(".episodes tbody tr")).to_have_count(2)

    episodes = json.loads(manifest)["episodes"]
    assert [episode["sceneId"] for episode in episodes] == ["s1", "s2", "s3", "s4", "s5"]
    assert (episodes[0]["durationS"], episodes[3]["recoveryPath"]) == (18.2, "HUMAN_ASSIST")
    source = tmp_path / "record.json"
    source.write_bytes(manifest)
    for name, from_page in (("out.json", manifest), ("out.csv", table)):
        assert main(["export", str(source), "-o", str(tmp_path / name)]) == 0
        assert (tmp_path / name).read_bytes() == from_page
    elsewhere = open_app()
    open_record(elsewhere, source)
    assert_five_trials(elsewhere)


def test_twenty_trials_need_no_plan(app):
    press(app, "Start recording")
    for number in range(1, 21):
        expect(app.locator("h1")).to_have_text(f"Trial {number}")
        app.keyboard.press("2" if number % 4 == 0 else "1")
        app.keyboard.press("Enter")
    expect(app.locator("#tally")).to_contain_text("15/20 (75%)")
    expect(app.locator("#kept")).to_have_text("20 episodes are only in this browser.")
    assert len(exported(app)["episodes"]) == 20
    expect(app.locator("#kept")).to_have_text("No changes are waiting to be downloaded.")
    rows = list(csv.DictReader(io.StringIO(download(app, "Download CSV").decode("utf-8-sig"))))
    assert [row["outcome"] for row in rows] == (["SUCCESS"] * 3 + ["FAILURE"]) * 5


def test_typing_keeps_its_focus_and_caret_through_a_render(app, python):
    press(app, "Write a plan first")
    field(app, "/run/title").fill("Title")
    field(app, "/run/owner").click()
    app.keyboard.type("cl 2")
    for _ in range(3):
        app.keyboard.press("ArrowLeft")
    expect(app.locator(".record-title")).to_have_text("Title")
    python(app, "from web.main import app; app.render()")
    app.keyboard.type("el")
    expect(field(app, "/run/owner")).to_have_value("cell 2")


def test_a_value_that_cannot_be_taken_stays_with_its_reason(app):
    open_record(app, record())
    tab(app, "Plan")
    fill(app, "/plan/timeLimitS", "-5")
    expect(app.get_by_role("alert")).to_have_text("-5.0 is below the least value, 0.")
    expect(field(app, "/plan/timeLimitS")).to_have_value("-5")
    assert exported(app) == record().dump()


def test_a_gap_leads_to_its_field_and_can_be_explained(app):
    episodes = [trial(str(n), evidence=None if n == 3 else [{"uri": "v"}]) for n in range(5)]
    open_record(app, record(episodes))
    app.locator("#checklist").get_by_role("link", name="No evidence").click()
    expect(app.locator("h1")).to_have_text("Trial 4")
    expect(app.get_by_label("File or address")).to_be_focused()
    app.get_by_label("Why there is no evidence").fill("The camera died")
    app.keyboard.press("Tab")
    expect(app.locator("#status")).to_have_text("Ready for review")


def test_many_episodes_are_edited_at_once_and_undone_at_once(app):
    open_record(app, record([trial(str(n), safety=None) for n in range(5)]))
    tab(app, "Episodes")
    app.get_by_text("Edit many at once").click()
    for number in (1, 3):
        app.get_by_role("checkbox", name=f"Trial {number}").check()
    app.locator("#new-safety").select_option("NO_VIOLATION_OBSERVED")
    press(app, "Apply to the 2 ticked")
    expect(app.get_by_role("cell", name="No violation seen")).to_have_count(2)
    press(app, "Undo")
    expect(app.get_by_role("cell", name="No violation seen")).to_have_count(0)


def test_filters_narrow_the_table_and_survive_a_reload(app, ready):
    open_record(app, record())
    tab(app, "Episodes")
    app.get_by_role("checkbox", name="Timed out").check()
    app.get_by_role("checkbox", name="Helped by operator").check()
    expect(app.locator("#matching")).to_have_text("2")
    app.get_by_role("searchbox").fill("S5")
    expect(app.locator("a.trial")).to_have_text(["5"])
    app.reload()
    ready(app)
    expect(app.locator("a.trial")).to_have_text(["5"])


def test_the_users_text_stays_text(app):
    press(app, "Start recording")
    names = ("policyId", "taskId", "sceneId", "evidence")
    record_trial(app, "Success", notes="=1+1", **dict.fromkeys(names, HOSTILE))
    tab(app, "Plan")
    for pointer in ("/run/title", "/run/owner", "/plan/tasks/0/instruction"):
        fill(app, pointer, HOSTILE)
    for screen in ("Record", "Episodes", "Results"):
        tab(app, screen)
        expect(app.locator("main")).to_contain_text(HOSTILE)
        expect(app.locator("#app img")).to_have_count(0)
    tab(app, "Export")
    assert b",'=1+1," in download(app, "Download CSV")
    assert b"<img" not in download(app, "Download")
    home(app)
    expect(app.locator("#drafts").get_by_role("link")).to_have_text(HOSTILE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (json_bytes(record())[:900], "cut off"), (b"%PDF-1.7\n\x00\x01", "PDF")],
    ids=["empty", "truncated", "wrong"],
)
def test_a_bad_file_names_its_cause_and_leaves_the_draft_alone(app, content, cause):
    open_record(app, record())
    choose_file(app, content)
    expect(app.get_by_role("alert")).to_contain_text(cause)
    home(app)
    app.locator("#drafts").get_by_role("link").click()
    assert exported(app) == record().dump()
