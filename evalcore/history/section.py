"""What a record's history adds to its summary: fingerprints and amendments."""

from collections.abc import Iterator
from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.figures.amended import moved_figures
from evalcore.figures.summary import Summary
from evalcore.history.canonical import fingerprint
from evalcore.history.timeline import Timeline
from evalcore.history.wording import changes_text
from evalcore.i18n import N_, _
from evalcore.record import Operation
from evalcore.writers.tables import Cell, Table
from evalcore.writers.wording import NOTHING, not_covered, who_and_when

PROOF_CAVEAT = N_(
    "Anyone can rewrite a file together with its history. "
    "A fingerprint proves something only against a copy of it that was kept elsewhere."
)


def fingerprints(timeline: Timeline) -> list[str]:
    """A line for the lock and for the seal, where there is one."""
    lines = []
    if lock := timeline.lock:
        lines.append(_("Plan locked, fingerprint %(code)s.", code=fingerprint(lock.hash)))
    if seal := timeline.seal:
        lines.append(_("Sealed, fingerprint %(code)s.", code=fingerprint(seal.hash)))
    steps = filter(None, (lock, seal))
    return [f"{a} {not_covered(timeline, op)}".strip() for a, op in zip(lines, steps, strict=True)]


def _amendment_row(operation: Operation, assessment: Assessment) -> tuple[Cell | str, ...]:
    when = who_and_when(operation)
    if operation.hash in assessment.timeline.after_seal:
        when = _("%(when)s, after the seal", when=when)
    ids = [
        str(c.path[1]) for c in operation.changes[:100] if c.path[0] == "episodes" and c.path[1:]
    ]
    what = "; ".join(changes_text(operation, assessment))
    return when, operation.why or NOTHING, Cell(what, {"id": ids} if ids else None)


def tables(summary: Summary) -> Iterator[Table]:
    """The fingerprints, then every amendment."""
    assessment, timeline = summary.assessment, summary.assessment.timeline
    milestones = ((_("Plan locked"), timeline.lock), (_("Sealed"), timeline.seal))
    rows = [(name, fingerprint(op.hash), who_and_when(op)) for name, op in milestones if op]
    headers = (_("Step"), _("Fingerprint"), _("Who and when"))
    notes = [not_covered(timeline, op) for _name, op in milestones if op] + [_(PROOF_CAVEAT)]
    yield Table(_("Fingerprints"), headers, rows, " ".join(filter(None, notes)), labels=3)
    amendments = [_amendment_row(operation, assessment) for operation in timeline.amendments]
    yield Table(
        _("Amendments"), (_("Who and when"), _("Reason"), _("Change")), amendments, labels=3
    )


def extend_json(summary: Summary, data: dict[str, Any]) -> None:
    """Add the fingerprints, the amendments, and each policy's figures without them."""
    timeline, moved = summary.assessment.timeline, moved_figures(summary.assessment)
    data["fingerprints"] = {
        name: fingerprint(operation.hash) if operation else None
        for name, operation in (("lock", timeline.lock), ("seal", timeline.seal))
    }
    data["amendments"] = [
        {name: value for name, value in operation.dump().items() if name != "digests"}
        | {"afterSeal": operation.hash in timeline.after_seal}
        for operation in timeline.amendments
    ]
    for policy in data["policies"]:
        if found := moved.get(policy["id"]):
            policy["movedBy"] = [operation.hash for operation in found.by]
            policy["releasedByAmendment"] = found.released
            policy["firstRecorded"] = {n: s.to_json() for n, s in found.first_recorded.items()}
            policy["underAmendedPlan"] = {
                n: s.to_json() for n, s in found.under_amended_plan.items()
            }
