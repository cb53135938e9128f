"""What a cohort adds to a record's summary: its version, its target cells, and the checks."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from evalcore.checks.findings import listed
from evalcore.cohorts.cohort import cell_text, cohort_title, scene_names
from evalcore.figures.summary import Summary
from evalcore.i18n import _
from evalcore.record.cohort import LEAK_RESULTS, LEAKS, CohortRef, ContaminationCheck
from evalcore.record.vocabulary import word
from evalcore.writers.results import attempts_of
from evalcore.writers.tables import Cell, Row, Table

_MOST_SHOWN = 50


def _cohort_table(summary: Summary, ref: CohortRef) -> Table:
    plan = summary.assessment.record.plan
    checked = summary.assessment.record.contaminationChecks
    return Table(
        _("Cohort"),
        (_("Version"), _("Tasks"), _("Scenes")),
        [(cohort_title(ref), str(len(plan.tasks)), str(len(scene_names(plan))))],
        "" if checked else _("No training release was checked against it."),
    )


def _cells_table(summary: Summary, ref: CohortRef) -> Table:
    assessment = summary.assessment
    factors_of = assessment.record.plan.factors_lookup()
    attempts = assessment.attempts() if ref.targetCells else ()
    places = Counter((group.policy, group.task, e.sceneId) for _at, e, group in attempts)
    rows: list[Row] = []
    for cell in ref.targetCells:
        counts: Counter[str | None] = Counter()
        for (policy, task, scene), times in places.items():
            counts[policy] += times * (cell.items() <= factors_of(task, scene).items())
        levels = {"cell": [f"{factor}={level}" for factor, level in cell.items()]}
        cells = (Cell(str(counts[p.id]), {**attempts_of(p), **levels}) for p in summary.policies)
        rows.append((cell_text(cell), *cells))
    headers = (_("Cell"), *(policy.label for policy in summary.policies))
    return Table(_("Attempts in each target cell"), headers, rows)


def check_tables(check: ContaminationCheck, most: int | None = _MOST_SHOWN) -> Iterator[Table]:
    """One contamination check: what was compared, and the first overlaps of each kind."""
    kinds: list[Row] = [
        (
            word(LEAKS, one.kind),
            word(LEAK_RESULTS, one.result),
            str(one.overlaps) if one.result != "NOT_CHECKED" else "–",
            f"{one.rowsWithValue}/{check.rows}",
            f"{one.heldWithValue}/{one.held}",
        )
        for one in check.kinds
    ]
    yield Table(
        _(
            "Contamination: %(release)s against %(cohort)s",
            release=check.release or "?",
            cohort=cohort_title(check.cohort) if check.cohort else _("this record"),
        ),
        (_("Compared"), _("Result"), _("Overlaps"), _("Rows with a value"), _("Held out with one")),
        kinds,
        _(
            "Release SHA-256: %(hash)s. Check version: %(version)s.",
            hash=check.releaseFingerprint or "?",
            version=check.checkVersion or "?",
        ),
        labels=2,
    )
    shown = [o for kind in LEAKS for o in [o for o in check.overlaps if o.kind == kind][:most]]
    rows: list[Row] = [
        (word(LEAKS, o.kind), o.value, listed(o.heldBy, 20), str(o.rows), str(o.firstRow or ""))
        for o in shown
    ]
    more = sum(one.overlaps for one in check.kinds) - len(rows)
    if rows:
        headers = (_("Kind"), _("Value"), _("Scene or episode"), _("Rows"), _("First row"))
        note = _("Not shown: %(count)s. `evalcore contamination` lists all.", count=more)
        yield Table(_("Overlaps"), headers, rows, note if more > 0 else "", labels=3)


def tables(summary: Summary) -> Iterator[Table]:
    """The tables on the cohort and on contamination."""
    record = summary.assessment.record
    if ref := record.plan.cohort:
        yield _cohort_table(summary, ref)
        if ref.targetCells:
            yield _cells_table(summary, ref)
    for check in record.contaminationChecks:
        yield from check_tables(check)


def extend_json(summary: Summary, data: dict[str, Any]) -> None:
    """Add `cohort` and `contaminationChecks`."""
    record = summary.assessment.record
    data["cohort"] = record.plan.cohort.dump() if record.plan.cohort else None
    data["contaminationChecks"] = [check.dump() for check in record.contaminationChecks]
