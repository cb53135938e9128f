"""What a record's history adds to its summary: fingerprints and amendments."""

from collections.abc import Iterator
from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.figures.amended import moved_figures
from evalcore.figures.summary import Summary
from evalcore.history.canonical import fingerprint
from evalcore.history.timeline import Timeline
from evalcore.history.verify import differences
from evalcore.i18n import N_, _
from evalcore.record import Change, Operation, Record
from evalcore.record.fields import FieldFacts, fields_of, model_at
from evalcore.record.validation import quoted
from evalcore.writers.tables import Cell, Table
from evalcore.writers.wording import NOTHING, number, who_and_when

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
    return lines


def _shown(value: Any, field: FieldFacts | None) -> str:
    if field and isinstance(value, str) and value in field.choices:
        return _(field.choices[value])
    if value is None:
        return NOTHING
    return number(value) if isinstance(value, float) else quoted(value)


def _change_text(change: Change, assessment: Assessment) -> str:
    steps = [str(step + 1 if isinstance(step, int) else step) for step in change.path]
    model = model_at(Record, change.path[:-1])
    field = fields_of(model).get(steps[-1]) if model and steps[1:] else None
    if field:
        steps[-1] = _(field.label)
    if steps[0] == "episodes" and steps[1:] and steps[1] in assessment.links.by_id:
        steps[:2] = [_("Trial %(number)s", number=assessment.links.by_id[steps[1]] + 1)]
    return f"{' › '.join(steps)}: {_shown(change.old, field)} → {_shown(change.new, field)}"


def _fields(change: Change) -> Iterator[Change]:
    """A change field by field, even where it adds a whole episode."""
    is_new = change.old is None and isinstance(change.new, dict)
    found = differences({} if is_new else change.old, change.new, change.path)
    return (fine for fine in found if not (is_new and fine.path[-1] == "id"))


def changes_text(operation: Operation, assessment: Assessment, most: int = 5) -> list[str]:
    """An operation's first changes, each with its old and new value."""
    changes = () if operation.kind == "START" else operation.changes
    finest = [fine for change in changes[:most] for fine in _fields(change)] or changes[:most]
    texts = [_change_text(change, assessment) for change in finest[:most]]
    if more := max(len(changes), len(finest)) - len(texts):
        texts.append(_("Further changes: %(count)s.", count=more))
    if operation.digests:
        texts.append(_("Episodes brought in: %(count)s.", count=len(operation.digests)))
    return texts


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
    yield Table(_("Fingerprints"), headers, rows, _(PROOF_CAVEAT), labels=3)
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
            policy["firstRecorded"] = {n: s.to_json() for n, s in found.first_recorded.items()}
            policy["underAmendedPlan"] = {
                n: s.to_json() for n, s in found.under_amended_plan.items()
            }
