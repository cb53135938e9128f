"""Times a key press on the Record screen, from the key to its result stored and painted.

The page draws a press only once it is stored, so the frame that shows it ends the time. Each
record has a schedule as long as itself, already run through the real ledger, so that its history
has two operations for each episode. The sizes take turns, so other load slows them alike.

    .venv/bin/python -m benchmarks.press
"""

import argparse
import random
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.inputs import fresh_seed, invented_record
from benchmarks.operating import INSTRUMENTS, begin, locked, strike
from evalcore.cell.desk import Desk, Step
from evalcore.history.ledger import Ledger, Stamp
from evalcore.record import Record
from web.bundle import browsers, environment

SIZES = (10, 10_000, 100_000)
_MOST_RATIO, _MOST_MS = 1.5, 3 * 1000 / 60
_WARM_UP = 10

_ARM = """() => {
  const cell = document.getElementById("cell");
  window.timed = new Promise((resolve) => {
    addEventListener("keydown", ({ timeStamp }) => {
      new MutationObserver((_, observer) => {
        observer.disconnect();
        const frame = new MessageChannel();  // A message sent from a frame arrives after its paint.
        frame.port1.onmessage = () => resolve(performance.now() - timeStamp);
        requestAnimationFrame(() => frame.port2.postMessage(0));
      }).observe(cell, { attributeFilter: ["data-phase"] });
    }, { once: true });
  });
}"""


def day_so_far(episodes: int, more: int, seed: int) -> Record:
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


def _timed_press(page: Page, key: str) -> float:
    page.evaluate(_ARM)
    page.wait_for_timeout(random.uniform(0, 17))  # At any point between two frames.
    strike(page, key)
    return float(page.evaluate("() => timed"))


def measure(page_file: Path, sizes: list[int], trials: int, seed: int) -> dict[int, list[float]]:
    """The milliseconds of each press, by the size of the record."""
    times: dict[int, list[float]] = {size: [] for size in sizes}
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        pages = {}
        for size in sizes:
            # A profile on disk: without one, IndexedDB stays in memory.
            context = playwright.chromium.launch_persistent_context(
                Path(folder, str(size)),
                executable_path=browsers.find("chromium"),
                viewport={"width": 1366, "height": 768},
                locale="en-US",
            )
            context.set_default_timeout(600_000)
            context.add_init_script(INSTRUMENTS)
            page = pages[size] = context.pages[0]
            page.goto(page_file.as_uri())
            begin(page, day_so_far(size, _WARM_UP + trials, seed), Path(folder))
        for _trial in range(_WARM_UP + trials):
            for size, page in pages.items():
                times[size] += [_timed_press(page, key) for key in ("Space", "KeyS")]
    return {size: some[2 * _WARM_UP :] for size, some in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=list(SIZES))
    parser.add_argument("--trials", type=int, default=100, help="of two presses each")
    parser.add_argument("--page", type=Path, default=environment.PAGE)
    args = parser.parse_args()
    times = measure(args.page.resolve(), args.sizes, args.trials, fresh_seed())
    p95 = {size: statistics.quantiles(some, n=20)[-1] for size, some in times.items()}
    print("episodes  median ms  p95 ms  max ms  p95 ratio")
    for size, some in times.items():
        median, ratio = statistics.median(some), p95[size] / p95[args.sizes[0]]
        print(f"{size:8}  {median:9.1f}  {p95[size]:6.1f}  {max(some):6.1f}  {ratio:9.2f}")
    met = max(p95.values()) <= min(_MOST_MS, _MOST_RATIO * p95[args.sizes[0]])
    print(f"Within {_MOST_RATIO}x and three frames ({_MOST_MS:.0f} ms): {'yes' if met else 'no'}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
