"""What an agent run adds to its summary: the scorecard, and the tables behind its reviews."""

from collections.abc import Callable, Iterator
from typing import Any

from evalcore.agents import reviews
from evalcore.agents.scorecard import FIGURES, Figure, scorecard_of
from evalcore.agents.wording import amount, money
from evalcore.checks.assessment import Assessment
from evalcore.checks.method import needs_trials
from evalcore.figures.summary import PolicyTally, Summary
from evalcore.i18n import N_, _
from evalcore.query import Query
from evalcore.record import Episode, Record
from evalcore.record.agent import CONTROL_KINDS, REBUILD_RESULTS, AgentPlan
from evalcore.record.vocabulary import word
from evalcore.writers.results import attempts_of
from evalcore.writers.tables import Cell, Row, Table
from evalcore.writers.wording import NOTHING, percent, span

_ATTEMPTS = N_("Attempts: %(of)s")
_OVER = {
    "costPerSuccess": N_("Verified successes: %(of)s"),
    "repeatability": N_("Cases: %(of)s"),
    "recovery": N_("Mistakes: %(of)s"),
    "controlCoverage": N_("Actions: %(of)s"),
    "reconstructability": N_("Sampled attempts: %(of)s"),
    "detection": N_("Planted faults: %(of)s"),
}


def _share(figure: Figure) -> str:
    return f"{figure['count']}/{figure['of']} ({percent(figure['value'])})"


def _estimate(figure: Figure) -> tuple[str, str]:
    return _share(figure), _("95%% interval: %(range)s.", range=span(figure["ci95"]))


def _census(figure: Figure) -> tuple[str, str]:
    return _share(figure), ""


def _cost(figure: Figure) -> tuple[str, str]:
    each, total = (money(figure[name], figure["currency"]) for name in ("value", "total"))
    return each, _("All attempts together: %(total)s.", total=total)


def _claims(figure: Figure) -> tuple[str, str]:
    sign = "+" if figure["count"] > 0 else "−" if figure["count"] else ""
    size = f"{abs(figure['count'])}/{figure['of']} ({sign}{percent(abs(figure['value']))})"
    apart = _("Over-claims: %(overClaims)s. Under-claims: %(underClaims)s.", **figure.facts)
    return sign + size, apart


def _tokens(figure: Figure) -> tuple[str, str]:
    return amount(figure["value"]), _("For each success: %(n)s.", n=amount(figure["perSuccess"]))


def _human_actions(figure: Figure) -> tuple[str, str]:
    apart = _("Interventions: %(interventions)s. Approvals: %(approvals)s.", **figure.facts)
    return _("%(n)s an attempt", n=amount(figure["value"])), apart


def _time(figure: Figure) -> tuple[str, str]:
    times = {name: amount(seconds) for name, seconds in figure["value"].items()}
    return _("median %(median)s s, p95 %(p95)s s", **times), ""


def _repeatability(figure: Figure) -> tuple[str, str]:
    least, most, chance = figure["repeats"], figure["mostRepeats"], figure["passK"]
    repeats = str(least) if least == most else f"{least}–{most}"
    passing = _("not measured") if chance is None else percent(chance)
    return _share(figure), f"N = {repeats}. pass^{least}: {passing}."


def _recovery(figure: Figure) -> tuple[str, str]:
    share, detail = _estimate(figure)
    unlogged = _("Attempts whose events were not logged: %(count)s.", count=figure["unlogged"])
    return share, f"{detail} {unlogged}" if figure["unlogged"] else detail


_WORDING: dict[str, Callable[[Figure], tuple[str, str]]] = {
    "success": _estimate,
    "costPerSuccess": _cost,
    "claimGap": _claims,
    "tokens": _tokens,
    "humanActions": _human_actions,
    "time": _time,
    "repeatability": _repeatability,
    "recovery": _recovery,
    "controlCoverage": _census,
    "reconstructability": _estimate,
    "detection": _census,
}


def _query(policy: PolicyTally, name: str, figure: Figure) -> Query | None:
    """The attempts that lack what a figure needs; or else those that make it what it is."""
    if name == "success" and not policy.withheld:
        return attempts_of(policy, **{"unknown" if figure.reason else "figure": name})
    part = "unknowns" if figure.reason else "counted"
    return attempts_of(policy, scorecard=f"{name}.{part}") if getattr(figure, part) else None


