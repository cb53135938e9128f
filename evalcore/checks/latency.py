"""Findings on a record's latency."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evalcore.checks.facts import given
from evalcore.checks.findings import Finding, Rule
from evalcore.i18n import N_

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment

_CONDITIONS = {
    name: Rule(f"LATENCY_{name.upper()}_MISSING", "GAP", message)
    for name, message in {
        "basis": N_("Say whether the timings were measured or modelled."),
        "hardware": N_("Name the hardware behind the timings."),
        "network": N_("Describe the network behind the timings, or write “none”."),
        "placement": N_("Say where the model was placed for the timings."),
    }.items()
}
NO_TIMINGS = Rule("LATENCY_NO_TIMINGS", "NOTE", N_("This latency trace has no timings yet."))
UNTIMED_CALLS = Rule(
    "LATENCY_UNTIMED_CALLS",
    "NOTE",
    N_("Some calls have no timing. They still count, so the latency figures are ranges."),
)


def findings(assessment: Assessment) -> Iterator[Finding]:
    """What the timings lack."""
    latency = assessment.record.latency
    if latency and any(trace.timingsMs or trace.untimed for trace in latency.traces):
        for name, rule in _CONDITIONS.items():
            if not given(getattr(latency, name)):
                yield rule.at(f"/latency/{name}")
        if untimed := [at for at, trace in enumerate(latency.traces) if trace.untimed]:
            yield UNTIMED_CALLS.at(*(f"/latency/traces/{at}/untimed" for at in untimed))
    elif assessment.record.run.evidenceLevel == "LATENCY_TRACE":
        yield NO_TIMINGS.at("/latency/traces")
