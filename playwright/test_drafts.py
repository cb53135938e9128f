"""Nothing is lost: reloads, a second tab, full or refused storage, autosave, a renamed file."""

import json
import random
import shutil

import pytest
from playwright.sync_api import expect
from selenium.webdriver.support.wait import WebDriverWait

import evalcore
from driving import download, exported, fill, home, open_record, press, record_trial, tab
from making import record
from web.bundle.hosting import serve

STORED = "async (id) => await browser.storage.rows(id)"
PICKER = """
window.file = { text: "", modified: 1 };
window.showSaveFilePicker = async () => ({
  name: "day.json",
  getFile: async () => ({ lastModified: file.modified }),
  createWritable: async () => ({
    write: async (bytes) => { file.text = new TextDecoder().decode(bytes); },
    close: async () => { file.modified += 1; },
  }),
});
"""


@pytest.fixture
def served(page_file):
    """The page on a loopback server, because a browser sets a quota only for a real origin."""
    with serve(page_file.parent) as address:
        yield f"{address}/{page_file.name}"


def draft_id(page):
    return page.url.split("#/")[1].split("/")[0]


def test_each_change_is_one_small_row_and_deleting_removes_them(app):
    open_record(app, record())
    tab(app, "Record")
    for _ in range(3):
        record_trial(app, "Failure")
    name = draft_id(app)
    rows = [json.loads(row) for row in app.evaluate(STORED, name).split("\n")]
    assert [row["operation"]["kind"] for row in rows[1:]] == ["START", "RECORD", "RECORD", "RECORD"]
    home(app)
    press(app, "Delete")
    expect(app.get_by_role("dialog")).to_contain_text("Episodes that are in no file: 3.")
    press(app, "Cancel")
    press(app, "Delete")
    app.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(app.locator("#drafts")).to_contain_text("moved or renamed")
    assert app.evaluate(STORED, name) == ""


def test_a_plan_is_reused_without_its_results_and_everything_can_be_erased(app):
    open_record(app, record())
    home(app)
    press(app, "Reuse the plan")
    again = exported(app)
    assert again["plan"] == record().plan.dump()
    assert "episodes" not in again
    assert again["run"]["id"] != record().run.id
    home(app)
    expect(app.locator(".drafts li")).to_have_count(2)
    press(app, "Erase everything")
    press(app, "Erase")
    expect(app.get_by_text("Everything is erased.")).to_be_visible()
    assert app.evaluate("() => browser.storage.drafts()") == []


def test_a_second_tab_reads_and_can_take_over(app, ready):
    press(app, "Start recording")
    record_trial(app, "Success")
    second = app.context.new_page()
    second.goto(app.url)
    ready(second)
    expect(second.locator("#banners")).to_contain_text("Read only")
    second.get_by_role("radio", name="Failure").check()
    press(second, "Record trial")
    expect(second.get_by_role("alert")).to_contain_text("Another tab is writing")
    record_trial(app, "Success")
    expect(second.locator("h1")).to_have_text("Trial 3")

    press(second, "Take over")
    expect(app.locator("#banners")).to_contain_text("Read only")
    record_trial(second, "Failure")
    expect(app.locator("#tally")).to_contain_text("2/3")


def test_full_storage_gives_a_lasting_warning_and_export_still_works(
    open_app, served, ready, problems
):
    app, origin = open_app("about:blank", wait=False), served.rpartition("/")[0]
    devtools = app.context.new_cdp_session(app)
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 60_000})
    app.goto(served)
    ready(app)
    problems.remove(f"request: {served}")
    press(app, "Start recording")
    record_trial(app, "Success")
    record_trial(app, "Failure", notes=random.Random(1).randbytes(60_000).hex())
    expect(app.get_by_role("alert")).to_contain_text("Not saved: the browser's storage is full.")
    expect(app.get_by_text("Trial 2 recorded")).to_have_count(0)
    assert len(exported(app)["episodes"]) == 2
    expect(app.get_by_role("alert")).to_contain_text("Not saved")

    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    tab(app, "Record")
    expect(app.get_by_role("alert")).to_have_count(0)
    assert app.evaluate(STORED, draft_id(app)).count('"RECORD"') == 2


def test_refused_storage_still_lets_one_record_and_export(open_app):
    refuse = "indexedDB.open = () => { throw new DOMException('no', 'SecurityError'); }"
    app = open_app(init_script=refuse)
    expect(app.get_by_role("alert")).to_contain_text("no storage")
    press(app, "Start recording")
    record_trial(app, "Success")
    expect(app.get_by_role("alert")).to_contain_text("Not saved")
    home(app)
    app.locator("#drafts").get_by_role("link").click()
    assert len(json.loads(download(app, "Download a copy"))["episodes"]) == 1


def test_autosave_follows_the_record_and_yields_to_another_writer(open_app):
    app = open_app(init_script=PICKER)
    press(app, "Start recording")
    record_trial(app, "Success")
    press(app, "Autosave to a file")
    record_trial(app, "Failure")
    expect(app.locator("#kept")).to_have_text("No changes are waiting to be downloaded.")
    assert len(json.loads(app.evaluate("() => file.text"))["episodes"]) == 2
    app.evaluate("() => { file.text = 'newer work'; file.modified += 1; }")
    record_trial(app, "Failure")
    expect(app.get_by_role("alert")).to_contain_text("something else changed the file")
    assert app.evaluate("() => file.text") == "newer work"


def test_a_renamed_file_finds_its_place_again_in_chromium(
    app, page_file, ready, tmp_path, problems
):
    press(app, "Write a plan first")
    fill(app, "/run/title", "Before the move")
    expect(app.locator(".record-title")).to_have_text("Before the move")
    renamed = shutil.copy(page_file, tmp_path / "renamed.html")
    app.goto(renamed.as_uri())
    ready(app)
    expect(app.locator(".record-title")).to_have_text("Before the move")
    problems.remove(f"request: {renamed.as_uri()}")


def test_entry_reload_export_and_a_renamed_file_in_firefox(firefox, page_file, tmp_path):
    wait = WebDriverWait(firefox, 60, poll_frequency=0.1)

    def shown(text):
        return wait.until(
            lambda _: firefox.find_element("xpath", f"//main//*[contains(text(), '{text}')]")
        )

    shown("Start recording").click()
    for number, outcome in enumerate(["SUCCESS", "FAILURE", "SUCCESS"], 1):
        shown(f"Trial {number}")
        firefox.find_element("css selector", f"[name=outcome][value={outcome}]").click()
        shown("Record trial").click()
    shown("Trial 4")
    firefox.refresh()
    shown("2/3")
    firefox.find_element("link text", "Export").click()
    shown("Download JSON").click()
    shown("Download CSV").click()
    wait.until(
        lambda _: (
            len(found := sorted(tmp_path.glob("evalcore*"))) == 2
            and all(f.stat().st_size for f in found)
        )
    )
    files = sorted(tmp_path.glob("evalcore*"))
    assert [len(evalcore.load(path).episodes) for path in files] == [3, 3]

    firefox.get(shutil.copy(page_file, tmp_path / "renamed.html").as_uri())
    assert "moved or renamed" in shown("None yet").text
