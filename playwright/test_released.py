"""A browser's storage as the first format left it."""

import json

from playwright.sync_api import expect

from driving import exported
from making import CASES

FIRST = CASES / "released" / "1"
ROWS = (FIRST / "day.evalcore-draft.jsonl").read_text(encoding="utf-8").splitlines()
# By the browser's own calls, so that a change to the page's storage code cannot move both sides.
STORE = """async (rows) => {
  await new Promise((done) => (indexedDB.deleteDatabase("evalcore").onsuccess = done));
  const request = indexedDB.open("evalcore", 1);
  request.onupgradeneeded = () => {
    const names = ["drafts", "rows", "settings"];
    const [drafts, stored] = names.map((name) => request.result.createObjectStore(name));
    const meta = { id: "d-1", filed: 0, title: "Stored day", run: "cube-2027-01", episodes: 11,
                   unfiled: 11, changed: "2027-01-02T10:00:00+08:00" };
    drafts.put(JSON.stringify(meta), "d-1");
    rows.forEach((row, number) => stored.put(row, ["d-1", number]));
  };
  await new Promise((done) => (request.onsuccess = done));
  request.result.close();
}"""


def open_stored(app, ready, rows):
    app.evaluate(STORE, rows)
    app.reload()
    ready(app)
    app.get_by_role("link", name="Stored day").click()


def test_a_stored_draft_opens_whole(app, ready):
    open_stored(app, ready, ROWS)
    assert exported(app) == json.loads((FIRST / "day.json").read_bytes())


def test_a_draft_of_a_newer_format_is_refused_and_left_untouched(app, ready):
    rows = [ROWS[0].replace("evalcore/1", "evalcore/2"), *ROWS[1:]]
    open_stored(app, ready, rows)
    expect(app.get_by_role("alert")).to_contain_text("newer format")
    assert app.evaluate("() => browser.storage.rows('d-1')") == "\n".join(rows)
