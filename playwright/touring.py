"""A tour of every screen, panel and dialog, made by keyboard.

Each leg starts on a blank page and yields the name of each stop once it is showing.
"""

import json
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.inputs import invented_record
from benchmarks.operating import confirmed
from comparing import Day
from driving import choose_file, field, open_record
from evalcore import Ledger
from evalcore.writers.formats import json_bytes
from lab_day import lab_day
from making import STAMP, case, locked, record, trial

EXAMPLES = Path(__file__).parents[1] / "examples"


def enter(control):
    """Press Enter on a control, which must be one that Tab reaches."""
    expect(control).to_be_visible()
    assert control.evaluate("(element) => element.tabIndex") == 0
    control.press("Enter")


def button(page, name):
    enter(page.get_by_role("button", name=name, exact=True).last)


def link(page, name, title=None):
    enter(page.get_by_role("link", name=name, exact=True).first)
    expect(page.locator("h1")).to_contain_text(title or name)


def give(page, label, *files):
    """Choose files, as the dialog that Space opens would."""
    control = page.get_by_label(label)
    control.focus()
    control.set_input_files(files)


def shows(page, selector):
    expect(page.locator(selector).first).to_be_visible()


def unfold(page):
    """Open everything that is folded."""
    shows(page, "main summary")
    while (folded := page.locator("main details:not([open]) > summary")).count():
        enter(folded.first)


def saved(page, name, folder):
    """Press a button, and give the path of the JSON or zip that it downloads."""
    with page.expect_download(lambda file: not file.suggested_filename.endswith(".csv")) as started:
        button(page, name)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def first_record(page, folder):
    link(page, "Third-party licences", "Every attempt")
    shows(page, ".licences")
    yield "start"
    button(page, "Start recording")
    shows(page, "#quick")
    yield "quick form"
    for screen in ("Episodes", "Results", "Plan"):
        link(page, screen)
        yield f"empty {screen}"
    link(page, "Record", "Trial 1")
    for number in (1, 2):
        page.keyboard.press(str(number))
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text(f"Trial {number + 1}")
    yield "trial recorded"
    enter(page.locator("#status"))
    shows(page, "main .checklist")
    yield "findings"
    link(page, "Episodes")
    button(page, "Import")
    shows(page, "#pasted")
    yield "paste"
    page.locator("#pasted").fill("model\tcode\nACT\tS\nACT\tG\n")
    button(page, "Preview")
    shows(page, ".mapping")
    yield "mapping"
    link(page, "Records", "Every attempt")
    button(page, "Delete")
    shows(page, "dialog")
    yield "deleting"
    button(page, "Delete")
    shows(page, ".notice:has-text('Deleted.')")
    yield "deleted"
    give(page, "Open a file", EXAMPLES / "trial-sheet.csv")
    shows(page, "#import-new")
    yield "preview"


def planning(page, folder):
    enter(page.locator("[data-name^=compare-checkpoints]"))
    unfold(page)
    button(page, "Add a hypothesis")
    expect(field(page, "/plan/analysis/hypotheses/0/id")).to_be_focused()
    field(page, "/plan/timeLimitS").fill("soon")
    page.keyboard.press("Tab")
    shows(page, "[aria-invalid]")
    page.get_by_label("First policy").fill("50")
    page.get_by_label("Second policy").fill("80")
    page.keyboard.press("Enter")
    shows(page, ".answer table")
    yield "plan"
    button(page, "Remove H-1")
    shows(page, ".notice:has-text('Removed.')")
    button(page, "Undo")
    shows(page, ".notice:has-text('Undone.')")
    button(page, "Close")
    expect(page.locator(".notice")).to_have_count(0)
    link(page, "Export")
    yield "export"


def blind_day(page, folder):
    open_record(page, invented_record(4, 7, tasks=1).changed(episodes=None))
    link(page, "Plan")
    page.get_by_label("Blinding").select_option("CODES")
    give(page, "Open the saved key and lock", key := saved(page, "Download a new key", folder))
    shows(page, "#fingerprint")
    yield "locked"
    link(page, "Go to the trials", "Trial 1 of 4")
    yield "cell ready"
    confirmed(page, "Space", "KeyM")
    shows(page, ".times")
    yield "cell running"
    confirmed(page, "KeyF", "KeyV")
    button(page, "More")
    yield "cell after a trial"
    link(page, "Schedule", " ")
    shows(page, ".schedule")
    yield "schedule"
    link(page, "Record", "Trial 2 of 4")
    link(page, "Keys")
    yield "keys"
    link(page, "Go to the trials", "Trial 2 of 4")
    confirmed(page, *["Space", "KeyS"] * 3)
    shows(page, "#done")
    yield "cell done"
    link(page, "Unblind", "Plan")
    give(page, "Unblind with the key", key)
    shows(page, "dialog")
    button(page, "Unblind")
    shows(page, ".notice:has-text('unblinded')")
    yield "unblinded"
    open_record(page, Day(blinding="ALIASES").play("0" * 8, "1" * 8).record)
    link(page, "Record", "Trial 17")
    yield "cell decided"


