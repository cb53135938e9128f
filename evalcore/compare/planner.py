"""The trials that a question needs. Every rate is the user's own guess; none is assumed."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from evalcore.errors import InputError
from evalcore.i18n import N_, _
from evalcore.record.typed import number_of
from evalcore.record.validation import quoted
from evalcore.stats import planning
from evalcore.stats.wilson import Interval
from evalcore.writers.tables import Table
from evalcore.writers.wording import NOTHING, number, percent

POWER, ALPHA = 0.8, 0.05


class Input(NamedTuple):
    """A number that a question asks for, typed in percent."""

    label: str
    within: Interval = (0, 100)
    default: float | None = None
    """Only conventions of method have one, never a guess about the policies."""


INPUTS = {
    "first": Input(N_("First policy (%)")),
    "second": Input(N_("Second policy (%)")),
    "power": Input(N_("Chance to find it (%)"), (50, 99), 100 * POWER),
    "alpha": Input(N_("False winners (%)"), (0.01, 50), 100 * ALPHA),
    "rate": Input(N_("Expected success (%)")),
    "margin": Input(N_("Margin (± points)"), (0.1, 50)),
    "bound": Input(N_("Failure rate at most (%)"), (0.001, 99)),
}


def share_from(name: str, text: str) -> float:
    """The share that was typed, in percent, for one of `INPUTS`.

    >>> share_from("first", " 62,5 %")
    0.625
    """
    label, (low, high), _default = INPUTS[name]
    value = number_of(text.strip().removesuffix("%").strip(), _(label))
    if not low <= value <= high:
        raise InputError(
            _(
                "%(field)s: %(text)s is not a number from %(low)s to %(high)s.",
                field=_(label),
                text=quoted(text),
                low=number(low),
                high=number(high),
            )
        )
    if 0 < value < 1 and "%" not in text:
        raise InputError(
            _(
                "%(field)s: write %(percent)s or %(small)s, whichever you mean.",
                field=_(label),
                percent=percent(value),
                small=number(value) + "%",
            )
        )
    return value / 100


class Need(NamedTuple):
    """The trials of each policy that one design needs; `None` if more than can be planned."""

    design: str
    trials: int | None
    power: float | None = None
    """The exact chance of naming the better policy at that size."""
    meanTrials: float | None = None
    """For the watched comparison, which mostly stops sooner."""


def for_difference(
    first: float, second: float, power: float = POWER, alpha: float = ALPHA
) -> Iterator[Need]:
    """The trials that tell two success rates apart, unpaired, paired and watched."""
    if first == second:
        raise InputError(_("No number of trials tells equal rates apart. Give two different ones."))
    worse, better = sorted((first, second))
    for design, power_of in (
        ("UNPAIRED", planning.fisher_power),
        ("PAIRED", planning.mcnemar_power),
    ):
        power_at = partial(power_of, worse, better, alpha=alpha)
        trials = planning.trials_for_power(power_at, power)
        yield Need(design, trials, power_at(trials) if trials else None)
    outlook = planning.betting_outlook(worse, better, alpha)
    if cap := planning.trials_for_power(lambda pairs: outlook(pairs).declare_b, power):
        yield Need("WATCHED", cap, outlook(cap).declare_b, outlook(cap).mean_pairs)
    else:
        yield Need("WATCHED", None)


def for_margin(rate: float, margin: float) -> Iterator[Need]:
    """The trials that narrow a success rate's 95% interval to plus or minus the margin."""
    yield Need("MARGIN", planning.trials_for_margin(rate, margin))


def for_bound(bound: float) -> Iterator[Need]:
    """The trials that bound a failure rate with 95% confidence, if none of them fails."""
    yield Need("BOUND", planning.trials_for_bound(bound))


_DESIGNS = {
    "UNPAIRED": N_("Unpaired"),
    "PAIRED": N_("Paired by scene"),
    "WATCHED": N_("Watched, stopping once decided"),
    "MARGIN": N_("A 95% interval within the margin"),
    "BOUND": N_("No failure at all, for 95% confidence"),
}


def needs_table(needs: list[Need]) -> Table:
    """The planner's answer."""
    headers, note = [_("Design"), _("Trials for each policy")], ""
    too_many = _("over %(limit)s", limit=planning.MAX_POWERED)
    rows = [[_(_DESIGNS[need.design]), str(need.trials or too_many)] for need in needs]
    if len(needs) > 1:
        headers += [_("Run on average"), _("Chance to find it")]
        note = _("Pairs need fewer trials than this where a scene is hard for both policies.")
        for row, need in zip(rows, needs, strict=True):
            row.append(str(round(need.meanTrials or need.trials or 0) or NOTHING))
            row.append(percent(need.power) if need.power else NOTHING)
    return Table(_("Trials needed"), headers, rows, note)


QUESTIONS = {
    "difference": (N_("Tell two success rates apart"), ("first", "second", "power", "alpha")),
    "margin": (N_("Measure one rate"), ("rate", "margin")),
    "bound": (N_("Bound a failure rate"), ("bound",)),
}


def answer(question: str, typed: Mapping[str, str | None]) -> Iterator[Need]:
    """The answer to one of `QUESTIONS`, from its inputs as they were typed."""
    shares = {
        name: share_from(name, typed.get(name) or str(INPUTS[name].default or ""))
        for name in QUESTIONS[question][1]
    }
    if question == "difference":
        return for_difference(**shares)
    return for_margin(**shares) if question == "margin" else for_bound(**shares)
