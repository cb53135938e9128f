"""Whether ids are distinct, and whether what episodes name is in the plan."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from evalcore.checks.basis import Basis
from evalcore.checks.episode_rules import Hit
from evalcore.checks.findings import Finding, Rule
from evalcore.i18n import N_

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment, Group

DUPLICATE_ID = Rule("DUPLICATE_ID", "ERROR", N_("An id is used twice. Make each one distinct."))
POLICY_NOT_IN_PLAN = Rule(
    "POLICY_NOT_IN_PLAN", "ERROR", N_("The policy is not in the plan. Correct it, or add it.")
)
TASK_NOT_IN_PLAN = Rule(
    "TASK_NOT_IN_PLAN", "ERROR", N_("The task is not in the plan. Correct it, or add it.")
)
SCENE_NOT_IN_PLAN = Rule(
    "SCENE_NOT_IN_PLAN", "ERROR", N_("The scene is not one of its task's. Correct it, or add it.")
)
SPEC_TASK_NOT_IN_PLAN = Rule(
    "SPEC_TASK_NOT_IN_PLAN",
    "ERROR",
    N_("A safety spec names a task that is not in the plan. Correct the name."),
)
POLICY_MISSING = Rule("POLICY_MISSING", "GAP", N_("The policy is not recorded. Say which one ran."))
TASK_MISSING = Rule("TASK_MISSING", "GAP", N_("The task is not recorded. Say which one it was."))
EVIDENCE_SHARED = Rule(
    "EVIDENCE_SHARED",
    "NOTE",
    N_("One evidence file is on several episodes. Check that it shows each of them."),
)


def reference_hits(group: Group, basis: Basis, stray_scene: bool) -> Iterator[Hit]:
    """The findings on the policy, task and scene that a group's episodes name."""
    attempt, blind = group.verdict.standing == "attempt", group.facts.marks.blind
    if group.policy is None:
        if attempt and not blind:
            yield POLICY_MISSING, "policyId"
    elif basis.policies and group.policy not in basis.policies and not (blind and basis.aliased):
        yield POLICY_NOT_IN_PLAN, "policyId"
    if group.task is None:
        if attempt:
            yield TASK_MISSING, "taskId"
    elif len(basis.limits) > 1 and group.task not in basis.limits:
        yield TASK_NOT_IN_PLAN, "taskId"
    if stray_scene:
        yield SCENE_NOT_IN_PLAN, "sceneId"


def _repeated(where: str, items: Sequence[Any]) -> list[str]:
    uses = Counter(item.id for item in items)
    return [f"{where}/{at}/id" for at, item in enumerate(items) if uses[item.id] > 1]


def findings(assessment: Assessment) -> Iterator[Finding]:
    """The findings on ids."""
    record, links = assessment.record, assessment.links
    plan = record.plan
    lists = {
        "/policies": record.policies,
        "/plan/tasks": plan.tasks,
        "/plan/scenes": plan.scenes,
        "/plan/safetySpecs": plan.safetySpecs,
        "/rebuilds": record.rebuilds,
        "/plantedFaults": record.plantedFaults,
        "/originals": record.originals,
        "/replays": record.replays,
        "/episodes": record.episodes if len(links.by_id) < len(record.episodes) else (),
    }
    if paths := [path for where, items in lists.items() for path in _repeated(where, items)]:
        yield DUPLICATE_ID.at(*paths)
    strays = [
        f"/plan/safetySpecs/{at}/taskIds"
        for at, spec in enumerate(plan.safetySpecs)
        if plan.tasks and any(task not in assessment.basis.limits for task in spec.taskIds or ())
    ]
    if strays:
        yield SPEC_TASK_NOT_IN_PLAN.at(*strays)
    if links.hashes.shared:
        yield EVIDENCE_SHARED.on([set().union(*links.hashes.shared.values())], "evidence")
