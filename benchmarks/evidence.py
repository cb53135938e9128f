"""Times hashing, archives, telemetry and latency beside the tools that a lab would use instead.

    .venv/bin/python -m benchmarks.evidence [--gigabytes 4] [--page evalcore/page.html]

The videos are sparse files, so the figures are of the programs and not of the disk.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.inputs import fresh_seed, invented_record
from evalcore import save
from web.bundle.browsers import launch_chromium

EVALCORE = f"{sys.executable} -m evalcore"
BAGIT = f"{sys.executable} -m bagit --quiet"
ZIP = f"{sys.executable} -m zipfile"
STORE = """import pathlib, zipfile
with zipfile.ZipFile("theirs.zip", "w") as archive:
    for path in pathlib.Path("bag").rglob("*"):
        archive.write(path)"""
PANDAS_WORST = """import glob, pandas
print([pandas.read_csv(name)["wrist force"].max() > 30 for name in glob.glob("cell/*.csv")])"""
PANDAS_PERCENTILES = """import pandas
calls = pandas.read_csv("calls.csv").latency_ms
print(calls.quantile([0.5, 0.95, 0.99]), (calls > 100).mean())"""


def timed(command: str) -> tuple[float, float]:
    """A shell command's seconds, and its peak memory in MB or, if that is more, this process's."""
    start = time.perf_counter()
    process = subprocess.Popen(command, shell=True, stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} ended with {process.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def compare(work: str, ours: str, peers: dict[str, str]) -> None:
    """Run our command and each peer's, and print the ratios."""
    seconds, megabytes = timed(f"{EVALCORE} {ours}")
    print(f"{work}: {seconds:.2f} s, {megabytes:.0f} MB")
    for name, command in peers.items():
        theirs, memory = timed(command)
        print(f"    {name}: {theirs:.2f} s, {memory:.0f} MB; evalcore is {theirs / seconds:.1f}×")


def videos(folder: Path, count: int, gigabytes: float) -> None:
    """Sparse files that differ, named after the first episodes."""
    folder.mkdir()
    for number in range(1, count + 1):
        with (folder / f"e{number}.mp4").open("wb") as file:
            file.write(bytes([number]))
            file.truncate(int(gigabytes * 2**30 / count))


def hashing_and_archives(gigabytes: float, seed: int) -> None:
    save(invented_record(4, seed), "run.json")
    videos(Path("videos"), 4, gigabytes)
    timed("cat videos/*")  # So that nobody pays for filling the system's cache.
    peers = {"sha256sum": "sha256sum videos/*"}
    compare(f"attach {gigabytes} GB in 4 files", "attach run.json videos -o run.json", peers)
    bag = f"cp -rl videos bag && {BAGIT} --sha256 bag && {sys.executable} -c '{STORE}'"
    compare("archive them", "export run.json -o run.zip --evidence videos", {"bagit, zip": bag})
    check = f"{ZIP} -e run.zip out && {BAGIT} --validate out/*"
    compare("verify the archive", "verify run.zip", {"unzip, bagit": check})


def samples(seed: int) -> None:
    rng = random.Random(seed)
    Path("cell").mkdir()
    save(invented_record(20, seed), "cell.json")
    for number in range(1, 21):
        rows = (f"{n / 100},{rng.uniform(0, 29):.3f},{rng.random():.4f}\n" for n in range(6000))
        Path(f"cell/e{number}.csv").write_text("t,wrist force,speed\n" + "".join(rows))
    peers = {"pandas": f"{sys.executable} -c '{PANDAS_WORST}'"}
    compare("telemetry, 20 files of 6,000 rows", "telemetry cell.json cell", peers)
    Path("trace.json").write_text('{"format": "evalcore/1"}')
    calls = (f"{n},{rng.lognormvariate(4, 0.4):.2f}\n" for n in range(100_000))
    Path("calls.csv").write_text("call,latency_ms\n" + "".join(calls))
    peers = {"pandas": f"{sys.executable} -c '{PANDAS_PERCENTILES}'"}
    compare("latency, 100,000 calls", "latency trace.json calls.csv --deadline-ms 100", peers)


def _browser_megabytes() -> float:
    children = psutil.Process().children(recursive=True)
    return float(sum(child.memory_full_info().uss for child in children)) / 2**20


def _browser_cpu_seconds() -> float:
    times = (child.cpu_times() for child in psutil.Process().children(recursive=True))
    return sum(each.user + each.system for each in times)


def in_the_page(page_file: Path, gigabytes: float, seed: int) -> None:
    save(invented_record(1, seed), "one.json")
    videos(Path("one"), 1, gigabytes)
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        page = browser.new_page(locale="en-US")
        page.goto(page_file.as_uri())
        page.get_by_label("Open a file").set_input_files("one.json")
        page.get_by_role("navigation").get_by_role("link", name="Episodes").click()
        page.get_by_role("link", name="Evidence", exact=True).click()
        page.get_by_label("Open the evidence folder").set_input_files("one")
        page.locator("#ready").wait_for()
        start, before = time.perf_counter(), _browser_megabytes()
        peak, used = before, _browser_cpu_seconds()
        page.get_by_role("button", name="Attach them").click()
        while page.locator("#ready").count():
            peak = max(peak, _browser_megabytes())
            time.sleep(0.5)
        seconds, used = time.perf_counter() - start, _browser_cpu_seconds() - used
    print(f"attach {gigabytes} GB in the page: {seconds:.1f} s ({used:.1f} s of processor time)")
    print(f"    the browser's memory grew by {peak - before:.0f} MB at most")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time evidence and archives.")
    parser.add_argument("--gigabytes", type=float, default=1)
    parser.add_argument("--page", type=lambda name: Path(name).resolve(), help="a built page")
    args, seed = parser.parse_args(), fresh_seed()
    with TemporaryDirectory() as folder, chdir(folder):
        hashing_and_archives(args.gigabytes, seed)
        samples(seed)
        if args.page:
            in_the_page(args.page, args.gigabytes, seed)


if __name__ == "__main__":
    main()
