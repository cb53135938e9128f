"""The policies that are compared, and their trials lined up for pairing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from evalcore.cell.schedule import is_blind, schedule, too_large
from evalcore.checks.assessment import Assessment
from evalcore.figures.shares import SHARES, Share
from evalcore.figures.summary import PolicyTally, summary_of
from evalcore.i18n import _
from evalcore.query import Query, select


class Source(NamedTuple):
    """A record, under the name that tells it from the others."""

    name: str
    assessment: Assessment


class Lineup(NamedTuple):
    """A policy's trials in the order of task, scene and repeat."""

    places: tuple[tuple[str, str, int], ...]
    """Each task and scene with its number of repeats. Equal places match one to one."""
    size: int
    successes: int
    """One bit for each trial."""


def rerun_at(assessment: Assessment, at: int) -> int | None:
    """The position of the valid rerun of the episode at `at`, if it has one."""
    reruns = assessment.links.reruns.get(assessment.record.episodes[at].id)
    return next((i for i in reruns if assessment.group_at[i].facts.marks.link == "rerun"), None)


def may_be_rerun(assessment: Assessment, at: int) -> bool:
    """Whether this is a rig error whose plan let a rerun take its place in a pair."""
    if assessment.group_at[at].verdict.outcome != "ERROR":
        return False
    earlier = assessment.versions and assessment.versions.earlier_plan(
        assessment.record.episodes[at]
    )
    return (earlier or assessment.record.plan).rerunErrors


def stand_in(assessment: Assessment, at: int) -> int:
    """The attempt that fills this trial's place in a pair: itself, or its last permitted rerun."""
    while may_be_rerun(assessment, at) and (rerun := rerun_at(assessment, at)) is not None:
        at = rerun
    return at


@dataclass(frozen=True, eq=False)
class Arm:
    """One policy of one record, on all its attempts or on those of one coverage cell."""

    label: str
    source: Source
    policy: PolicyTally
    cell: Mapping[str, str] | None = None

    @property
    def assessment(self) -> Assessment:
        """The assessed record."""
        return self.source.assessment

    @property
    def query(self) -> Query:
        """The query for its attempts."""
        cell = [f"{factor}={level}" for factor, level in (self.cell or {}).items()]
        query = {"policy": [self.policy.id or ""], "standing": ["attempt"]}
        return query | {"cell": cell} if cell else query

    @cached_property
    def positions(self) -> Sequence[int]:
        """Where its attempts are in `record.episodes`."""
        return select(self.assessment, self.query) if self.cell else self.policy.positions()

    @cached_property
    def success(self) -> Share:
        """Its successes over all its attempts."""
        if not self.cell:
            return self.policy.figures["success"]
        verdicts = Counter(self.assessment.group_at[at].verdict for at in self.positions)
        return SHARES["success"].over(verdicts, self.policy.withheld)

    @cached_property
    def trials(self) -> dict[tuple[str, str], list[int]]:
        """By task and scene, the positions of its attempts that are not reruns."""
        episodes, groups = self.assessment.record.episodes, self.assessment.group_at
        found: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for at in self.positions:
            if groups[at].facts.marks.link != "rerun":
                found[groups[at].task or "", episodes[at].sceneId or ""].append(at)
        return dict(found)

    @cached_property
    def lineup(self) -> Lineup | None:
        """Its trials for pairing, or `None` if one of them has no scene."""
        if not self.trials or not all(scene for _task, scene in self.trials):
            return None
        assessment, places = self.assessment, sorted(self.trials)
        order = [at for place in places for at in self._by_repeat(self.trials[place])]
        if assessment.links.reruns.positions:
            order = [stand_in(assessment, at) for at in order]
        bits = ["1" if assessment.group_at[at].verdict.succeeded else "0" for at in order]
        repeats = tuple((*place, len(self.trials[place])) for place in places)
        return Lineup(repeats, len(bits), int("".join(bits), 2))

    def _by_repeat(self, positions: list[int]) -> list[int]:
        """Repeats count in the order recorded, unless a schedule numbers them."""
        record = self.assessment.record
        if len(positions) == 1 or not record.plan.schedule or too_large(record):
            return positions
        repeats = self.assessment.cached(
            "repeats", lambda: {slot.id: slot.repeat for slot in schedule(record)}
        )
        return sorted(positions, key=lambda at: repeats.get(record.episodes[at].slotId or "", 0))


def _policies(assessment: Assessment) -> list[PolicyTally]:
    """Entries that name no policy are an arm only in a record that names none at all."""
    policies = summary_of(assessment).policies
    named = [policy for policy in policies if policy.id is not None]
    coded = assessment.basis.policies and any(g.facts.marks.blind for g in assessment.groups)
    if named or not (coded or is_blind(assessment.record)):
        return named or policies
    hidden = [PolicyTally(name, (), assessment) for name in assessment.basis.policies]
    for policy in hidden:
        policy.withheld = _("The trials are blind.")
    return hidden


def _distinct(names: Sequence[str]) -> Iterator[str]:
    taken: set[str] = set()
    for name in names:
        unused, number = name, 1
        while unused in taken:
            number += 1
            unused = f"{name} ({number})"
        taken.add(unused)
        yield unused


def named_apart(sources: Sequence[Source]) -> list[Source]:
    """The sources, with a number added to each later use of a name."""
    names = _distinct([source.name for source in sources])
    return [source._replace(name=name) for source, name in zip(sources, names, strict=True)]


def arms_of(sources: Sequence[Source]) -> list[Arm]:
    """The policies in the order listed. An id that several records use gets its record's name."""
    arms = [
        Arm(policy.id or source.name or policy.label, source, policy)
        for source in sources
        for policy in _policies(source.assessment)
    ]
    uses = Counter(arm.label for arm in arms)
    labels = [
        f"{arm.source.name}:{arm.label}" if uses[arm.label] > 1 and arm.policy.id else arm.label
        for arm in arms
    ]
    return [replace(arm, label=label) for arm, label in zip(arms, _distinct(labels), strict=True)]
