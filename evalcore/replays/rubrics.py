"""What a judge scores: the three rubrics that come with the product, and a team's own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from evalcore.i18n import N_, _
from evalcore.readers.headers import key_of
from evalcore.record import Record
from evalcore.record.replay import Replay, ReplayPlan, Rubric


class Criterion(NamedTuple):
    """`label` is for people; `question` goes to the judge, in English like the rest of a brief."""

    label: str
    question: str = ""


@dataclass(frozen=True)
class Scheme:
    """A rubric in the form that briefs and tables use, whoever wrote it."""

    id: str
    role: str | None
    criteria: Mapping[str, Criterion]
    guidance: str = ""

    def label(self, criterion: str) -> str:
        """A criterion's name for people. A team's own words are not translated."""
        return _(self.criteria[criterion].label) if self.id in BUILT_IN else criterion

    def criterion_named(self, name: str) -> str | None:
        """The criterion that a key or a column heading means, however it is spaced or cased."""
        if name in self.criteria:
            return name
        for key, criterion in self.criteria.items():
            if key_of(name) in (key_of(key), key_of(criterion.label), key_of(self.label(key))):
                return key
        return None


_PLAN = {
    "coversRequest": Criterion(
        N_("Covers the request"), "Does it deal with all that the request asks for?"
    ),
    "concrete": Criterion(
        N_("Concrete"), "Does it name the files, steps and tests, so that work could start?"
    ),
    "risks": Criterion(N_("Risks"), "Does it see what could go wrong, and say how to meet it?"),
    "quickToApprove": Criterion(
        N_("Quick to approve"), "Could a busy maintainer read it and decide in a few minutes?"
    ),
}
_BUILD = {
    "followsPlan": Criterion(N_("Follows the plan"), "Does it do what the approved plan says?"),
    "tests": Criterion(N_("Tests"), "Would its tests fail if the new behaviour broke?"),
    "maintainable": Criterion(N_("Maintainable"), "Is it clear, and in keeping with the code?"),
    "scope": Criterion(N_("Scope"), "Does it leave alone what the plan did not ask for?"),
}
_CHECK = {
    "findsWhatMatters": Criterion(
        N_("Finds what matters"), "Does it find the real faults and departures from the plan?"
    ),
    "noNoise": Criterion(N_("No noise"), "Is it free of false alarms and trivia?"),
    "actionable": Criterion(N_("Actionable"), "Does each point say where, and what to do?"),
    "verdict": Criterion(N_("Verdict"), "Is its call to approve or to ask for changes right?"),
}
BUILT_IN = {
    "plan": Scheme("plan", "PLAN", _PLAN),
    "build": Scheme("build", "BUILD", _BUILD),
    "check": Scheme("check", "CHECK", _CHECK),
}


def plan_of(record: Record) -> ReplayPlan:
    """The record's replay plan, or the defaults."""
    return record.replayPlan or ReplayPlan.trusted()


def _own(rubric: Rubric) -> Scheme:
    criteria = {name: Criterion(name) for name in rubric.criteria}
    return Scheme(rubric.id, rubric.role, criteria, rubric.guidance or "")


def schemes_of(record: Record) -> dict[str, Scheme]:
    """Every rubric that the record's replays may use, by name. Ours cannot be redefined."""
    own = {rubric.id: _own(rubric) for rubric in plan_of(record).rubrics}
    return BUILT_IN | {name: scheme for name, scheme in own.items() if name not in BUILT_IN}


def rubric_name(replay: Replay) -> str:
    """The name of the rubric that a replay is graded by."""
    return replay.rubric or replay.role.lower()
