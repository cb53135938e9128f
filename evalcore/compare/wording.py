"""A comparison in plain words. "Undecided" never reads as "equal"."""

from collections.abc import Iterator

from evalcore.compare.arms import Arm
from evalcore.compare.comparison import MAX_POLICIES, Comparison
from evalcore.compare.contrasts import Contrast, trials_run
from evalcore.compare.watch import Reading
from evalcore.figures.summary import summary_of
from evalcore.i18n import N_, _
from evalcore.stats.wilson import Interval
from evalcore.writers.wording import NOTHING, in_quotes, number, percent

_STATES = {
    "KEEP_GOING": N_("Keep going"),
    "DECIDED": N_("Decided, you may stop"),
    "UNDECIDED": N_("Undecided"),
    "WITHHELD": N_("Withheld until the raters agree"),
    "KEY_NEEDED": N_("Hidden while blind"),
    "VOID": N_("Not watched"),
}
_METHODS = {
    "MCNEMAR": N_(
        "Trials that match in task, scene and repeat were compared in pairs, with the exact "
        "McNemar test and Tango's score interval."
    ),
    "FISHER": N_("Unpaired trials were compared with Fisher's exact test and Newcombe's interval."),
    "BETTING": N_(
        "Pairs were compared in the order of the locked, shuffled schedule, with a betting test "
        "and an interval that stay valid whenever the trials stop."
    ),
}


def points(share: float | None, *, signed: bool = True) -> str:
    """A difference of shares in percentage points.

    >>> points(0.25), points(-1 / 3), points(0), points(0.00001), points(-0.25, signed=False)
    ('+25', '−33.3', '0', '+<0.1', '25')
    """
    if share is None:
        return NOTHING
    sign = ("+" if share > 0 else "−") if signed and share else ""
    return sign + percent(abs(share)).removesuffix("%")


def points_span(interval: Interval | None) -> str:
    """An interval for a difference, in percentage points."""
    if interval is None:
        return NOTHING
    return _("%(low)s to %(high)s", low=points(interval[0]), high=points(interval[1]))


def p_text(p: float | None) -> str:
    """A p value, with the digits that keep it on its side of 0.05.

    >>> p_text(0.03125), p_text(0.05004), p_text(1e-9), p_text(1.0)
    ('0.031', '0.0501', '<0.001', '1')
    """
    if p is None:
        return NOTHING
    if 0.05 < p < 0.0505:
        return number(max(0.0501, round(p, 4)))
    return "<0.001" if p < 0.001 else number(round(p, 3))


def _loser(contrast: Contrast) -> Arm:
    """The policy that is not ahead."""
    return contrast.a if contrast.ahead is contrast.b else contrast.b


def short_verdict(contrast: Contrast) -> str:
    """The verdict in a table's cell."""
    if contrast.winner:
        return _("“%(policy)s” is better", policy=contrast.winner.label)
    return _("No verdict") if contrast.reason else _("Undecided")


def _of_two(contrast: Contrast) -> str:
    if contrast.difference is None or contrast.ci95 is None:
        return _("No verdict. %(reason)s", reason=contrast.reason)
    if not contrast.winner:
        return _(
            "Undecided: these trials do not tell “%(a)s” and “%(b)s” apart, which does not make "
            "them equal. The lead of “%(b)s” could be anything from %(range)s points.",
            a=contrast.a.label,
            b=contrast.b.label,
            range=points_span(contrast.ci95),
        )
    sign = 1 if contrast.winner is contrast.b else -1
    low, high = sorted(sign * end for end in contrast.ci95)
    return _(
        "“%(winner)s” succeeds more often than “%(loser)s”: %(lead)s points "
        "(95%% interval %(range)s).",
        winner=contrast.winner.label,
        loser=_loser(contrast).label,
        lead=points(sign * contrast.difference),
        range=points_span((low, high)),
    )


def _of_several(comparison: Comparison) -> Iterator[str]:
    beaten: dict[Arm, set[Arm]] = {arm: set() for arm in comparison.ranked}
    for contrast in comparison.contrasts:
        if contrast.winner:
            beaten[contrast.winner].add(_loser(contrast))
    for arm, losers in beaten.items():
        if losers:
            yield _(
                "“%(winner)s” succeeds more often than %(losers)s.",
                winner=arm.label,
                losers=", ".join(in_quotes(other.label) for other in beaten if other in losers),
            )
    if undecided := [one for one in comparison.contrasts if one.test and not one.winner]:
        yield _(
            "Undecided comparisons: %(count)s of %(total)s. These trials do not tell those "
            "policies apart, which does not make them equal.",
            count=len(undecided),
            total=len(comparison.contrasts),
        )
    for reason in dict.fromkeys(one.reason for one in comparison.contrasts if one.reason):
        yield _("Some comparisons have no verdict. %(reason)s", reason=reason)


