"""Recovery by episode and by event. Neither figure stands in for the other."""

from collections.abc import Callable

from evalcore.capability.measure import Attempts, Measure, events_of
from evalcore.checks.assessment import Group
from evalcore.checks.facts import given, has_evidence
from evalcore.figures.shares import SHARES, Share
from evalcore.record import Episode, Event


def went_wrong(episode: Episode, group: Group) -> bool:
    """Whether the record tells of a mistake, a failure mode, a retry, a reset, help or failure."""
    facts = group.facts
    return (
        facts.outcome in ("FAILURE", "TIMEOUT", "OPERATOR_ASSIST")
        or facts.path in ("RETRY", "RESET", "HUMAN_ASSIST")
        or bool(facts.marks.helped or facts.marks.retries or facts.marks.resets)
        or given(episode.failureMode)
        or any(event.kind == "MISTAKE" for event in episode.events or ())
    )


def by_episode(attempts: Attempts) -> Measure:
    """Unaided successes, of the attempts in which something went wrong.

    An attempt whose success or path is unknown may be one of them, so it is an unknown.
    """
    groups = {group for _at, _episode, group in attempts}
    unaided = {group: SHARES["autonomousCompletion"].counts(group.verdict) for group in groups}
    return Measure.answered(
        [
            (attempt, answer)
            for attempt in attempts
            if (answer := unaided[attempt[2]]) is None or went_wrong(attempt[1], attempt[2])
        ]
    )


def recovered(mistake: Event) -> bool | None:
    """Whether it was recovered. Unknown without its time, what was done about it and evidence."""
    traced = mistake.atS is not None and given(mistake.label) and has_evidence(mistake.evidence)
    return mistake.recovered if traced else None


def by_event(attempts: Attempts, answer: Callable[[Event], bool | None] = recovered) -> Measure:
    """Recovered mistakes, of all the mistakes that were logged."""
    answers: list[bool | None] = []
    among, counted, unknowns = [], [], []
    for attempt in attempts:
        _at, episode, group = attempt
        events = episode.events
        if events and (mistakes := [event for event in events if event.kind == "MISTAKE"]):
            agreed = events_of(episode, group) is not None
            some = [answer(mistake) if agreed else None for mistake in mistakes]
            answers += some
            among.append(attempt)
            if True in some:
                counted.append(attempt)
            if None in some:
                unknowns.append(attempt)
    share = Share(answers.count(True), len(answers), answers.count(None))
    return Measure.of_share(share, among, counted, unknowns)
