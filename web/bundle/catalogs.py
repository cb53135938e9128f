"""Compiles the translations."""

import gettext
import io

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from web.bundle.workspace import ROOT, write_atomically


def compile_all() -> dict[str, gettext.NullTranslations]:
    """Write a .mo file beside each .po file. Return the catalogs by language tag, English first."""
    catalogs = {"en": gettext.NullTranslations()}
    for source in sorted(ROOT.glob("evalcore/locales/*/LC_MESSAGES/evalcore.po")):
        compiled = io.BytesIO()
        write_mo(compiled, read_po(io.BytesIO(source.read_bytes()), abort_invalid=True))
        write_atomically(source.with_suffix(".mo"), compiled.getvalue())
        compiled.seek(0)
        catalogs[source.parents[1].name.replace("_", "-")] = gettext.GNUTranslations(compiled)
    return catalogs
