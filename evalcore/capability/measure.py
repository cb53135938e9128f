"""A figure with its denominator, its unknowns and its interval, and the attempts behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from evalcore.checks.assessment import Assessment, Group
from evalcore.checks.facts import NO_MARKS
from evalcore.figures.shares import Share
from evalcore.figures.summary import Tally
from evalcore.record import Episode, Event
from evalcore.stats.wilson import Interval

Attempt = tuple[int, Episode, Group]
"""A position in the record, with what is there and how it counts."""
Attempts = Sequence[Attempt]

HOUR = 3600


@dataclass(frozen=True)
class Measure:
    """While anything is unknown there is no `value`, only the `bounds` that it could be within."""

    of: int
    unknown: int = 0
    count: int | None = None
    value: float | None = None
    ci95: Interval | None = None
    bounds: tuple[float, float | None] | None = None
    """No second end: the record sets no upper limit."""
    withheld: str | None = None
    among: Attempts = field(default=(), repr=False)
    """The attempts in its denominator."""
    counted: Attempts = field(default=(), repr=False)
    unknowns: Attempts = field(default=(), repr=False)
    hours: float | None = None
    """The time that a rate is over, as far as it is known."""
    by_model: int | None = field(default=None, repr=False)
    """`model_verdicts`, where that is known without counting."""

    @classmethod
    def of_share(
        cls, share: Share, among: Attempts, counted: Attempts, unknowns: Attempts
    ) -> "Measure":
        """A share, with the attempts behind it."""
        numbers = (share.of, share.unknown, share.count, share.value, share.ci95, share.bounds)
        return cls(*numbers, None, among, counted, unknowns)

    @classmethod
    def answered(cls, answers: Sequence[tuple[Attempt, bool | None]]) -> "Measure":
        """The share of attempts whose answer is yes."""
        yes = [attempt for attempt, answer in answers if answer]
        unknowns = [attempt for attempt, answer in answers if answer is None]
        share = Share(len(yes), len(answers), len(unknowns))
        return cls.of_share(share, [attempt for attempt, _answer in answers], yes, unknowns)

    @cached_property
    def model_verdicts(self) -> int:
        """How many of the verdicts behind it are a model's."""
        return judged_by_model(self.among) if self.by_model is None else self.by_model

    def to_json(self) -> dict[str, Any]:
        """The figure, with the names that a share has."""
        names = ("count", "of", "unknown", "value", "bounds", "ci95")
        rare = {
            "withheld": self.withheld,
            "modelVerdicts": self.model_verdicts,
            "hours": self.hours,
        }
        return {name: getattr(self, name) for name in names} | {k: v for k, v in rare.items() if v}


def judged_by_model(attempts: Attempts) -> int:
    """How many of these attempts a model judged."""
    return sum(group.verdict.source == "MODEL" for _at, _episode, group in attempts)


def attempts_in(assessment: Assessment, tally: Tally) -> list[Attempt]:
    """A tally's attempts, in the record's order."""
    episodes, groups = assessment.record.episodes, assessment.group_at
    return [(at, episodes[at], groups[at]) for at in tally.positions()]


def in_dispute(group: Group, name: str) -> bool:
    """Whether merged copies disagree on this field, or on the whole result."""
    marks = group.facts.marks
    return marks.link == "contested" or name in marks.conflicts


def duration_of(episode: Episode, group: Group) -> float | None:
    """An attempt's seconds, if they are known."""
    plain = group.facts.marks is NO_MARKS
    return episode.durationS if plain or not in_dispute(group, "durationS") else None


def events_of(episode: Episode, group: Group) -> tuple[Event, ...] | None:
    """An attempt's events, if they are known."""
    return None if episode.events is None or in_dispute(group, "events") else episode.events


def has_logged(episode: Episode, group: Group, *kinds: str) -> bool:
    """Whether its events are all that there were of these kinds."""
    counted = episode.eventKinds
    return events_of(episode, group) is not None and (counted is None or {*kinds} <= {*counted})
