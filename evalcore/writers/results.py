"""The tables of results that every record has."""

from collections.abc import Iterator, Sequence

from evalcore.checks.assessment import Assessment
from evalcore.checks.findings import SEVERITIES, Finding, listed
from evalcore.figures.shares import SAFETY_CAVEAT, SAFETY_CELLS, SHARES, Share
from evalcore.figures.summary import PolicyTally, Summary
from evalcore.figures.violations import Violations
from evalcore.i18n import _
from evalcore.query import Query
from evalcore.record import SafetySpec
from evalcore.record.vocabulary import BOUNDS, OUTCOMES, word
from evalcore.writers.tables import Cell, Row, Table
from evalcore.writers.wording import (
    NOTHING,
    brief,
    could_be,
    fraction,
    in_quotes,
    number,
    percent,
    rate,
    span,
    who_and_when,
)


def attempts_of(policy: PolicyTally, **filters: str | None) -> Query:
    """The query for a policy's attempts, narrowed by further filters."""
    values = {"policy": policy.id, "standing": "attempt", **filters}
    return {name: [value or ""] for name, value in values.items()}


def share_cell(text: str, share: Share, query: Query) -> Cell:
    """A count that leads to its episodes, unless that would give a withheld figure away."""
    return Cell(text, None if share.withheld else query)


def task_mean_text(policy: PolicyTally) -> str:
    """Success as the mean over tasks with equal weights."""
    mean = policy.task_mean
    if mean["value"] is not None:
        return percent(mean["value"])
    return could_be(span(mean["bounds"])) if mean["bounds"] else NOTHING


def _amendment_notes(policy: PolicyTally) -> Iterator[str]:
    timeline = policy.assessment.timeline
    if not (timeline.amendments or timeline.method_changes):
        return
    from evalcore.figures.amended import Moved, moved_figures

    moved = moved_figures(policy.assessment).get(policy.id, Moved())
    for name, share in moved.first_recorded.items():
        figure = _(SHARES[name].label)
        yield _("%(figure)s as first recorded: %(share)s.", figure=figure, share=brief(share))
    if moved.released:
        yield _("Withheld under the audit's rules as they were before an amendment.")
    if moved.by:
        reasons = listed(
            (f"{in_quotes(op.why or NOTHING)} ({who_and_when(op)})" for op in moved.by), 3, "; "
        )
        yield _("Moved by amendment: %(reasons)s.", reasons=reasons)
    for name, share in moved.under_amended_plan.items():
        figure = _(SHARES[name].label)
        yield _("%(figure)s under the amended plan: %(share)s.", figure=figure, share=brief(share))


def beside_headline(policy: PolicyTally) -> list[str]:
    """What a reader of the success figure must also know."""
    notes, standings = list(_amendment_notes(policy)), policy.standings
    if policy.planned is not None:
        notes.append(_("Planned: %(count)s.", count=policy.planned))
    if standings["practice"]:
        notes.append(_("Practice, not counted: %(count)s.", count=standings["practice"]))
    if standings["withdrawn"]:
        notes.append(_("Withdrawn, not counted: %(count)s.", count=standings["withdrawn"]))
    if by_model := policy.figures["success"].modelVerdicts:
        notes.append(_("Verdicts by a model: %(count)s.", count=by_model))
    if unproven := sum(
        len(group.members)
        for group in policy.groups
        if group.verdict.standing == "attempt"
        and group.facts.safety == "NO_VIOLATION_OBSERVED"
        and not (group.facts.specs and group.facts.evidenced)
    ):
        notes.append(
            _(
                "“No violation seen” counts only with a safety spec and evidence. "
                "Unknown for lack of one: %(count)s.",
                count=unproven,
            )
        )
    if policy.withheld:
        notes.append(policy.withheld)
    elif policy.task_mean["tasks"] > 1 and policy.attempts:
        mean = task_mean_text(policy)
        notes.append(_("Success as the mean over tasks, equally weighted: %(mean)s.", mean=mean))
    return notes


def figures_table(policy: PolicyTally, *, unknowns: bool = False) -> Table:
    """One policy's shares. With `unknowns`, that column stays even if it has only zeros."""
    rows = [
        (
            _(SHARES[name].label),
            share_cell(fraction(share), share, attempts_of(policy, figure=name)),
            share_cell(str(share.unknown), share, attempts_of(policy, unknown=name)),
            rate(share),
            span(share.ci95),
        )
        for name, share in policy.figures.items()
    ]
    headers = (_("Figure"), _("Count"), _("Unknown"), _("Share"), _("95% interval"))
    note = " ".join(beside_headline(policy))
    if unknowns or any(share.unknown for share in policy.figures.values()):
        return Table(policy.label, headers, rows, note)
    return Table(policy.label, (*headers[:2], *headers[3:]), [(*r[:2], *r[3:]) for r in rows], note)


