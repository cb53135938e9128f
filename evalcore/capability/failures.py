"""Failure modes, as shares of the attempts that did not succeed."""

from collections import defaultdict
from dataclasses import replace

from evalcore.capability.measure import Attempt, Attempts, Measure, judged_by_model
from evalcore.figures.shares import UNCLASSIFIED, Share, mode_of


def failure_modes(attempts: Attempts) -> dict[str, Measure]:
    """Each mode that occurs, the commonest first and the unclassified last.

    An attempt that may not have succeeded is an unknown for every mode.
    """
    among = [attempt for attempt in attempts if not attempt[2].verdict.succeeded]
    unknowns: list[Attempt] = []
    by_mode: defaultdict[str, list[Attempt]] = defaultdict(list)
    for attempt in among:
        _at, episode, group = attempt
        if group.verdict.succeeded is None:
            unknowns.append(attempt)
        else:
            by_mode[mode_of(episode)].append(attempt)
    modes = sorted(by_mode, key=lambda mode: (mode == UNCLASSIFIED, -len(by_mode[mode]), mode))
    by_model, found = judged_by_model(among), {}
    for mode in modes:
        share = Share(len(by_mode[mode]), len(among), len(unknowns))
        measure = Measure.of_share(share, among, by_mode[mode], unknowns)
        found[mode] = replace(measure, by_model=by_model)
    return found
