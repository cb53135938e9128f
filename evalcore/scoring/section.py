"""What labels add to a record's summary: agreement, the confusion tables and the audit's state."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.checks.disputes import rates
from evalcore.figures.summary import Summary
from evalcore.i18n import N_, _
from evalcore.record import Episode
from evalcore.record.vocabulary import OUTCOMES, SOURCES, word
from evalcore.scoring.agreement import PAIRINGS, Pairing, agreements, alpha_of_people, audited
from evalcore.scoring.queue import disagreements
from evalcore.writers.tables import Cell, Row, Table
from evalcore.writers.wording import NOTHING, number, percent

_STATES = {
    "unused": N_("Not required"),
    "unscored": N_("%(owed)s still to score"),
    "below": N_("Below %(least)s"),
    "passed": N_("Meets %(least)s"),
    "no threshold": N_("No threshold"),
}
_CONFUSION = {
    "modelHuman": N_("The model's outcome (rows) against the person's (columns)"),
    "humanHuman": N_("One person's outcome (rows) against the other's (columns)"),
}


def _behind(assessment: Assessment, positions: list[int]) -> Cell:
    ids = [assessment.record.episodes[at].id for at in positions]
    return Cell(str(len(ids)), {"id": ids} if ids else None)


def _agreement_row(assessment: Assessment, name: str, found: Pairing) -> Row:
    _n, observed, kappa = found.measured
    return (
        _(PAIRINGS[name]),
        _(_STATES[found.state], owed=found.owed, least=number(found.threshold)),
        _behind(assessment, [pair.at for pair in found.pairs]),
        NOTHING if observed is None else percent(observed),
        NOTHING if kappa is None else f"{kappa:.3f}",
    )


def agreement_table(assessment: Assessment) -> Table:
    """The agreements that apply or were measured."""
    shown = {name: a for name, a in agreements(assessment).items() if a.applies or a.pairs}
    notes = [_("On succeeded or not, in the random sample, from each rater's first label.")]
    if any(found.pairs and found.measured.kappa is None for found in shown.values()):
        notes.append(_("Kappa is undefined where every label gives the same answer."))
    if (alpha := alpha_of_people(assessment)) is not None:
        notes.append(_("Krippendorff's alpha among all people: %(alpha).3f.", alpha=alpha))
    if unscored := sum(not people for people in audited(assessment).values()):
        notes.append(_("Sampled, but the reviewer could not tell: %(count)s.", count=unscored))
    return Table(
        _("Agreement"),
        (_("Raters"), _("Against the plan"), _("Episodes"), _("Observed"), _("Kappa")),
        [_agreement_row(assessment, *item) for item in shown.items()],
        " ".join(notes),
        labels=2,
    )


def confusion_table(assessment: Assessment, name: str) -> Table:
    """Every outcome that one rater gave, against every outcome that the other gave."""
    cells: defaultdict[tuple[str | None, str | None], list[int]] = defaultdict(list)
    for at, first, second in agreements(assessment)[name].pairs:
        cells[first, second].append(at)
    outcomes = [outcome for outcome in OUTCOMES if any(outcome in pair for pair in cells)]
    rows: list[Row] = [
        (word(OUTCOMES, row), *(_behind(assessment, cells[row, column]) for column in outcomes))
        for row in outcomes
    ]
    return Table(_(_CONFUSION[name]), (_("Outcome"), *(word(OUTCOMES, o) for o in outcomes)), rows)


def raters_table(assessment: Assessment) -> Table:
    """Who labelled, how much, and why those episodes."""

    def count() -> defaultdict[tuple[str | None, str | None], Counter[str | None]]:
        counts: defaultdict[tuple[str | None, str | None], Counter[str | None]]
        counts, episodes = defaultdict(Counter), assessment.record.episodes
        for group in assessment.groups:
            for at in group.members if group.facts.marks.labelled else ():
                for label in filter(rates, episodes[at].labels):
                    kind = "CORRECTION" if label.correction else label.selection
                    counts[label.source, label.by][kind] += 1
        return counts

    counts = assessment.cached("raters", count)
    rows: list[Row] = [
        (
            by or _("Not recorded"),
            word(SOURCES, source) or _("Not recorded"),
            str(counts[source, by].total()),
            *(str(counts[source, by][kind]) for kind in ("RANDOM", "DISPUTED", "CORRECTION")),
        )
        for source, by in sorted(counts, key=lambda rater: (rater[0] != "MODEL", rater[1] or ""))
    ]
    kinds = (_("Random sample"), _("Disputed"), _("Corrections"))
    return Table(_("Raters"), (_("Rater"), _("Kind"), _("Labels"), *kinds), rows, labels=2)


def labels_text(episode: Episode) -> str:
    """What each rater said, oldest first."""
    said = ((label.by or word(SOURCES, label.source), label.outcome) for label in episode.labels)
    return "; ".join(f"{by}: {word(OUTCOMES, outcome)}" for by, outcome in said)


def disagreements_table(assessment: Assessment) -> Table:
    """The episodes on which a person's label disputes the verdict."""
    episodes = (assessment.record.episodes[at] for at in disagreements(assessment))
    rows: list[Row] = [
        (Cell(e.id, {"id": [e.id]}), word(OUTCOMES, e.outcome), labels_text(e)) for e in episodes
    ]
    return Table(_("Open disagreements"), (_("Episode"), _("Outcome"), _("Labels")), rows, labels=3)


def tables(summary: Summary) -> Iterator[Table]:
    """The tables on scoring quality that have rows."""
    assessment = summary.assessment
    confusion = (confusion_table(assessment, name) for name in PAIRINGS)
    found = (agreement_table(assessment), *confusion, raters_table(assessment))
    return (table for table in found if table.rows)


def extend_json(summary: Summary, data: dict[str, Any]) -> None:
    """Add `agreement`."""
    assessment = summary.assessment
    pairings = agreements(assessment).items()
    data["agreement"] = {name: found.measured._asdict() for name, found in pairings}
    if (alpha := alpha_of_people(assessment)) is not None:
        data["agreement"]["humanHuman"]["alpha"] = alpha
