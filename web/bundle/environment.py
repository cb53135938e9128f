"""The project's own Python environment. Runs before anything is installed in it."""

import os
import subprocess
import venv
from pathlib import Path

from web.bundle.workspace import LOCKS, ROOT, stale

VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PAGE = ROOT / "dist" / "evalcore.html"
PAGE_PYTHON = "3.14"

# Each lock file holds the project's dependencies and these groups from pyproject.toml.
# The first decides the versions, so the page and the tests run the same libraries.
_GROUPS = {
    "test": ["build", "test"],
    "build": ["build"],
    "page": ["page"],
    "benchmark": ["benchmark"],
}


def run(module: str, *arguments: str | Path, **variables: str) -> None:
    """Run a module in the project's environment."""
    command = [PYTHON, "-m", module, *arguments]
    subprocess.run(command, cwd=ROOT, env=os.environ | variables, check=True)


def install(name: str) -> None:
    """Bring .venv up to a lock file, with the project editable. Nothing else is removed."""
    lock = LOCKS / f"{name}.txt"
    with stale(VENV / f"{name}.stamp", [lock, ROOT / "pyproject.toml"]) as needed:
        if needed:
            print(f"Installing {lock.relative_to(ROOT)} into .venv", flush=True)
            if not PYTHON.exists():
                venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
            run("pip", "install", "--quiet", "--require-hashes", "--no-deps", "-r", lock)
            run("pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "-e", ".")


def write_locks() -> None:
    """Pin every package with its hashes, for all systems. Pins that still fit are kept."""
    for name, groups in _GROUPS.items():
        run(
            *("uv", "pip", "compile", "pyproject.toml", "--quiet", "--no-header", "--no-annotate"),
            *("--universal", "--generate-hashes"),
            f"--python-version={PAGE_PYTHON if name == 'page' else '3.11'}",
            *(f"--group={group}" for group in groups),
            *([] if name == "test" else ["--constraints=locks/test.txt"]),
            f"--output-file=locks/{name}.txt",
        )