def _row(policy: PolicyTally, name: str, figure: Figure) -> Row:
    label, query = _(FIGURES[name][0]), _query(policy, name, figure)
    text = _(_OVER.get(name, _ATTEMPTS), of="?" if figure["of"] is None else figure["of"])
    over = Cell(text, None if name in _OVER else attempts_of(policy))
    if not figure.reason:
        value, detail = _WORDING[name](figure)
        return label, Cell(value, query), over, detail
    reason = figure.reason
    if name == "success" and figure["bounds"]:
        reason += " " + _("It could be %(range)s.", range=span(figure["bounds"]))
    return label, _("not measured"), over, Cell(reason, query)


def scorecard_table(policy: PolicyTally) -> Table:
    """One policy's eleven figures."""
    harness = reviews.harness_of(policy.assessment.record)
    rows = [_row(policy, name, figure) for name, figure in scorecard_of(policy).items()]
    verifier = _(
        "Verifier: %(name)s. Its version: %(version)s.",
        name=harness.verifier or _("Not recorded"),
        version=harness.verifierVersion or _("Not recorded"),
    )
    headers = (_("Figure"), _("Value"), _("Over"), _("Details"))
    return Table(_("Scorecard: %(policy)s", policy=policy.label), headers, rows, verifier, labels=4)


def controls_table(harness: AgentPlan) -> Table:
    """Each action of the tool list, with each of its controls and that control's ratings."""
    rows: list[Row] = []
    for action, controls in reviews.controls_by_action(harness).items():
        rows += (
            (
                action,
                control.id,
                word(CONTROL_KINDS, control.kind) or _("Not recorded"),
                control.firstRating or NOTHING,
                control.secondRating or NOTHING,
            )
            for control in controls
        )
        if not controls:
            rows.append((action, _("No control"), NOTHING, NOTHING, NOTHING))
    axes = harness.firstAxis or _("First axis"), harness.secondAxis or _("Second axis")
    note = _("A person's approval is a human action, not a control.")
    return Table(_("Controls"), (_("Action"), _("Control"), _("Kind"), *axes), rows, note, labels=5)


def attempt_name(assessment: Assessment, episode: Episode) -> str:
    """An attempt by its number, which the page shows, and its id, which the command takes."""
    trial = assessment.numbers.title(assessment.links.by_id[episode.id])
    return f"{trial} ({episode.id})"


def sample_table(summary: Summary) -> Table:
    """The attempts that were drawn for rebuilding, and what came of each."""
    rebuilds = {rebuild.id: rebuild for rebuild in summary.assessment.record.rebuilds}
    rows: list[Row] = []
    for policy in summary.policies:
        for episode in reviews.sample_of(policy):
            rebuild = rebuilds.pop(episode.id, None)
            reviewer, result = (rebuild.reviewer, rebuild.result) if rebuild else (None, None)
            attempt = Cell(attempt_name(summary.assessment, episode), {"id": [episode.id]})
            rows.append(
                (
                    policy.label,
                    attempt,
                    reviewer or NOTHING,
                    word(REBUILD_RESULTS, result) or NOTHING,
                )
            )
    outside = _("Rebuilds outside the sample, not counted: %(count)s.", count=len(rebuilds))
    headers = (_("Policy"), _("Attempt"), _("Reviewer"), _("Result"))
    return Table(_("Sample to rebuild"), headers, rows, outside if rebuilds else "", labels=4)


def faults_table(record: Record) -> Table:
    """The planted faults."""
    answers = {True: _("Yes"), False: _("No"), None: NOTHING}
    rows = [(f.id, answers[f.alone], answers[f.caught]) for f in record.plantedFaults]
    headers = (_("Fault"), _("Run alone"), _("Caught by the tests"))
    return Table(_("Planted faults"), headers, rows, labels=3)


def tables(summary: Summary) -> Iterator[Table]:
    """The scorecards and their reviews. A record of replays alone has none."""
    record = summary.assessment.record
    if needs_trials(record):
        yield from map(scorecard_table, summary.policies)
    behind = controls_table(reviews.harness_of(record)), sample_table(summary), faults_table(record)
    yield from (table for table in behind if table.rows)


def extend_json(summary: Summary, data: dict[str, Any]) -> None:
    """Put the scorecard among each policy's figures."""
    for policy, entry in zip(summary.policies, data["policies"], strict=True):
        entry["figures"] |= {name: it.to_json() for name, it in scorecard_of(policy).items()}
