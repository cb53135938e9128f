"""From the app's state to HTML.

A screen is a module with `view(app)`, which gives the context of the template of the same name.
`{{ slot("results") }}` draws each feature's `on_results.py` in the same way; a `view` that gives
`None` draws nothing.
"""

from __future__ import annotations

from functools import cache, partial
from types import ModuleType
from typing import TYPE_CHECKING, Any

from markupsafe import Markup
from pyscript import document

from evalcore.checks import findings
from evalcore.errors import EvalcoreError
from evalcore.i18n import LANGUAGES, N_, _, gettext
from evalcore.record import vocabulary
from evalcore.templating import environment
from evalcore.writers import wording
from web import checklist, forms
from web.events import module_named

if TYPE_CHECKING:
    from web.app import App

FEATURES = (
    "analysis",
    "agents",
    "replays",
    "report",
    "history",
    "evidence",
    "scoring",
    "cohorts",
    "imports",
    "cell",
)
SCREENS = {
    "plan": N_("Plan"),
    "record": N_("Record"),
    "episodes": N_("Episodes"),
    "results": N_("Results"),
    "export": N_("Export"),
}


@cache
def _panels(slot: str) -> list[ModuleType]:
    return [module for feature in FEATURES if (module := module_named(f"{feature}.on_{slot}"))]


def _drawn(app: App, module: ModuleType, **arguments: Any) -> Markup:
    try:
        context = module.view(app, **arguments)
    except EvalcoreError as error:
        return Markup('<p class="callout error" role="alert">{}</p>').format(str(error))
    if context is None:
        return Markup()
    name = module.__name__.removeprefix("web.").replace(".", "/") + ".html"
    return Markup(environment("web").get_template(name).render(context))


def _slot(app: App, name: str, **arguments: Any) -> Markup:
    return Markup().join(_drawn(app, panel, **arguments) for panel in _panels(name))


def prepare(app: App) -> None:
    """Give every template and macro what it may use."""
    environment("web").globals |= {
        "app": app,
        "href": app.href,
        "episodes_href": partial(app.href, "episodes"),
        "slot": partial(_slot, app),
        "t": gettext,
        "word": vocabulary.word,
        "words": vocabulary,
        "wording": wording,
        "statuses": findings.STATUSES,
        "bound": partial(forms.bound, app),
        "unbound": forms.unbound,
    }


def page(app: App) -> str:
    """The whole page."""
    screen = module_named(app.route.screen)
    assert screen is not None
    title = (app.record.run.title or _("Untitled record")) if app.has_draft else ""
    document.title = f"{title} · evalcore" if title else "evalcore"
    document.documentElement.lang = app.language.replace("_", "-")
    return (
        environment("web")
        .get_template("layout.html")
        .render(
            title=title,
            content=_drawn(app, screen),
            screens=SCREENS,
            tab=getattr(screen, "TAB", app.route.screen),
            languages=LANGUAGES,
            checklist=checklist.of(app) if app.has_draft else None,
        )
    )
