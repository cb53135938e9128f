"""The `scorecard` filter, which leads from a figure of the scorecard to its attempts.

Its values are a figure's name with `.counted` or `.unknowns`.
"""

from evalcore.agents.scorecard import FIGURES, scorecard_of
from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.figures.summary import summary_of
from evalcore.i18n import _
from evalcore.record.validation import quoted


def behind(assessment: Assessment, value: str) -> set[int]:
    """The positions of the attempts that a value of the filter names."""
    name, _dot, part = value.partition(".")
    if name not in FIGURES or part not in ("counted", "unknowns"):
        raise InputError(_("%(name)s is not a figure.", name=quoted(value)))
    cards = map(scorecard_of, summary_of(assessment).policies)
    return {attempt[0] for card in cards for attempt in getattr(card[name], part)}


def behind_label(value: str) -> str:
    """People's words for a value of the filter."""
    name, _dot, part = value.partition(".")
    label = _(FIGURES[name][0]) if name in FIGURES else name
    if part == "unknowns":
        return _("%(figure)s (unknown)", figure=label)
    return _("%(figure)s (counted)", figure=label)
