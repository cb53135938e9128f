"""What the description of a run and its plan lack or contradict."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from evalcore.checks.facts import given
from evalcore.checks.findings import Finding, Rule, listed
from evalcore.i18n import N_
from evalcore.record import Record
from evalcore.record.base import Model

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment


def _needed(part: str, **messages: str) -> dict[str, Rule]:
    """A rule for each field that a reviewer needs, with a code such as `RUN_TITLE_MISSING`."""
    return {
        name: Rule(f"{part}_{re.sub('(?=[A-Z])', '_', name).upper()}_MISSING", "GAP", message)
        for name, message in messages.items()
    }


_RUN = _needed(
    "RUN",
    title=N_("Give the record a title."),
    date=N_("Give the date of the run."),
    owner=N_("Name the owner of the record."),
    mode=N_("Say whether this is the real world or a simulation."),
    evidenceLevel=N_("Choose the evidence level."),
)
_POLICY = _needed(
    "POLICY",
    model=N_("Name the policy's model."),
    checkpoint=N_("Name the policy's checkpoint."),
    adapter=N_("Name the policy's adapter, or write “none”."),
    container=N_("Name the policy's container, or write “none”."),
)
_SETUP = _needed(
    "SETUP",
    benchmark=N_("Name the benchmark."),
    benchmarkVersion=N_("Give the benchmark's version."),
    environment=N_("Describe the environment."),
    hardware=N_("Describe the hardware."),
)
_PLAN = _needed(
    "PLAN",
    tasks=N_("Add a task."),
    split=N_("Describe the split."),
    seed=N_("Give the seed."),
    stopRule=N_("Say what ends a trial."),
    maxRetries=N_("Say how many retries are allowed."),
    maxResets=N_("Say how many resets are allowed."),
)
_TASK = _needed(
    "TASK",
    successDefinition=N_("Define success for the task."),
    scenes=N_("List the task's scenes."),
    episodes=N_("Say how many trials the task is planned to have."),
)
_SPEC = _needed(
    "SPEC",
    signal=N_("Name the safety spec's signal."),
    unit=N_("Give the safety spec's unit."),
    limit=N_("Give the safety spec's limit."),
    bound=N_("Say whether the safety spec's limit is a maximum or a minimum."),
)
ROBOT_ONLY = frozenset({"mode", "hardware", "adapter", "scenes", "maxResets"})
"""The fields that an agent run is not asked for."""

POLICIES_MISSING = Rule("POLICIES_MISSING", "GAP", N_("Add the policy under test."))
LIMIT_MISSING = Rule("PLAN_LIMIT_MISSING", "GAP", N_("Set a time limit or a step limit."))
SIMULATION_AS_REAL = Rule(
    "SIMULATION_AS_REAL",
    "ERROR",
    N_("A simulation cannot be a robot trial or an acceptance. Correct the mode or the level."),
)
ACCEPTANCE_WITHOUT_SPEC = Rule(
    "ACCEPTANCE_WITHOUT_SPEC",
    "GAP",
    N_("An acceptance needs a safety spec for every task. Add one for: %(tasks)s."),
)
SOURCE_UNFINISHED = Rule(
    "SOURCE_UNFINISHED",
    "GAP",
    N_("An imported log is unfinished (%(names)s). Import the rest, or explain the count."),
)
SOURCE_UNFINISHED_EXPLAINED = Rule(
    "SOURCE_UNFINISHED_EXPLAINED", "NOTE", N_("An imported log is unfinished: %(reason)s")
)
NO_SAFETY_SPECS = Rule(
    "NO_SAFETY_SPECS", "NOTE", N_("The plan has no safety specs, so no trial can count as safe.")
)
MOVING_CHECKPOINT = Rule(
    "MOVING_CHECKPOINT",
    "NOTE",
    N_("A checkpoint named “latest” or “main” will change. Name a step or a hash."),
)


def _has_replays(record: Record) -> bool:
    return record.replayPlan is not None or bool(record.replays)


def needs_trials(record: Record) -> bool:
    """Whether the record must have tasks and episodes. Timings or replays can do without."""
    other = record.run.evidenceLevel == "LATENCY_TRACE" or _has_replays(record)
    return not other or bool(record.plan.tasks or record.episodes)


def replays_only(record: Record) -> bool:
    """Whether the record holds judged replays and nothing that was tried under a plan."""
    return _has_replays(record) and not needs_trials(record)


def _blank(value: object) -> bool:
    return not given(value) if isinstance(value, str) else value is None or value == ()


def _numbered(where: str, items: Sequence[Model]) -> dict[str, Model]:
    return {f"{where}/{at}": item for at, item in enumerate(items)}


def _missing_fields(record: Record) -> Iterator[Finding]:
    plan = record.plan
    sections: list[tuple[dict[str, Rule], dict[str, Model]]] = [
        (_RUN, {"/run": record.run}),
        (_POLICY, _numbered("/policies", record.policies)),
        (_SETUP, {"/setup": record.setup}),
        (_PLAN, {"/plan": plan} if needs_trials(record) else {}),
        (_TASK, _numbered("/plan/tasks", plan.tasks)),
        (_SPEC, _numbered("/plan/safetySpecs", plan.safetySpecs)),
    ]
    if replays_only(record):
        sections = [({name: _RUN[name] for name in ("title", "date", "owner")}, sections[0][1])]
    for rules, parts in sections:
        for name, rule in rules.items():
            paths = [f"{at}/{name}" for at, part in parts.items() if _blank(getattr(part, name))]
            if paths and not (record.run.subject == "AGENT" and name in ROBOT_ONLY):
                yield rule.at(*paths)
    if not (record.policies or replays_only(record)):
        yield POLICIES_MISSING.at("/policies")


def _limits_and_specs(assessment: Assessment) -> Iterator[Finding]:
    record, limits = assessment.record, assessment.basis.limits
    tasks = [task.id for task in record.plan.tasks]
    in_use = [limits[task] for task in tasks] or [limits[None]]
    if any(each.timeLimitS is None and each.stepLimit is None for each in in_use):
        yield LIMIT_MISSING.at("/plan/timeLimitS")
    uncovered = [task for task in tasks if not limits[task].safetySpecIds]
    if uncovered and record.run.evidenceLevel == "POC_ACCEPTANCE":
        yield ACCEPTANCE_WITHOUT_SPEC.at("/plan/safetySpecs", tasks=listed(uncovered))
    if not record.plan.safetySpecs:
        yield NO_SAFETY_SPECS.at("/plan/safetySpecs")


def _unfinished_sources(record: Record) -> Iterator[Finding]:
    sources = {at: source for at, source in enumerate(record.sources) if source.unfinished}
    paths = [f"/sources/{at}/unfinished" for at in sources]
    if paths and given(record.run.countReason):
        yield SOURCE_UNFINISHED_EXPLAINED.at(*paths, reason=record.run.countReason)
    elif paths:
        names = (f"{source.name or source.id}: {source.unfinished}" for source in sources.values())
        yield SOURCE_UNFINISHED.at(*paths, names=listed(names))


def findings(assessment: Assessment) -> Iterator[Finding]:
    """The findings on everything but the episodes."""
    record, run = assessment.record, assessment.record.run
    if run.mode == "SIMULATION" and run.evidenceLevel in ("REAL_ROBOT_TRIAL", "POC_ACCEPTANCE"):
        yield SIMULATION_AS_REAL.at("/run/evidenceLevel", "/run/mode")
    yield from _missing_fields(record)
    if needs_trials(record):
        yield from _limits_and_specs(assessment)
    yield from _unfinished_sources(record)
    moving = [
        f"/policies/{at}/checkpoint"
        for at, policy in enumerate(record.policies)
        if (policy.checkpoint or "").strip().lower() in ("latest", "main")
    ]
    if moving:
        yield MOVING_CHECKPOINT.at(*moving)
