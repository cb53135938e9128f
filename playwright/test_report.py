"""The plots and capability figures in the page, and the report that it writes."""

import pytest
from playwright.sync_api import expect

from driving import download, open_record, press, tab
from evalcore.checks.assessment import Assessment
from evalcore.report import report_html
from lab_day import lab_day
from making import record, trial


def results(page, of):
    open_record(page, of)
    tab(page, "Results")


def test_a_cell_leads_to_its_episodes_and_the_factors_can_be_changed(app):
    results(app, lab_day().record)
    cells = app.locator("#cells")
    expect(cells.get_by_role("rowheader")).to_have_count(6)
    cells.get_by_role("checkbox", name="object").uncheck()
    expect(cells.get_by_role("rowheader")).to_have_text(["bright", "dim"])
    press(app, "Other figures by cell")
    expect(cells.get_by_role("heading", name="Recovery by event")).to_be_visible()
    cells.locator(".plot-grids a").last.click()
    expect(app.locator("h1")).to_contain_text("Episodes")
    expect(app.locator("main tbody tr")).to_have_count(18)


def test_only_what_the_data_fills_is_shown(app):
    results(app, record([{"id": "e1", "outcome": "SUCCESS"}]))
    expect(app.locator(".plots h2")).to_have_text(["Success", "Outcomes", "Safety specs"])


def test_the_index_leads_to_a_section_and_the_cards_line_up(app):
    episodes = [trial(f"a{n}", policyId="a", safety=None) for n in range(5)]
    episodes += [trial("a5", policyId="a", safety="VIOLATION_OBSERVED"), trial("b", policyId="b")]
    results(app, record(episodes, policies=[{"id": "a"}, {"id": "b"}]))
    last = app.locator(".headline tr:last-child:has(td)")
    assert last.first.bounding_box()["y"] == last.last.bounding_box()["y"]
    app.get_by_label("Contents").get_by_role("link", name="Success and safety").click()
    expect(app.get_by_role("heading", name="Success and safety")).to_be_focused()
    expect(app.get_by_role("heading", name="Safety specs")).to_be_in_viewport()


def test_the_page_writes_the_commands_report_and_copies_for_a_paper(open_app):
    page, day = open_app(permissions=["clipboard-read", "clipboard-write"]), lab_day().record
    open_record(page, day)
    tab(page, "Export")
    assert download(page, "Download report").decode() == report_html(Assessment(day))
    wanted = {"Markdown": "| 40/48 |", "LaTeX": "& 40/48 &", "methods": "We evaluated “baseline”"}
    for name, words in wanted.items():
        press(page, f"Copy {name}")
        page.wait_for_function(
            "async (words) => (await navigator.clipboard.readText()).includes(words)", arg=words
        )
        assert words in page.evaluate("navigator.clipboard.readText()")


@pytest.fixture
def open_report(open_app, tmp_path):
    (path := tmp_path / "report.html").write_text(
        report_html(Assessment(lab_day().record)), "utf-8"
    )
    return lambda **options: open_app(path.as_uri(), wait=False, **options)


def test_with_no_script_a_figure_filters_the_list_and_back_returns(open_report):
    page = open_report(java_script_enabled=False)
    rows = page.locator("#episodes tbody tr:visible")
    page.locator("#results").get_by_role("link", name="83.3%").click()
    expect(rows).to_have_count(40)
    expect(page.locator(".caption:visible")).to_contain_text("finetune-40k")
    expect(rows.first).to_be_in_viewport()
    page.go_back()
    expect(rows).to_have_count(144)


def test_it_fits_a_phone_and_the_width_of_a4(open_report):
    page = open_report(viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 687, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") == 687
