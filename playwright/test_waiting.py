"""Long work shows its progress, and cancelling it at the last moment changes nothing."""

import pytest
from playwright.sync_api import expect

from benchmarks.inputs import invented_record
from driving import choose_file, exported, open_record, press, tab

SHEET = b"trial,policy,task,outcome\nx1,p1,task1,success\nx2,p1,task1,failure\n"
ALL_WORK_IS_LONG = """
import web.dialogs, web.waiting
web.dialogs._PATIENCE_S = web.waiting.LARGE = 0
"""
CANCEL = """([title, share]) => {
  window.cancelled = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      const dialog = [...document.querySelectorAll("dialog[open]")].pop();
      if (!dialog?.textContent.includes(title)) return;
      if (dialog.querySelector("progress").value < share) return;
      observer.disconnect();
      dialog.addEventListener("close", () => setTimeout(resolve, 300));
      dialog.querySelector("button").click();
    }).observe(document.body, { subtree: true, attributes: true });
  });
}"""


@pytest.fixture
def page(app, python):
    python(app, ALL_WORK_IS_LONG)
    return app


def cancelling(page, title, act, share=1):
    page.evaluate(CANCEL, [title, share])
    act()
    page.evaluate("() => cancelled")
    expect(page.locator("dialog")).to_have_count(0)


def stored_drafts(page):
    return page.evaluate("async () => (await browser.storage.drafts()).length")


def test_a_cancelled_opening_leaves_no_draft(page):
    cancelling(page, "Opening", lambda: choose_file(page, invented_record(20, 1)))
    assert stored_drafts(page) == 0
    open_record(page, invented_record(20, 1))
    assert stored_drafts(page) == 1


def test_a_cancelled_import_stays_in_the_preview(page):
    choose_file(page, SHEET, "trials.csv")
    cancelling(page, "Importing", lambda: press(page, "Import as a new record"))
    assert stored_drafts(page) == 0
    press(page, "Import as a new record")
    assert len(exported(page)["episodes"]) == 2


def test_a_cancelled_edit_of_many_changes_none(page):
    record = invented_record(20, 1)
    open_record(page, record)
    tab(page, "Episodes")
    page.locator("#edit-many summary").click()
    page.locator("#new-operator").fill("operator 2")
    cancelling(page, "Editing", page.locator("[name=scope][value=all]").click)
    assert exported(page) == record.dump()


def test_cancelled_results_leave_the_user_where_they_were(page):
    open_record(page, invented_record(20, 1))
    tab(page, "Episodes")
    before = page.url
    results = page.get_by_role("navigation").get_by_role("link", name="Results", exact=True)
    cancelling(page, "Results", results.click, share=0.1)
    assert page.url == before
    expect(page.locator("#matching")).to_have_text("20")


def test_a_cancelled_report_is_not_downloaded(page):
    downloads = []
    page.on("download", lambda download: downloads.append(download.suggested_filename))
    open_record(page, invented_record(20, 1))
    tab(page, "Export")
    cancelling(page, "Writing", lambda: press(page, "Download report"))
    assert not downloads
