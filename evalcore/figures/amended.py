"""The headline figures as they were first recorded, and as the amended plan would have them."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from evalcore.checks.agreement import withheld
from evalcore.checks.assessment import Assessment
from evalcore.errors import EvalcoreError
from evalcore.figures.shares import Share
from evalcore.figures.summary import summary_of
from evalcore.history.amendments import changes_method, fills_blank
from evalcore.history.editing import SPECS
from evalcore.history.ledger import Entry, Ledger
from evalcore.history.paths import value_at
from evalcore.history.timeline import taking_back
from evalcore.record import Change, Operation
from evalcore.record.operation import Path

HEADLINES = ("success", "violation")

_Figures = dict[tuple[str | None, str], Share]
_NOTHING = Share(0, 0)
_AUDIT_RULES = (("plan",), ("plan", "minKappa"), ("plan", "audit"))


@dataclass
class Moved:
    """How amendments bear on one policy's headline figures. Only those that differ are here."""

    by: list[Operation] = field(default_factory=list)
    """The amendments that moved one."""
    first_recorded: dict[str, Share] = field(default_factory=dict)
    under_amended_plan: dict[str, Share] = field(default_factory=dict)
    released: bool = False
    """Whether they would be withheld under audit rules that an amendment has since eased."""


def _figures(assessment: Assessment) -> _Figures:
    policies = [policy for policy in summary_of(assessment).policies if not policy.withheld]
    return {(policy.id, name): policy.figures[name] for policy in policies for name in HEADLINES}


def _differ(first: Share, second: Share) -> bool:
    return (first.count, first.of, first.unknown) != (second.count, second.of, second.unknown)


def _result_unknown(change: Change) -> dict[str, Any]:
    """An episode that the history had only as a digest: all that is known is that it was there."""
    names = ("policyId", "taskId", "blindCode")
    return {"id": change.path[1]} | {name: value_at(change.new, (name,)) for name in names}


def _taking_back(operation: Operation, ledger: Ledger) -> Entry | None:
    """The changes that undo what an amendment did to recorded results."""
    adopted = operation.kind == "ADOPT"
    if not adopted and any(map(changes_method, operation.changes)):
        return None  # A renaming, which its episodes only followed.
    digested = {n for op in ledger.record.history for n in op.digests or ()} if adopted else set()
    changes = []
    for change in reversed(operation.changes):
        if change.path[0] != "episodes" or not change.path[1:]:
            continue
        whole, name = len(change.path) == 2, str(change.path[1])
        if whole and change.old is None and name in digested:
            changes.append(Change(path=change.path, new=_result_unknown(change)))
        elif not fills_blank(change) and (whole or ledger.episode(name)):
            changes.append(Change(path=change.path, new=change.old))
    back = Operation(hash=f"-{operation.hash}", kind="EDIT", changes=changes)
    return Entry(back) if changes else None


def _touching(assessment: Assessment, part: Path) -> list[Operation]:
    amendments = assessment.timeline.amendments
    return [op for op in amendments if any(c.path[: len(part)] == part for c in op.changes)]


def _first_recorded(assessment: Assessment, moved: dict[str | None, Moved]) -> None:
    results, specs = _touching(assessment, ("episodes",)), _touching(assessment, SPECS)
    if not (results or specs):
        return
    ledger = Ledger(assessment.record)
    scratch = Assessment(assessment.record, first_specs=bool(specs))
    ledger.listeners.append(lambda _entry, touched: scratch.update(ledger.record, touched))
    today = after = _figures(assessment)

    def blame(operations: list[Operation]) -> _Figures:
        before = _figures(scratch)
        keys = (k for k in today if _differ(before.get(k, _NOTHING), after.get(k, _NOTHING)))
        for policy in {policy for policy, _name in keys}:
            by = moved.setdefault(policy, Moved()).by
            by[:0] = [operation for operation in operations if operation not in by]
        return before

    after = blame(specs)
    for operation in reversed(results):
        if entry := _taking_back(operation, ledger):
            try:
                ledger.apply(entry)
            except EvalcoreError:  # The history was edited, which is a finding of its own.
                continue
            after = blame([operation])
    for (policy, name), share in today.items():
        if _differ(first := after.get((policy, name), _NOTHING), share):
            moved[policy].first_recorded[name] = first


def _released_by(assessment: Assessment) -> Operation | None:
    """The last amendment of the audit's rules before which today's labels would not pass."""
    if withheld(assessment):
        return None
    ledger = None
    for operation in reversed(assessment.timeline.method_changes):
        if changes := [c for c in taking_back(operation) if c.path[:2] in _AUDIT_RULES]:
            ledger = ledger or Ledger(assessment.record)
            with suppress(EvalcoreError):  # The history was edited, which is a finding of its own.
                back = Operation(hash=f"-{operation.hash}", kind="EDIT", changes=changes)
                ledger.apply(Entry(back))
            if ledger.record.plan.minKappa is not None and withheld(Assessment(ledger.record)):
                return operation
    return None


def moved_figures(assessment: Assessment) -> dict[str | None, Moved]:
    """By policy, what amendments did to its headline figures."""

    def compute() -> dict[str | None, Moved]:
        moved: dict[str | None, Moved] = {}
        _first_recorded(assessment, moved)
        if easing := _released_by(assessment):
            for tally in summary_of(assessment).policies:
                entry = moved.setdefault(tally.id, Moved())
                entry.by, entry.released = [*(op for op in entry.by if op != easing), easing], True
        if assessment.versions:
            amended = _figures(Assessment(assessment.record, as_amended=True))
            for (policy, name), share in _figures(assessment).items():
                if _differ(amended[policy, name], share):
                    entry = moved.setdefault(policy, Moved())
                    entry.under_amended_plan[name] = amended[policy, name]
        return moved

    return assessment.cached("moved figures", compute)
