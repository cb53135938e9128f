"""An episode reduced to what the rules ask about.

Most episodes of a run have the same facts, so the rules run once for each distinct set of facts
and not once for each episode.
"""

from collections.abc import Collection
from typing import Literal, NamedTuple

from evalcore.checks.disputes import has_model_label, is_audited, label_disputes_outcome
from evalcore.record import Episode, Evidence, Limits
from evalcore.record.vocabulary import Outcome, RecoveryPath, Safety, VerdictSource

Link = Literal["", "rerun", "bad rerun", "contested", "second result"]
"""How an episode stands to others. Of several results for one slot, the first is "contested"."""


class Marks(NamedTuple):
    """The facts that few episodes have."""

    link: Link = ""
    practice: bool = False
    withdrawn: bool = False
    blind: bool = False
    eventful: bool = False
    event_after_end: bool = False
    helped: bool = False
    stopped: bool = False
    retries: int = 0
    resets: int = 0
    recovery_outlasts: bool = False
    violated_specs: frozenset[str] = frozenset()
    named_specs: frozenset[str] = frozenset()
    """The violated specs, and those that have a worst value."""
    unlisted_spec: bool = False
    inapplicable_spec: bool = False
    explained: frozenset[str] = frozenset()
    conflicts: frozenset[str] = frozenset()
    labelled: bool = False
    audited: bool = False
    model_labelled: bool = False
    disputed: bool = False
    own_limits: bool = False


class Facts(NamedTuple):
    """All that the rules know of an episode."""

    outcome: Outcome
    path: RecoveryPath
    safety: Safety
    source: VerdictSource | None
    timed: bool
    late: bool
    counted_steps: bool
    over_steps: bool
    instant: bool
    evidenced: bool
    max_retries: int | None
    max_resets: int | None
    specs: tuple[str, ...]
    """The specs that apply to it."""
    marks: Marks


NO_MARKS = Marks()
INSTANT_STEPS = 1
MARKED_BY = frozenset(
    {"practice", "withdrawn", "blindCode", "events", "recoveryS", "violatedSafetySpecIds"}
    | {"worstViolations", "explained", "conflicts", "labels", "limits"}
)


def given(text: str | None) -> bool:
    """Whether a text field says anything."""
    return bool(text and not text.isspace())


def has_evidence(evidence: tuple[Evidence, ...]) -> bool:
    """Whether any of it names a file."""
    for item in evidence:  # noqa: SIM110 - twice as fast as `any`, for every episode
        if given(item.uri) or given(item.sha256):
            return True
    return False


def time_used(episode: Episode, limits: Limits) -> float | None:
    """The seconds that count towards the time limit."""
    if episode.durationS is None or limits.recoveryTimeCounts or not episode.recoveryS:
        return episode.durationS
    # Rounded, so that 70.4 - 10.4 is not over 60.
    return round(episode.durationS - episode.recoveryS, 9)


def _marks(episode: Episode, limits: Limits, link: Link, listed_specs: Collection[str]) -> Marks:
    kinds = [event.kind for event in episode.events or ()]
    violated = frozenset(episode.violatedSafetySpecIds)
    named = violated.union(episode.worstViolations or ())
    foreign = named.difference(limits.safetySpecIds)
    duration, recovery = episode.durationS, episode.recoveryS
    return Marks(
        link=link,
        practice=episode.practice,
        withdrawn=given(episode.withdrawn),
        blind=given(episode.blindCode),
        eventful=bool(kinds),
        event_after_end=duration is not None
        and any((event.atS or 0) > duration for event in episode.events or ()),
        helped="INTERVENTION" in kinds,
        stopped="SAFETY_STOP" in kinds,
        retries=kinds.count("RETRY"),
        resets=kinds.count("RESET"),
        recovery_outlasts=duration is not None and recovery is not None and recovery > duration,
        violated_specs=violated,
        named_specs=named,
        unlisted_spec=bool(listed_specs and foreign.difference(listed_specs)),
        inapplicable_spec=not foreign.isdisjoint(listed_specs),
        explained=frozenset(gap for gap, why in (episode.explained or {}).items() if given(why)),
        conflicts=frozenset(episode.conflicts or ()),
        labelled=bool(episode.labels),
        audited=bool(episode.labels) and is_audited(episode),
        model_labelled=bool(episode.labels) and has_model_label(episode),
        disputed=bool(episode.labels) and label_disputes_outcome(episode),
        own_limits=episode.limits is not None,
    )


def facts_of(episode: Episode, limits: Limits, link: Link, listed_specs: Collection[str]) -> Facts:
    """The facts of an episode that is judged by `limits`. `alike.py` knows what they rest on."""
    seconds, steps = time_used(episode, limits), episode.steps
    time_limit, step_limit = limits.timeLimitS, limits.stepLimit
    marked = link or not MARKED_BY.isdisjoint(vars(episode))
    return Facts(
        episode.outcome,
        episode.recoveryPath,
        episode.safety,
        episode.verdictSource,
        seconds is not None,
        seconds is not None and time_limit is not None and seconds > time_limit,
        steps is not None,
        steps is not None and step_limit is not None and steps > step_limit,
        steps is not None and steps <= INSTANT_STEPS,
        has_evidence(episode.evidence),
        limits.maxRetries,
        limits.maxResets,
        limits.safetySpecIds,
        _marks(episode, limits, link, listed_specs) if marked else NO_MARKS,
    )
