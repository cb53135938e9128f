"""Times the page from opening to usable, beside the same app loaded the stock PyScript way.

The stock way is PyScript's and Pyodide's own files, unchanged: the standard library as source,
micropip installing the wheels at each start, and the app and its templates as source. That needs
a server, so it gets one on this machine and pays nothing for a network.
"""

import hashlib
import json
import shutil
from functools import partial
from pathlib import Path

from playwright.sync_api import Playwright, sync_playwright

from benchmarks.browser import fresh_tab, usable
from benchmarks.harness import Bench, Cost, beside, race
from web.bundle import application, hosting, libraries, page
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


def _start(playwright: Playwright, url: str) -> Cost:
    with fresh_tab(playwright) as tab:
        tab.wait_for_timeout(1000)  # For the browser's own start to end.
        tab.goto(url)
        return Cost(usable(tab))


def run(bench: Bench) -> None:
    with scratch() as folder, hosting.serve(folder) as host, sync_playwright() as playwright:
        build_stock(folder)
        urls = bench.page.as_uri(), f"{host}/index.html"
        costs = race(*(partial(_start, playwright, url) for url in urls), patience_s=25)
    beside("The start", [("Open the page to usable", "Stock PyScript", costs)])
