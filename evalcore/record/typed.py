"""A field's value as one piece of text that a person can type."""

import re
from typing import Any

from evalcore.errors import InputError
from evalcore.i18n import _, gettext
from evalcore.record.fields import FieldFacts
from evalcore.record.validation import quoted

_RANGE = re.compile(r"(\D*)(\d{1,4})\s*(?:\.\.\.?|…)\s*(?:\1)?(\d{1,4})")
_CLOCK = re.compile(r"(\d{1,6}):([0-5]\d(?:\.\d+)?)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def to_text(value: Any) -> str:
    """The text that `from_text` reads back.

    >>> to_text(60.0), to_text(("s1", "s2")), to_text({"light": "dim"})
    ('60', 's1, s2', 'light=dim')
    """
    if isinstance(value, dict):
        value = tuple(f"{name}={to_text(item)}" for name, item in value.items())
    if isinstance(value, (tuple, list)):
        commas = any(re.search("[,，、]", item) for item in value)
        return "".join(f"{item}\n" for item in value) if commas else ", ".join(value)
    if isinstance(value, (bool, float)):
        return str(value).lower().removesuffix(".0")
    return "" if value is None else str(value)


def items_of(text: str) -> list[str]:
    """Items one on each line, or else between commas. A range is spelt out.

    >>> items_of("left, s1..s3")
    ['left', 's1', 's2', 's3']
    """
    items = []
    for part in text.split("\n") if "\n" in text else re.split("[,，、]", text):
        match = _RANGE.fullmatch(part.strip())
        if match and int(match[2]) < int(match[3]):
            numbers = range(int(match[2]), int(match[3]) + 1)
            items += [f"{match[1]}{number:0{len(match[2])}}" for number in numbers]
        elif part.strip():
            items.append(part.strip())
    return items


def number_of(text: str, label: str) -> float:
    """A number with a decimal point or comma, or minutes and seconds.

    >>> number_of("12,5", "Limit"), number_of("1:05", "Limit")
    (12.5, 65.0)
    """
    if _THOUSANDS.fullmatch(text):
        either = _("%(value)s could be a fraction or thousands. Use no comma.", value=quoted(text))
        raise InputError(f"{label}: {either}")
    plain = text.replace(",", ".")
    if clock := _CLOCK.fullmatch(plain):
        return int(clock[1]) * 60 + float(clock[2])
    try:
        return float(plain)
    except ValueError:
        raise InputError(
            f"{label}: " + _("%(value)s is not a number.", value=quoted(text))
        ) from None


def from_text(field: FieldFacts, text: str) -> Any:
    """The value of a field. Blank text is "not recorded"."""
    label, word = gettext(field.label), text.strip()
    if not word:
        return None
    if field.shape == "number":
        return number_of(word, label)
    if field.shape == "integer":
        if not re.fullmatch(r"[-+]?\d{1,100}", word):
            raise InputError(
                f"{label}: " + _("%(value)s is not a whole number.", value=quoted(word))
            )
        return int(word)
    if field.shape == "flag":
        return word != "false"
    if field.shape == "list":
        return items_of(text) or None
    if field.shape == "map":
        pairs = [item.partition("=") for item in items_of(text)]
        if not all(equals for _name, equals, _value in pairs):
            raise InputError(f"{label}: " + _("Write each one as name=value."))
        return {name.strip(): value.strip() for name, _equals, value in pairs}
    return word
