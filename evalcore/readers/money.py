"""The currency of a sheet's costs, from their header and their signs."""

import re

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.readers.cells import plain
from evalcore.readers.columns import Columns
from evalcore.readers.headers import currency_of

_SIGN = re.compile(r"(?:us|nt)?[$€£¥]")
_MAY_BE = {
    "us$": {"USD"},
    "nt$": {"TWD"},
    "$": {"USD", "TWD", "CAD", "AUD", "MXN", "SGD", "HKD"},
    "€": {"EUR"},
    "£": {"GBP"},
    "¥": {"JPY", "CNY"},
}


def currency_in(columns: Columns) -> str | None:
    """The currency, where only one fits. Costs in several are refused, since they get added."""
    if "cost" not in columns.places:
        return None
    header, texts = columns.grid.header[columns.places["cost"]], columns.texts("cost")
    stated = currency_of(header)
    possible = {stated} if stated else None
    signed = not re.fullmatch(r"[\d.,]*", "".join(texts))
    for index, text in enumerate([header, *texts] if signed else [header], -1):
        if sign := _SIGN.search(plain(text)):
            fits = _MAY_BE.get(sign[0], _MAY_BE["$"])
            possible = fits & (possible or fits)
            if not possible:
                problem = _("This is in another currency. Give every cost in the same one.")
                raise InputError(f"{columns.place(max(index, 0), 'cost')}: {problem}")
    return min(possible) if possible and len(possible) == 1 else None
