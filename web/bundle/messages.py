"""Collects the text that is marked for translation. Run it to bring the catalogs up to date."""

import ast
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from evalcore.i18n import LANGUAGES
from web.bundle.workspace import ROOT

_MARKERS = {"_": 1, "N_": 1, "gettext": 1, "ngettext": 2}
"""Each marking function, with how many of its arguments are messages."""
_JINJA = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}

Message = str | tuple[str, ...]


def _in_python(path: Path) -> Iterator[Message]:
    """By syntax tree, because Babel misses calls inside f-strings before Python 3.12."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            given = node.args[: _MARKERS.get(node.func.id, 0)]
            if texts := tuple(str(arg.value) for arg in given if isinstance(arg, ast.Constant)):
                yield texts if texts[1:] else texts[0]


def _in_template(path: Path) -> Iterator[Message]:
    return (found[1] for found in extract_from_file("jinja2", path, options=_JINJA))


def _marked() -> Iterator[tuple[Message, str]]:
    templates = [ROOT / "web/shell.html", *sorted(ROOT.glob("*/templates/**/*.html"))]
    modules = sorted([*ROOT.glob("evalcore/**/*.py"), *ROOT.glob("web/**/*.py")])
    for paths, messages_in in ((modules, _in_python), (templates, _in_template)):
        for path in paths:
            yield from (
                (message, path.relative_to(ROOT).as_posix()) for message in messages_in(path)
            )
    for path in sorted((ROOT / "evalcore" / "starters").glob("*/*.json")):
        yield json.loads(path.read_bytes())["run"]["title"], "evalcore/starters"


def template() -> Catalog:
    """Every message of the product."""
    catalog = Catalog()
    for message, name in _marked():
        catalog.add(message, locations=[(name, 0)])
    return catalog


def catalog_paths() -> dict[str, Path]:
    """Each translated language's catalog."""
    folder = ROOT / "evalcore" / "locales"
    return {
        code: folder / code / "LC_MESSAGES" / "evalcore.po" for code in LANGUAGES if code != "en"
    }


def read_catalog(path: Path) -> Catalog:
    """A catalog from its file."""
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def write_catalog(path: Path, catalog: Catalog) -> None:
    """Write a catalog so that a change to the code changes only the lines of its messages."""
    with path.open("wb") as file:
        write_po(file, catalog, width=0, no_location=True, ignore_obsolete=True, sort_output=True)


def forms(text: str | Sequence[str] | None) -> list[str]:
    """A message's text, or each of its plural forms."""
    return [text] if isinstance(text, str) else list(text or [""])


def untranslated(catalog: Catalog) -> list[str]:
    """The messages that a catalog lists without a whole translation."""
    return [forms(m.id)[0] for m in catalog if m.id and (m.fuzzy or not all(forms(m.string)))]


def main() -> None:
    """Add new messages to each catalog, drop unused ones, and say how many lack a translation."""
    messages = template()
    for code, path in catalog_paths().items():
        catalog = read_catalog(path)
        catalog.update(messages, no_fuzzy_matching=True, update_creation_date=False)
        write_catalog(path, catalog)
        print(f"{code}: {len(untranslated(catalog))} to translate")


if __name__ == "__main__":
    main()
