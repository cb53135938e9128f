"""The page and its report in each language, and the files in none but English."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.operating import INSTRUMENTS
from driving import download, open_record, press, record_trial, tab
from evalcore.i18n import LANGUAGES
from lab_day import lab_day
from touring import LEGS
from web.bundle.messages import catalog_paths, forms, read_catalog

CATALOGS = {code: read_catalog(path) for code, path in catalog_paths().items()}
MODEL_MADE = "The translations were made by a language model."
# The stretches of three words or more that a Chinese page has no reason to show.
ENGLISH = {
    stretch.strip()
    for message in CATALOGS["zh_TW"]
    for stretch in re.split(r"%\(\w+\)\w", forms(message.id)[0])
    if len(re.findall("[A-Za-z]{2,}", stretch)) > 2 and stretch.strip() not in str(message.string)
}
# What was typed into a record stays as it is.
WORDING = """() => {
  const page = document.querySelector(".frame, main").cloneNode(true);
  page.querySelectorAll("textarea, pre, .record-title, .drafts a").forEach((own) => own.remove());
  return page.textContent;
}"""


def said(code, message):
    return message if code == "en" else CATALOGS[code][message].string


def switch(page, code):
    page.locator("#language").select_option(code)
    expect(page.locator("html")).to_have_attribute("lang", code.replace("_", "-"))


def left_in_english(page):
    text = page.evaluate(WORDING)
    return [stretch for stretch in ENGLISH if stretch in text]


@pytest.mark.parametrize(
    ("locale", "code"), [("zh-TW", "zh_TW"), ("es-MX", "es"), ("de-AT", "de"), ("fr-FR", "en")]
)
def test_the_browser_chooses_and_a_translation_says_what_made_it(open_app, locale, code):
    page = open_app(locale=locale)
    expect(page.locator("h1")).to_have_text(said(code, "Every attempt, on the record"))
    expect(page.get_by_text(said(code, MODEL_MADE))).to_have_count(int(code != "en"))


def test_a_switch_reaches_findings_and_notices_and_is_remembered(app, ready):
    press(app, "Start recording")
    record_trial(app, "Success")
    switch(app, "de")
    expect(app.locator("#checklist")).to_contain_text(said("de", "Give the record a title."))
    app.locator("#verdict").focus()
    app.keyboard.press("2")
    app.keyboard.press("Enter")
    notice = said("de", "%(trial)s recorded: %(outcome)s.")
    expect(app.locator(".notice")).to_contain_text(
        notice % {"trial": "Durchlauf 2", "outcome": said("de", "Failure")}
    )
    app.reload()
    ready(app)
    expect(app.locator("#status")).to_contain_text(said("de", "Incomplete"))


@pytest.mark.parametrize("leg", LEGS)
def test_after_a_switch_no_screen_keeps_english_or_overflows(open_app, tmp_path, leg):
    page = open_app(init_script=INSTRUMENTS, viewport={"width": 683, "height": 768})
    found = []
    for stop in leg(page, tmp_path):
        if page.locator("dialog").count():
            continue
        switch(page, "zh_TW")
        found += [f"{stop}: {stretch}" for stretch in left_in_english(page)]
        switch(page, "de")  # The longest words.
        if page.evaluate("() => document.documentElement.scrollWidth > innerWidth"):
            found.append(f"{stop}: scrolls sideways")
        switch(page, "en")
    assert not found, "\n".join(found)


def test_the_report_is_translated_and_the_files_are_not(app):
    open_record(app, lab_day().record)
    tab(app, "Export")
    files, report = set(), app.context.new_page()
    for code in LANGUAGES:
        switch(app, code)
        files.add(tuple(download(app, said(code, f"Download {kind}")) for kind in ("JSON", "CSV")))
        report.set_content(download(app, said(code, "Download report")).decode())
        expect(report.locator(".kicker")).to_have_text(said(code, "Evaluation report"))
        expect(report.get_by_text(said(code, MODEL_MADE))).to_have_count(int(code != "en"))
        if code == "zh_TW":
            assert left_in_english(report) == []
            assert "“" not in report.locator("body").text_content()
    assert len(files) == 1
