"""Finding episodes. Every figure leads to its episodes through one of these queries."""

from collections.abc import Callable, Collection, Mapping, Sequence
from importlib import import_module

from evalcore.checks.assessment import Assessment, Group
from evalcore.errors import InputError
from evalcore.figures.shares import SHARES, mode_of, safety_cell
from evalcore.i18n import N_, _
from evalcore.record import Episode
from evalcore.record.validation import quoted

Query = Mapping[str, Sequence[str]]
"""Wanted values by filter name. Values of one filter are alternatives; "" is "not recorded"."""

FILTERS = {
    "policy": N_("Policy"),
    "task": N_("Task"),
    "suite": N_("Suite"),
    "scene": N_("Scene"),
    "cell": N_("Cell"),
    "outcome": N_("Outcome"),
    "safety": N_("Safety"),
    "safetyCell": N_("Safety cell"),
    "spec": N_("Violated spec"),
    "failureMode": N_("Failure mode"),
    "membership": N_("Membership"),
    "labelSource": N_("Label source"),
    "standing": N_("Counts as"),
    "figure": N_("Counted in"),
    "unknown": N_("Unknown in"),
    "behind": N_("Behind the figure"),
    "scorecard": N_("Behind the figure"),
    "finding": N_("Finding"),
    "id": N_("Id"),
    "text": N_("Search"),
}

_BEHIND = {"behind": "evalcore.capability.behind", "scorecard": "evalcore.agents.behind"}
"""The filters for figures that are not plain shares, with the modules that define those."""

_Values = Collection[str | None]


def _figures_where(group: Group, answer: bool | None) -> _Values:
    verdict = group.verdict
    inside = (item for item in SHARES.items() if item[1].among(verdict))
    names = [name for name, figure in inside if figure.counts(verdict) is answer]
    return names if verdict.standing == "attempt" else ()


def _specs(group: Group) -> _Values:
    violated = group.facts.safety == "VIOLATION_OBSERVED"
    return (group.facts.marks.named_specs or (None,)) if violated else ()


def _group_filters(assessment: Assessment) -> dict[str, Callable[[Group], _Values]]:
    suites = {task.id: task.suite for task in assessment.record.plan.tasks}
    return {
        "policy": lambda group: (group.policy,),
        "task": lambda group: (group.task,),
        "suite": lambda group: (suites.get(group.task or ""),),
        "outcome": lambda group: (group.verdict.outcome,),
        "safety": lambda group: (group.facts.safety,),
        "safetyCell": lambda group: (safety_cell(group.verdict),),
        "spec": _specs,
        "standing": lambda group: (group.verdict.standing,),
        "figure": lambda group: _figures_where(group, True),
        "unknown": lambda group: _figures_where(group, None),
    }


def _episode_filters(assessment: Assessment) -> dict[str, Callable[[Episode], _Values]]:
    scenes = assessment.record.plan.scenes
    of_scene = assessment.cached("memberships", lambda: {s.id: s.membership for s in scenes})

    return {
        "id": lambda episode: (episode.id,),
        "scene": lambda episode: (episode.sceneId,),
        "labelSource": lambda episode: (episode.verdictSource,),
        "membership": lambda episode: (episode.membership or of_scene.get(episode.sceneId or ""),),
    }


def _failure_modes(episode: Episode, group: Group) -> _Values:
    """An attempt that did not succeed and names no mode is unclassified, as in the figures."""
    failed = group.verdict.standing == "attempt" and group.verdict.succeeded is False
    return episode.failureMode, mode_of(episode) if failed else episode.failureMode


def _in_cell(assessment: Assessment, positions: list[int], wanted: Sequence[str]) -> list[int]:
    """Keep the episodes whose task or scene has each `factor=value`, or one of a factor's."""
    levels: dict[str, set[str]] = {}
    for pair in wanted:
        factor, _equals, level = pair.partition("=")
        levels.setdefault(factor, set()).add(level)
    factors_of = assessment.cached("factors", assessment.record.plan.factors_lookup)
    episodes, groups = assessment.record.episodes, assessment.group_at

    def inside(at: int) -> bool:
        factors = factors_of(groups[at].task, episodes[at].sceneId)
        return all(factors.get(factor, "") in some for factor, some in levels.items())

    return list(filter(inside, positions))


def _searched(episode: Episode) -> str:
    texts = (episode.id, episode.notes, episode.sceneId, episode.operator, episode.failureMode)
    return "\n".join(filter(None, (*texts, episode.blindCode))).casefold()


def select(
    assessment: Assessment, query: Query, among: Sequence[int] | None = None
) -> Sequence[int]:
    """The positions of the entries that pass every filter, in order, of all or `among`."""
    episodes = assessment.record.episodes
    wanted = {name: {value or None for value in values} for name, values in query.items() if values}
    if not wanted:
        return range(len(episodes)) if among is None else among
    for name in wanted.keys() - FILTERS:
        raise InputError(_("%(name)s is not a filter.", name=quoted(name)))
    group_at = assessment.group_at
    groups = assessment.groups if among is None else [*{group_at[at] for at in among}]
    for name, of_group in _group_filters(assessment).items():
        if name in wanted:
            groups = [group for group in groups if not wanted[name].isdisjoint(of_group(group))]
    if among is None:
        positions = sorted(at for group in groups for at in group.members)
    else:
        kept = set(groups)
        positions = [at for at in among if group_at[at] in kept]
    for name, of_episode in _episode_filters(assessment).items():
        if values := wanted.get(name):
            positions = [at for at in positions if not values.isdisjoint(of_episode(episodes[at]))]
    if modes := wanted.get("failureMode"):
        positions = [
            at
            for at in positions
            if not modes.isdisjoint(_failure_modes(episodes[at], group_at[at]))
        ]
    if codes := wanted.get("finding"):
        hit = {at for found in assessment.findings if found.code in codes for at in found.episodes}
        positions = [at for at in positions if at in hit]
    for name, home in _BEHIND.items():
        for figure in query.get(name, ()):
            inside = import_module(home).behind(assessment, figure)
            positions = [at for at in positions if at in inside]
    if "cell" in wanted:
        positions = _in_cell(assessment, positions, query["cell"])
    for text in query.get("text", ()):
        positions = [at for at in positions if text.casefold() in _searched(episodes[at])]
    return positions
