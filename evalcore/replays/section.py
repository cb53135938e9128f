"""What replays add to a record's summary."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from evalcore.agents.wording import amount, money
from evalcore.figures.summary import Summary
from evalcore.i18n import _
from evalcore.record import Record
from evalcore.record.replay import COMPARISONS, ROLES, Replay
from evalcore.record.vocabulary import word
from evalcore.replays.results import Configuration, configurations, has_run
from evalcore.replays.rubrics import BUILT_IN
from evalcore.replays.rules import Rules
from evalcore.writers.tables import Cell, Row, Table
from evalcore.writers.wording import NOTHING


def _row(row: Configuration, currency: str | None) -> Row:
    first, medians, ran = row.replays[0], row.medians, row.ran_models
    models = (
        (name or _("Not recorded")) + (f" ×{times}" if len(ran) > 1 else "")
        for name, times in ran.items()
    )
    count, ungraded = len(row.replays), len(row.replays) - len(row.grades)
    return (
        f"{first.agent} · {first.model}",
        ", ".join(models) or NOTHING,
        str(row.judge),
        _("%(n)s (%(count)s ungraded)", n=count, count=ungraded) if ungraded else str(count),
        *(NOTHING if mean is None else f"{mean:.1f}" for mean in row.scores.values()),
        "/".join(map(str, row.comparisons.values())) if row.grades else NOTHING,
        amount(medians["durationS"]),
        money(medians["cost"], currency),
        money(medians["judgeCost"], currency),
    )


def replay_tables(record: Record) -> Iterator[Table]:
    """A table for each role and rubric."""
    rows = configurations(record)
    note = _(
        "Scores are means from 1 to 5. Time and costs are medians, not measured if one is "
        "missing. Each judge has a row of its own."
    )
    if broken := len(record.replays) - sum(len(row.replays) for row in rows):
        note += " " + _("Replays left out because they break a rule: %(count)s.", count=broken)
    for (role, scheme), some in groupby(rows, lambda row: (row.replays[0].role, row.scheme)):
        name = _(ROLES[role]) if scheme.id in BUILT_IN else f"{_(ROLES[role])} ({scheme.id})"
        headers = (
            *(_("Agent and model"), _("Model that ran"), _("Judge"), "n"),
            *map(scheme.label, scheme.criteria),
            *(_("Worse / same / better"), _("Time (s)"), _("Role's cost"), _("Judge's cost")),
        )
        body = [_row(row, record.run.currency) for row in some]
        last = note if rows[-1].scheme is scheme else ""
        yield Table(_("Replays: %(role)s", role=name), headers, body, last, labels=3)


def progress(replay: Replay) -> str:
    """How far a replay has come, or how it compared."""
    if replay.grade:
        return word(COMPARISONS, replay.grade.comparison)
    return _("Waits for the judge") if has_run(replay) else _("Not run yet")


def entries_table(record: Record, replays: Sequence[Replay]) -> Table:
    """Some replays, each on a line of its own. An id's query names that replay."""
    rules = Rules(record)
    headers = (_("Id"), _("Request"), _("Role"), _("Agent and model"), _("Judge"), _("Result"))
    rows = [
        (
            Cell(replay.id, {"id": [replay.id]}),
            replay.originalId,
            word(ROLES, replay.role),
            f"{replay.agent} · {replay.model}",
            str(rules.judge_of(replay)),
            progress(replay),
        )
        for replay in replays
    ]
    return Table(_("Replays"), headers, rows, labels=len(headers))


def tables(summary: Summary) -> Iterator[Table]:
    """The replay tables."""
    return replay_tables(summary.assessment.record)


def extend_json(summary: Summary, data: dict[str, Any]) -> None:
    """Add `replays` beside the policies, never inside them."""
    data["replays"] = [row.to_json() for row in configurations(summary.assessment.record)]
