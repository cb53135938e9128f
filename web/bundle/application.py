"""Everything that Python needs in the page: its memory after the imports, and its files."""

import ast
import json
import shutil
import zipfile
from pathlib import Path

from web.bundle import node
from web.bundle.workspace import ROOT, files_under

_LEFT_OUT = (
    "evalcore/cli",
    "evalcore/page.html",
    "web/bundle",
    "web/css",
    "web/js",
    "web/shell.html",
)

# These hold the browser's objects, so they are imported at each start.
_NOT_IN_SNAPSHOT = ("js", "polyscript", "pyodide_js", "pyscript", "web")
_FOR_PYSCRIPT = "import base64, html, inspect, json, pyodide.ffi.wrappers"
# The core imports these on first use, to spare the command. In the snapshot they cost nothing.
_OFTEN_NEEDED = (
    *("readers.tabular", "readers.sheet", "readers.episodes_csv", "readers.inspect_robots"),
    *("writers.episodes_csv", "report.document"),
)


def copy_sources(target: Path) -> None:
    """Copy the parts of `evalcore` and `web` that run in the page."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        here = Path(folder).relative_to(ROOT).as_posix()
        return [
            name
            for name in names
            if f"{here}/{name}" in _LEFT_OUT
            or name.startswith((".", "__pycache__"))
            or name.endswith((".po", ".pot"))
        ]

    for package in ("evalcore", "web"):
        shutil.copytree(ROOT / package, target / package, ignore=left_out)


def prepare(libraries: Path, work: Path) -> dict[str, bytes]:
    """The parts from which web/js/boot/interpreter.js starts Python, by name."""
    site = work / "site"
    shutil.copytree(libraries / "site", site)
    shutil.copy(libraries / "library.zip", work)
    shutil.copy(libraries / "pydantic-core.wasm", work)
    copy_sources(site)
    (work / "imports.txt").write_text("\n".join(_imports(site / "web")), encoding="utf-8")
    node.run("pyodide/run.mjs", "precompile.py", work)
    (work / "site.pack").write_bytes(_pack(files_under(site)))
    node.run("pyodide/snapshot.mjs", work)

    # A module that is in the snapshot is never read from its file again.
    imported = set(json.loads((work / "imported.json").read_bytes()))
    needed = {name: file for name, file in files_under(site).items() if name not in imported}
    return {
        "memory": (work / "memory").read_bytes(),
        "site": _pack(needed),
        "library": _blank(work / "library.zip", imported),
    }


def _imports(package: Path) -> list[str]:
    """The import statements at the top of the page's modules, for the snapshot to run."""
    statements = [_FOR_PYSCRIPT, *(f"import evalcore.{name}" for name in _OFTEN_NEEDED)]
    for file in sorted(package.rglob("*.py")):
        for statement in ast.parse(file.read_bytes(), file).body:
            match statement:
                case ast.Import([ast.alias(module), *_]) | ast.ImportFrom(str(module), level=0):
                    if module.partition(".")[0] not in _NOT_IN_SNAPSHOT:
                        statements.append(ast.unparse(statement))
    return list(dict.fromkeys(statements))


def _pack(files: dict[str, Path]) -> bytes:
    """One line of JSON with each file's name and size, then the files."""
    contents = {name: file.read_bytes() for name, file in files.items()}
    index = json.dumps([[name, len(content)] for name, content in contents.items()])
    return b"".join([index.encode(), b"\n", *contents.values()])


def _blank(archive: Path, names: set[str]) -> bytes:
    """Zero these members where they lie, since the snapshot remembers where the others are."""
    content = bytearray(archive.read_bytes())
    with zipfile.ZipFile(archive) as source:
        for member in source.infolist():
            if member.filename in names:
                size = len(member.FileHeader()) + member.compress_size
                content[member.header_offset : member.header_offset + size] = bytes(size)
    return bytes(content)
