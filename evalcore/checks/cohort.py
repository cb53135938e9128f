"""Findings on a record's cohort and on its contamination checks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evalcore.checks.findings import Finding, Rule
from evalcore.i18n import N_

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment

COHORT_CHANGED = Rule(
    "COHORT_CHANGED",
    "GAP",
    N_("The plan differs from the cohort version that it names. Save it as a new version."),
)
CONTAMINATED = Rule(
    "CONTAMINATED",
    "NOTE",
    N_("The training release %(release)s overlaps with what is held out. Read the overlaps."),
)
CHECK_OUTDATED = Rule(
    "CONTAMINATION_CHECK_OUTDATED",
    "NOTE",
    N_("The cohort or the episodes changed after %(release)s was checked. Check it again."),
)


def has_drifted(assessment: Assessment) -> bool:
    """Whether the plan is no longer the cohort version that it names."""
    plan = assessment.record.plan
    if not plan.cohort or not plan.cohort.fingerprint:
        return False
    from evalcore.cohorts.cohort import fingerprint_of

    # Scenes may hold photos, so a plan is hashed once and not after every key press.
    last: dict[str, object] = assessment.kept("cohort fingerprint", dict)
    if last.get("plan") is not plan:
        last.update(plan=plan, fingerprint=fingerprint_of(plan, plan.cohort.targetCells))
    return last["fingerprint"] != plan.cohort.fingerprint


def findings(assessment: Assessment) -> Iterator[Finding]:
    """The findings."""
    record = assessment.record
    if has_drifted(assessment):
        yield COHORT_CHANGED.at("/plan/cohort")
    checks = list(enumerate(record.contaminationChecks))
    dirty = {c.releaseFingerprint: (at, c) for at, c in checks if any(k.overlaps for k in c.kinds)}
    for at, check in dirty.values():
        yield CONTAMINATED.at(f"/contaminationChecks/{at}", release=check.release)
    # A check against a cohort's file has no count of episodes, and does not age with this record.
    own = [(at, check) for at, check in checks if check.episodes is not None]
    now = (len(record.episodes), record.plan.cohort and record.plan.cohort.fingerprint)
    if own and all((c.episodes, c.cohort and c.cohort.fingerprint) != now for _at, c in own):
        at, check = own[-1]
        yield CHECK_OUTDATED.at(f"/contaminationChecks/{at}", release=check.release)
