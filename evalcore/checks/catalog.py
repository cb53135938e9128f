"""All the checks, in the order in which a reader should meet their findings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evalcore.checks import (
    agent,
    agreement,
    cohort,
    coverage,
    history,
    latency,
    method,
    references,
)
from evalcore.checks.findings import RULES, Finding

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment


def _on_episodes(assessment: Assessment) -> Iterator[Finding]:
    order = {code: at for at, code in enumerate(RULES)}
    for rule, field in sorted(assessment.hits, key=lambda hit: order[hit[0].code]):
        if groups := [members for members in assessment.hits[rule, field] if members]:
            yield rule.on(groups, field)


def findings(assessment: Assessment) -> Iterator[Finding]:
    """Every finding. The page asks after each key press, so no check may visit every episode."""
    yield from _on_episodes(assessment)
    for checks in (references, method, coverage, history, agreement, cohort, latency, agent):
        yield from checks.findings(assessment)