def reviewing(page, folder):
    open_record(page, lab_day().record)
    link(page, "Results")
    button(page, "Other figures by cell")
    shows(page, ".plot-folded > *")
    yield "results"
    enter(page.locator(".plot-grids a").last)
    shows(page, ".chip")
    unfold(page)
    yield "episodes"
    enter(page.locator("a.trial").first)
    shows(page, "#episode-more")
    unfold(page)
    yield "episode"
    field(page, "/episode/durationS").fill("12")
    page.keyboard.press("Tab")
    shows(page, "dialog")
    yield "amending"
    page.keyboard.press("Escape")
    link(page, "Export")
    button(page, "Seal the record")
    button(page, "Seal")
    shows(page, "#seal:has-text('Sealed')")
    yield "sealed"
    choose_file(page, saved(page, "Download archive", folder))
    shows(page, "#checks")
    yield "archive"


def copies(page, folder):
    start = locked(case()["episodes"]).record
    for outcome in ("FAILURE", "ABORTED"):
        ledger = Ledger(start)
        ledger.commit({("episodes", "e5", "outcome"): outcome}, STAMP, why="Seen again")
        (open_record if outcome == "FAILURE" else choose_file)(page, ledger.record)
    button(page, "Merge")
    shows(page, ".conflict")
    yield "conflict"
    open_record(page, record(run={"id": "another", "evidenceLevel": "LATENCY_TRACE"}))
    link(page, "Results")
    (calls := folder / "calls.csv").write_text("latency_ms\n40\n55\n120\n")
    give(page, "Add timings", calls)
    shows(page, "td:has-text('calls.csv')")
    yield "latency"
    link(page, "Compare with other records")
    page.get_by_role("checkbox").press("Space")
    shows(page, "#comparison")
    yield "across records"
    edited = start.dump() | {"run": start.run.dump() | {"id": "edited"}}
    open_record(page, json.dumps(edited).encode())
    link(page, "See what changed", "History")
    yield "edited outside"


def evidence(page, folder):
    files = {"e1.csv": "t,wrist force\n0,41\n", "e2.mp4": "", "clip.mp4": "?"}
    for name, text in files.items():
        (folder / name).write_text(text)
    episodes = [trial(name, evidence=None, safety=None) for name in ("e1", "e2")]
    open_record(page, json_bytes(record(episodes)))
    link(page, "Episodes")
    link(page, "Evidence")
    yield "no folder"
    give(page, "Choose files", *(folder / name for name in files))
    button(page, "Check the telemetry")
    shows(page, "#proposals")
    button(page, "Watch")
    shows(page, ".player")
    unfold(page)
    yield "matching"
    button(page, "Attach them")
    shows(page, "#listed")
    yield "attached"


def scoring(page, folder):
    example = EXAMPLES / "scoring"
    open_record(page, example / "record.json")
    link(page, "Plan")
    unfold(page)
    give(page, "Check a release", example / "release.csv", example / "cohort.json")
    shows(page, '[id="f/contaminationChecks"] table')
    yield "cohort"
    link(page, "Score and audit", "Scoring")
    give(page, "Import replies", example / "replies.jsonl")
    page.get_by_role("dialog").get_by_label("Model").fill("vlm-1")
    page.keyboard.press("Enter")
    shows(page, ".notice")
    page.get_by_label("Reviewer", exact=True).fill("reviewer 1")
    page.keyboard.press("Enter")
    shows(page, "#audit-save")
    yield "audit"
    page.keyboard.press("7")
    page.keyboard.press("Enter")
    expect(page.locator(".audit :checked")).to_have_count(0)
    link(page, "Close", "Scoring")
    yield "scoring"
    enter(page.locator("#agreement a").first)
    enter(page.locator("a.trial"))
    shows(page, "#settle-outcome")
    yield "labels"


def agents(page, folder):
    enter(page.locator("[data-kind=examples][data-name^=agent-scorecard]"))
    shows(page, ".headline")
    yield "scorecard"
    link(page, "Plan")
    yield "agent plan"
    link(page, "Record", "Trial")
    yield "agent form"
    link(page, "Records", "Every attempt")
    yield "drafts"
    enter(page.locator("[data-kind=examples][data-name^=judged-replays]"))
    expect(page.locator("h1")).to_have_text("Results")
    yield "replay results"
    link(page, "Plan")
    unfold(page)
    yield "replay plan"
    link(page, "Record", "Replays")
    yield "replays"
    enter(page.locator('[id="f/replays"] a').first)
    shows(page, "#grade")
    yield "replay"
    link(page, "All replays", "Replays")
    link(page, "Add finished work")
    yield "finished work"


LEGS = [first_record, planning, blind_day, reviewing, copies, evidence, scoring, agents]
