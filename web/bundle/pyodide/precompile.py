"""Runs in Pyodide: compiles the templates and modules of `evalcore` and `web` in /build/site.

The modules keep their docstrings, which feed the JSON Schema.
"""

import py_compile
import sys
import sysconfig
from pathlib import Path

SITE = Path("/build/site")


def compile_module(source: Path, target: Path | None = None) -> None:
    py_compile.compile(
        str(source),
        cfile=str(target) if target else None,
        dfile=f"{sysconfig.get_path('purelib')}/{source.relative_to(SITE)}",
        doraise=True,
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )


async def main() -> None:
    sys.path.insert(0, str(SITE))
    import jinja2

    from evalcore import templating

    for package in ("evalcore", "web"):
        for module in (SITE / package).rglob("*.py"):
            compile_module(module)
        folder = SITE / package / templating.COMPILED
        sources = jinja2.FileSystemLoader(SITE / package / "templates")
        environment = templating.environment(package).overlay(loader=sources)
        environment.compile_templates(folder, zip=None, ignore_errors=False)
        for module in list(folder.glob("*.py")):
            compile_module(module, module.with_suffix(".pyc"))
            module.unlink()
