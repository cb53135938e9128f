"""Each hypothesis of the plan, with what the trials say of it."""

from dataclasses import replace
from typing import NamedTuple

from evalcore.cell.schedule import is_blind
from evalcore.checks.assessment import Assessment
from evalcore.compare.arms import Arm
from evalcore.compare.comparison import comparison_of
from evalcore.compare.contrasts import contrast, no_figure
from evalcore.compare.terms import analysis_of, terms_of
from evalcore.compare.wording import points, points_span
from evalcore.i18n import N_, _
from evalcore.record.analysis import Hypothesis
from evalcore.record.validation import quoted
from evalcore.stats.exact import lower_bound, upper_bound
from evalcore.writers.tables import Cell, Row, Table
from evalcore.writers.wording import NOTHING, brief, percent

RESULTS = {
    "SUPPORTED": N_("Supported"),
    "CONTRADICTED": N_("Contradicted"),
    "UNDECIDED": N_("Undecided"),
    "NOT_MEASURED": N_("Not measured"),
}


class Measured(NamedTuple):
    """A key of `RESULTS`, and the figure behind it or the reason why there is none."""

    result: str
    evidence: Cell | str


def _result(hypothesis: Hypothesis, *, above: bool, below: bool) -> str:
    if not (above or below):
        return "UNDECIDED"
    return "SUPPORTED" if above == (hypothesis.claim == "AT_LEAST") else "CONTRADICTED"


def _against_threshold(hypothesis: Hypothesis, arm: Arm) -> Measured:
    share, threshold = arm.success, hypothesis.threshold
    if reason := no_figure(arm):
        return Measured("NOT_MEASURED", reason)
    low = lower_bound(share.count or 0, share.of) or 0.0
    high = upper_bound(share.count or 0, share.of) or 1.0
    text = _(
        "%(share)s: at least %(low)s, at most %(high)s",
        share=brief(share),
        low=percent(low),
        high=percent(high),
    )
    above = threshold is not None and low >= threshold
    below = threshold is not None and high < threshold
    return Measured(_result(hypothesis, above=above, below=below), Cell(text, arm.query))


def _against_baseline(hypothesis: Hypothesis, arm: Arm, baseline: Arm) -> Measured:
    found, threshold = contrast(baseline, arm), hypothesis.threshold
    if found.ci95 is None:
        return Measured("NOT_MEASURED", found.reason or "")
    above, below = found.winner is arm, found.winner is baseline
    if threshold:
        above, below = found.ci95[0] >= threshold, found.ci95[1] < threshold
    text = _(
        "%(share)s against %(baseline)s: %(lead)s points (95%% interval %(range)s)",
        share=brief(arm.success),
        baseline=brief(baseline.success),
        lead=points(found.difference),
        range=points_span(found.ci95),
    )
    query = {**arm.query, "policy": [arm.label, baseline.label]}
    return Measured(_result(hypothesis, above=above, below=below), Cell(text, query))


def measure(assessment: Assessment, hypothesis: Hypothesis) -> Measured:
    """Test a hypothesis on the success of its policy, in its cell."""
    names = list(dict.fromkeys(filter(None, (hypothesis.policyId, hypothesis.baselineId))))
    arms = {arm.label: arm for arm in comparison_of(assessment).arms}
    if not hypothesis.policyId:
        return Measured("NOT_MEASURED", _("It names no policy to measure."))
    if is_blind(assessment.record):
        return Measured("NOT_MEASURED", _("The trials are blind."))
    for name in names:
        if name not in arms:
            return Measured("NOT_MEASURED", _("There is no policy %(name)s.", name=quoted(name)))
    chosen = [replace(arms[n], cell=hypothesis.cell) if hypothesis.cell else arms[n] for n in names]
    if len(chosen) == 1:
        return _against_threshold(hypothesis, chosen[0])
    return _against_baseline(hypothesis, *chosen)


def _claim(hypothesis: Hypothesis) -> str:
    """What is measured, in signs that need no translation."""
    if not hypothesis.policyId:
        return NOTHING
    claim, threshold = hypothesis.policyId, hypothesis.threshold
    at_least = hypothesis.claim == "AT_LEAST"
    if hypothesis.baselineId and not threshold:
        claim += f" {'>' if at_least else '<'} {hypothesis.baselineId}"
    elif threshold is not None:
        lead = f" − {hypothesis.baselineId}" if hypothesis.baselineId else ""
        bound = points(threshold) if lead else percent(threshold)
        claim += f"{lead} {'≥' if at_least else '≤'} {bound}"
    cell = ", ".join(f"{factor}={level}" for factor, level in (hypothesis.cell or {}).items())
    return f"{claim} ({cell})" if cell else claim


def hypotheses_table(assessment: Assessment) -> Table:
    """The plan's hypotheses. One that was not in the locked plan as it reads now is marked."""
    record, timeline = assessment.record, assessment.timeline
    hypotheses = analysis_of(record).hypotheses
    locked = terms_of(assessment).analysis.hypotheses
    in_time = timeline.lock and not timeline.results_before_lock
    rows: list[Row] = []
    for hypothesis in hypotheses:
        result, evidence = measure(assessment, hypothesis)
        first = _("Yes") if in_time and hypothesis in locked else _("No")
        statement = hypothesis.statement or hypothesis.id
        rows.append((statement, _claim(hypothesis), _(RESULTS[result]), evidence, first))
    headers = (_("Hypothesis"), _("Claim"), _("Result"), _("Measured"), _("Locked beforehand"))
    note = _(
        "Each is tested alone, on success. Bounds on one policy are exact and one-sided, at 95%. "
        "Undecided means that more trials are needed."
    )
    return Table(_("Hypotheses"), headers, rows, note, labels=5)
