"""The built page, opened from its file in real browsers."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from web.bundle import browsers, environment

WIDTH, HEIGHT = 1366, 768
START_SECONDS = 60
STARTED = "html[data-ready], html[data-failed]"
PATIENCE_MS = 15_000

expect.set_options(timeout=PATIENCE_MS)


def wait_until_ready(page):
    root = page.wait_for_selector(STARTED, state="attached", timeout=START_SECONDS * 1000)
    assert root.get_attribute("data-ready"), page.locator("#app").text_content()


@pytest.fixture
def ready():
    """`ready(page)` waits until Python is up, as after a reload."""
    return wait_until_ready


@pytest.fixture
def python():
    """`python(page, code)` runs code in the page's interpreter and gives its last expression."""
    script = """async (code) => {
        const { interpreter } = await globalThis[Symbol.for("@pyscript/core")].whenDefined("py");
        return interpreter.runPythonAsync(code, { globals: interpreter.toPy({}) });
    }"""
    return lambda page, code: page.evaluate(script, code)


@pytest.fixture(scope="session")
def page_file():
    path = Path(os.environ.get("EVALCORE_PAGE", environment.PAGE)).resolve()
    if not path.exists():
        pytest.fail(f"{path} does not exist. Run `python build.py --no-open`.")
    return path


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        browser = browsers.launch_chromium(playwright)
        yield browser
        browser.close()


@pytest.fixture
def problems():
    """Every network request, uncaught error and console error. Any left fails the test."""
    seen = []
    yield seen
    assert seen == []


@pytest.fixture
def open_app(chromium, page_file, problems):
    """Open the page in a clean profile. Other options, such as `locale`, are Playwright's."""
    profiles = []

    def open_page(url=None, *, init_script=None, wait=True, **options):
        url = url or page_file.as_uri()

        def on_request(request):
            own = request.url.partition("#")[0] == url.partition("#")[0]
            if not own and not request.url.startswith(("blob:", "data:")):
                problems.append(f"request: {request.url}")

        def on_console(message):
            if message.type == "error":  # Also a request that the page's policy refused.
                problems.append(f"console: {message.text}")

        defaults = {"viewport": {"width": WIDTH, "height": HEIGHT}, "locale": "en-US"}
        profile = chromium.new_context(**defaults | options)
        profiles.append(profile)
        profile.set_default_timeout(PATIENCE_MS)
        profile.on("request", on_request)
        profile.on("console", on_console)
        profile.on("weberror", lambda event: problems.append(f"error: {event.error}"))
        if init_script:
            profile.add_init_script(init_script)
        page = profile.new_page()
        page.goto(url, timeout=START_SECONDS * 1000)
        if wait:
            wait_until_ready(page)
        return page

    yield open_page
    for profile in profiles:
        profile.close()


@pytest.fixture
def app(open_app):
    """The page, ready, in a clean profile."""
    return open_app()


@pytest.fixture
def firefox(page_file, tmp_path):
    """A Selenium driver on the ready page. Downloads go to `tmp_path`."""
    binary, geckodriver = browsers.find("firefox"), browsers.find("geckodriver")
    if not (binary and geckodriver):
        pytest.skip("Firefox and geckodriver are not both installed.")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    # As users have it: the driver would let all local files share one storage.
    options.set_preference("security.fileuri.strict_origin_policy", True)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(WIDTH, HEIGHT)
        driver.get(page_file.as_uri())
        root = WebDriverWait(driver, START_SECONDS, poll_frequency=0.1).until(
            lambda _: driver.find_element("css selector", STARTED)
        )
        assert root.get_attribute("data-ready"), driver.find_element("id", "app").text
        yield driver
