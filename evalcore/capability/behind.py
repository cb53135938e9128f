"""The `behind` filter, which leads from a capability figure to its attempts.

Its values are a figure's name, for the denominator, or that name with `.count` or `.unknown`.
"""

from evalcore.capability.figures import FIGURES, capability_of
from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.figures.summary import summary_of
from evalcore.i18n import N_, _
from evalcore.record.validation import quoted

NOT_SUCCEEDED = "failureModes"
_PARTS = {"": "among", "count": "counted", "unknown": "unknowns"}
_WORDING = {"count": N_("%(figure)s (counted)"), "unknown": N_("%(figure)s (unknown)")}


def _positions(assessment: Assessment, value: str) -> set[int]:
    name, _dot, part = value.partition(".")
    if name not in (*FIGURES, NOT_SUCCEEDED) or part not in _PARTS:
        raise InputError(_("%(name)s is not a figure.", name=quoted(value)))
    found: set[int] = set()
    for policy in summary_of(assessment).policies:
        figures = capability_of(assessment, policy)
        measures = [figures[name]] if name in FIGURES else [*figures.failure_modes.values()]
        # The modes share one denominator and one set of unknowns.
        for measure in measures if part == "count" else measures[:1]:
            found.update(attempt[0] for attempt in getattr(measure, _PARTS[part]))
    return found


def behind(assessment: Assessment, value: str) -> set[int]:
    """The positions of the attempts that a value of the filter names."""
    return assessment.cached(("behind", value), lambda: _positions(assessment, value))


def behind_label(value: str) -> str:
    """People's words for a value of the filter."""
    name, _dot, part = value.partition(".")
    label = _(FIGURES[name].label) if name in FIGURES else _("Failure modes")
    return _(_WORDING[part], figure=label) if part in _WORDING else label
