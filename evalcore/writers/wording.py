"""Numbers and shares as people read them."""

from evalcore.figures.shares import Share
from evalcore.history.timeline import Timeline
from evalcore.i18n import _
from evalcore.record import Operation
from evalcore.stats.wilson import Interval

NOTHING = "–"


def number(value: float | None) -> str:
    """A number as it was given, without a needless fraction.

    >>> number(60.0), number(41.5), number(None)
    ('60', '41.5', '–')
    """
    return NOTHING if value is None else str(value).removesuffix(".0")


def when(operation: Operation) -> str:
    """An operation's time, to the minute."""
    return (operation.at or "")[:16].replace("T", " ")


def who_and_when(operation: Operation) -> str:
    """An operation's author and time."""
    return ", ".join(filter(None, (operation.by, when(operation)))) or NOTHING


def not_covered(timeline: Timeline, milestone: Operation) -> str:
    """What stands beside the lock's or the seal's fingerprint, if anything has changed since."""
    if milestone.kind == "SEAL":
        count = len(timeline.after_seal)
        text = _("Changes after the seal, which its fingerprint does not cover: %(n)s.", n=count)
    else:
        count = len(timeline.method_changes)
        text = _("Later changes to the plan, which its fingerprint does not cover: %(n)s.", n=count)
    return text if count else ""


def percent(share: float) -> str:
    """A share to one decimal. Only all is 100% and only none is 0%.

    >>> percent(0.6), percent(2 / 3), percent(0.99999), percent(0.00001)
    ('60%', '66.7%', '>99.9%', '<0.1%')
    """
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else number(round(share * 100.0, 1)) + "%"


def span(interval: Interval | None) -> str:
    """An interval of shares."""
    return NOTHING if interval is None else f"{percent(interval[0])} – {percent(interval[1])}"


def could_be(ends: str) -> str:
    """A range that unknowns leave open.

    >>> could_be("1 s – 2 s"), could_be("0.5 s – 0.5 s")
    ('could be 1 s – 2 s', 'about 0.5 s')
    """
    low, _dash, high = ends.partition(" – ")
    return _("about %(value)s", value=low) if low == high else _("could be %(range)s", range=ends)


def fraction(share: Share) -> str:
    """The count over its denominator."""
    return f"{'?' if share.count is None else share.count}/{share.of}"


def rate(share: Share) -> str:
    """The value; the range that it could be in; or that there is none."""
    if share.withheld:
        return _("withheld")
    if share.unknown:
        return could_be(span(share.bounds))
    return NOTHING if share.value is None else percent(share.value)


def brief(share: Share) -> str:
    """A share in one cell.

    >>> brief(Share(3, 5)), brief(Share(3, 5, unknown=1))
    ('3/5 (60%)', '3/5 (could be 60% – 80%)')
    """
    if share.of:
        return f"{fraction(share)} ({rate(share)})"
    return rate(share) if share.withheld else fraction(share)


def in_quotes(name: str) -> str:
    """The user's words between the quotation marks of the current language."""
    return _("“%(name)s”", name=name)
