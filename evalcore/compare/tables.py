"""A comparison as tables: what differs, the policies, and each against each."""

from collections.abc import Mapping
from typing import Any

from evalcore.compare.comparability import Difference, kind_of
from evalcore.compare.comparison import Comparison
from evalcore.compare.contrasts import Contrast, fixed_size, trials_run
from evalcore.compare.watch import Watch
from evalcore.compare.wording import p_text, points, points_span, short_verdict
from evalcore.i18n import N_, _
from evalcore.record.analysis import METRICS
from evalcore.record.vocabulary import EVIDENCE_LEVELS, MODES, word
from evalcore.writers.results import share_cell
from evalcore.writers.tables import Cell, Row, Table
from evalcore.writers.wording import NOTHING, brief, number, percent, span

_TESTS = {
    "FISHER": N_("Fisher, unpaired"),
    "MCNEMAR": N_("McNemar, pairs: %(pairs)s"),
    "BETTING": N_("Betting, pairs: %(pairs)s"),
}
_SHOWN_ITEMS = 8


def _text(value: Any, words: Mapping[str, str]) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, dict):
        value = [f"{name or NOTHING}: {_text(item, words)}" for name, item in value.items()]
    if isinstance(value, list):
        more = ", …" if len(value) > _SHOWN_ITEMS else ""
        return ", ".join(_text(item, words) for item in value[:_SHOWN_ITEMS]) + more or NOTHING
    if value is None:
        return _("Not recorded")
    return (
        (_(words[value]) if value in words else value) if isinstance(value, str) else number(value)
    )


def _difference_rows(difference: Difference) -> list[Row]:
    """A row for each distinct value. Of long lists, only what is not common to all is shown."""
    values = difference.values
    lists = [value for value in values.values() if isinstance(value, list)]
    label = difference.label
    if len(lists) == len(values) and max(map(len, lists)) > _SHOWN_ITEMS:
        common = set(lists[0]).intersection(*lists[1:])
        values = {of: [x for x in items if x not in common] for of, items in values.items()}
        label = _("%(what)s (those not shared)", what=label)
    holders: dict[str, list[str]] = {}
    for of, value in values.items():
        holders.setdefault(_text(value, difference.words), []).append(of)
    return [
        ("" if at else label, ", ".join(names), text)
        for at, (text, names) in enumerate(holders.items())
    ]


def differences_table(comparison: Comparison) -> Table:
    """The comparability check."""
    rows = [row for found in comparison.differences for row in _difference_rows(found)]
    return Table(_("What differs"), (_("Condition"), _("For"), _("Value")), rows, labels=3)


def policies_table(comparison: Comparison) -> Table:
    """Each policy's success, side by side. Counts lead to episodes only within one record."""
    single, letters = len(comparison.sources) == 1, comparison.letters
    unlike = len({kind_of(source.assessment.record) for source in comparison.sources}) > 1
    rows: list[Row] = []
    for arm in [*letters, *(arm for arm in comparison.arms if arm not in letters)]:
        run, share = arm.assessment.record.run, arm.success
        kind = (word(MODES, run.mode), word(EVIDENCE_LEVELS, run.evidenceLevel))
        success: Cell | str = brief(share)
        if single:
            success = share_cell(brief(share), share, {**arm.query, "figure": ["success"]})
        rows.append(
            (
                arm.label,
                *([] if single else [arm.source.name]),
                *(text or _("Not recorded") for text in kind if unlike),
                success,
                span(share.ci95),
                *([letters.get(arm, NOTHING)] if letters else []),
            )
        )
    names = [_("Policy"), *([] if single else [_("From the record")])]
    names += [_("Mode"), _("Evidence level")] if unlike else []
    headers = (*names, _("Success"), _("95% interval"), *([_("Letters")] if letters else []))
    note = _("Policies that share a letter are not separated, which does not make them equal.")
    return Table(_("Policies compared"), headers, rows, note if letters else "", len(names))


def _contrast_row(one: Contrast, verdict: str, adjusted: bool) -> Row:
    return (
        f"{one.b.label} − {one.a.label}",
        verdict,
        _(_TESTS[one.test], pairs=one.pairs) if one.test else NOTHING,
        points(one.difference),
        points_span(one.ci95),
        p_text(one.p),
        *([p_text(one.p_holm)] if adjusted else []),
    )


def contrasts_table(comparison: Comparison) -> Table:
    """Each policy against each. A watched run that went to its end also has the fixed-size test."""
    contrasts = comparison.contrasts
    adjusted = sum(one.test is not None for one in contrasts) > 1
    rows = [_contrast_row(one, short_verdict(one), adjusted) for one in contrasts]
    if comparison.reading and len(contrasts) == 1 and contrasts[0].test == "BETTING":
        a, b = comparison.arms
        if min(trials_run(a), trials_run(b)) >= comparison.reading.terms.pairs:
            rows.append(_contrast_row(fixed_size(a, b), _("For reference only"), adjusted))
    headers = (_("Policies"), _("Verdict"), _("Test"), _("Difference"), _("95% interval"), "p")
    holm = [_("p (Holm)")] if adjusted else []
    note = _("In percentage points of success. Where test and interval disagree, the test decides.")
    return Table(_("Differences in success"), (*headers, *holm), rows, note, labels=3)


def watch_table(watch: Watch) -> Table:
    """The watched figure, at the plan's own risk of a false winner."""
    analysis, test = watch.terms.analysis, watch.test
    row = (
        f"{watch.b} − {watch.a}",
        word(METRICS, analysis.metric),
        f"{test.pairs}/{watch.terms.pairs}",
        str(watch.decided_at or NOTHING),
        points(test.mean),
        points_span(test.interval()),
    )
    interval = _("%(level)s interval", level=percent(1 - analysis.alpha))
    headers = (_("Policies"), _("Figure"), _("Pairs"), _("Decided at"), _("Difference"), interval)
    return Table(_("Watched comparison"), headers, [row], labels=2)


def tables(comparison: Comparison) -> list[Table]:
    """The tables that have something to say, the comparability check first."""
    if len(comparison.arms) < 2:
        return []
    found = [differences_table(comparison), policies_table(comparison)]
    if comparison.ranked:
        found.append(contrasts_table(comparison))
    if (watch := comparison.watch) and (
        watch.terms.analysis.metric != "SUCCESS" or watch.terms.analysis.alpha != 0.05
    ):
        found.append(watch_table(watch))
    return [table for table in found if table.rows]
