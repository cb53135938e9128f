"""Hashing, archives and telemetry beside the tools that a lab would use instead.

The videos are sparse files, so the figures are of the programs and not of the disk.
"""

import random
import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.browser import button, choose, fresh_tab, go, peak_of, timed
from benchmarks.harness import (
    Bench,
    Race,
    beside,
    command,
    duration,
    memory,
    process,
    python,
    race,
    table,
)
from benchmarks.inputs import invented_record
from evalcore import save
from web.bundle.workspace import scratch

_BAGIT = f"{sys.executable} -m bagit --quiet"
_STORE = """import pathlib, zipfile
with zipfile.ZipFile("theirs.zip", "w") as archive:
    for path in pathlib.Path("bag").rglob("*"):
        archive.write(path)"""
_BAG = f"cp -rl videos bag && {_BAGIT} --sha256 bag && {sys.executable} -c '{_STORE}' && rm -r bag"
_UNBAG = f"{sys.executable} -m zipfile -e run.zip out && {_BAGIT} --validate out/* && rm -r out"
_WORST = """import glob, pandas
print([pandas.read_csv(name)["wrist force"].max() > 30 for name in glob.glob("cell/*.csv")])"""
_VIDEOS = 4


def _videos(gigabytes: float) -> None:
    """Sparse files that differ, named after the first episodes."""
    Path("videos").mkdir()
    for number in range(1, _VIDEOS + 1):
        with Path(f"videos/e{number}.mp4").open("wb") as file:
            file.write(bytes([number]))
            file.truncate(int(gigabytes * 2**30 / _VIDEOS))


def _hashing() -> Iterator[Race]:
    for work, line, peer, script in (
        ("`attach`", "attach bare.json videos -o run.json", "sha256sum", "sha256sum videos/*"),
        ("Archive", "export run.json -o run.zip --evidence videos", "bagit, zip", _BAG),
        ("`verify` it", "verify run.zip", "unzip, bagit", _UNBAG),
    ):
        yield work, peer, race(command(line), process("sh", "-c", script))


def _in_the_page(page: Path) -> list[str]:
    with sync_playwright() as playwright, fresh_tab(playwright) as tab:
        tab.goto(page.as_uri())
        choose(tab, "bare.json")
        go(tab, "episodes")
        tab.get_by_role("link", name="Evidence", exact=True).click()
        tab.get_by_label("Open the evidence folder").set_input_files("videos")
        tab.locator("#ready").wait_for()
        with peak_of(tab) as peak:
            before = peak()
            seconds = timed(tab, button(tab, "Attach them").click, "main:not(:has(#ready))")
            return [duration(seconds), memory(before), memory(peak())]


def videos(bench: Bench, gigabytes: float) -> None:
    """Time the work on that much video, by the command and in the page."""
    page = bench.page
    with scratch() as folder, chdir(folder):
        save(invented_record(_VIDEOS, bench.seed), "bare.json")
        _videos(gigabytes)
        beside(f"{gigabytes} GB of video in {_VIDEOS} files", _hashing())
        table("Attaching it in the page", ("Time", "Memory before", "Peak"), [_in_the_page(page)])


def run(bench: Bench) -> None:
    videos(bench, 0.25)
    rng = random.Random(bench.seed)
    Path("cell").mkdir()
    for number in range(1, 21):
        rows = (f"{n / 100},{rng.uniform(0, 29):.3f},{rng.random():.4f}\n" for n in range(6000))
        Path(f"cell/e{number}.csv").write_text("t,wrist force,speed\n" + "".join(rows))
    costs = race(command(f"telemetry {bench.file('record.json', 20)} cell"), python("-c", _WORST))
    beside("Telemetry", [("20 files of 6,000 rows", "pandas", costs)])
