"""The standard library and the pinned wheels, installed and compiled once."""

import subprocess
import sys
import zipfile
from pathlib import Path

from web.bundle import node
from web.bundle.environment import PAGE_PYTHON
from web.bundle.workspace import BUNDLE, LOCKS, cached

_LOCK = LOCKS / "page.txt"
_WASM = "pyemscripten_2026_0_wasm32"
# MarkupSafe has no wasm wheel, so its Python files are taken from this platform's.
_STAND_IN = "manylinux_2_28_x86_64"


def prepare() -> Path:
    """A folder with wheels/, and with library.zip and site/ as pyodide/install.py makes them."""
    node.install()
    inputs = [
        _LOCK,
        node.LOCK,
        Path(__file__),
        BUNDLE / "pyodide/run.mjs",
        BUNDLE / "pyodide/install.py",
    ]
    return cached("libraries", inputs, _fill)


def _fill(folder: Path) -> None:
    print("Compiling the page's libraries", flush=True)
    wheels = folder / "wheels"
    subprocess.run(
        [
            *(sys.executable, "-m", "pip", "download", "--quiet", "--require-hashes", "--no-deps"),
            *("--only-binary=:all:", f"--python-version={PAGE_PYTHON}"),
            *(f"--platform={_WASM}", f"--platform={_STAND_IN}"),
            *(f"--requirement={_LOCK}", f"--dest={wheels}"),
        ],
        check=True,
    )
    for wheel in list(wheels.glob("*manylinux*.whl")):
        _make_pure(wheel)
    node.run("pyodide/run.mjs", "install.py", folder)


def _make_pure(wheel: Path) -> None:
    name, version, *_ = wheel.name.split("-")
    pure = wheel.with_name(f"{name}-{version}-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(pure, "w") as target:
        for member in source.infolist():
            if not member.filename.endswith(".so"):
                target.writestr(member, source.read(member))
    wheel.unlink()
