"""Scoring, the blind audit and cohorts in the page. Every label here is invented."""

import json
from hashlib import sha256
from pathlib import Path

from playwright.sync_api import expect

import evalcore
from driving import FILM, choose_file, download, exported, field, fill, open_record, press, tab
from evalcore.scoring.queue import queue_of

EXAMPLE = Path(__file__).parents[1] / "examples" / "scoring"
REPLIES = (EXAMPLE / "replies.jsonl").read_bytes()
MODEL_SAID = {r["item"]: r["outcome"] for r in map(json.loads, REPLIES.splitlines())}
KEYS = {"SUCCESS": "1", "FAILURE": "2", "TIMEOUT": "3"}


def upload(page, label, *files):
    payloads = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files]
    page.get_by_label(label).set_input_files(payloads)


def desk(page):
    tab(page, "Results")
    page.get_by_role("link", name="Score and audit").click()


def start_audit(page, reviewer, second=False):
    desk(page)
    page.get_by_label("Reviewer", exact=True).fill(reviewer)
    page.get_by_label("As the second reviewer").set_checked(second)
    press(page, "Start the audit")
    expect(page.locator("#audit-save")).to_be_focused()


def audit(page, truth):
    """Score the whole queue by keyboard, and check that no item gives anything away."""
    item = page.locator("[name=item]")
    while item.count():
        code = item.input_value()
        shown = page.locator("main").inner_html()
        assert not [s for s in ("step-40", "mug-", "vlm-1", "checked", "RANDOM") if s in shown]
        page.keyboard.press(KEYS[truth[code]])
        page.keyboard.press("Enter")
        expect(page.locator(f"[name=item][value='{code}']")).to_have_count(0)
    expect(page.get_by_text("Nothing is left for you to score")).to_be_visible()


def headline(page):
    tab(page, "Results")
    return page.locator(".headline .figure strong")


def test_a_figure_is_withheld_until_the_audit_passes_and_a_second_reviewer_is_merged(open_app):
    page = open_app()
    open_record(page, EXAMPLE / "record.json")
    desk(page)
    packet = json.loads(download(page, "Download packet"))
    assert {item["item"] for item in packet["items"]} == set(MODEL_SAID)
    upload(page, "Import replies", ("replies.jsonl", REPLIES + b"<b>No idea</b>\n"))
    page.get_by_role("dialog").get_by_label("Model").fill("vlm-1")
    press(page, "Import")
    expect(page.locator("#bad-replies")).to_contain_text("Line 13")
    expect(headline(page)).to_have_text("withheld")
    expect(page.locator(".headline")).to_contain_text("Verdicts by a model: 12.")

    # The model takes two failures for successes, and both are in the first, small sample.
    assessment = evalcore.check(evalcore.load(EXAMPLE / "record.json"))
    sampled = [item.code for item in queue_of(assessment) if MODEL_SAID[item.code] == "SUCCESS"]
    truth = MODEL_SAID | dict.fromkeys(sampled[:2], "FAILURE")
    start_audit(page, "reviewer 1")
    audit(page, truth)
    expect(headline(page)).to_have_text("withheld")
    expect(page.get_by_role("row", name="Model against person")).to_contain_text("Below 0.6")

    tab(page, "Plan")
    fill(page, "/plan/audit/sampleSize", 11)
    laptop = open_app()
    open_record(laptop, json.dumps(exported(page)).encode())
    start_audit(laptop, "reviewer 2", second=True)
    expect(laptop.locator("#audit-left")).to_have_text("Left to score: 4.")
    twice = [item.code for item in queue_of(assessment, second=True)]
    disputed = next(code for code in twice if truth[code] == "FAILURE")
    audit(laptop, truth | {disputed: "TIMEOUT"})
    start_audit(page, "reviewer 1")
    audit(page, truth)
    expect(headline(page)).to_have_text("withheld")
    expect(page.get_by_role("row", name="Model against person")).to_contain_text("Meets 0.6")
    expect(page.get_by_role("row", name="Model against person")).to_contain_text("0.621")

    choose_file(page, json.dumps(exported(laptop)).encode())
    press(page, "Merge")
    expect(page.locator(".headline .figure strong")).to_have_text("50%")
    expect(page.get_by_role("row", name="Person against person")).to_contain_text("Meets 0.6")
    confusion = page.locator(".card", has_text="The model's outcome (rows)")
    expect(confusion.locator("tbody td.number")).to_have_text(["6", "2", "0", "3"])

    desk(page)
    page.locator("#disagreements summary").click()
    page.locator("#disagreements a").click()
    expect(page.locator("#checklist")).to_contain_text("disputes the outcome")
    page.get_by_label("Right outcome").select_option("FAILURE")
    page.get_by_label("Reason", exact=True).fill("It fell at 31 s")
    page.get_by_label("Your name").fill("lead")
    press(page, "Settle")
    expect(page.locator(".callout.good")).to_contain_text("It fell at 31 s")
    expect(page.locator("#checklist")).not_to_contain_text("disputes the outcome")


