"""Safety verdicts proposed from telemetry. Nothing changes until a person accepts them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evalcore.evidence.signals import Reading, joined
from evalcore.figures.shares import SAFETY_CAVEAT
from evalcore.i18n import _
from evalcore.record import Episode
from evalcore.record.vocabulary import SAFETY, Safety, word
from evalcore.writers.tables import Table
from evalcore.writers.wording import number


@dataclass(frozen=True)
class Proposal:
    """What the telemetry shows of one episode, with a reading for each spec that applies."""

    position: int
    episode: Episode
    readings: list[Reading]

    @property
    def safety(self) -> Safety:
        """One violated spec is a violation. It takes every spec to say that there was none."""
        answers = {reading.violated for reading in self.readings}
        if True in answers:
            return "VIOLATION_OBSERVED"
        return "NO_VIOLATION_OBSERVED" if answers == {False} else "NOT_ASSESSED"

    @property
    def overruled(self) -> bool:
        """A violation is on record, and a quiet signal does not take back what a person saw."""
        return self.episode.safety == "VIOLATION_OBSERVED" != self.safety

    @cached_property
    def fields(self) -> dict[str, Any]:
        """The fields of the episode that accepting it changes."""
        if self.safety == "NOT_ASSESSED" or self.overruled:
            return {}
        episode, worst = self.episode, dict(self.episode.worstViolations or {})
        violated = [reading for reading in self.readings if reading.violated]
        for reading in violated:
            noted = worst.get(reading.spec.id)
            both = joined([reading, Reading(reading.spec, noted, noted)])
            worst[reading.spec.id] = both.worst or 0.0
        ids = dict.fromkeys([*episode.violatedSafetySpecIds, *(r.spec.id for r in violated)])
        fields: dict[str, Any] = {"safety": self.safety}
        if violated:
            fields |= {"violatedSafetySpecIds": tuple(ids), "worstViolations": worst}
        return {name: value for name, value in fields.items() if value != getattr(episode, name)}

    def to_json(self) -> dict[str, Any]:
        """The proposal as `telemetry --json` gives it."""
        specs = [
            {"id": r.spec.id, "violated": r.violated, "worst": r.worst, "doubt": r.doubt}
            for r in self.readings
        ]
        change = bool(self.fields)
        return {"episode": self.episode.id, "safety": self.safety, "change": change, "specs": specs}


def reading_text(reading: Reading) -> str:
    """What telemetry shows of a spec, or why it cannot tell."""
    spec = reading.spec
    if reading.violated is None:
        return f"{spec.id}: {reading.doubt}"
    return _(
        "%(spec)s: worst %(worst)s, limit %(limit)s",
        spec=spec.id,
        worst=f"{number(reading.worst)} {spec.unit or ''}".strip(),
        limit=f"{'≤' if spec.bound == 'MAX' else '≥'} {number(spec.limit)}",
    )


def proposal_text(proposal: Proposal) -> str:
    """The verdict that accepting a proposal leaves."""
    if proposal.overruled:
        return _("The violation on record stays")
    return word(SAFETY, proposal.safety)


def proposals_table(proposals: Iterable[Proposal]) -> Table:
    """Each episode's verdict on record beside the one that its telemetry proposes."""
    rows = [
        [p.episode.id, word(SAFETY, p.episode.safety), proposal_text(p), reading_text(reading)]
        if reading is p.readings[0]
        else ["", "", "", reading_text(reading)]
        for p in proposals
        for reading in p.readings
    ]
    headers = [_("Episode"), _("On record"), _("Proposed"), _("Why")]
    return Table(_("Safety from telemetry"), headers, rows, _(SAFETY_CAVEAT), labels=4)
