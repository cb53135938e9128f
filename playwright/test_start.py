"""The one file starts anywhere, sends nothing, and gives the drafts back when it cannot start."""

import json
import re

import pytest
from playwright.sync_api import expect

from web.bundle import catalogs, hosting

NO_WASM = "delete globalThis.WebAssembly"
ROWS = ['{"op":"first"}', '{"op":"第二"}']
STORE_DRAFT = """async (rows) => {
    const meta = JSON.stringify({ id: "d1", title: "<b>Towel</b> run" });
    for (const [n, row] of rows.entries()) await browser.storage.append("d1", n, row, meta);
}"""


def copy_with(page_file, folder, change):
    path = folder / "copy.html"
    path.write_bytes(change(page_file.read_bytes()))
    return path.as_uri()


def test_python_replaces_the_shell_and_leaves_only_our_database(app):
    expect(app.locator(".shell [data-shell]")).to_have_count(0)
    expect(app.locator("#app")).not_to_be_empty()
    assert {each["name"] for each in app.evaluate("indexedDB.databases()")} <= {"evalcore"}


def test_the_file_is_under_16_mb(page_file):
    assert page_file.stat().st_size < 16_000_000


def test_it_starts_from_a_static_host(open_app, page_file):
    with hosting.serve(page_file.parent) as host:
        page = open_app(f"{host}/{page_file.name}")
    assert page.evaluate("browser.page.source().length") == page_file.stat().st_size


def test_it_starts_in_firefox(firefox, page_file):
    assert firefox.execute_script("return browser.page.source().length") == page_file.stat().st_size


def test_it_starts_where_storage_is_refused(open_app):
    refusal = "indexedDB.open = () => { throw new DOMException('Refused', 'SecurityError'); }"
    page = open_app(init_script=refusal)
    assert page.evaluate("browser.storage.drafts().catch((error) => error.name)") == "SecurityError"


def test_the_page_gives_back_its_own_file(app, page_file):
    with app.expect_download() as saved:
        app.evaluate("""() => Object.assign(document.createElement("a"), {
            href: URL.createObjectURL(new Blob([browser.page.source()])), download: "page.html",
        }).click()""")
    assert saved.value.path().read_bytes() == page_file.read_bytes()


def test_the_policy_stops_requests(open_app, page_file, problems):
    with hosting.serve(page_file.parent) as host:
        page = open_app(f"{host}/{page_file.name}")
        outcome = page.evaluate("fetch(location.href).then(() => 'sent', () => 'refused')")
    assert outcome == "refused"
    assert any("Content Security Policy" in problem for problem in problems)
    problems.clear()


def test_markup_that_gets_into_the_page_runs_neither_javascript_nor_python(app, python, problems):
    app.evaluate("""document.body.insertAdjacentHTML("beforeend", `
        <button id="planted" onclick="window.ran = true">x</button>
        <script type="py">import js; js.ran = True</script>`)""")
    app.locator("#planted").dispatch_event("click")
    assert not python(app, "import asyncio, js; await asyncio.sleep(0.2); hasattr(js, 'ran')")
    assert any("Content Security Policy" in problem for problem in problems)
    problems.clear()


def test_python_does_not_switch_stacks_which_can_crash_the_tab(app, python):
    assert python(app, "from pyodide.ffi import can_run_sync; can_run_sync()") is False


def test_each_start_has_its_own_randomness(open_app, python):
    draw = "import random, uuid; f'{random.random()} {uuid.uuid4()}'"
    first, second = (set(python(open_app(), draw).split()) for _ in range(2))
    assert not first & second


def test_python_has_this_computers_clock_and_time_zone(open_app, python):
    page = open_app(timezone_id="Europe/Berlin", locale="de-DE")
    zone = """
from datetime import datetime
import time
f"{datetime(2030, 7, 1).astimezone():%z %Z} {time.timezone} {time.altzone}"
"""
    assert python(page, zone) == "+0200 UTC+0200 -3600 -7200"
    assert python(page, "import time; time.time()") == pytest.approx(
        page.evaluate("Date.now() / 1000"), abs=10
    )


