import re

import pytest

from evalcore.i18n import LANGUAGES
from web.bundle import messages

PLACEHOLDER = re.compile(r"%\(\w+\)[a-z]|%%")
CODES = [code for code in LANGUAGES if code != "en"]


@pytest.fixture(scope="module")
def marked():
    return {messages.forms(message.id)[0] for message in messages.template() if message.id}


@pytest.mark.parametrize("code", CODES)
def test_every_message_is_translated_and_none_is_left_over(code, marked):
    catalog = messages.read_catalog(messages.catalog_paths()[code])
    listed = {messages.forms(message.id)[0] for message in catalog if message.id}
    assert listed == marked, "Run `python -m web.bundle.messages`."
    assert messages.untranslated(catalog) == []


@pytest.mark.parametrize("code", CODES)
def test_a_translation_keeps_its_placeholders_and_adds_no_markup(code):
    for message in list(messages.read_catalog(messages.catalog_paths()[code]))[1:]:
        english = messages.forms(message.id)[-1]
        for text in filter(None, messages.forms(message.string)):
            assert set(PLACEHOLDER.findall(text)) == set(PLACEHOLDER.findall(english)), english
            assert "%" not in PLACEHOLDER.sub("", text) or "%" in PLACEHOLDER.sub("", english), (
                english
            )
            assert set(text) & set('<>"') <= set(english), english
