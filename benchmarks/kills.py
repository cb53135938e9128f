"""Kills the browser at random moments of a day, and checks that no confirmed press is lost.

After a few presses, every process of the browser gets SIGKILL: half of the time as soon as a tone
is heard, and otherwise up to 0.3 s later, while presses go on. This is a crash, not a power cut.
"""

import os
import random
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from typing import Any

from playwright.sync_api import BrowserContext, BrowserType, Error, Page, sync_playwright

from benchmarks.harness import Bench, table
from benchmarks.inputs import invented_record
from benchmarks.operating import INSTRUMENTS, begin, confirmed, downloaded, locked
from web.bundle import browsers

_KEYS = {"start": "Space", "RETRY": "KeyR", "SUCCESS": "KeyS", "FAILURE": "KeyF"}
_REPORT_TONES = "window.onTone = () => console.log('tone');"
_TRIALS = 5000
_KILLS = 50


@dataclass
class Day:
    """What the operator pressed, and what was found after each kill."""

    pressed: list[str] = field(default_factory=list)
    confirmed: int = 0
    """How many of the presses a tone has answered."""
    interrupted: int = 0
    faults: list[str] = field(default_factory=list)


def _presses_in(record: dict[str, Any]) -> Iterator[str]:
    for episode in record.get("episodes", ()):
        yield "start"
        yield from (event["kind"] for event in episode.get("events", ()))
        if "outcome" in episode:
            yield episode["outcome"]


def _inspect(page: Page, day: Day) -> None:
    """Compare the page as it came back with what was pressed and confirmed."""
    phase = page.locator("#cell").get_attribute("data-phase")
    heading = page.locator("h1").inner_text()
    stored = list(_presses_in(downloaded(page)))
    if len(stored) < day.confirmed or stored != day.pressed[: len(stored)]:
        day.faults.append(f"{day.confirmed} presses were confirmed, and {len(stored)} came back")
    running = bool(stored) and stored[-1] in ("start", "RETRY")
    place = f"Trial {stored.count('start') + (not running)} of {_TRIALS}"
    if (heading, phase) != (place, "interrupted" if running else "ready"):
        day.faults.append(f"expected {place}, and found {heading}, {phase}")
    day.pressed, day.confirmed = stored, len(stored)
    day.interrupted += running


def _press_until_killed(context: BrowserContext, day: Day, rng: random.Random) -> None:
    assert context.browser is not None
    own = context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    page, at_tone = context.pages[0], day.confirmed + rng.randint(1, 6)

    def kill() -> None:
        for process in own["processInfo"]:
            with suppress(ProcessLookupError):
                os.kill(process["id"], signal.SIGKILL)

    timer = Timer(rng.choice([0, rng.uniform(0, 0.3)]), kill)

    def hear(text: str) -> None:
        day.confirmed += text == "tone"
        if text == "tone" and day.confirmed == at_tone:
            timer.start()

    page.on("console", lambda message: hear(message.text))
    try:
        while True:
            running = day.pressed[-1:] in (["start"], ["RETRY"])
            day.pressed.append(rng.choice(["RETRY", "SUCCESS", "FAILURE"]) if running else "start")
            confirmed(page, _KEYS[day.pressed[-1]], after=1)
    except Error as error:
        if day.confirmed < at_tone or error.name == "TimeoutError":
            raise
    timer.join()


def survive(chromium: BrowserType, page_file: Path, folder: Path, kills: int, seed: int) -> Day:
    """Run a day in one browser profile, with that many kills."""
    rng, day = random.Random(seed), Day()
    for life in range(kills + 1):
        context = chromium.launch_persistent_context(
            folder / "profile", executable_path=browsers.find("chromium"), locale="en-US"
        )
        context.add_init_script(INSTRUMENTS + _REPORT_TONES)
        page = context.pages[0]
        page.goto(page_file.as_uri())
        if life == 0:
            begin(page, locked(invented_record(_TRIALS, seed).changed(episodes=None)), folder)
        _inspect(page, day)
        if life < kills:
            _press_until_killed(context, day, rng)
            print(f"kill {life + 1}: {day.confirmed} confirmed", file=sys.stderr)
        with suppress(Error):
            context.close()
    return day


def run(bench: Bench) -> None:
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        day = survive(playwright.chromium, bench.page, Path(folder), _KILLS, bench.seed)
    counts = _KILLS, day.interrupted, day.confirmed, len(day.faults)
    headers = ("Kills", "During a trial", "Presses stored", "Faults")
    table("Killing the browser", headers, [list(map(str, counts))])
    assert not day.faults, day.faults
