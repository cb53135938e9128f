"""Runs in Pyodide just before its memory is saved: does what every start would do."""

import gc
import json
import sys
import sysconfig
from pathlib import Path
from typing import cast

SITE = Path(sysconfig.get_path("purelib"))


def build_validators() -> None:
    """The command builds a validator when it is first used. Here, ahead of time is free."""
    from pydantic import BaseModel, TypeAdapter

    for name, module in list(sys.modules.items()):
        for value in list(vars(module).values()) if name.startswith("evalcore.") else ():
            if isinstance(value, TypeAdapter):
                value.rebuild()
            elif isinstance(value, type) and BaseModel in value.__mro__[1:]:
                cast(type[BaseModel], value).model_rebuild()


def preload(statements: str) -> str:
    """Run these import statements. Return the names of the files now in memory, as JSON."""
    problems = set()
    for statement in statements.splitlines():
        try:
            exec(statement, {})
        except ImportError as error:  # Perhaps in an unfinished module that the page never loads.
            problems.add(f"Warning: the page cannot import everything: {error}")
    for problem in sorted(problems):
        print(problem)
    build_validators()

    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    paths = [spec.origin for spec in specs if spec and spec.origin]
    imported = [
        path.removeprefix(f"{SITE}/").removeprefix("/lib/python314.zip/")
        for path in paths
        if path.endswith(".pyc")
        and not (path.startswith(str(SITE)) and path.endswith("__init__.pyc"))  # Keeps its folder.
    ]

    gc.collect()
    gc.freeze()
    return json.dumps(imported)
