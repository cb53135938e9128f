"""One edit in the page, from the key to its result stored and painted, at 10 episodes and at most.

The sizes take turns, so that other load slows them alike.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import button, choose, fresh_tab, go, timed
from benchmarks.harness import Bench, spread

_ROUNDS = 20


def _trial(tab: Page, _number: int) -> float:
    tab.get_by_role("radio", name="Success", exact=True).check()
    return timed(tab, button(tab, "Record trial").click, ".notice")


def _retype(pointer: str, tab: Page, number: int) -> float:
    selector, text = f'[id="f{pointer}"]', str(number + 1)
    tab.fill(selector, text)
    return timed(tab, partial(tab.press, selector, "Tab"), f'{selector}[value="{text}"]')


def _to_episode(tab: Page) -> None:
    go(tab, "episodes")
    timed(tab, tab.locator("a.trial").first.click, 'main[id$="-episode"]')


_EDITS: dict[str, tuple[Callable[[Page], object], Callable[[Page, int], float]]] = {
    "A trial in the quick form": (partial(go, screen="record"), _trial),
    "An episode's duration": (_to_episode, partial(_retype, "/episode/durationS")),
    "The run's title": (partial(go, screen="plan"), partial(_retype, "/run/title")),
}


def run(bench: Bench) -> None:
    sizes, times = (10, bench.most), {}
    with sync_playwright() as playwright, ExitStack() as stack:
        tabs = [stack.enter_context(fresh_tab(playwright)) for _size in sizes]
        for tab, size in zip(tabs, sizes, strict=True):
            tab.goto(bench.page.as_uri())
            choose(tab, bench.file("record.json", size))
        tabs[-1].wait_for_timeout(3000)  # The user reads the results.
        for name, (arrive, edit) in _EDITS.items():
            for tab in tabs:
                arrive(tab)
            rounds = [[edit(tab, number) for tab in tabs] for number in range(_ROUNDS)]
            times[name] = [list(some) for some in zip(*rounds, strict=True)]
    spread("An edit", sizes, times)
