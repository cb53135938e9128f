"""Reading per-call timings from a CSV or JSONL file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from evalcore.checks.findings import listed
from evalcore.errors import InputError, RefusedError
from evalcore.evidence.calls import failed_calls
from evalcore.evidence.series import Series, read_series, squashed
from evalcore.i18n import _
from evalcore.limits import MAX_NUMBER
from evalcore.readers.cells import plain
from evalcore.readers.options import AmbiguousError
from evalcore.record import Evidence, Record
from evalcore.record.latency import Trace
from evalcore.record.operation import Path
from evalcore.record.validation import quoted

MS_IN = {"s": 1e3, "ms": 1.0, "us": 1e-3, "ns": 1e-6}
MOST_TRACES = 100

_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds", "秒"), "s"),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds", "毫秒"), "ms"),
    **dict.fromkeys(("us", "μs", "usec", "micros", "microseconds"), "us"),
    **dict.fromkeys(("ns", "nanos", "nanoseconds"), "ns"),
}
_TIMING = re.compile(r"laten|rtt|roundtrip|duration|elapsed|infer|e2e|endtoend|total|延遲|dauer")
# Calls that differ in one of these are unlike things, and become separate traces.
_CONDITIONS = re.compile(
    r"(policy|model|checkpoint|placement|hardware|device|network|stage|basis)(id|name)?"
)
_NO_ANSWER = frozenset({"nan", "inf", "infinity", "timeout", "timedout", "error", "dropped"})


class ChoiceNeededError(AmbiguousError):
    """The file does not say something. `choices` are the values that `option` may take."""

    def __init__(self, message: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(message, option)
        self.choices = choices


def _unit_of(header: str) -> str | None:
    words = re.findall(r"[^\W_]+", plain(re.sub(r"(?<=[a-z])(?=[A-Z][a-z]*$)", " ", header[-200:])))
    return _UNITS.get(words[-1]) if words else None


def _is_unit(text: str) -> bool:
    return plain(text) in _UNITS


def _is_timing(header: str) -> bool:
    return bool(_TIMING.search(squashed(header)))


def _column(series: Series, asked: str | None) -> str:
    names = series.names
    if asked:
        found = [n for n in names if n == asked] or [
            n for n in names if squashed(n) == squashed(asked)
        ]
    else:
        found = [name for name in names if _is_timing(name) or len(names) == 1]
    if len(found) != 1:
        message = _(
            "Which column has the timings? The file has: %(names)s.", names=listed(names, 20)
        )
        raise ChoiceNeededError(message, "column", names)
    return found[0]


def _timings(series: Series, name: str, unit: str | None) -> Sequence[float | None]:
    stated = {_unit_of(name), *map(_UNITS.get, map(plain, series.units(name)))} - {None}
    if len(stated) > 1:
        message = _("The file gives %(column)s more than one unit.", column=quoted(name))
        raise InputError(message)
    if stated and unit and stated != {unit}:
        raise InputError(_("%(column)s is not in %(unit)s.", column=quoted(name), unit=unit))
    if not (unit := next(iter(stated), unit)):
        message = _("%(column)s does not name its unit.", column=quoted(name))
        raise ChoiceNeededError(message, "unit", list(MS_IN))
    values, unreadable = series.numbers(name)
    failed = failed_calls(series, name, values)
    cells = series.cells_of(name) if unreadable else ()
    for at, error in unreadable.items():
        if at not in failed and squashed(str(cells[at])) not in _NO_ANSWER:
            error.args = (f"{series.place(at, name)}: {error}",)
            raise error
    if failed:
        values = [None if at in failed else value for at, value in enumerate(values)]
    known = [value for value in values if value is not None]
    for value in (min(known, default=0), max(known, default=0)):
        if not 0 <= value * MS_IN[unit] <= MAX_NUMBER:
            problem = _("%(value)s cannot be a timing.", value=value)
            raise InputError(f"{series.place(values.index(value), name)}: {problem}")
    if unit == "ms":
        return values
    # Rounded, so that 0.07 s does not miss a deadline of 70 ms.
    return [value and round(value * MS_IN[unit], 9) for value in values]


def _one_spelling(labels: list[str]) -> list[str]:
    """Labels that differ only in case or spacing, all as the first of them is spelt."""
    first: dict[str, str] = {}
    spelt = {
        text: first.setdefault(plain(text).rstrip("."), text) for text in dict.fromkeys(labels)
    }
    return list(map(spelt.__getitem__, labels))


def _split(series: Series, timings: Sequence[float | None]) -> dict[str, Sequence[float | None]]:
    columns = (series.texts(name) for name in series.names if _CONDITIONS.fullmatch(squashed(name)))
    varying = [column for column in map(_one_spelling, columns) if len(set(column)) > 1]
    if not varying:
        return {"": timings}
    groups = defaultdict(list)
    for labels, timing in zip(zip(*varying, strict=True), timings, strict=True):
        groups[labels].append(timing)
    if len(groups) > MOST_TRACES:
        raise InputError(_("The calls fall into more than %(limit)s traces.", limit=MOST_TRACES))
    return {" · ".join(label or "?" for label in labels): some for labels, some in groups.items()}


def read_traces(
    data: bytes,
    name: str,
    *,
    column: str | None = None,
    unit: str | None = None,
    decimal: str | None = None,
) -> list[Trace]:
    """The traces in a file. A call with no timing, or that failed, is kept as `untimed`."""
    source = Evidence(uri=name, sha256=sha256(data).hexdigest(), bytes=len(data), kind="telemetry")
    try:
        series = read_series(
            data, lambda text: text == column or _is_timing(text), _is_unit, decimal
        )
        if series.damage or not series.rows:
            raise InputError(series.damage or _("The file is empty."))
        header = _column(series, column)
        if not re.search(r"[^\W\d_eE]", header):
            raise InputError(_("The first row must name the columns, such as latency_ms."))
        groups = _split(series, _timings(series, header, unit))
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise
    return [
        Trace.trusted(
            id=sha256(f"{source.sha256}/{header}/{label}".encode()).hexdigest()[:16],
            name=" · ".join(filter(None, (label or name, column and header))),
            source=source,
            timingsMs=tuple(timing for timing in timings if timing is not None) or None,
            untimed=timings.count(None) or None,
        )
        for label, timings in groups.items()
    ]


def adding_traces(record: Record, traces: Sequence[Trace]) -> dict[Path, Any]:
    """Edits for the ledger. The same file twice adds nothing."""
    if record.run.evidenceLevel not in (None, "LATENCY_TRACE"):
        raise RefusedError(_("Timings belong in a record whose evidence level is a latency trace."))
    edits: dict[Path, Any] = {("latency", "traces", trace.id): trace for trace in traces}
    return {("run", "evidenceLevel"): "LATENCY_TRACE"} | edits
