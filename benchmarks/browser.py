"""The page in Chromium, with a stopwatch inside it."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import psutil
from playwright.sync_api import Locator, Page, Playwright
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from web.bundle import browsers

_STOPWATCH = """
// A message sent from a frame arrives after its paint.
window.painted = () => new Promise((resolve) => {
  const frame = new MessageChannel();
  frame.port1.onmessage = () => resolve(performance.now() / 1000);
  requestAnimationFrame(() => frame.port2.postMessage(0));
});
window.drawn = (selector) => new Promise((resolve) => {
  new MutationObserver((changes, observer) => {
    const inApp = changes.some(({ target }) => target.closest("#app") || target.matches("html"));
    if (!inApp || document.querySelector("dialog[open]")) return;
    if (!document.querySelector(selector)) return;
    observer.disconnect();
    resolve(painted());
  }).observe(document.documentElement ?? document, {
    subtree: true, attributes: true, childList: true,
  });
});
window.arm = (selector) => {
  window.timed = new Promise((resolve) => {
    const begin = ({ timeStamp }) => resolve(drawn(selector).then((end) => end - timeStamp / 1000));
    for (const type of ["click", "change", "keydown"]) {
      addEventListener(type, begin, { capture: true, once: true });
    }
  });
};
window.usable = new Promise((resolve) => {
  new MutationObserver(() => resolve(painted()))
    .observe(document, { subtree: true, attributeFilter: ["data-ready"] });
});
"""
_PROBLEM = ".notice.error"


@contextmanager
def fresh_tab(playwright: Playwright, script: str = "") -> Iterator[Page]:
    """A browser of its own with a profile on disk: without one, IndexedDB stays in memory."""
    with (
        TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(
            profile,
            executable_path=browsers.find("chromium"),
            viewport={"width": 1366, "height": 768},
            locale="en-US",
        ) as context,
    ):
        context.set_default_timeout(60_000)
        context.add_init_script(_STOPWATCH + script)
        yield context.pages[0]


def usable(tab: Page) -> float:
    """The seconds from the start of the last navigation until the app was ready and painted."""
    try:
        tab.wait_for_selector("html[data-ready]", state="attached")
    except PlaywrightTimeout:
        shown = " ".join(tab.inner_text("body").split())
        raise RuntimeError(f"{tab.url} did not start. It shows: {shown}") from None
    return float(tab.evaluate("() => usable"))


def timed(tab: Page, act: Callable[[], object], until: str) -> float:
    """The seconds from the user's click, choice or key to the frame that shows `until`."""
    if tab.locator('[data-click="navigation.dismiss"]').count():
        tab.click('[data-click="navigation.dismiss"]')  # Or its going would stop the watch.
        tab.wait_for_selector('[data-click="navigation.dismiss"]', state="detached")
    tab.evaluate("(selector) => arm(selector)", f"{until}, {_PROBLEM}")
    tab.wait_for_timeout(random.uniform(0, 17))  # At any point between two frames.
    act()
    seconds = float(tab.evaluate("() => timed"))
    if problems := tab.locator(_PROBLEM).all_inner_texts():
        raise RuntimeError(problems[0])
    return seconds


def button(tab: Page, name: str) -> Locator:
    """The button with that text."""
    return tab.get_by_role("button", name=name, exact=True)


def go(tab: Page, screen: str) -> float:
    """Follow the first link to a screen, and give the seconds."""
    link = tab.locator(f'a[href$="/{screen}"]').first
    return timed(tab, link.click, f'main[id$="-{screen}"]')


def choose(tab: Page, file: str | Path, until: str = "#status") -> float:
    """Give the start screen a file, and give the seconds."""
    return timed(tab, lambda: tab.get_by_label("Open a file").set_input_files(file), until)


@contextmanager
def peak_of(tab: Page) -> Iterator[Callable[[], float]]:
    """Watch the tab's process. What this gives returns the most MB since it was last called."""
    assert tab.context.browser is not None
    listed = tab.context.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
    own = [psutil.Process(p["id"]) for p in listed["processInfo"] if p["type"] == "renderer"]
    samples: list[float] = []
    over = Event()

    def sample() -> None:
        samples.append(max(each.memory_info().rss for each in own if each.is_running()) / 2**20)

    def watch() -> None:
        while not over.wait(0.05):
            sample()

    def peak() -> float:
        sample()
        most, samples[:] = max(samples), []
        return most

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        over.set()
        watcher.join()
