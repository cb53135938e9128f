"""Runs in Pyodide just before its memory is saved: does the imports that every start would do.

That is whatever `web` and `pyscript` import at the top of a module, but not those two themselves,
which hold the browser's objects. `evalcore` is pure, so it is the same on every start.
"""

import ast
import gc
import importlib
import json
import linecache
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import cast

SITE = Path(sysconfig.get_path("purelib"))
IN_BROWSER_ONLY = {"js", "polyscript", "pyodide_js", "pyscript", "web"}
ALWAYS = ("base64", "html", "jinja2", "pyodide.ffi.wrappers", "random")


def imports_of(file: Path) -> Iterator[tuple[str, list[str]]]:
    for statement in ast.parse(file.read_bytes()).body:
        match statement:
            case ast.Import(names=names):
                yield from ((alias.name, []) for alias in names)
            case ast.ImportFrom(module=str(module), names=names, level=0):
                yield module, [alias.name for alias in names]


def build_validators() -> None:
    """The command builds a validator when it is first used. Here, ahead of time is free."""
    from pydantic import BaseModel, TypeAdapter

    for name, module in list(sys.modules.items()):
        for value in list(vars(module).values()) if name.startswith("evalcore.") else ():
            if isinstance(value, TypeAdapter):
                value.rebuild()
            elif isinstance(value, type) and BaseModel in value.__mro__[1:]:
                cast(type[BaseModel], value).model_rebuild()


def preload() -> str:
    """Return the names of the files that are now in memory, as JSON."""
    for name in ALWAYS:
        importlib.import_module(name)
    for file in sorted((SITE / "web").rglob("*.py")):
        for module, names in imports_of(file):
            if module.partition(".")[0] in IN_BROWSER_ONLY:
                continue
            try:
                __import__(module, fromlist=names)
            except ImportError as error:  # The page may not need this file, as in work in progress.
                print(f"Warning: {file.relative_to(SITE)} cannot be imported: {error}")

    build_validators()

    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    paths = [path for spec in specs if spec for path in (spec.origin, spec.cached) if path]
    imported = [
        path.removeprefix(f"{SITE}/").removeprefix("/lib/python314.zip/")
        for path in paths
        if not path.endswith(("__init__.py", ".so"))  # These keep their folders in being.
    ]

    linecache.clearcache()
    gc.collect()
    gc.freeze()
    return json.dumps(imported)
