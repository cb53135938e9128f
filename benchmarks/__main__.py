"""Installs the pinned peers into the project's environment, and runs the benchmarks there."""

import subprocess
import sys

from web.bundle import environment
from web.bundle.workspace import CACHE

# An installed package has bytecode and a checkout may not, so every process gets one shared cache.
_BYTECODE = {"PYTHONPYCACHEPREFIX": str(CACHE / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}

try:
    environment.install("test")
    environment.install("benchmark")
    environment.run("benchmarks.parts", *sys.argv[1:], **_BYTECODE)
except subprocess.CalledProcessError as failure:
    sys.exit(failure.returncode)  # The step that failed has said why.
