"""Findings as data: a stable code, a severity, a message and the places at fault."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import chain
from typing import Any, Literal

from evalcore.i18n import N_, _

Severity = Literal["ERROR", "GAP", "NOTE"]
Status = Literal["INCONSISTENT", "INCOMPLETE", "READY_FOR_REVIEW"]

SEVERITIES = {"ERROR": N_("Contradiction"), "GAP": N_("Missing"), "NOTE": N_("Note")}
STATUSES = {
    "INCONSISTENT": N_("Inconsistent"),
    "INCOMPLETE": N_("Incomplete"),
    "READY_FOR_REVIEW": N_("Ready for review"),
}
READY_CAVEAT = N_(
    "Ready for review means complete enough for a person to review. "
    "It is no pass mark, certificate or permission to deploy."
)

RULES: dict[str, "Rule"] = {}
"""Every rule of the modules imported so far, by code."""


@dataclass(frozen=True, eq=False)
class Rule:
    """A kind of finding. Its message says what is wrong and what to do."""

    code: str
    severity: Severity
    message: str

    def __post_init__(self) -> None:
        RULES[self.code] = self

    def at(self, *paths: str, **values: object) -> "Finding":
        """This finding at some JSON pointers, with the values for its message."""
        return Finding(self, values, places=paths)

    def on(self, groups: Sequence[Collection[int]], name: str, **values: object) -> "Finding":
        """This finding on the field `name` of the episodes at these positions."""
        return Finding(self, values, groups=groups, episode_field=name)


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong, missing or worth knowing, wherever it occurs."""

    rule: Rule
    values: Mapping[str, object] = field(default_factory=dict)
    places: Sequence[str] = ()
    # Positions are kept as they are grouped, so that a status costs nothing for each episode.
    groups: Sequence[Collection[int]] = ()
    episode_field: str = ""

    @property
    def code(self) -> str:
        """The stable name of this kind of finding."""
        return self.rule.code

    @property
    def severity(self) -> Severity:
        """`ERROR`, `GAP` or `NOTE`."""
        return self.rule.severity

    @property
    def message(self) -> str:
        """What is wrong and what to do, in the current language."""
        return _(self.rule.message, **self.values)

    @property
    def episode_count(self) -> int:
        """How many episodes it is about."""
        return sum(map(len, self.groups))

    @property
    def episodes(self) -> list[int]:
        """The positions of the episodes that it is about."""
        return sorted(chain.from_iterable(self.groups))

    @property
    def paths(self) -> list[str]:
        """JSON pointers to the fields at fault, present or not."""
        return self._paths(self.episodes)

    def first_paths(self, most: int) -> list[str]:
        """The first of `paths`, without spelling out the rest."""
        return self._paths(nsmallest(most, chain.from_iterable(self.groups)))[:most]

    def _paths(self, positions: Iterable[int]) -> list[str]:
        tail = f"/{self.episode_field}" if self.episode_field else ""
        return [*self.places, *(f"/episodes/{at}{tail}" for at in positions)]

    def to_json(self) -> dict[str, Any]:
        """The finding as `check --json` gives it."""
        return {name: getattr(self, name) for name in ("code", "severity", "message", "paths")}


def status_of(findings: Iterable[Finding]) -> Status:
    """The status that these findings give a record."""
    severities = {finding.severity for finding in findings}
    if "ERROR" in severities:
        return "INCONSISTENT"
    return "INCOMPLETE" if "GAP" in severities else "READY_FOR_REVIEW"


def listed(names: Iterable[object], most: int = 5, between: str = ", ") -> str:
    """Some names for a message.

    >>> listed("abc", most=2)
    'a, b, … (3)'
    """
    texts = [str(name) for name in names]
    return between.join([*texts[:most], f"… ({len(texts)})"] if len(texts) > most else texts)
