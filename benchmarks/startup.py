"""Times the page from opening to usable, beside the same app loaded the stock PyScript way.

The stock way is PyScript's and Pyodide's own files, unchanged: the standard library as source,
micropip installing the wheels at each start, and the app and its templates as source. That needs
a server, so it gets one on this machine and pays nothing for a network.

    .venv/bin/python -m benchmarks.startup
"""

import argparse
import hashlib
import json
import shutil
import statistics
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from web.bundle import application, browsers, hosting, libraries, page
from web.bundle.workspace import NODE_MODULES, ROOT, scratch

STOCK_PAGE = """<!DOCTYPE html>
<meta charset="utf-8">
<style>{styles}</style>
<script type="importmap">{{"imports": {{"idiomorph": "./idiomorph.js"}}}}</script>
<script type="module">{modules}</script>
<script type="module" src="pyscript/core.js"></script>
<div id="app"></div>
<py-config>{config}</py-config>
<script type="py">from web.main import start; await start()</script>
"""

STOPWATCH = """
window.usable = new Promise((resolve) => {
  new MutationObserver(() => resolve(performance.now() / 1000))
    .observe(document, { subtree: true, attributeFilter: ["data-ready"] });
});
"""


def build_stock(folder: Path) -> None:
    """Lay out a site with the app as PyScript's manual has it."""
    shutil.copytree(NODE_MODULES / "@pyscript/core/dist", folder / "pyscript")
    shutil.copytree(NODE_MODULES / "pyodide", folder / "pyodide")
    shutil.copy(NODE_MODULES / "idiomorph/dist/idiomorph.esm.js", folder / "idiomorph.js")
    shutil.copytree(ROOT / "web/js", folder / "js")
    shutil.copytree(libraries.prepare() / "wheels", folder / "wheels")
    application.copy_sources(folder / "app")
    shutil.make_archive(str(folder / "app"), "zip", folder / "app")
    _offer_micropip(folder)

    names = sorted(file.stem for file in folder.glob("js/*.js") if file.stem != "boot")
    modules = "".join(f'import * as m{n} from "./js/{name}.js";' for n, name in enumerate(names))
    members = ", ".join(f'"{name}": m{n}' for n, name in enumerate(names))
    config = {
        "interpreter": "./pyodide/pyodide.mjs",
        "packages": [f"./wheels/{wheel.name}" for wheel in sorted(folder.glob("wheels/*.whl"))],
        "files": {"./app.zip": "./*"},
    }
    html = STOCK_PAGE.format(
        styles=page.styles(),
        modules=f"{modules} globalThis.browser = {{{members}}};",
        config=json.dumps(config),
    )
    (folder / "index.html").write_text(html, encoding="utf-8")


def _offer_micropip(folder: Path) -> None:
    """Pyodide from npm comes without packages, so its index is cut down to our micropip."""
    (wheel,) = folder.glob("wheels/micropip-*.whl")
    index = folder / "pyodide/pyodide-lock.json"
    lock = json.loads(index.read_bytes())
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    entry = lock["packages"]["micropip"] | {"file_name": wheel.name, "sha256": digest}
    index.write_text(json.dumps(lock | {"packages": {"micropip": entry}}))
    shutil.move(wheel, folder / "pyodide")


def seconds_to_usable(browser: Browser, url: str) -> float:
    """From the start of the navigation until the app says that it is ready, in a clean profile."""
    with browser.new_context() as profile:
        tab = profile.new_page()
        tab.add_init_script(STOPWATCH)
        tab.goto(url)
        tab.wait_for_selector("html[data-ready]", state="attached", timeout=120_000)
        return float(tab.evaluate("usable"))


def measure(rounds: int) -> dict[str, list[float]]:
    """The seconds of each start. The two take turns, so that other load falls on both alike."""
    with scratch() as folder, hosting.serve(folder) as host, sync_playwright() as playwright:
        (folder / "evalcore.html").write_bytes(page.build())
        build_stock(folder)
        urls = {"evalcore": (folder / "evalcore.html").as_uri(), "stock": f"{host}/index.html"}
        times: dict[str, list[float]] = {name: [] for name in urls}
        with browsers.launch_chromium(playwright) as browser:
            for _ in range(rounds):
                for name, url in urls.items():
                    times[name].append(seconds_to_usable(browser, url))
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the page from opening to usable.")
    parser.add_argument("--rounds", type=int, default=7)
    times = measure(parser.parse_args().rounds)
    medians = {name: statistics.median(each) for name, each in times.items()}
    for name, each in times.items():
        print(f"{name:9} median {medians[name]:.2f} s ({min(each):.2f} to {max(each):.2f})")
    print(f"evalcore is usable {medians['stock'] / medians['evalcore']:.1f}× as fast")


if __name__ == "__main__":
    main()
