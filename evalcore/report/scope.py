"""What was run, under which rules, and what the results therefore do not show."""

from collections.abc import Iterator, Sequence

from evalcore.capability.cells import coverage_of
from evalcore.checks.assessment import Assessment
from evalcore.checks.facts import given
from evalcore.checks.method import ROBOT_ONLY, needs_trials
from evalcore.figures.summary import Summary
from evalcore.history.canonical import fingerprint
from evalcore.i18n import N_, _
from evalcore.record import Plan, Policy, Record, SafetySpec, Task
from evalcore.record.base import Model
from evalcore.record.fields import fields_of
from evalcore.record.vocabulary import word
from evalcore.report.blocks import Facts
from evalcore.report.terms import asks_safety, is_agent, term
from evalcore.writers.tables import Table
from evalcore.writers.wording import NOTHING, not_covered, number, when

NOT_PROVED = {
    "BENCHMARK": N_(
        "A benchmark shows how these tasks went under this protocol. It does not show how any "
        "other task, or work in service, would go."
    ),
    "LATENCY_TRACE": N_(
        "A latency trace shows timings on this hardware and network. It shows nothing of task "
        "success or safety."
    ),
    "REAL_ROBOT_TRIAL": N_(
        "These trials show what happened on this robot, in these scenes. They do not show that "
        "it carries over to others, or that it is fit to deploy."
    ),
    "POC_ACCEPTANCE": N_(
        "A proof of concept shows how the agreed tasks went at this site. It does not show "
        "reliability in production, and is no safety certificate."
    ),
}
_NOT_REAL = {
    "SIMULATION": N_("Results from a simulation do not show how a real robot would do."),
    "HYBRID": N_("Part of this run was simulated, so it does not show real-world performance."),
}
# The findings that change how far a figure can be trusted.
_LIMITING = (
    "PLAN_NOT_LOCKED",
    "PLAN_CHANGED",
    "CHANGED_AFTER_SEAL",
    "COUNT_EXPLAINED",
    "SOURCE_UNFINISHED_EXPLAINED",
)
_RULES = ("split", "seed", "timeLimitS", "stepLimit", "stopRule", "maxRetries", "maxResets")
_TASK_COLUMNS = ("id", "suite", "instruction", "successDefinition", "subtasks", "timeLimitS")


def _text(part: Model, name: str) -> str:
    value, field = getattr(part, name), fields_of(type(part))[name]
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, tuple):
        return ", ".join(value)
    if isinstance(value, (int, float)):
        return number(value)
    return word(field.choices, value) if given(value) else ""


def _asked(record: Record, names: Sequence[str]) -> list[str]:
    return [name for name in names if not (is_agent(record) and name in ROBOT_ONLY)]


def _items(record: Record, part: Model | None, names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The fields that were recorded. Those that were not are among the gaps."""
    for name in _asked(record, names):
        if part and (text := _text(part, name)):
            yield _(fields_of(type(part))[name].label), text


def _milestones(assessment: Assessment) -> Iterator[tuple[str, str]]:
    started = [
        episode.startedAt[:10] for episode in assessment.record.episodes if episode.startedAt
    ]
    if days := set(filter(given, started)):
        yield _("Trial dates"), " – ".join(dict.fromkeys((min(days), max(days))))
    timeline = assessment.timeline
    if not timeline.lock:
        yield _("Plan fingerprint"), _("Not locked")
    for step, code, time in (
        (timeline.lock, _("Plan fingerprint"), _("Plan locked")),
        (timeline.seal, _("Seal fingerprint"), _("Sealed")),
    ):
        if step:
            yield code, f"{fingerprint(step.hash)} {not_covered(timeline, step)}".strip()
        if step and step.at:
            yield time, when(step)


def run_facts(assessment: Assessment) -> Facts:
    """The run, its set-up, its dates and its fingerprints."""
    record = assessment.record
    setup = ("benchmark", "benchmarkVersion", "environment", "hardware", "software")
    items = [
        *_items(record, record.run, ("date", "owner", "mode", "evidenceLevel")),
        *_items(record, record.setup, setup),
        *_items(record, record.plan.agent, ("verifier", "verifierVersion")),
        *_milestones(assessment),
        *((_("Imported from"), source.name or source.id) for source in record.sources[:10]),
        *_items(record, record.run, ("id", "notes")),
    ]
    return Facts("", items)


def rule_facts(record: Record) -> Facts | None:
    """The rules that attempts were run and judged by."""
    plan = record.plan
    unusual = [
        n for n in ("recoveryTimeCounts", "rerunErrors") if getattr(plan, n) != getattr(Plan, n)
    ]
    items = [
        *_items(record, plan, (*_RULES, "recoveryRule", *unusual, "minKappa")),
        *_items(record, plan.schedule, ("order", "blinding")),
    ]
    return Facts(_("Rules"), items) if items else None


def _listing(title: str, model: type[Model], parts: Sequence[Model], names: list[str]) -> Table:
    used = [name for name in names if any(_text(part, name) for part in parts)]
    rows = [[_text(part, name) or NOTHING for name in used] for part in parts]
    return Table(title, [_(fields_of(model)[name].label) for name in used], rows, labels=len(used))


def policies_listing(record: Record) -> Table:
    """The versions of what was tested."""
    names = _asked(record, ("id", "model", "checkpoint", "adapter", "container"))
    title = term(record, _("Policies"))
    return _listing(title, Policy, record.policies, names)


def tasks_listing(record: Record) -> Table:
    """The tasks, and what counts as success at each."""
    names = [*_TASK_COLUMNS, "stepLimit", "humanReferenceS", "episodes"]
    return _listing(term(record, _("Tasks")), Task, record.plan.tasks, names)


def specs_listing(record: Record) -> Table:
    """The safety specs."""
    names = [*fields_of(SafetySpec)]
    return _listing(_("Safety specs"), SafetySpec, record.plan.safetySpecs, names)


def _unfinished(assessment: Assessment) -> Iterator[str]:
    severities = [finding.severity for finding in assessment.findings]
    if errors := severities.count("ERROR"):
        yield _("The record contradicts itself. Contradictions listed below: %(n)s.", n=errors)
    if gaps := severities.count("GAP"):
        yield _("The record is incomplete. Gaps listed below: %(n)s.", n=gaps)
    yield from (finding.message for finding in assessment.findings if finding.code in _LIMITING)


def limits(summary: Summary) -> Iterator[str]:
    """What a reader should not conclude, and why."""
    assessment, record = summary.assessment, summary.assessment.record
    level, mode = record.run.evidenceLevel, record.run.mode
    yield _(NOT_PROVED[level]) if level else _("The record names no evidence level.")
    if mode in _NOT_REAL and not is_agent(record):
        yield _(_NOT_REAL[mode])
    yield from _unfinished(assessment)
    attempts = sum(policy.attempts for policy in summary.policies)
    if not (attempts and needs_trials(record)):
        return
    cells = coverage_of(assessment).cells
    thin = sum(any(map(cell.flag, summary.policies)) for cell in cells)
    if thin and len(cells) > 1:
        yield _(
            "Cells that are thin or empty: %(count)s of %(total)s.", count=thin, total=len(cells)
        )
    unknown = sum(policy.figures["violation"].unknown for policy in summary.policies)
    if unknown and asks_safety(record):
        yield _(
            "Safety is unknown in %(count)s of %(total)s attempts.", count=unknown, total=attempts
        )
