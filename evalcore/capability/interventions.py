"""How often a person stepped in. An attempt whose events nobody logged is unknown, not zero."""

from collections.abc import Collection
from dataclasses import replace
from math import fsum, isfinite

from evalcore.capability.measure import (
    HOUR,
    Attempts,
    Measure,
    duration_of,
    events_of,
    has_logged,
    in_dispute,
)
from evalcore.checks.assessment import Group
from evalcore.checks.counting import was_helped
from evalcore.record import Episode
from evalcore.stats.exact import poisson_interval


def helped(group: Group) -> bool:
    """Whether the outcome, the path or an event says that a person helped."""
    said = group.verdict.outcome == "OPERATOR_ASSIST" or was_helped(group.facts)
    return said and not in_dispute(group, "events")


def _rate(events: Measure, exposure: float, *, exposure_known: bool = True) -> Measure:
    count = events.count or 0
    if not exposure or not isfinite((count + 10) / exposure):
        return events
    rate = count / exposure
    if events.unknown:
        return replace(events, bounds=(rate if exposure_known else 0.0, None))
    return replace(events, value=rate, bounds=(rate, rate), ci95=poisson_interval(count, exposure))


def _events(attempts: Attempts, kinds: Collection[str]) -> Measure:
    """The least number of such events. Help that no event tells of happened at least once."""
    count, counted, unknowns = 0, [], []
    for attempt in attempts:
        _at, episode, group = attempt
        events = events_of(episode, group)
        unlogged_help = not group.facts.marks.helped and helped(group)
        times = unlogged_help + (sum(event.kind in kinds for event in events) if events else 0)
        count += times
        if times:
            counted.append(attempt)
        if events is None or unlogged_help or not has_logged(episode, group, *kinds):
            unknowns.append(attempt)
    found = Measure(len(attempts), len(unknowns), count)
    return replace(found, among=attempts, counted=counted, unknowns=unknowns)


def per_attempt(attempts: Attempts, kinds: Collection[str] = ("INTERVENTION",)) -> Measure:
    """Interventions for each attempt; `kinds` may add other events by a person."""
    return _rate(_events(attempts, kinds), len(attempts))


def _autonomous_seconds(episode: Episode, group: Group) -> float | None:
    took = duration_of(episode, group)
    if took is None or not helped(group):
        return took
    unclear = group.facts.marks.recovery_outlasts or in_dispute(group, "recoveryS")
    return None if unclear else took - (episode.recoveryS or 0)


def per_hour(attempts: Attempts) -> Measure:
    """Interventions for each hour of the attempts' time, less the recoveries that had help."""
    events = _events(attempts, ("INTERVENTION",))
    seconds = {at: _autonomous_seconds(episode, group) for at, episode, group in attempts}
    unlogged = {attempt[0] for attempt in events.unknowns}
    unknowns = [each for each in attempts if each[0] in unlogged or seconds[each[0]] is None]
    hours = fsum(filter(None, seconds.values())) / HOUR
    events = replace(events, unknown=len(unknowns), unknowns=unknowns, hours=hours)
    return _rate(events, hours, exposure_known=None not in seconds.values())
