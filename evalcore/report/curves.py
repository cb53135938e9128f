"""Plots over time and of differences: time to success, policy against policy, the running test."""

from collections.abc import Iterable
from itertools import count, takewhile
from math import ceil, floor, isfinite, log10

from evalcore.capability.figures import capability_of, filled_figures
from evalcore.capability.wording import quantity
from evalcore.compare.comparison import Comparison
from evalcore.compare.contrasts import Contrast
from evalcore.compare.wording import points, points_span, short_verdict
from evalcore.figures.summary import PolicyTally, Summary
from evalcore.i18n import _
from evalcore.record.analysis import METRICS
from evalcore.record.vocabulary import word
from evalcore.report.blocks import IntervalRow, Intervals, Line, Lines, Tick
from evalcore.report.plots import PERCENT_TICKS, model_note, place, sentences, shown
from evalcore.stats.times import Curve
from evalcore.writers.results import attempts_of
from evalcore.writers.tables import Cell
from evalcore.writers.wording import percent, span

MAX_LINES = 6
"""More curves than this cannot be told apart."""
MAX_DIFFERENCES = 15
_COLUMNS = 250

_Points = list[tuple[float, float]]


def ticks(top: float, least_step: float = 1e-3) -> list[Tick]:
    """Round values from zero, on an axis that ends at `top`.

    >>> [tick.text for tick in ticks(60)], [tick.text for tick in ticks(1.2)]
    (['0', '10', '20', '30', '40', '50', '60'], ['0', '0.2', '0.4', '0.6', '0.8', '1', '1.2'])
    """
    rough = max(top / 6, least_step)
    step = next(s for n in (1, 2, 5, 10) if (s := n * 10.0 ** floor(log10(rough))) >= rough * 0.999)
    values = takewhile(lambda value: value <= top * 1.000001, (n * step for n in count()))
    return [Tick(place(value / top), f"{value:.10g}") for value in values]


def _path(corners: Iterable[tuple[float, float]]) -> str:
    return "M" + " ".join(f"{place(x):g},{place(1 - y):g}" for x, y in corners)


def _band(lower: _Points, upper: _Points) -> str:
    return _path([*lower, *reversed(upper)]) + "Z"


def _staircase(curve: Curve, part: str, end: float) -> _Points:
    """The share that has succeeded, with at most one step for each column of the plot."""
    last = {round(step.time / end * _COLUMNS): step for step in curve.steps}
    corners, level = [(0.0, 0.0)], 0.0
    for step in last.values():
        corners.append((step.time / end, level))
        level = 1 - getattr(step, part)
        corners.append((step.time / end, level))
    return [*corners, (1.0, level)]


def _time_line(policy: PolicyTally, slowest: Curve, fastest: Curve, end: float) -> Line:
    label = Cell(policy.label, attempts_of(policy))
    middle = _staircase(slowest, "survival", end)
    if slowest is not fastest:
        return Line(label, "", _band(middle, _staircase(fastest, "survival", end)))
    band = _band(_staircase(slowest, "high", end), _staircase(slowest, "low", end))
    return Line(label, _path(middle), band)


def _reach(policy: PolicyTally, slowest: Curve, fastest: Curve, end: float) -> str:
    low, high = (1 - curve.steps[-1].survival if curve.steps else 0 for curve in (slowest, fastest))
    share = percent(low) if slowest is fastest else span((low, high))
    time = quantity(end, "seconds")
    return _("%(policy)s: %(share)s by %(time)s.", policy=policy.label, share=share, time=time)


