"""Capability figures as people read them."""

from evalcore.capability.figures import Unit
from evalcore.capability.measure import Measure
from evalcore.i18n import _
from evalcore.writers.wording import NOTHING, could_be, percent

_SIGNS = {"seconds": "\u00a0s", "ratio": "×", "rate": ""}


def quantity(value: float, unit: Unit) -> str:
    """A value to three digits, or two below one.

    >>> quantity(2 / 3, "share"), quantity(0.4567, "ratio"), quantity(1234.5678, "rate")
    ('66.7%', '0.46×', '1235')
    """
    if unit == "share":
        return percent(value)
    rounded = round(value) if value >= 100 else f"{value:.{3 if value >= 1 else 2}g}"
    # Nine places drop the noise of floating point, which differs between interpreters.
    return f"{float(rounded):.9f}".rstrip("0").rstrip(".") + _SIGNS[unit]


def between(ends: tuple[float, float | None] | None, unit: Unit) -> str:
    """A range, which may have no upper end."""
    if ends is None:
        return NOTHING
    low, high = (None if end is None else quantity(end, unit) for end in ends)
    return f"≥\u00a0{low}" if high is None else f"{low} – {high}"


def value_text(measure: Measure, unit: Unit) -> str:
    """The value; the range that it could be in; or that there is none."""
    if measure.withheld:
        return _("withheld")
    if measure.value is not None:
        return quantity(measure.value, unit)
    if measure.bounds and measure.bounds != (0, None):
        return could_be(between(measure.bounds, unit))
    return _("unknown") if measure.unknown else NOTHING


def count_text(measure: Measure) -> str:
    """The count over the denominator, or the denominator alone where nothing is counted."""
    if measure.count is None:
        return f"n\u00a0=\u00a0{measure.of}"
    if measure.hours:
        return _(
            "%(count)s in %(hours)s h", count=measure.count, hours=quantity(measure.hours, "rate")
        )
    return f"{measure.count}/{measure.of}"


def brief_text(measure: Measure, unit: Unit) -> str:
    """A figure on two lines of one cell: its value, then all that qualifies it."""
    if not measure.of:
        return NOTHING
    parts = [between(measure.ci95, unit)] if measure.ci95 else []
    parts.append(count_text(measure))
    if measure.unknown:
        parts.append(_("%(count)s unknown", count=measure.unknown))
    if measure.model_verdicts:
        parts.append(_("%(count)s by a model", count=measure.model_verdicts))
    return f"{value_text(measure, unit)}\n({', '.join(parts)})"
