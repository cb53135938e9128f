"""From an Inspect Robots log to a report painted in Chromium, beside `inspect-robots view`.

Each side is its own command in a fresh process, and then a tab that loads the file and paints a
frame. The browser is already running.
"""

import sys
from functools import partial
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import fresh_tab
from benchmarks.harness import Bench, Cost, beside, process, race

_COMMANDS = {"evalcore": "export", "inspect-robots": "view"}


def _to_paint(first: Page, tool: str, log: str) -> Cost:
    report, program = Path(f"report-{tool}.html").resolve(), Path(sys.executable).with_name(tool)
    written = process(str(program), _COMMANDS[tool], log, "-o", str(report))()
    with first.context.new_page() as tab:
        tab.evaluate("() => painted()")
        start = perf_counter()
        tab.goto(report.as_uri())
        tab.evaluate("() => painted()")
        return Cost(written.seconds + perf_counter() - start, written.megabytes)


def run(bench: Bench) -> None:
    races = []
    with sync_playwright() as playwright, fresh_tab(playwright) as tab:
        for size in bench.sizes:
            log = bench.file("log.json", size)
            costs = race(*(partial(_to_paint, tab, tool, log) for tool in _COMMANDS))
            races.append((f"{size:,} trials", "`inspect-robots view`", costs))
    beside("From a log to a painted report", races)
