"""Everything that a reviewer's check establishes, for the command and the page alike."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from evalcore.archive.contents import evidence_in, figures_of
from evalcore.archive.packing import PAYLOAD
from evalcore.archive.statements import wrong_figures, wrong_rows
from evalcore.archive.unpacking import EPISODES, FIGURES, Bag, Fault
from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.evidence.inventory import FAULTS, Inventory, Standing, counted
from evalcore.evidence.tables import standings_tables
from evalcore.history.section import PROOF_CAVEAT, fingerprints
from evalcore.history.verify import outside_edits
from evalcore.history.wording import changes_text
from evalcore.i18n import N_, _
from evalcore.record.validation import parse_json
from evalcore.writers.formats import WRITERS
from evalcore.writers.tables import Table
from evalcore.writers.wording import NOTHING, who_and_when

_FAULTS: dict[Fault, str] = {
    "changed": N_("Changed"),
    "missing": N_("Not found"),
    "unlisted": N_("Added later"),
}


class Problem(NamedTuple):
    """Something that does not hold, and where."""

    place: str
    message: str


@dataclass(frozen=True)
class Check:
    """One question. `holds` is `None` where there was nothing to check."""

    name: str
    title: str
    holds: bool | None
    message: str
    problems: Sequence[Problem] = ()
    facts: dict[str, Any] = field(default_factory=dict)
    """What `verify --json` gives besides."""

    @property
    def result(self) -> str:
        """The answer in a word."""
        return {True: _("Holds"), False: _("Fails"), None: _("Not checked")}[self.holds]


def _check(name: str, title: str, success: str, problems: list[Problem], **facts: Any) -> Check:
    message = _("Problems: %(count)s.", count=len(problems)) if problems else success
    return Check(name, title, not problems, message, problems, facts)


def _hashes(bag: Bag) -> Check:
    problems = [Problem(name, _(_FAULTS[fault])) for name, fault in bag.faults().items()]
    success = _("Every file matches its hash.")
    return _check("archive", _("Archive"), success, problems, files=len(bag.entries))


def _figures(bag: Bag, assessment: Assessment) -> Check:
    try:
        stated = parse_json(bag.contents.get(PAYLOAD + FIGURES, b""))
        wrong = wrong_figures(stated, to_jsonable_python(figures_of(assessment)))
        problems = [Problem(FIGURES + place, message) for place, message in wrong]
    except InputError as error:
        problems = [Problem(FIGURES, str(error))]
    name, rows = PAYLOAD + EPISODES, WRITERS[".csv"](assessment)
    if bag.sha256(name) != sha256(rows).hexdigest():
        problems += (Problem(EPISODES, m) for m in wrong_rows(bag.contents.get(name, b""), rows))
    success = _("Worked out again, the figures and the CSV are the same.")
    return _check("figures", _("Figures"), success, problems)


def _history(assessment: Assessment) -> Check:
    if not assessment.record.history:
        message = _("The record has no history, so there was nothing to check it against.")
        return Check("history", _("History"), None, message)
    problems = [Problem(edit.pointer, edit.message) for edit in outside_edits(assessment.record)]
    success = _("The record is what its history says.")
    timeline = assessment.timeline
    facts = {
        "fingerprints": fingerprints(timeline),
        "planChanges": len(timeline.method_changes),
        "afterSeal": len(timeline.after_seal),
    }
    return _check("history", _("History"), success, problems, **facts)


def _uncovered(assessment: Assessment) -> list[Table]:
    """The changes that a fingerprint which was written down says nothing of."""
    timeline, headers = assessment.timeline, (_("Who and when"), _("Reason"), _("Change"))
    tables = []
    for title, operations in (
        (_("Changed after the seal"), timeline.after_seal.values()),
        (_("Changed in the plan after the lock"), timeline.method_changes),
    ):
        rows = [
            (who_and_when(op), op.why or NOTHING, "; ".join(changes_text(op, assessment)))
            for op in operations
        ]
        tables += [Table(title, headers, rows, labels=3)] if rows else []
    return tables


def _evidence(standings: Sequence[Standing] | None) -> Check:
    if standings is None:
        return Check("evidence", _("Evidence"), None, _("No evidence folder was given."))
    counts = counted(standings)
    intact = counts.get("intact", 0) + counts.get("renamed", 0)
    done = intact > 0 and "unread" not in counts
    holds = False if any(state in counts for state in FAULTS) else (done or None)
    message = _("Intact files: %(count)s of %(total)s.", count=intact, total=len(standings))
    if "unread" in counts:
        message += " " + _("Not yet checked: %(count)s.", count=counts["unread"])
    files = [standing.to_json() for standing in standings if standing.state != "intact"]
    return Check(
        "evidence", _("Evidence"), holds, message, facts={"counts": counts, "files": files}
    )


def _carried(bag: Bag, assessment: Assessment) -> list[Standing] | None:
    """How the record's evidence stands in a bag that carries any."""
    if not (files := evidence_in(bag)):
        return None
    inventory = Inventory(assessment.record, files.values())
    inventory.learn({file.path: bag.sha256(name) for name, file in files.items()})
    return inventory.standings()


class Verification:
    """The checks on a record, on the bag that it came from and on its evidence."""

    def __init__(
        self,
        assessment: Assessment,
        bag: Bag | None = None,
        standings: Sequence[Standing] | None = None,
    ) -> None:
        if bag and standings is None:
            standings = _carried(bag, assessment)
        self.standings = standings
        self.checks = [_hashes(bag), _figures(bag, assessment)] if bag else []
        self.checks += [_history(assessment), _evidence(standings)]
        self.uncovered = _uncovered(assessment)
        """Changes made in evalcore since a fingerprint. They verify, but are no all-clear."""
        self._after_seal = bool(assessment.timeline.after_seal)

    def with_evidence(self, standings: Sequence[Standing]) -> "Verification":
        """The same checks, with the evidence as it stands in some folder."""
        result = copy(self)
        result.standings, result.checks = standings, [*self.checks[:-1], _evidence(standings)]
        return result

    @property
    def holds(self) -> bool:
        """Whether no check fails."""
        return all(check.holds is not False for check in self.checks)

    @property
    def verdict(self) -> str:
        """The result in a sentence."""
        if not self.holds:
            return _("This does not verify.")
        if self._after_seal:
            return _("This record was changed after it was sealed.")
        if self.uncovered:
            return _("The plan was changed after it was locked.")
        return _("Nothing was found changed.")

    @property
    def proof(self) -> list[str]:
        """The fingerprints to compare, and what all this does not prove."""
        written = (line for check in self.checks for line in check.facts.get("fingerprints", ()))
        return [*written, _(PROOF_CAVEAT)]

    def details(self, most: int | None = None) -> list[Table]:
        """The tables of what has changed, with at most so many rows each."""
        headers = [_("Where"), _("Problem")]
        tables = [Table(c.title, headers, c.problems[:most], labels=2) for c in self.checks]
        tables += (replace(table, rows=table.rows[:most]) for table in self.uncovered)
        tables += standings_tables(self.standings or (), most)
        return [table for table in tables if table.rows]

    def to_json(self) -> dict[str, Any]:
        """The result as `verify --json` gives it."""
        checks = {
            check.name: {
                "holds": check.holds,
                "message": check.message,
                "problems": [problem._asdict() for problem in check.problems],
                **check.facts,
            }
            for check in self.checks
        }
        return {"holds": self.holds, **checks}
