"""The one way in which templates are loaded, for the report and for the page."""

from functools import cache
from importlib.resources import files

import jinja2

from evalcore.i18n import gettext, ngettext

COMPILED = "compiled_templates"
"""The folder of a package in which the page's build leaves its templates as bytecode."""


@cache
def environment(package: str) -> jinja2.Environment:
    """The templates of "evalcore", or those of "web" together with evalcore's."""
    result = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [_loader(each) for each in dict.fromkeys([package, "evalcore"])]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.i18n"],
    )
    result.policies["ext.i18n.trimmed"] = True
    result.install_gettext_callables(gettext, ngettext, newstyle=True)  # type: ignore[attr-defined]
    return result


def _loader(package: str) -> jinja2.BaseLoader:
    folder = files(package)
    if (folder / COMPILED).is_dir():
        return jinja2.ModuleLoader(str(folder / COMPILED))
    return jinja2.FileSystemLoader(str(folder / "templates"))