def outcomes_table(policies: Sequence[PolicyTally]) -> Table:
    """Attempts by outcome, a row for each policy whose outcomes may be shown."""
    shown = [policy for policy in policies if not policy.withheld]
    names = [name for name in OUTCOMES if any(name in policy.outcomes for policy in shown)]
    rows: list[Row] = [
        (
            policy.label,
            Cell(str(policy.attempts), attempts_of(policy)),
            *(Cell(str(policy.outcomes.get(n, 0)), attempts_of(policy, outcome=n)) for n in names),
        )
        for policy in shown
    ]
    headers = (_("Policy"), _("Attempts"), *(word(OUTCOMES, name) for name in names))
    return Table(_("Outcomes"), headers, rows)


def safety_table(policies: Sequence[PolicyTally]) -> Table:
    """Attempts by safety cell."""
    rows: list[Row] = [
        (
            policy.label,
            *(Cell(str(n), attempts_of(policy, safetyCell=c)) for c, n in policy.safety.items()),
        )
        for policy in policies
        if not policy.withheld
    ]
    headers = (_("Policy"), *map(_, SAFETY_CELLS.values()))
    return Table(_("Success and safety"), headers, rows, _(SAFETY_CAVEAT))


def _unassessed(policy: PolicyTally, spec: SafetySpec | None) -> Cell:
    """The attempts that may have violated a spec without anyone knowing."""
    tasks = [task for task in policy.tasks if spec is None or spec.covers(task.id)]
    count = sum(task.figures["violation"].unknown for task in tasks)
    query = attempts_of(policy, unknown="violation")
    if len(tasks) < len(policy.tasks):
        query = {**query, "task": [task.id or "" for task in tasks]}
    return Cell(str(count), query if count else None)


def _spec_row(policy: PolicyTally, found: Violations) -> Row:
    spec, count = found.spec, str(len(found.positions))
    unit = f" {spec.unit}" if spec and spec.unit else ""
    if found.practice:
        count = _("%(count)s (%(practice)s not attempts)", count=count, practice=found.practice)
    return (
        policy.label,
        found.id or _("No spec named"),
        f"{word(BOUNDS, spec.bound)} {number(spec.limit)}{unit}".strip() if spec else NOTHING,
        Cell(count, {"policy": [policy.id or ""], "spec": [found.id or ""]}),
        _unassessed(policy, spec),
        NOTHING if found.worst is None else number(found.worst) + unit,
    )


def specs_table(policies: Sequence[PolicyTally]) -> Table:
    """The violations of each safety spec."""
    rows = [_spec_row(policy, found) for policy in policies for found in policy.violations]
    counts = (_("Violations seen"), _("Unknown"), _("Worst value"))
    return Table(_("Safety specs"), (_("Policy"), _("Spec"), _("Limit"), *counts), rows, labels=3)


def split_table(policies: Sequence[PolicyTally], by: str) -> Table:
    """The main shares for each "task" or "suite". One task alone would only repeat the total."""
    names = ("success", "cleanCompletion", "violation")
    rows = []
    for policy in policies:
        parts = policy.suites if by == "suite" else policy.tasks
        for part in parts if by == "suite" or len(parts) > 1 else ():
            shares = {name: part.figures[name] for name in names}
            cells: list[Cell | str] = [
                share_cell(brief(share), share, attempts_of(policy, figure=name, **{by: part.id}))
                for name, share in shares.items()
            ]
            cells.insert(1, span(shares["success"].ci95))
            label = Cell(part.id or _("Not recorded"), attempts_of(policy, **{by: part.id}))
            rows.append((policy.label, label, *cells))
    title, what = (_("By suite"), _("Suite")) if by == "suite" else (_("By task"), _("Task"))
    success, *others = (_(SHARES[name].label) for name in names)
    return Table(title, (_("Policy"), what, success, _("95% interval"), *others), rows, labels=2)


def _where(finding: Finding) -> str:
    count = len(finding.places) + finding.episode_count
    return ", ".join(finding.first_paths(2)) + (f", … ({count})" if count > 2 else "")


def findings_table(assessment: Assessment) -> Table:
    """The findings, with their first places. A count of them could give a withheld figure away."""
    rows = [
        (
            _(SEVERITIES[finding.severity]),
            Cell(finding.message, {"finding": [finding.code]} if finding.groups else None),
            finding.first_paths(1)[0] if assessment.withheld else _where(finding),
        )
        for finding in assessment.findings
    ]
    return Table(_("Findings"), (_("Kind"), _("Finding"), _("Where")), rows, labels=3)


def breakdowns(summary: Summary) -> Iterator[Table]:
    """The tables that follow each policy's shares."""
    policies = summary.policies
    yield outcomes_table(policies)
    yield split_table(policies, "suite")
    yield split_table(policies, "task")
    yield safety_table(policies)
    yield specs_table(policies)
