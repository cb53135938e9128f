"""Where the page starts."""

import gc

from js import browser
from pyodide.ffi import create_proxy
from pyscript import document, window

from evalcore.i18n import LANGUAGES
from web import host, navigation, rendering
from web.app import App

_YOUNG_OBJECTS = 50_000
"""Made between two looks for cycles. A record has none, and may be a million objects."""

app = App()


def _browser_language() -> str:
    by_language = {code.partition("_")[0]: code for code in LANGUAGES}
    wanted = (tag.partition("-")[0].lower() for tag in window.navigator.languages)
    return next((by_language[name] for name in wanted if name in by_language), "en")


async def start() -> None:
    """Show the place where the user last was."""
    gc.set_threshold(_YOUNG_OBJECTS)
    rendering.prepare(app)
    chosen = await host.setting("language")
    app.language = chosen if chosen in LANGUAGES else _browser_language()
    app.operator = await host.setting("operator") or ""
    app.last_signer = await host.setting("signer") or ""
    if not window.location.hash and (last := await host.setting("address")):
        window.history.replaceState(None, "", last)
    browser.dom.listen(create_proxy(app.on_event))
    await app.run(navigation.arrive(app))
    document.documentElement.dataset.ready = "true"
