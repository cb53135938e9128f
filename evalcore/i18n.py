"""Translation of what people read. Names and values in files always stay English."""

import gettext as catalogs
from contextvars import ContextVar
from functools import cache

LANGUAGES = {"en": "English", "zh_TW": "繁體中文", "es": "Español", "de": "Deutsch"}

language: ContextVar[str] = ContextVar("language", default="en")


@cache
def _catalog(code: str) -> catalogs.NullTranslations:
    if code == "en":
        return catalogs.NullTranslations()
    from importlib.resources import files

    compiled = files("evalcore") / "locales" / code / "LC_MESSAGES" / "evalcore.mo"
    if not compiled.is_file():  # A checkout that has not been built.
        return catalogs.NullTranslations()
    with compiled.open("rb") as file:
        return catalogs.GNUTranslations(file)


def gettext(message: str) -> str:
    """The message in the current language."""
    return _catalog(language.get()).gettext(message) if message else ""


def ngettext(singular: str, plural: str, count: int) -> str:
    """The form of the message that fits `count`, in the current language."""
    return _catalog(language.get()).ngettext(singular, plural, count)


def _(message: str, /, **values: object) -> str:
    """Translate a message and fill in its placeholders.

    >>> _("Trial %(n)s", n=3)
    'Trial 3'
    """
    return gettext(message) % values if values else gettext(message)


def N_(message: str) -> str:  # noqa: N802 - gettext's customary name
    """Mark a message that is translated later, where it is shown."""
    return message