def watch_title(reading: Reading) -> str:
    """The state of the watched comparison. Once the run has ended, it gives no advice."""
    return (
        _("Decided") if reading.state == "DECIDED" and reading.ended else _(_STATES[reading.state])
    )


def watch_detail(reading: Reading) -> str:
    """What goes with the state of the watched comparison. While blind it names nobody."""
    watch = reading.watch
    if reading.state == "KEY_NEEDED":
        return _(
            "The key's holder can ask whether the run may stop early, on Results or with "
            "“compare --key”."
        )
    if watch is None:
        return _(reading.terms.obstacle or "")
    if watch.winner:
        return _(
            "“%(policy)s” was found better at pair %(pair)s.",
            policy=watch.winner,
            pair=watch.decided_at,
        )
    if watch.decided_at:
        return _("One policy was found better at pair %(pair)s.", pair=watch.decided_at)
    if trial := watch.held_at:
        return _("The comparison waits for the result of trial %(trial)s.", trial=trial)
    return _(
        "Pairs judged: %(count)s of %(total)s.", count=watch.test.pairs, total=reading.terms.pairs
    )


def watch_line(reading: Reading) -> str:
    """The watched comparison in one line."""
    state, detail = watch_title(reading), watch_detail(reading)
    return _("Watched comparison: %(state)s. %(detail)s", state=state, detail=detail).strip()


def _is_short(arm: Arm) -> bool:
    return trials_run(arm) < (arm.policy.planned or 0)


def cautions(comparison: Comparison) -> Iterator[str]:
    """What a reader of the verdicts must also know."""
    tested = [one for one in comparison.contrasts if one.test]
    if tested and comparison.differences:
        yield _("The conditions differed, which may explain a difference in success.")
    if tested and any(source.assessment.status == "INCONSISTENT" for source in comparison.sources):
        yield _("A record contradicts itself. Read its findings before you rely on this.")
    fixed = {arm for one in tested if one.test != "BETTING" for arm in (one.a, one.b)}
    if any(map(_is_short, fixed)):
        yield _(
            "Fewer trials were run than planned. The test holds only if the results had no part "
            "in when to stop or to look."
        )
    paired = {arm for one in tested if one.paired for arm in (one.a, one.b)}
    if any(trials_run(arm) < arm.policy.attempts for arm in paired):
        yield _(
            "A rig error and its rerun fill one place in a pair, and both count in a success "
            "rate, so the difference is not that of the two rates."
        )
    compared = {id(arm.policy) for arm in comparison.arms}
    others = (p for s in comparison.sources for p in summary_of(s.assessment).policies)
    if tested and (left_out := sum(p.attempts for p in others if id(p) not in compared)):
        yield _("Attempts that name no policy, and are left out: %(count)s.", count=left_out)


def conclusions(comparison: Comparison) -> list[str]:
    """Which policy is better, as far as the trials say."""
    if len(comparison.arms) > MAX_POLICIES:
        return [_("At most %(limit)s policies are compared at once.", limit=MAX_POLICIES)]
    if len(comparison.contrasts) == 1:
        return [_of_two(comparison.contrasts[0])]
    return list(_of_several(comparison))


def verdicts(comparison: Comparison) -> list[str]:
    """The sentences to lead with: the conclusions, the watched comparison and the cautions."""
    if len(comparison.arms) < 2:
        return []
    watched = [watch_line(comparison.reading)] if comparison.reading else []
    return [*conclusions(comparison), *watched, *cautions(comparison)]


def method(comparison: Comparison) -> list[str]:
    """The sentences that say how the policies were compared."""
    tests = [one.test for one in comparison.contrasts if one.test]
    sentences = [_(_METHODS[test]) for test in dict.fromkeys(tests)]
    if len(tests) > 1:
        sentences.append(_("The p values were adjusted by Holm's method."))
    if tests:
        alpha = number(next(one.alpha for one in comparison.contrasts if one.test))
        sentences.append(_("Tests are two-sided, at α = %(alpha)s.", alpha=alpha))
    return sentences
