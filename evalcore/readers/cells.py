"""Numbers, durations and dates as people and spreadsheets write them.

One cell can be ambiguous where its column is not, so each function takes a column's texts and
gives the parser for its cells. A parser gives `None` for a cell that says "no value", and raises
`InputError` with no place: `Grid.parsed` adds it.
"""

import re
from collections.abc import Callable, Collection, Iterable
from datetime import UTC, datetime
from math import isfinite
from unicodedata import normalize

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.readers.options import AmbiguousError
from evalcore.record.validation import quoted

NO_VALUE = frozenset({"", "-", "--", "–", "—", "?", "n/a", "na", "#n/a", "nan", "none", "null"})
SECONDS_IN = {
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds", "毫秒"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds", "sek", "sekunden"), 1.0),
    **dict.fromkeys(("seg", "segundos", "秒"), 1.0),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes", "minuten", "minutos"), 60.0),
    **dict.fromkeys(("分", "分鐘"), 60.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours", "std", "stunden", "horas", "小時"), 3600.0),
}

EITHER = "?"
"""As a decimal mark: even a point cannot be taken for granted."""

UNIX_TIME = re.compile(r"(1[5-9]\d{8})(?:\d{3}|\.\d+)?")
"""Seconds or milliseconds since 1970, for a day from 2017 to 2033."""

_PADDING = re.compile(r"[\s'’]|^(?:us|nt)?[$€£¥]|[$€£¥]$")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_MARK_SHOWN = re.compile(r"([.,])(?:\d{1,2}|\d{4,})(?![\d.,])|(?<![\d.,])(?:0|\d{4,})([.,])\d")
_BARE_NUMBER = re.compile(r" ?-?\d+[.,]\d+ ?")
_ROUNDED = re.compile(r"[+-]?\d(?:[.,]\d+)?e\+?\d+")
_CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):([0-5]\d(?:[.,]\d+)?)(?: ?min)?")
_WHOLE_MINUTES = re.compile(r"\d+:\d\d:00")
_WITH_HOURS = re.compile(r"0*[1-9]\d*:\d\d:")
_AMOUNT_AND_UNIT = re.compile(r"([\d.,]+) ?([^\W\d]+)\.? ?")
_YEAR_LAST = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?!\d)")
_CHINESE_TIME = re.compile(r"([上下])午 ?([\d:]+)")


def plain(text: str) -> str:
    """A cell without its case, stray spaces and full-width forms."""
    return " ".join(normalize("NFKC", text).casefold().replace("−", "-").split())


def name_key(text: str) -> str:
    """What two spellings of one name share."""
    return plain(text).rstrip(".")


def _number(text: str, mark: str | None) -> float:
    digits = _PADDING.sub("", text)
    if "," in digits and "." in digits:
        mark = max(",.", key=digits.rfind)
        head, _mark, tail = digits.rpartition(mark)
        digits = f"{re.sub('[.,]', '', head)}.{tail}" if _THOUSANDS.fullmatch(head) else ""
    elif grouped := _THOUSANDS.fullmatch(digits):
        once = digits.count(grouped[1]) == 1
        if once and (mark == EITHER or (mark is None and grouped[1] == ",")):
            message = _("%(value)s may have decimals or thousands.", value=quoted(text))
            raise AmbiguousError(message, "decimal")
        if not once or grouped[1] != (mark or "."):
            digits = digits.replace(grouped[1], "")
    try:
        if isfinite(value := float(digits.replace(",", "."))) and "_" not in digits:
            return value
    except ValueError:
        pass
    raise InputError(_("%(value)s is not a number.", value=quoted(text)))


def decimal_mark(texts: Collection[str]) -> str | None:
    """The decimal mark that a column shows, if it shows just one.

    >>> decimal_mark(["1,250", "0,5"]), decimal_mark(["1,250", "3"])
    (',', None)
    """
    joined = "\n".join(texts)
    if "," not in joined:
        return "." if _MARK_SHOWN.search(joined) else None
    marks = {first or second for first, second in _MARK_SHOWN.findall(joined)}
    return marks.pop() if len(marks) == 1 else None


def mark_of_file(cells: Iterable[str], separator: str) -> str | None:
    """The decimal mark that some cells of a file show, for its columns that show none."""
    if separator == ",":
        return None
    shown = decimal_mark([cell for cell in cells if _BARE_NUMBER.fullmatch(cell)])
    return shown or (EITHER if separator == ";" else None)


def _parser(
    texts: Collection[str], mark: str | None, parse: Callable[[str, str | None], float], quick: bool
) -> Callable[[str], float | None]:
    mark = decimal_mark(texts) or mark

    def parse_cell(text: str) -> float | None:
        if (
            quick
            and mark in (".", None)
            and len(text) < 99
            and text.replace(".", "", 1).isdecimal()
        ):
            return float(text)
        text = plain(text)
        return None if text in NO_VALUE else parse(text, mark)

    return parse_cell


def numbers(texts: Collection[str], mark: str | None = None) -> Callable[[str], float | None]:
    """A parser of numbers. `mark` is the decimal mark, for a column that does not show it.

    >>> column = ["1.234,5", "0,25", "n/a"]
    >>> list(map(numbers(column), column))
    [1234.5, 0.25, None]
    """
    return _parser(texts, mark, _number, quick=True)


