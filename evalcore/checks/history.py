"""Findings on a record's history."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evalcore.checks.findings import Finding, Rule
from evalcore.i18n import N_

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment

PLAN_NOT_LOCKED = Rule(
    "PLAN_NOT_LOCKED", "NOTE", N_("The plan was not locked before the first result.")
)
PLAN_CHANGED = Rule(
    "PLAN_CHANGED", "NOTE", N_("The plan changed after it was locked. Read the amendments.")
)


def findings(assessment: Assessment) -> Iterator[Finding]:
    """The findings."""
    timeline = assessment.timeline
    if assessment.record.episodes and (timeline.results_before_lock or not timeline.lock):
        yield PLAN_NOT_LOCKED.at("/plan")
    if timeline.method_changes:
        yield PLAN_CHANGED.at("/plan")
