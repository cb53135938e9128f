"""Findings on a record's cohort."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evalcore.checks.findings import Finding

if TYPE_CHECKING:
    from evalcore.checks.assessment import Assessment


def findings(assessment: Assessment) -> Iterator[Finding]:
    """The findings."""
    yield from ()