def time_plot(summary: Summary) -> Lines | None:
    """The Kaplan-Meier curve of each policy, over all its attempts."""
    assessment, policies = summary.assessment, shown(summary.policies)
    if "medianTimeS" not in filled_figures(assessment) or len(policies) > MAX_LINES:
        return None
    figures = [capability_of(assessment, policy) for policy in policies]
    end = max((each.timing.seconds[-1] for each in figures if each.timing.seconds), default=0)
    if end < 1e-3:
        return None
    end = max(end, figures[0].limit) if isfinite(figures[0].limit) else end
    drawn = [
        (policy, *curves, end)
        for policy, each in zip(policies, figures, strict=True)
        if (curves := each.timing.curves)
    ]
    lines = [_time_line(*each) for each in drawn]
    note = sentences(
        _("The share of all attempts that had succeeded by then (Kaplan-Meier, 95% band)."),
        _("A band with no line is the range that unknowns leave open.")
        * any(not line.path for line in lines),
        model_note(policies),
    )
    words = sentences(*(_reach(*each) for each in drawn))
    return Lines(_("Time to success"), ticks(end), PERCENT_TICKS, _("Seconds"), lines, words, note)


def _signed_ticks(low: float, high: float, step: float) -> list[Tick]:
    values = (n * step for n in range(round(low / step), round(high / step) + 1))
    return [Tick(place((value - low) / (high - low)), points(value)) for value in values]


def differences_plot(comparison: Comparison) -> Intervals | None:
    """Each difference that has an interval, on an axis that reaches past zero on both sides."""
    known = [(one, one.ci95) for one in comparison.contrasts if one.ci95]
    if not 0 < len(known) <= MAX_DIFFERENCES:
        return None
    ends = [-1e-6, 1e-6, *(end for _one, interval in known for end in interval)]
    step = next(s for s in (0.01, 0.02, 0.05, 0.1, 0.25, 0.5) if 4 * s >= max(ends) - min(ends))
    low, high = floor(min(ends) / step) * step, ceil(max(ends) / step) * step

    def at(difference: float) -> float:
        return place((difference - low) / (high - low))

    def row(one: Contrast, interval: tuple[float, float]) -> IntervalRow:
        ids = [arm.policy.id or "" for arm in (one.a, one.b)]
        return IntervalRow(
            f"{one.b.label} − {one.a.label}",
            Cell(points(one.difference), {"policy": ids, "standing": ["attempt"]}),
            [Cell(f"[{points_span(interval)}]"), Cell(short_verdict(one))],
            at(one.difference or 0),
            (at(interval[0]), at(interval[1])),
        )

    note = sentences(
        _("In percentage points of success, with the 95% interval. The test gives the verdict."),
        model_note([arm.policy for arm in comparison.arms]),
    )
    axis = _signed_ticks(low, high, step)
    return Intervals(_("Differences"), axis, [row(*each) for each in known], note, zero=at(0))


def running_plot(comparison: Comparison) -> Lines | None:
    """The course of the watched comparison, where it may be shown."""
    watch = comparison.watch
    series = watch.series() if watch else []
    if watch is None or len(series) < 2:
        return None
    last, name = series[-1], f"{watch.b} − {watch.a}"

    def course(part: str) -> _Points:
        return [(point.pairs / last.pairs, (getattr(point, part) + 1) / 2) for point in series]

    analysis = watch.terms.analysis
    line = Line(
        Cell(f"{word(METRICS, analysis.metric)}: {name}"),
        _path(course("difference")),
        _band(course("low"), course("high")),
    )
    description = _(
        "After pair %(pair)s: %(lead)s points (%(range)s).",
        pair=last.pairs,
        lead=points(last.difference),
        range=points_span((last.low, last.high)),
    )
    note = _(
        "The %(level)s band holds whenever the trials stop.",
        level=percent(1 - analysis.alpha),
    )
    pair = watch.decided_at
    return Lines(
        _("Running comparison"),
        ticks(last.pairs, least_step=1),
        _signed_ticks(-1, 1, 0.5),
        _("Pairs"),
        [line],
        description,
        sentences(description, note, model_note([arm.policy for arm in comparison.arms])),
        zero=50,
        mark=Tick(place(pair / last.pairs), _("Decided")) if pair else None,
    )
