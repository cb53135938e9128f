"""What per-call timings add to a summary: percentiles and deadline misses."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from evalcore.figures.shares import Share
from evalcore.figures.summary import Summary
from evalcore.i18n import _
from evalcore.record.fields import fields_of
from evalcore.record.latency import Latency, Trace
from evalcore.writers.tables import Table
from evalcore.writers.wording import NOTHING, brief, number

PERCENTILES = {"p50": 50, "p95": 95, "p99": 99, "max": 100}
CONDITIONS = ("basis", "hardware", "network", "placement", "deadlineMs")


class Percentile(NamedTuple):
    """The range that a percentile is in, whatever the untimed calls took. No `high`: no limit."""

    low: float
    high: float | None

    @property
    def value(self) -> float | None:
        """The percentile, if the untimed calls cannot change it."""
        return self.low if self.low == self.high else None

    def __str__(self) -> str:
        low, high = (number(end and float(f"{end:.6g}")) for end in self)
        return f"≥ {low}" if self.high is None else low if low == high else f"{low} – {high}"


def percentile(ordered: Sequence[float], untimed: int, percent: int) -> Percentile:
    """By nearest rank: the least timing that so many percent of all calls did not exceed.

    >>> print(percentile([10, 20, 30, 40], 0, 50), percentile([10, 20, 30], 1, 50), sep="; ")
    20; 10 – 20
    """
    rank = -(-(len(ordered) + untimed) * percent // 100)
    low = ordered[rank - untimed - 1] if rank > untimed else 0.0
    return Percentile(low, ordered[rank - 1] if rank <= len(ordered) else None)


class TraceFigures:
    """The figures of one trace. Traces are never pooled."""

    def __init__(self, trace: Trace, deadline: float | None) -> None:
        ordered = sorted(trace.timingsMs)
        self.trace = trace
        self.calls = len(ordered) + trace.untimed
        self.percentiles = {
            name: percentile(ordered, trace.untimed, percent)
            for name, percent in PERCENTILES.items()
        }
        self.misses = None
        if deadline is not None:
            late = len(ordered) - bisect_right(ordered, deadline)
            self.misses = Share(late, self.calls, unknown=trace.untimed)

    def to_json(self) -> dict[str, Any]:
        """The trace as `summary --json` gives it."""
        return {
            "id": self.trace.id,
            "name": self.trace.name,
            "calls": self.calls,
            "untimed": self.trace.untimed,
            **{f"{n}Ms": {"value": p.value, "bounds": [*p]} for n, p in self.percentiles.items()},
            "deadlineMisses": self.misses.to_json() if self.misses else None,
        }


def _figures(summary: Summary, latency: Latency) -> list[TraceFigures]:
    traces = [trace for trace in latency.traces if trace.timingsMs or trace.untimed]
    return summary.assessment.cached(
        "latency", lambda: [TraceFigures(trace, latency.deadlineMs) for trace in traces]
    )


def _conditions(latency: Latency) -> Iterator[str]:
    for name in CONDITIONS[1:]:
        value = getattr(latency, name)
        text = value if isinstance(value, str) else number(value)
        yield f"{_(fields_of(Latency)[name].label)}: {text}"


def tables(summary: Summary) -> Iterator[Table]:
    """A row for each trace, with what the timings rest on in the same table."""
    latency = summary.assessment.record.latency
    if not (latency and (traces := _figures(summary, latency))):
        return
    titles = {"MEASURED": _("Measured latency (ms)"), "MODELLED": _("Modelled latency (ms)")}
    rows = [
        [
            figures.trace.name or figures.trace.id,
            str(figures.calls),
            *map(str, figures.percentiles.values()),
            brief(figures.misses) if figures.misses else NOTHING,
        ]
        for figures in traces
    ]
    notes = [*_conditions(latency), _("Timings say nothing of task success.")]
    if untimed := sum(figures.trace.untimed for figures in traces):
        notes.insert(0, _("Calls that failed or have no timing: %(count)s", count=untimed))
    yield Table(
        titles.get(latency.basis or "") or _("Latency (ms), measured or modelled"),
        [_("Trace"), _("Calls"), "p50", "p95", "p99", _("Slowest"), _("Deadline misses")],
        rows,
        note=" · ".join(notes),
    )


def extend_json(summary: Summary, data: dict[str, Any]) -> None:
    """Add `latency`."""
    if latency := summary.assessment.record.latency:
        traces = [figures.to_json() for figures in _figures(summary, latency)]
        data["latency"] = {name: getattr(latency, name) for name in CONDITIONS} | {"traces": traces}
