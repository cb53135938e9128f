"""Finds the browsers for tests and benchmarks. Run as a module, it installs those that it can."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

from web.bundle.workspace import CACHE

_CONDA = CACHE / "geckodriver"
_PLACES = {
    "chromium": (
        *("chromium", "chromium-browser", "google-chrome", "microsoft-edge"),
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "C:/Program Files/Google/Chrome/Application/chrome.exe",
        "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
    ),
    "firefox": (
        *("firefox-esr", "firefox"),
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        "C:/Program Files/Mozilla Firefox/firefox.exe",
    ),
    "geckodriver": ("geckodriver", str(_CONDA / "bin" / "geckodriver")),
}


def find(name: str) -> str | None:
    """The path of "chromium", "firefox" or "geckodriver". EVALCORE_<NAME> overrides it."""
    chosen = os.environ.get(f"EVALCORE_{name.upper()}")
    return chosen or next(filter(None, map(shutil.which, _PLACES[name])), None)


def launch_chromium(playwright: Playwright) -> Browser:
    """The system's Chromium or, failing that, the one that Playwright installed."""
    return playwright.chromium.launch(executable_path=find("chromium"))


def _apt_install(package: str) -> None:
    """Only where that needs no password, as in a container."""
    if shutil.which("apt-get") and os.geteuid() == 0:
        variables = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        for command in (["update"], ["install", "--yes", "--no-install-recommends", package]):
            subprocess.run(["apt-get", "-qq", *command], env=variables, check=False)


def _install_chromium() -> None:
    with sync_playwright() as playwright:
        if Path(playwright.chromium.executable_path).exists():
            return
    _apt_install("chromium")
    if not find("chromium"):
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


def install() -> None:
    """Chromium is required. Without Firefox and its driver, their tests are skipped."""
    if not find("chromium"):
        _install_chromium()
    if not find("firefox"):
        _apt_install("firefox-esr")
    if find("firefox") and not find("geckodriver") and shutil.which("micromamba"):
        options = ["--yes", "--quiet", f"--prefix={_CONDA}", "--channel=conda-forge"]
        subprocess.run(["micromamba", "create", *options, "geckodriver"], check=False)


if __name__ == "__main__":
    install()
