"""An operator at the two-press screen, for the benchmarks and the browser tests."""

import json
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from evalcore.cell.milestones import default_schedule, lock
from evalcore.history.ledger import Ledger, Stamp
from evalcore.record import Record
from evalcore.writers.formats import json_bytes

INSTRUMENTS = """
// `skip(seconds)` moves the page's clock on, so that nobody waits for a trial to run.
let skipped = 0;
window.skip = (seconds) => (skipped += seconds * 1000);
const now = performance.now.bind(performance);
performance.now = () => now() + skipped;
const stamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
Object.defineProperty(Event.prototype, "timeStamp", {
  get() { return stamp.call(this) + skipped; },
});

// `tones` lists what was played, each tone as its notes. `onTone` is called as one begins.
window.tones = [];
let notes;
window.OscillatorNode = class extends OscillatorNode {
  constructor(context, options) {
    super(context, options);
    if (!notes) {
      tones.push((notes = []));
      queueMicrotask(() => (notes = undefined));
      window.onTone?.();
    }
    notes.push(options.frequency);
  }
};
"""


def locked(record: Record) -> Record:
    """The record with its plan locked and scheduled."""
    ledger = Ledger(record)
    lock(ledger, Stamp("lead", None), default_schedule(record), 1)
    return ledger.record


def begin(page: Page, record: Record, folder: Path) -> None:
    """Open a locked record from the start screen, and go to its trials."""
    file = folder / "day.json"
    file.write_bytes(json_bytes(record))
    page.get_by_label("Open a file").set_input_files(file)
    page.get_by_role("navigation").get_by_role("link", name="Record", exact=True).click()
    page.wait_for_selector("#cell")


def strike(page: Page, key: str, after: float = 5) -> None:
    """Press a key some seconds after the last."""
    page.evaluate("(seconds) => skip(seconds)", after)
    page.keyboard.press(key)


def confirmed(page: Page, *keys: str, after: float = 5) -> None:
    """Press each key and wait for its tone."""
    for key in keys:
        heard = page.evaluate("(seconds) => (skip(seconds), tones.length)", after)
        page.keyboard.press(key)
        page.wait_for_function("(heard) => tones.length > heard", arg=heard)


def downloaded(page: Page) -> dict[str, Any]:
    """The record, through the one-key download."""
    with page.expect_download() as started:
        strike(page, "KeyB")
    record: dict[str, Any] = json.loads(started.value.path().read_bytes())
    return record
