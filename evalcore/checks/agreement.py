"""Findings on a record's agreement."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evalcore.checks.findings import Finding

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment


def findings(assessment: Assessment) -> Iterator[Finding]:
    """The findings."""
    yield from ()


def withheld(assessment: Assessment) -> str | None:
    """Why the figures that rest on verdicts are held back, if they are."""
    return None
