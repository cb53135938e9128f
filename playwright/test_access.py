"""Every screen by keyboard, in light and dark, zoomed in and on a tablet."""

import pytest
from playwright.sync_api import expect

from benchmarks.inputs import invented_record
from benchmarks.operating import INSTRUMENTS, begin, locked
from evalcore.checks.assessment import Assessment
from evalcore.report import report_html
from evalcore.starters import starter, starters
from lab_day import lab_day
from touring import LEGS
from web.bundle.workspace import NODE_MODULES

LAPTOP = {"width": 1366, "height": 768}
ZOOMED = {"width": 683, "height": 384}
TABLET = {"width": 768, "height": 1024}
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# Only colours differ in the dark.
RULES = {"light": WCAG_22_AA, "dark": ["color-contrast", "link-in-text-block"]}

VIOLATIONS = """async (runOnly) => {
  scrollTo(0, 0); // Or what has scrolled under the bar counts as covered.
  // Rows come from one template, so the first ones of a long table speak for the rest.
  const page = { exclude: ["tbody tr:nth-child(n + 13)"] };
  const { violations } = await axe.run(page, { runOnly, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
OUT_OF_REACH = """() => [...document.querySelectorAll("[data-click], a[href], input, select")]
  .filter((element) => element.checkVisibility() && element.tabIndex < 0)
  .map((element) => element.outerHTML)"""
TOO_WIDE = "() => document.documentElement.scrollWidth > document.documentElement.clientWidth"


def faults(page):
    """What is wrong with what is showing."""
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate((NODE_MODULES / "axe-core/axe.min.js").read_text("utf-8"))
    found = [f"no keyboard: {html}" for html in page.evaluate(OUT_OF_REACH)]
    for scheme, rules in RULES.items():
        page.emulate_media(color_scheme=scheme)
        found += [f"{scheme}, {fault}" for fault in page.evaluate(VIOLATIONS, rules)]
    for size in (ZOOMED, TABLET, LAPTOP):
        page.set_viewport_size(size)
        if page.evaluate(TOO_WIDE):
            found.append(f"scrolls sideways at {size['width']}")
    return found


@pytest.mark.parametrize("leg", LEGS)
def test_every_screen_is_accessible(open_app, tmp_path, leg):
    page, found = open_app(init_script=INSTRUMENTS, has_touch=True), []
    for stop in leg(page, tmp_path):
        if page.evaluate("() => document.activeElement === document.body"):
            found.append(f"{stop}: the focus is lost")
        found += [f"{stop}: {fault}" for fault in faults(page)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("example", [*starters("examples"), "lab day"])
def test_the_report_is_accessible(open_app, tmp_path, example):
    path = tmp_path / "report.html"
    record = lab_day().record if example == "lab day" else starter("examples", example, "run")
    path.write_text(report_html(Assessment(record)), "utf-8")
    found = faults(open_app(path.as_uri(), wait=False))
    assert not found, "\n".join(found)


@pytest.mark.parametrize("size", [TABLET, ZOOMED], ids=["tablet", "zoomed"])
def test_a_scheduled_trial_takes_two_taps(open_app, tmp_path, size):
    page = open_app(init_script=INSTRUMENTS, has_touch=True, viewport=size)
    begin(page, locked(invented_record(4, 7, tasks=1).changed(episodes=None)), tmp_path)
    for name in ("start", "failure"):
        target = page.locator(f"[data-press={name}]")
        if size is TABLET:
            expect(target).to_be_in_viewport(ratio=1)
        assert target.bounding_box()["height"] >= 44
        page.evaluate("() => skip(5)")
        target.tap()
        expect(page.locator("#cell")).to_have_attribute(
            "data-phase", "running" if name == "start" else "ready"
        )
    expect(page.locator("#last-outcome")).to_contain_text("Failure")
