"""A key press on the Record screen, from the key to its result stored and painted.

The page draws a press only once it is stored, so the frame that shows it ends the time. Each
record has a schedule as long as itself, already run through the real ledger, so that its history
has two operations for each episode. The sizes take turns, so other load slows them alike.
"""

import random
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import fresh_tab, peak_of, timed
from benchmarks.harness import Bench, memory, spread
from benchmarks.inputs import invented_record
from benchmarks.operating import INSTRUMENTS, begin, locked, strike
from evalcore.cell.desk import Desk, Step
from evalcore.history.ledger import Ledger, Stamp
from evalcore.record import Record

_WARM_UP, _TRIALS = 5, 50
_PRESSES = {"Space": "#cell[data-phase=running]", "KeyS": "#cell:not([data-phase=running])"}


def _day_so_far(episodes: int, more: int, seed: int) -> Record:
    """A record with that many scheduled trials done, and `more` to run."""
    ledger = Ledger(locked(invented_record(episodes + more + 10, seed).changed(episodes=None)))
    desk, rng, stamp = Desk(ledger), random.Random(seed), Stamp("operator 1", None)

    def commit(step: Step | None) -> None:
        assert step is not None
        ledger.commit(step.edits, stamp, kind=step.kind)

    for number in range(episodes):
        verdict = rng.choice(["success", "success", "failure", "timeout"])
        commit(desk.start(number * 60, f"e{number}", None, stamp.by))
        commit(desk.press(verdict, number * 60 + rng.uniform(5, 55)))
    return ledger.record


def _trial(tab: Page) -> list[float]:
    return [timed(tab, partial(strike, tab, key), shown) for key, shown in _PRESSES.items()]


def run(bench: Bench) -> None:
    sizes = 10, *bench.sizes[1:]
    with sync_playwright() as playwright, ExitStack() as stack:
        tabs = [stack.enter_context(fresh_tab(playwright, INSTRUMENTS)) for _size in sizes]
        for tab, size in zip(tabs, sizes, strict=True):
            tab.goto(bench.page.as_uri())
            begin(tab, _day_so_far(size, _WARM_UP + _TRIALS, bench.seed), Path.cwd())
        rounds = [list(map(_trial, tabs)) for _round in range(_WARM_UP + _TRIALS)][_WARM_UP:]
        with peak_of(tabs[-1]) as peak:
            megabytes = peak()
    times = [[press for trial in some for press in trial] for some in zip(*rounds, strict=True)]
    spread("A press", sizes, {"Start or verdict": times})
    print(f"The tab with {sizes[-1]:,} such episodes holds {memory(megabytes)}.\n")
