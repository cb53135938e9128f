"""Amendments, the seal, outside edits, and other copies of a record."""

import json

from playwright.sync_api import expect

from comparing import Day
from driving import choose_file, exported, field, fill, open_record, press, record_trial, tab
from evalcore import Ledger
from evalcore.cell.milestones import unblind
from evalcore.history.verify import outside_edits, seal
from evalcore.record.validation import to_record
from making import STAMP, case, locked, trial

START = locked(case()["episodes"]).record


def with_outcome(outcome):
    ledger = Ledger(START)
    ledger.commit({("episodes", "e5", "outcome"): outcome}, STAMP, why="Seen again")
    return ledger.record


def give_reason(page, why, button):
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Reason").fill(why)
    dialog.get_by_label("Your name").fill("reviewer 1")
    dialog.get_by_role("button", name=button).click()


def test_an_amendment_asks_why_and_stands_beside_the_figure(app):
    open_record(app, START)
    tab(app, "Episodes")
    app.locator("a.trial").last.click()
    fill(app, "/episode/outcome", "SUCCESS")
    press(app, "Cancel")
    expect(field(app, "/episode/outcome")).to_have_value("TIMEOUT")
    fill(app, "/episode/outcome", "SUCCESS")
    give_reason(app, "It landed in time", "Amend")
    tab(app, "Results")
    expect(app.locator(".headline")).to_contain_text("4 of 5 attempts")
    expect(app.locator(".headline")).to_contain_text("as first recorded: 3/5 (60%)")
    tab(app, "Export")
    press(app, "Seal the record")
    press(app, "Seal")
    expect(app.locator("#seal")).to_contain_text("Sealed, fingerprint")
    *_earlier, amendment, sealing = exported(app)["history"]
    assert (amendment["by"], amendment["why"], sealing["kind"]) == (
        "reviewer 1",
        "It landed in time",
        "SEAL",
    )


def test_whoever_signs_sees_the_change_and_their_name_and_is_not_the_operator(app):
    open_record(app, START)
    tab(app, "Record")
    app.get_by_label("Operator", exact=True).fill("operator 2")
    tab(app, "Plan")
    fill(app, "/plan/timeLimitS", "90")
    expect(app.get_by_role("dialog")).to_contain_text("Time limit (s): 60 → 90")
    expect(app.get_by_label("Your name")).to_have_value("operator 2")
    give_reason(app, "Too short", "Amend")
    tab(app, "Record")
    record_trial(app, "Failure")
    tab(app, "Export")
    press(app, "Seal the record")
    expect(app.get_by_label("Your name")).to_have_value("reviewer 1")
    app.get_by_label("Your name").fill("lead")
    press(app, "Seal")
    expect(app.locator("#seal")).to_contain_text("Sealed, fingerprint")
    saved = exported(app)
    assert [step["by"] for step in saved["history"][-3:]] == ["reviewer 1", "operator 2", "lead"]
    assert saved["episodes"][-1]["operator"] == "operator 2"


def test_an_auditor_of_a_sealed_record_is_asked_why_and_shown_no_verdict(app):
    ledger = locked([trial("e1", verdictSource="MODEL")], plan={"audit": {"sampleSize": 1}})
    seal(ledger, STAMP)
    open_record(app, ledger.record)
    tab(app, "Results")
    app.get_by_role("link", name="Score and audit").click()
    app.get_by_label("Reviewer", exact=True).fill("reviewer 1")
    press(app, "Start the audit")
    expect(app.locator("#audit-save")).to_be_focused()
    app.keyboard.press("2")
    app.keyboard.press("Enter")
    expect(app.get_by_role("dialog")).to_contain_text("This record is sealed.")
    expect(app.get_by_role("dialog")).not_to_contain_text("Success")


def test_an_outside_edit_is_shown_and_adopted(app):
    data = START.dump()
    data["plan"]["timeLimitS"] = 600
    open_record(app, json.dumps(data).encode())
    app.get_by_role("link", name="See what changed").click()
    expect(app.locator("#outside-edits")).to_contain_text("says 60.0, but the file says 600.0")
    press(app, "Adopt as an amendment")
    give_reason(app, "Typed into the file", "Adopt")
    expect(app.get_by_text("The record matches its history.")).to_be_visible()
    assert outside_edits(to_record(exported(app))) == []


def test_an_older_copy_never_overwrites_newer_work(app):
    open_record(app, START)
    open_record(app, with_outcome("FAILURE"))
    choose_file(app, START)
    expect(app.get_by_text("That file is an older copy.")).to_be_visible()
    assert exported(app) == with_outcome("FAILURE").dump()


def test_two_laptops_are_merged_and_their_conflict_settled(app, ready):
    open_record(app, with_outcome("FAILURE"))
    choose_file(app, with_outcome("ABORTED"))
    press(app, "Merge")
    expect(app.locator("#status")).to_contain_text("Inconsistent")
    app.get_by_role("radio", name="Given up").check()
    press(app, "Settle")
    give_reason(app, "The log says so", "Settle")
    expect(app.locator("#status")).to_have_text("Ready for review")
    app.reload()
    ready(app)
    assert exported(app)["episodes"][4]["outcome"] == "ABORTED"


def test_an_unblinded_copy_does_not_unblind_the_draft_unasked(app):
    day = Day(blinding="ALIASES")
    day.play("1", "0")
    open_record(app, day.record)
    unblind(day.ledger, STAMP, day.key)
    choose_file(app, day.record)
    expect(app.get_by_role("dialog")).to_contain_text("That file is unblinded")
    press(app, "Cancel")
    app.locator("#drafts a").first.click()
    assert "secret" not in exported(app)["blind"]
