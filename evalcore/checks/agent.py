"""Findings on an agent's harness, and on replays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evalcore.checks.facts import given
from evalcore.checks.findings import Finding, Rule, listed
from evalcore.checks.method import needs_trials
from evalcore.i18n import N_

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment

VERIFIER_MISSING = Rule(
    "VERIFIER_MISSING", "NOTE", N_("Name the verifier and its version: they decide every outcome.")
)
ACTION_NOT_LISTED = Rule(
    "CONTROL_ACTION_NOT_LISTED",
    "ERROR",
    N_("A control names an action that is not in the tool list: %(names)s. Correct it, or add it."),
)
REBUILT_BY_OPERATOR = Rule(
    "REBUILT_BY_OPERATOR",
    "ERROR",
    N_("An attempt was rebuilt by its own operator. Have another person rebuild it."),
)
REPLAYS_MISSING = Rule("REPLAYS_MISSING", "GAP", N_("Add the first replay."))


def _harness(assessment: Assessment) -> Iterator[Finding]:
    from evalcore.agents.reviews import harness_of, is_own_attempt

    record, places = assessment.record, assessment.links.by_id
    harness = harness_of(record)
    blank = [name for name in ("verifier", "verifierVersion") if not given(getattr(harness, name))]
    if blank and needs_trials(record):
        yield VERIFIER_MISSING.at(*(f"/plan/agent/{name}" for name in blank))
    tools = set(harness.tools)
    strays = {
        f"/plan/agent/controls/{at}/stops": action
        for at, control in enumerate(harness.controls)
        for action in control.stops
        if tools and action not in tools
    }
    if strays:
        yield ACTION_NOT_LISTED.at(*strays, names=listed(strays.values()))
    own = [
        f"/rebuilds/{at}/reviewer"
        for at, rebuild in enumerate(record.rebuilds)
        if rebuild.id in places and is_own_attempt(rebuild, record.episodes[places[rebuild.id]])
    ]
    if own:
        yield REBUILT_BY_OPERATOR.at(*own)


def findings(assessment: Assessment) -> Iterator[Finding]:
    """The findings. A robot's record has none, and imports nothing for them."""
    record = assessment.record
    if record.run.subject == "AGENT":
        yield from _harness(assessment)
    if record.replayPlan and not record.replays and not needs_trials(record):
        yield REPLAYS_MISSING.at("/replays")
    if record.replays:
        from evalcore.replays import rules

        yield from rules.findings(record)
