"""A user's way through the page at each size, and the same work by the command."""

from collections.abc import Callable, Iterator
from functools import partial

from playwright.sync_api import Page, Playwright, sync_playwright

from benchmarks.browser import button, choose, fresh_tab, go, peak_of, timed, usable
from benchmarks.harness import Bench, Cost, command, duration, growth, race, ratio, table

Steps = Iterator[tuple[str, float]]
File = Callable[[str], str]

_DOWNLOADS = {
    "Export JSON": '[data-click="export.download"][data-ending=".json"]',
    "Export CSV": '[data-click="export.download"][data-ending=".csv"]',
    "Export Markdown": '[data-click="export.download"][data-ending=".md"]',
    "Report": '[data-click="export.download"][data-ending=".html"]',
    "Export an archive": 'button:text-is("Download archive")',
}
_BY_COMMAND = (
    ("Open a manifest to its results", "summary {}"),
    ("Open a manifest to its results", "results {}"),
    ("Filter by outcome", "list {} --outcome ERROR"),
    ("Search", "list {} --text slip"),
    ("Export JSON", "export {} -o out.json"),
    ("Export CSV", "export {} -o out.csv"),
    ("Report", "export {} -o out.html"),
)


def _with_manifest(tab: Page, file: File) -> Steps:
    yield "Open a manifest to its results", choose(tab, file("record.json"))
    for screen in ("plan", "record", "episodes"):
        yield f"{screen.title()} screen", go(tab, screen)
    errors = tab.locator("#filter-ERROR")
    yield "Filter by outcome", timed(tab, errors.click, "#filter-ERROR[checked]")
    go(tab, "episodes")
    tab.fill("#search", "slip")
    yield "Search", timed(tab, partial(tab.press, "#search", "Enter"), "#search[value=slip]")
    yield "Export screen", go(tab, "export")
    for name, selector in _DOWNLOADS.items():
        with tab.expect_download():
            seconds = timed(tab, tab.locator(selector).click, ".notice")
        yield name, seconds
    go(tab, "episodes")
    timed(tab, errors.click, "#filter-ERROR[checked]")
    tab.click("#edit-many summary")
    tab.fill("#new-operator", "operator 2")
    yield "Edit 3% at once", timed(tab, tab.locator("[name=scope][value=all]").click, ".notice")
    yield "History screen", go(tab, "history.log")
    yield "Results after an edit", go(tab, "results")
    go(tab, "record")
    tab.reload()
    yield "Reload", usable(tab)


def _importing(what: str, kind: str, tab: Page, file: File) -> Steps:
    yield f"Preview {what}", choose(tab, file(kind), "#import-new")
    yield f"Import {what}", timed(tab, button(tab, "Import as a new record").click, "#status")


WAYS = (
    _with_manifest,
    partial(_importing, "our CSV", "episodes.csv"),
    partial(_importing, "a log", "log.json"),
)


def _costs(playwright: Playwright, bench: Bench, size: int) -> Iterator[tuple[str, Cost]]:
    for way in WAYS:
        with fresh_tab(playwright) as tab:
            tab.goto(bench.page.as_uri())
            usable(tab)
            with peak_of(tab) as peak:
                for name, seconds in way(tab, partial(bench.file, size=size)):
                    yield name, Cost(seconds, peak())


def _against_command(bench: Bench, costs: list[dict[str, Cost]]) -> Iterator[list[str]]:
    for name, line in _BY_COMMAND:
        theirs = race(*(command(line.format(bench.file("record.json", n))) for n in bench.sizes))
        pairs = zip(costs, theirs, strict=True)
        ratios = [ratio(own[name].seconds, cost.seconds) for own, cost in pairs]
        times = duration(costs[-1][name].seconds), duration(theirs[-1].seconds)
        yield [name, f"`{line.format('FILE')}`", *ratios, *times]


def run(bench: Bench) -> None:
    with sync_playwright() as playwright:
        costs = [dict(_costs(playwright, bench, size)) for size in bench.sizes]
    growth("The page", bench.sizes, ((name, [own[name] for own in costs]) for name in costs[0]))
    headers = ("Work", "Command", *(f"{size:,}" for size in bench.sizes), "Page", "Command")
    table("Page ÷ command", headers, _against_command(bench, costs))
