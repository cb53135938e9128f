"""The licences of everything in the page that others wrote, as plain text."""

import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from web.bundle.workspace import BUNDLE, NODE_MODULES

_PACKAGE = re.compile(r"node_modules/((?:@[^/]+/)?[^/]+)")
_BUILD_ONLY = ("micropip-", "tzdata-")

Notice = tuple[str, str]
"""What a notice covers, and its text."""


def collect(wheels: Path, bundled: Path) -> str:
    """Each distinct notice once, under the names of all that it covers."""
    shipped = [w for w in sorted(wheels.glob("*.whl")) if not w.name.startswith(_BUILD_ONLY)]
    notices = [
        *(notice for wheel in shipped for notice in _of_wheel(wheel)),
        *(_of_npm_package(name) for name in sorted(set(_PACKAGE.findall(bundled.read_text())))),
        ("Inside Pyodide", _read(BUNDLE / "pyodide" / "contents.txt")),
        # For the parts that name a licence without carrying its text.
        *((file.stem, _read(file)) for file in sorted(BUNDLE.glob("notices/*.txt"))),
    ]
    covered = defaultdict(list)
    for name, text in notices:
        lines = (line.replace("\xa0", " ").rstrip() for line in text.splitlines())
        covered["\n".join(lines).strip("\n")].append(name)
    rule = "=" * 78
    return "\n\n".join(f"{rule}\n{', '.join(n)}\n{rule}\n\n{text}" for text, n in covered.items())


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")


def _of_wheel(wheel: Path) -> Iterator[Notice]:
    name = " ".join(wheel.name.split("-")[:2])
    with zipfile.ZipFile(wheel) as archive:
        licences = [each for each in archive.namelist() if re.search("dist-info/.*LICEN", each)]
        if not licences:
            raise SystemExit(f"{wheel.name} carries no licence.")
        yield from ((name, archive.read(each).decode()) for each in licences)
        for member in archive.namelist():
            if member.endswith(".cyclonedx.json"):
                yield f"Inside {name}", "\n".join(_components(archive.read(member)))


def _components(bill_of_materials: bytes) -> Iterator[str]:
    for part in json.loads(bill_of_materials)["components"]:
        terms = " AND ".join(each["expression"] for each in part["licenses"])
        yield f"{part['name']} {part['version']}: {part.get('author', 'its authors')}; {terms}"


def _of_npm_package(name: str) -> Notice:
    about = json.loads(_read(NODE_MODULES / name / "package.json"))
    texts = [_read(file) for file in sorted((NODE_MODULES / name).glob("LICEN*"))]
    named = f"{about.get('author', 'Its authors')}; {about['license']}, given further down."
    return f"{name} {about['version']}", "\n".join(texts) or named
