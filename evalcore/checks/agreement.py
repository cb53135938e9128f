"""Findings on how well a record's raters agree, and the figures that this holds back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evalcore.checks.findings import Finding, Rule
from evalcore.i18n import N_

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment

MODEL_UNCHECKED = Rule(
    "MODEL_VERDICTS_UNCHECKED",
    "GAP",
    N_("Some verdicts are a model's, and the plan sets no least agreement (kappa). Set one."),
)
_RULES = {
    ("modelHuman", "unscored"): Rule(
        "AUDIT_UNSCORED",
        "GAP",
        N_("Figures are withheld until a person audits the model. Episodes to score: %(owed)s."),
    ),
    ("humanHuman", "unscored"): Rule(
        "DOUBLE_SCORING_UNSCORED",
        "GAP",
        N_("Figures are withheld until two people score the sample. Episodes to score: %(owed)s."),
    ),
    ("modelHuman", "below"): Rule(
        "MODEL_AGREEMENT_LOW",
        "GAP",
        N_(
            "Figures are withheld: the model agrees with people at kappa %(kappa).3f, below "
            "%(least)g. Score again with a better model, or audit every episode."
        ),
    ),
    ("humanHuman", "below"): Rule(
        "HUMAN_AGREEMENT_LOW",
        "GAP",
        N_(
            "Figures are withheld: people agree at kappa %(kappa).3f, below %(least)g. "
            "Sharpen the success definition and score a larger sample."
        ),
    ),
}


def _shortfalls(assessment: Assessment) -> Iterator[Finding]:
    least = assessment.record.plan.minKappa
    if least is None:
        return
    from evalcore.scoring.agreement import agreements

    for name, found in agreements(assessment).items():
        if rule := _RULES.get((name, found.state)):
            kappa = found.measured.kappa
            yield rule.at("/plan/minKappa", owed=found.owed, kappa=kappa, least=least)


def findings(assessment: Assessment) -> Iterator[Finding]:
    """The findings."""
    yield from _shortfalls(assessment)
    by_model = (group.verdict.source == "MODEL" for group in assessment.groups)
    if assessment.record.plan.minKappa is None and any(by_model):
        from evalcore.scoring.agreement import model_verdicts

        if model_verdicts(assessment):
            yield MODEL_UNCHECKED.at("/plan/minKappa")


def withheld(assessment: Assessment) -> str | None:
    """Why the figures that rest on verdicts are held back, if they are."""
    return " ".join(finding.message for finding in _shortfalls(assessment)) or None
