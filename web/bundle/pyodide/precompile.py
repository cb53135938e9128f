"""Runs in Pyodide: turns the templates and modules of `evalcore` and `web` into bytecode.

The modules keep their docstrings, which feed the JSON Schema.
"""

import py_compile
import sys
from pathlib import Path

SITE = Path("/build/site")
PACKAGES = ("evalcore", "web")


async def main() -> None:
    sys.path.insert(0, str(SITE))
    import jinja2

    from evalcore import templating

    for package in PACKAGES:
        sources = jinja2.FileSystemLoader(SITE / package / "templates")
        environment = templating.environment(package).overlay(loader=sources)
        folder = SITE / package / templating.COMPILED
        environment.compile_templates(folder, zip=None, ignore_errors=False)

    for module in [file for package in PACKAGES for file in (SITE / package).rglob("*.py")]:
        py_compile.compile(str(module), f"{module}c", str(module.relative_to(SITE)), doraise=True)
        module.unlink()
