"""Findings on a record's history."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evalcore.checks.findings import Finding, Rule
from evalcore.i18n import N_

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment
    from evalcore.history.verify import OutsideEdit

EDITED_OUTSIDE = Rule(
    "EDITED_OUTSIDE",
    "ERROR",
    N_("The file was edited outside evalcore. Adopt the edit as an amendment, or use a good copy."),
)
PLAN_NOT_LOCKED = Rule(
    "PLAN_NOT_LOCKED", "NOTE", N_("The plan was not locked before the first result.")
)
PLAN_CHANGED = Rule(
    "PLAN_CHANGED", "NOTE", N_("The plan changed after it was locked. Read the history.")
)
RESULTS_AMENDED = Rule(
    "RESULTS_AMENDED",
    "NOTE",
    N_("Results were changed after they were recorded. Read the history."),
)
CHANGED_AFTER_SEAL = Rule(
    "CHANGED_AFTER_SEAL", "NOTE", N_("The record changed after it was sealed. Read the history.")
)


def edited_outside(assessment: Assessment) -> list[OutsideEdit]:
    """Where the record departs from its history. A ledger's own changes never add to this."""

    def verify() -> list[OutsideEdit]:
        if not assessment.record.history:
            return []
        from evalcore.history.verify import outside_edits

        return outside_edits(assessment.record)

    return assessment.kept(("outside edits", assessment.timeline.adoptions), verify)


def findings(assessment: Assessment) -> Iterator[Finding]:
    """The findings on the lock, the seal and the hashes."""
    timeline = assessment.timeline
    if edits := edited_outside(assessment):
        yield EDITED_OUTSIDE.at(*dict.fromkeys(edit.pointer for edit in edits))
    if assessment.record.episodes and (timeline.results_before_lock or not timeline.lock):
        yield PLAN_NOT_LOCKED.at("/plan")
    if timeline.method_changes:
        yield PLAN_CHANGED.at("/plan")
    if any(op.changes and op.changes[0].path[0] == "episodes" for op in timeline.amendments):
        yield RESULTS_AMENDED.at("/history")
    if timeline.after_seal:
        yield CHANGED_AFTER_SEAL.at("/history")