def test_the_readers_libraries_load_only_when_imported(app, python):
    loaded = "import sys; 'python_calamine' in sys.modules or 'charset_normalizer' in sys.modules"
    assert not python(app, loaded)
    use = """
import io, sqlite3, charset_normalizer, dateutil.parser, python_calamine
try:
    python_calamine.load_workbook(io.BytesIO(b"no workbook"))
except python_calamine.CalamineError:
    text = charset_normalizer.from_bytes("成功".encode("utf-16")).best()
    (number,) = sqlite3.connect(":memory:").execute("select 6 * 7").fetchone()
f"{text} {number} {dateutil.parser.parse('3 May 2030').date()}"
"""
    assert python(app, use) == "成功 42 2030-05-03"


def test_every_module_that_ships_can_be_imported(app, python):
    load_all = """
import importlib, pkgutil, evalcore, web
modules = [
    importlib.import_module(module.name).__name__
    for package in (evalcore, web)
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    if not module.name.endswith("__main__")
]
" ".join(modules)
"""
    modules = python(app, load_all).split()
    assert {"web.main", "evalcore.templating"} <= set(modules)
    assert not {"evalcore.cli", "web.bundle"} & set(modules)


def test_templates_are_not_compiled_in_the_page(app, python):
    loaders = """
from evalcore.templating import environment
" ".join(type(loader).__name__ for loader in environment("web").loader.loaders)
"""
    assert python(app, loaders) == "ModuleLoader ModuleLoader"


def test_the_schema_is_the_same_as_outside_the_page(app, python):
    code = "from evalcore.record.manifest import Record; schema = Record.model_json_schema()"
    outside = {}
    exec(code, outside)
    assert json.loads(python(app, f"{code}; import json; json.dumps(schema)")) == outside["schema"]


def test_the_licences_are_inside(app):
    text = app.evaluate("document.getElementById('licences').content.textContent")
    for name in ("pyodide", "@pyscript/core", "pydantic_core", "jinja2", "python_calamine"):
        assert re.search(rf"{name} \d", text)
    assert "Mozilla Public License Version 2.0" in text
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in text


@pytest.mark.parametrize("language", ["en", "de", "es", "zh-TW"])
def test_the_shell_shows_before_python_in_the_readers_language(open_app, language):
    never_unpacks = "Worker.prototype.postMessage = () => {}"
    page = open_app(init_script=never_unpacks, wait=False, locale=language)
    available = catalogs.compile_all()
    if language not in available:
        pytest.skip(f"There is no catalog for {language}.")
    expect(page.get_by_role("heading")).to_have_text("evalcore")
    expect(page.get_by_role("status")).to_have_text(available[language].gettext("Starting…"))


def test_without_webassembly_it_says_so_and_offers_the_drafts(open_app):
    page = open_app(init_script=NO_WASM, wait=False)
    page.evaluate(STORE_DRAFT, ROWS)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("needs WebAssembly")
    with page.expect_download() as saved:
        page.get_by_role("link", name="<b>Towel</b> run").click()
    assert saved.value.suggested_filename.endswith(" run.evalcore-draft.jsonl")
    assert saved.value.path().read_text(encoding="utf-8").split("\n") == ROWS


@pytest.mark.parametrize("kept", [0.05, 0.5, 0.999])
def test_a_file_cut_short_says_so(open_app, page_file, tmp_path, kept):
    url = copy_with(page_file, tmp_path, lambda html: html[: int(len(html) * kept)])
    expect(open_app(url, wait=False).get_by_role("alert")).to_contain_text("incomplete or damaged")


def test_one_changed_character_is_noticed(open_app, page_file, tmp_path, problems):
    def damage(html):
        place = html.index(b'data-part="memory"') + 500_000
        return html[:place] + (b"B" if html[place] == ord("A") else b"A") + html[place + 1 :]

    page = open_app(copy_with(page_file, tmp_path, damage), wait=False)
    expect(page.get_by_role("alert")).to_contain_text("incomplete or damaged", timeout=30_000)
    problems.clear()


def test_an_exception_at_the_start_is_shown(open_app, page_file, tmp_path, problems):
    url = copy_with(page_file, tmp_path, lambda html: html.replace(b"await start()", b"1 / 0"))
    page = open_app(url, wait=False)
    expect(page.get_by_role("alert")).to_contain_text("An error stopped", timeout=30_000)
    expect(page.locator("details")).to_contain_text("ZeroDivisionError")
    problems.clear()


def test_it_starts_after_its_line_endings_are_changed(open_app, page_file, tmp_path):
    page = open_app(copy_with(page_file, tmp_path, lambda html: html.replace(b"\n", b"\r\n")))
    assert page.evaluate("browser.page.source().length") == page_file.stat().st_size
