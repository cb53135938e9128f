"""What a user does in the page, for the tests."""

import json
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from evalcore.writers.formats import json_bytes

# The browser's own recorder makes the video, so that no encoder has to be installed.
FILM = """async () => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 36 });
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
    const paint = setInterval(() => canvas.getContext("2d").fillRect(0, 0, 9, 9), 30);
    recorder.start();
    setTimeout(() => recorder.stop(), 1500);
    const { data } = await new Promise((resolve) => (recorder.ondataavailable = resolve));
    clearInterval(paint);
    return [...new Uint8Array(await data.arrayBuffer())];
}"""

# A transaction lasts for as long as it has a request, and the page's own wait behind it.
HOLD_STORAGE = """() => new Promise((held) => {
    window.holding = true;
    indexedDB.open("evalcore").onsuccess = ({ target: { result } }) => {
        const rows = result.transaction("rows", "readwrite").objectStore("rows");
        const ask = () => (rows.count().onsuccess = () => (held(), window.holding && ask()));
        ask();
    };
})"""


@contextmanager
def slow_disk(page):
    """Nothing that the page writes is stored until the block ends."""
    page.evaluate(HOLD_STORAGE)
    yield
    page.evaluate("window.holding = false")


def tab(page, name):
    """Go to one of the record's screens."""
    link = page.get_by_role("navigation").get_by_role("link", name=name, exact=True)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")


def home(page):
    page.locator("a.brand").click()
    expect(page.locator("#drafts")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose_file(page, source, name="record.json"):
    """Give the start screen a path, bytes or a record."""
    if not page.locator("#drafts").count():
        home(page)
    if not isinstance(source, Path):
        data = source if isinstance(source, bytes) else json_bytes(source)
        source = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.get_by_label("Open a file").set_input_files(source)


def open_record(page, source):
    """Open a manifest, and wait for it."""
    choose_file(page, source)
    expect(page.locator("#status")).to_be_visible(timeout=60_000)


def field(page, pointer):
    """The control for a JSON pointer; on an episode's screen, "/episode/<field>"."""
    return page.locator(f'[id="f{pointer}"]')


def fill(page, pointer, text):
    """Type into a field and leave it, or choose from its menu."""
    control = field(page, pointer)
    if control.evaluate("element => element.tagName") == "SELECT":
        control.select_option(str(text))
    else:
        control.fill(str(text))
        control.blur()


def download(page, button):
    """Press a button and give the bytes that it downloads."""
    with page.expect_download(timeout=60_000) as started:
        press(page, button)
    return Path(started.value.path()).read_bytes()


def exported(page):
    """The open record, as plain data."""
    tab(page, "Export")
    return json.loads(download(page, "Download JSON"))


def record_trial(page, outcome, recovery=None, safety=None, **typed):
    """Enter one trial in the quick form. Further fields go by their names."""
    expect(page.locator("#quick")).to_be_visible()
    heading = page.locator("h1").text_content()
    for choice in filter(None, (outcome, recovery, safety)):
        page.get_by_role("radio", name=choice, exact=True).check()
    for name, text in typed.items():
        page.locator(f"#new-{name}").fill(str(text))
    press(page, "Record trial")
    expect(page.locator("h1")).not_to_have_text(heading)
