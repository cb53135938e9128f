"""Costs, counts and times as people read them."""

from evalcore.i18n import _
from evalcore.writers.wording import number


def amount(value: float | None) -> str:
    """A computed number, to two decimals; to three digits below one; whole and grouped if large.

    >>> amount(1234.5678), amount(0.000123456), amount(0.1 + 0.2), amount(None)
    ('1234.57', '0.000123', '0.3', 'not measured')
    """
    if value is None:
        return _("not measured")
    if value >= 10_000:
        return f"{round(value):,}".replace(",", "\N{NARROW NO-BREAK SPACE}")
    return number(round(value, 2) if value >= 1 else float(f"{value:.3g}"))


def money(value: float | None, currency: str | None) -> str:
    """A cost in the run's currency, if it names one.

    >>> money(0.8, "USD"), money(0.0042, None)
    ('0.80 USD', '0.0042')
    """
    if value is None:
        return amount(value)
    text = amount(value) if 0 < value < 0.1 else f"{value:.2f}"
    return f"{text} {currency}" if currency else text
