"""What an archive's figures and CSV state, held against what its record gives.

A later version may give more than an archive states. What the first format already had must be
there, so the names below are never added to.
"""

import csv
from collections.abc import Iterator
from io import StringIO
from math import isclose
from typing import Any

from evalcore.history.paths import value_at
from evalcore.history.verify import differences
from evalcore.i18n import _
from evalcore.limits import MAX_TEXT
from evalcore.record import Change, Episode
from evalcore.record.operation import Path
from evalcore.record.validation import pointer, quoted

_FIRST_COLUMNS = """runId subject mode evidenceLevel currency policy model checkpoint task suite
    subtasks timeLimitS stepLimit maxRetries maxResets recoveryTimeCounts safetySpecIds safetySpecs
    minKappa audit blinding record format"""
_TALLY = "id attempts outcomes safety figures"
_SHARES = """success successWithoutErrors cleanCompletion autonomousCompletion recoveredCompletion
    violation safeSuccess unsafeSuccess costPerSuccess claimGap tokens humanActions time
    repeatability recovery controlCoverage reconstructability detection"""
_FIRST_NAMES = {
    "": """status policies fingerprints amendments replays latency agreement cohort
        contaminationChecks""",
    "policies": f"""{_TALLY} planned practice withdrawn successMeanOverTasks specs suites tasks
        movedBy firstRecorded underAmendedPlan""",
    "suites": _TALLY,
    "tasks": _TALLY,
    "figures": _SHARES,
    "specs": "id episodes notAttempts worst unit",
    "agreement": "modelHuman humanHuman",
    **dict.fromkeys(("modelHuman", "humanHuman"), "n observed kappa alpha"),
    "traces": "id name calls untimed p50Ms p95Ms p99Ms maxMs deadlineMisses",
    "replays": """role rubric agent model judge judgeModel n graded scores comparisons ranModels
        medians""",
    **dict.fromkeys(
        _SHARES.split(),
        """count of unknown value bounds ci95 withheld modelVerdicts reason total currency claimed
        verified overClaims underClaims successes perSuccess interventions approvals repeats
        mostRepeats passK""",
    ),
}
"""The objects of `figures.json` that may gain names, by their own name."""
_PROSE = ("withheld", "reason")


def _mismatch(stated: Any, computed: Any) -> str:
    return _(
        "The archive says %(stated)s, but the record gives %(computed)s.",
        stated=quoted(stated),
        computed=quoted(computed),
    )


def _is_later(path: Path) -> bool:
    *outer, name = (step for step in ("", *path) if isinstance(step, str))
    first = _FIRST_NAMES.get(outer[-1]) if outer and name == path[-1] else None
    return first is not None and name not in first.split()


def _agrees(change: Change, stated: Any) -> bool:
    old, new, path = change.old, change.new, change.path
    if isinstance(old, float) and isinstance(new, float):
        # The last digit of a square root or a logarithm may differ between machines.
        return isclose(old, new, rel_tol=1e-9, abs_tol=1e-12)
    if isinstance(old, str) and isinstance(new, str):
        return len(path) > 1 and path[-1] in _PROSE and path[-2] in _SHARES.split()
    return old is None and _is_later(path) and path[-1] not in value_at(stated, path[:-1])


def wrong_figures(stated: Any, computed: Any) -> Iterator[tuple[str, str]]:
    """The JSON pointer of each figure that is changed or gone, with what is wrong."""
    for change in differences(stated, computed):
        if not _agrees(change, stated):
            yield pointer(change.path), _mismatch(change.old, change.new)


def _rows(data: bytes) -> Iterator[list[str]]:
    csv.field_size_limit(16 * MAX_TEXT)
    return csv.reader(StringIO(data.decode("utf-8-sig"), newline=""), strict=True)


def _wrong_rows(stated: Iterator[list[str]], computed: Iterator[list[str]]) -> Iterator[str]:
    names, columns = next(stated, []), next(computed)
    if len(set(names) & set(columns)) < len(names):
        raise ValueError
    # A field that the archive's version did not know is empty in its record.
    required = {*names, *Episode.model_fields, *_FIRST_COLUMNS.split()}
    for number, (cells, right) in enumerate(zip(stated, computed, strict=True), 2):
        row = dict(zip(names, cells, strict=True))
        for name, cell in zip(columns, right, strict=True):
            if name in required and row.get(name, "") != cell:
                place = _("Row %(row)s, column %(column)s", row=number, column=name)
                yield f"{place}: {_mismatch(row.get(name, ''), cell)}"
                break


def wrong_rows(stated: bytes, computed: bytes) -> list[str]:
    """The first wrong cell of each row, or else that the rows or columns are not the record's."""
    try:
        return [*_wrong_rows(_rows(stated), _rows(computed))]
    except (ValueError, csv.Error):
        return [_("It is not the CSV that the record gives.")]
