"""Shares of the attempts. An unknown stays in the denominator and withholds the value."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from evalcore.checks.counting import Verdict, both
from evalcore.i18n import N_
from evalcore.record import Episode
from evalcore.stats.wilson import Interval, wilson

SAFETY_CAVEAT = N_("These figures replace no safety controller and no risk assessment.")


@dataclass(frozen=True)
class Share:
    """`count` out of `of`, where `unknown` more may count too."""

    count: int | None
    of: int
    unknown: int = 0
    withheld: str | None = None
    """Why it is held back although it could be counted. `count` is then `None`."""
    modelVerdicts: int = 0
    """How many of the verdicts behind it are a model's."""

    @classmethod
    def counted(
        cls, answers: Iterable[tuple[bool | None, int]], model_verdicts: int = 0
    ) -> "Share":
        """The share of yes, given each answer with how many gave it."""
        totals: dict[bool | None, int] = {True: 0, False: 0, None: 0}
        for answer, times in answers:
            totals[answer] += times
        return cls(totals[True], sum(totals.values()), totals[None], None, model_verdicts)

    def held_back(self, reason: str | None) -> "Share":
        """This share withheld for the reason, if there is one."""
        return Share(None, self.of, self.unknown, reason, self.modelVerdicts) if reason else self

    @property
    def value(self) -> float | None:
        """The share, if nothing is unknown."""
        return None if self.count is None or self.unknown or not self.of else self.count / self.of

    @property
    def bounds(self) -> Interval | None:
        """The least and the most that it could be."""
        if self.count is None or not self.of:
            return None
        return self.count / self.of, (self.count + self.unknown) / self.of

    @property
    def ci95(self) -> Interval | None:
        """The 95% Wilson interval of the value."""
        return None if self.count is None or self.unknown else wilson(self.count, self.of)

    def to_json(self) -> dict[str, Any]:
        """The share as `summary --json` gives it."""
        names = ("count", "of", "unknown", "value", "bounds", "ci95")
        rare = {"withheld": self.withheld, "modelVerdicts": self.modelVerdicts}
        return {name: getattr(self, name) for name in names} | {k: v for k, v in rare.items() if v}


@dataclass(frozen=True)
class ShareFigure:
    """The definition of a share."""

    label: str
    meaning: str
    counts: Callable[[Verdict], bool | None]
    denominator: str = N_("attempts")
    among: Callable[[Verdict], bool] = lambda _verdict: True
    rests_on_verdicts: bool = True

    def over(self, verdicts: Mapping[Verdict, int], withheld: str | None = None) -> Share:
        """The share among attempts with these verdicts."""
        inside = [(verdict, times) for verdict, times in verdicts.items() if self.among(verdict)]
        answers = [(self.counts(verdict), times) for verdict, times in inside]
        if not self.rests_on_verdicts:
            return Share.counted(answers)
        by_model = sum(times for verdict, times in inside if verdict.source == "MODEL")
        if withheld:  # Any other count of unknowns could be the count of successes.
            answers = [(verdict.succeeded, times) for verdict, times in inside]
        return Share.counted(answers, by_model).held_back(withheld)


def _by(*paths: str) -> Callable[[Verdict], bool | None]:
    return lambda v: both(v.succeeded, None if v.path is None else v.path in paths)


def _safe(verdict: Verdict) -> bool | None:
    return None if verdict.violated is None else not verdict.violated


SHARES = {
    "success": ShareFigure(
        N_("Success"), N_("Succeeded within the limits, with no help."), lambda v: v.succeeded
    ),
    "successWithoutErrors": ShareFigure(
        N_("Success, rig errors aside"),
        N_("Succeeded. Read it beside success, never instead of it."),
        lambda v: v.succeeded,
        denominator=N_("attempts that were not rig errors"),
        among=lambda v: v.outcome != "ERROR",
    ),
    "cleanCompletion": ShareFigure(
        N_("Clean completion"), N_("Succeeded with no recovery."), _by("NONE")
    ),
    "autonomousCompletion": ShareFigure(
        N_("Autonomous completion"),
        N_("Succeeded cleanly, or after the policy's own retry or reset."),
        _by("NONE", "RETRY", "RESET"),
    ),
    "recoveredCompletion": ShareFigure(
        N_("Recovered completion"),
        N_("Succeeded after the policy's own retry or reset."),
        _by("RETRY", "RESET"),
    ),
    "violation": ShareFigure(
        N_("Violation"),
        N_("A safety violation was seen."),
        lambda v: v.violated,
        rests_on_verdicts=False,
    ),
    "safeSuccess": ShareFigure(
        N_("Safe success"),
        N_("Succeeded, and no violation was seen."),
        lambda v: both(v.succeeded, _safe(v)),
    ),
    "unsafeSuccess": ShareFigure(
        N_("Unsafe success"),
        N_("Succeeded, but with a violation."),
        lambda v: both(v.succeeded, v.violated),
    ),
}

UNCLASSIFIED = "UNCLASSIFIED"

SAFETY_CELLS = {
    "safeSuccess": N_("Safe success"),
    "unsafeSuccess": N_("Unsafe success"),
    "safeIncomplete": N_("Safe, not completed"),
    "unsafeIncomplete": N_("Unsafe, not completed"),
    "undetermined": N_("Undetermined"),
}


def mode_of(episode: Episode) -> str:
    """The failure mode of an attempt that did not succeed."""
    return (episode.failureMode or "").strip() or UNCLASSIFIED


def safety_cell(verdict: Verdict) -> str:
    """The one cell of `SAFETY_CELLS` that an attempt is in."""
    if verdict.succeeded is None or verdict.violated is None:
        return "undetermined"
    if verdict.succeeded:
        return "unsafeSuccess" if verdict.violated else "safeSuccess"
    return "unsafeIncomplete" if verdict.violated else "safeIncomplete"