def test_subtask_ends_are_marked_on_the_video_by_keyboard(app, tmp_path):
    film, record = bytes(app.evaluate(FILM)), json.loads((EXAMPLE / "record.json").read_bytes())
    (tmp_path / "videos").mkdir()
    for episode in record["episodes"]:
        (tmp_path / episode["evidence"][0]["uri"]).write_bytes(film)
        episode["evidence"][0]["sha256"] = sha256(film).hexdigest()
    open_record(app, json.dumps(record).encode())
    start_audit(app, "reviewer 1")
    app.get_by_label("Open the evidence folder").set_input_files(tmp_path / "videos")
    app.wait_for_function("() => document.querySelector('video')?.readyState > 0")
    for key in (".", ".", "m", ".", "m", "Backspace", ".", "m"):
        app.keyboard.press(key)
    expect(app.get_by_label("carry")).to_have_value("0.4")
    expect(app.locator("#audit-save")).to_be_focused()
    app.keyboard.press("2")
    app.keyboard.press("q")
    assert "mug-" not in app.locator("main").inner_html()
    app.keyboard.press("Enter")
    expect(app.locator("#audit-left")).to_have_text("Left to score: 7.")
    expect(app.locator(".audit :checked")).to_have_count(0)
    expect(app.get_by_label("grasp", exact=True)).to_have_value("")
    (episode,) = (episode for episode in exported(app)["episodes"] if "labels" in episode)
    assert (episode["failureMode"], episode["subtasksDone"]) == ("GRASP_SLIP", 2)
    spans = [(part.get("startS"), part.get("endS")) for part in episode["labels"][0]["subtasks"]]
    assert spans == [(0, 0.2), (0.2, 0.4), (0.4, None)]


def test_a_cohort_is_loaded_changed_saved_and_checked_against_a_release(app):
    open_record(app, b'{"format": "evalcore/1"}')
    tab(app, "Results")
    expect(app.get_by_role("link", name="Score and audit")).to_have_count(0)
    tab(app, "Plan")
    card, first = field(app, "/plan/cohort"), (EXAMPLE / "cohort.json").read_bytes()
    expect(card).not_to_have_attribute("open", "")
    card.locator("summary").click()
    upload(app, "Load a cohort", ("cohort.json", first))
    expect(app.locator("#cohort-title")).to_contain_text("kitchen-b, version 1")
    expect(field(app, "/plan/tasks/0/instruction")).to_have_value("Hang the mug on the rack")

    card.get_by_label("Operator").fill("operator 1")
    press(app, "Set these")
    expect(card).to_contain_text("The plan differs from the cohort version")
    saved = json.loads(download(app, "Save cohort"))
    assert (saved["version"], len(saved["episodes"])) == (2, 12)
    expect(app.locator("#cohort-title")).to_contain_text(f"version 2 ({saved['fingerprint']})")

    release = (EXAMPLE / "release.csv").read_bytes()
    upload(app, "Check a release", ("release.csv", release), ("cohort.json", first))
    expect(card.get_by_role("row", name="Operator Not checked")).to_have_count(2)
    expect(card.get_by_role("row", name="Blue mugs s1")).to_have_count(2)
    expect(card.get_by_role("row", name="mug-05")).to_have_count(1)
    checks = exported(app)["contaminationChecks"]
    assert [check["cohort"]["version"] for check in checks] == [2, 1]
    assert checks[0]["releaseFingerprint"] == sha256(release).hexdigest()


def test_a_failed_audit_offers_the_other_episodes(app):
    open_record(app, EXAMPLE / "record.json")
    desk(app)
    upload(app, "Import replies", ("replies.jsonl", REPLIES))
    app.get_by_role("dialog").get_by_label("Model").fill("vlm-1")
    press(app, "Import")
    truth = dict.fromkeys(MODEL_SAID, "FAILURE")
    start_audit(app, "reviewer 1")
    audit(app, truth)
    desk(app)
    press(app, "Audit every episode")
    expect(app.locator("#audit-left")).to_have_text("Left to score: 4.")
    expect(app.locator("#audit-save")).to_be_focused()
    audit(app, truth)
    expect(app.locator("#checklist")).not_to_contain_text("the model agrees")
