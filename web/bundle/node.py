"""Node, which runs esbuild and the very Pyodide that ships in the page."""

import os
import shutil
import subprocess
from pathlib import Path

from web.bundle.workspace import BUNDLE, NODE_MODULES, ROOT, stale

LOCK = ROOT / "package-lock.json"


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise SystemExit(f"Building the page needs Node 20 or later, and `{name}` was not found.")


def install() -> None:
    """Install the locked npm packages."""
    with stale(NODE_MODULES / "lock.stamp", [LOCK]) as needed:
        if needed:
            options = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]
            subprocess.run([_program("npm"), "ci", *options], cwd=ROOT, check=True)


def run(script: str, *arguments: str | Path) -> None:
    """Run one of the build's scripts, in a time zone that says nothing about this machine."""
    command = [_program("node"), BUNDLE / script, *arguments]
    if subprocess.run(command, cwd=ROOT, env=os.environ | {"TZ": "UTC"}, check=False).returncode:
        raise SystemExit(f"The build stopped in web/bundle/{script}.")