def whole(text: str) -> int | None:
    """A whole number, with every digit kept.

    >>> whole("12,345"), whole("7.0"), whole("9007199254740993")
    (12345, 7, 9007199254740993)
    """
    digits = text if text.isdecimal() else _PADDING.sub("", plain(text))
    if digits in NO_VALUE:
        return None
    if _ROUNDED.fullmatch(digits):
        message = _(
            "%(value)s has lost digits in a spreadsheet. Take the value from the original file.",
            value=quoted(text),
        )
        raise InputError(message)
    if _THOUSANDS.fullmatch(digits):
        digits = re.sub("[.,]", "", digits)
    if found := re.fullmatch(r"([+-]?\d{1,400})(?:[.,]0*)?", digits):
        return int(found[1])
    raise InputError(_("%(value)s is not a whole number.", value=quoted(text)))


def _whole_minutes(clocks: Iterable[str]) -> bool:
    return all(map(_WHOLE_MINUTES.fullmatch, clocks))


def durations(
    texts: Collection[str], mark: str | None = None, unit: float = 1, clock: str | None = None
) -> Callable[[str], float | None]:
    """A parser of durations, to seconds. A bare number is `unit` seconds long.

    A spreadsheet turns a typed 1:05 into 1:05:00. For a column of those, `clock` says whether
    the first part is "minutes" or "hours".

    >>> column = ["1:05", "65 s", "1m 5s", "0:01:05", "65"]
    >>> set(map(durations(column), column))
    {65.0}
    """
    clocks = [text.strip() for text in texts if ":" in text]
    with_hours = [text for text in clocks if _WITH_HOURS.match(text)]
    retyped = next((set(some) for some in (clocks, with_hours) if _whole_minutes(some)), set())

    def parse(text: str, mark: str | None) -> float:
        if found := _CLOCK.fullmatch(text):
            hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
            total = hours * 3600 + minutes * 60 + seconds
            if text in retyped and total and clock is None:
                message = _("%(value)s may start with minutes or with hours.", value=quoted(text))
                raise AmbiguousError(message, "clock")
            return total / 60 if text in retyped and clock == "minutes" else total
        parts = _AMOUNT_AND_UNIT.findall(text) if len(text) < 99 else []
        if parts and not _AMOUNT_AND_UNIT.sub("", text) and all(u in SECONDS_IN for _n, u in parts):
            return round(sum(_number(n, mark) * SECONDS_IN[u] for n, u in parts), 9)
        return _number(text, mark) if unit == 1 else round(_number(text, mark) * unit, 9)

    return _parser(texts, mark, parse, quick=unit == 1)


def _date_order(texts: Collection[str]) -> str | None:
    dates = [found for text in texts if (found := _YEAR_LAST.search(text[:99])) and not _iso(text)]
    orders = {"day-first" for found in dates if int(found[1]) > 12 or found[2] == "."}
    orders |= {"month-first" for found in dates if int(found[3]) > 12}
    return orders.pop() if len(orders) == 1 else None


def _iso(text: str) -> bool:
    try:
        return bool(datetime.fromisoformat(text))
    except ValueError:
        return False


def _spelled_date(text: str, day_first: bool) -> str:
    from dateutil.parser import parse

    text = _CHINESE_TIME.sub(lambda m: m[2] + (" AM" if m[1] == "上" else " PM"), text)
    text = re.sub("[年月]", "/", text).replace("日", " ")
    # A part that the text lacks comes from the default, so two defaults show what it lacks.
    one, other = (
        parse(text, default=default, dayfirst=day_first, tzinfos=_zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3, 1))  # noqa: DTZ001
    )
    if one.date() != other.date():
        raise ValueError(text)
    return one.isoformat() if one == other else one.date().isoformat()


def _zone(_name: str | None, offset: int | None) -> int | None:
    """Only a stated offset counts: a name such as CST means several."""
    return offset


def times(texts: Collection[str], order: str | None = None) -> Callable[[str], str | None]:
    """A parser of dates and times, to ISO 8601. `order` is "day-first" or "month-first".

    >>> column = ["03/04/2026", "25/04/2026 14:05", "2026年4月3日"]
    >>> list(map(times(column), column))
    ['2026-04-03', '2026-04-25T14:05:00', '2026-04-03']
    """
    shown: list[str | None] = []

    def parse(text: str) -> str | None:
        if unix := UNIX_TIME.fullmatch(text):
            return datetime.fromtimestamp(int(unix[1]), UTC).isoformat()
        if _iso(text):
            return text
        if plain(text) in NO_VALUE:
            return None
        if not shown:
            shown.append(order or _date_order(texts))
        text = normalize("NFKC", text).strip()
        found = None if re.match(r"\d{4}", text) else _YEAR_LAST.search(text[:99])
        if found and shown[0] is None and int(found[1]) != int(found[3]):
            message = _("%(value)s may start with the day or with the month.", value=quoted(text))
            raise AmbiguousError(message, "dates")
        try:
            if len(text) < 99:
                return _spelled_date(text, bool(found) and shown[0] == "day-first")
        except (ValueError, ArithmeticError):
            pass
        raise InputError(
            _(
                "%(value)s is not a date like 2027-01-31 or 2027-01-31T14:05:00+08:00.",
                value=quoted(text),
            )
        )

    return parse
