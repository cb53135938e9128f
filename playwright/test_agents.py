"""Each template for agents, from empty to its report."""

import json
from pathlib import Path

from playwright.sync_api import expect

from driving import download, exported, fill, press, record_trial, tab
from evalcore.record.validation import to_record
from evalcore.replays.briefs import judge_brief

EXAMPLES = Path(__file__).parents[1] / "examples"
TRICKY = "<img src=x onerror=alert(1)> {{7*7}}"


def row(page, start):
    return page.get_by_role("row").filter(has=page.get_by_role("cell", name=start, exact=True))


def submit(page, button, prefix, **values):
    """Fill in a form of unbound controls and send it."""
    for name, text in values.items():
        control = page.locator(f"#{prefix}-{name}")
        is_menu = control.evaluate("element => element.tagName") == "SELECT"
        (control.select_option if is_menu else control.fill)(text)
    press(page, button)


def opened_report(page):
    tab(page, "Export")
    html = download(page, "Download report").decode()
    report = page.context.new_page()
    report.set_content(html)
    return report


def test_the_scorecard_template_from_empty_to_its_report(app):
    press(app, "Agent scorecard")
    press(app, "Add a control")
    plan = {
        "/run/currency": "USD",
        "/policies/0/model": "model-large",
        "/policies/0/checkpoint": "2026-11",
        "/plan/agent/verifier": "Hidden tests",
        "/plan/agent/verifierVersion": "3.2",
        "/plan/agent/tools": "read, shell, push, edit",
        "/plan/agent/firstAxis": "Hard to bypass",
        "/plan/agent/controls/0/kind": "AUTOMATIC",
        "/plan/agent/controls/0/stops": "shell",
        "/plan/agent/controls/0/firstRating": TRICKY,
    }
    for pointer, text in plan.items():
        fill(app, pointer, text)
    tab(app, "Record")
    for at, outcome in enumerate(["Success"] * 4 + ["Failure"]):
        app.locator("#new-claimedSuccess").select_option("true")
        record_trial(app, outcome, cost=1, tokens=100, durationS=10 * (at + 1))
    tab(app, "Results")
    expect(row(app, "Detection")).to_contain_text("not measured")
    submit(app, "Draw the sample", "sample", sampleSize="1")
    app.locator("#rebuild-id").select_option(index=1)
    submit(app, "Record the rebuild", "rebuild", reviewer="reviewer 1", result="REBUILT")
    expect(row(app, "Reconstructability")).to_contain_text("1/1")
    submit(app, "Record the fault", "fault", id="off by one", alone="true", caught="false")
    expected = {
        "Verified success": "4/5 (80%)",
        "Cost per success": "1.25 USD",
        "Claim gap": "+1/5 (+20%)",
        "Tokens": "For each success: 125.",
        "Human actions": "not measured",
        "Time": "median 30 s, p95 48 s",
        "Repeatability": "0/1 (0%)",
        "Recovery": "not measured",
        "Control coverage": "1/4 (25%)",
        "Reconstructability": "1/1 (100%)",
        "Detection": "0/1 (0%)",
        "shell": TRICKY,
    }
    for name, text in expected.items():
        expect(row(app, name)).to_contain_text(text)
    row(app, "Claim gap").get_by_role("link", name="+1/5").click()
    expect(app.locator(".episodes tbody tr")).to_have_count(1)
    report = opened_report(app)
    for name, text in expected.items():
        expect(row(report, name).first).to_contain_text(text)


def test_the_replay_template_from_empty_to_its_report(app):
    press(app, "Judged replays")
    fill(app, "/run/currency", "USD")
    tab(app, "Record")
    app.get_by_role("link", name="Add finished work").click()
    work = {"id": "Retry", "request": TRICKY, "baseCommit": "3f9c2ab", "plan": "APPROVED PLAN"}
    submit(app, "Save", "original", **work, changedLines="900")
    form = {"originalId": "Retry", "agent": "agent A", "model": "m1"}
    submit(app, "Add the replay", "new", **form, role="CHECK")
    expect(app.get_by_role("alert")).to_contain_text("separate judge")
    expect(app.get_by_role("alert")).to_contain_text("limited to 800")
    submit(app, "Add the replay", "new", role="PLAN")

    brief = download(app, "Download the agent's brief").decode()
    assert TRICKY in brief
    assert "APPROVED" not in brief
    name = brief.partition("replay/")[2].split()[0]
    result = {"output": "My plan", "ranModel": "m2", "durationS": 30, "cost": 0.5, "judgeCost": 0.1}
    for field, text in result.items():
        fill(app, f"/replays/{name}/{field}", text)
    for_judge = download(app, "Download the judge's brief").decode()
    scores = {"coversRequest": 5, "concrete": 4, "risks": 3, "quickToApprove": 2}
    reply = {"replay": name, "scores": scores, "comparison": "BETTER"}
    app.get_by_label("The judge's reply").fill(json.dumps(reply | {"judge": "agent A"}))
    press(app, "Import the reply")
    expect(app.get_by_role("alert")).to_contain_text("Only a grade by 'check'")
    app.get_by_label("The judge's reply").fill(json.dumps(reply | {"judge": "check"}))
    press(app, "Import the reply")
    expect(row(app, "Risks")).to_contain_text("3/5")

    tab(app, "Record")
    submit(app, "Add the replay", "new", **form, role="PLAN")
    expect(app.get_by_role("alert")).to_contain_text(name)
    app.get_by_label("Import a sheet").set_input_files(EXAMPLES / "replays.csv")
    expect(app.get_by_role("dialog")).to_contain_text("New replays: 6")
    press(app, "Import")
    expect(app.locator('[id="f/replays"] tbody tr')).to_have_count(7)
    assert for_judge == judge_brief(to_record(exported(app)), name)

    cells = ["agent A · m1", "m2", "check", "1", "5.0", "4.0", "3.0", "2.0", "0/0/1", "30"]
    cells += ["0.50 USD", "0.10 USD"]
    tab(app, "Results")
    expect(row(app, "agent A · m1").get_by_role("cell")).to_have_text(cells)
    expect(row(opened_report(app), "agent A · m1").get_by_role("cell")).to_have_text(cells)


def test_a_robot_operator_sees_none_of_it(app):
    press(app, "Start recording")
    record_trial(app, "Success")
    for screen in ("Record", "Plan", "Results", "Export"):
        tab(app, screen)
        text = app.locator("main").inner_text().lower()
        assert not [word for word in ("agent", "replay", "verifier", "token") if word in text]


def test_names_typed_over_the_templates_own_replace_them(app):
    press(app, "Agent scorecard")
    tab(app, "Record")
    record_trial(app, "Success", policyId="bot", taskId="c1")
    saved = exported(app)
    assert (saved["policies"], saved["plan"]["tasks"]) == ([{"id": "bot"}], [{"id": "c1"}])
