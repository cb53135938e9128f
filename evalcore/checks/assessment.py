"""A record with its rules applied, which follows an edit by judging only what it touched."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from evalcore.checks import agreement, catalog
from evalcore.checks.alike import first_alike
from evalcore.checks.basis import Basis
from evalcore.checks.counting import Verdict, verdict_of
from evalcore.checks.episode_rules import Hit, hits
from evalcore.checks.facts import Facts, facts_of
from evalcore.checks.findings import SEVERITIES, Finding, Status, status_of
from evalcore.checks.links import Links
from evalcore.checks.numbering import Numbering
from evalcore.checks.references import reference_hits
from evalcore.errors import RefusedError
from evalcore.history.timeline import Timeline
from evalcore.i18n import language
from evalcore.record import Episode, Limits, Record

T = TypeVar("T")


@dataclass(eq=False, slots=True)
class Group:
    """Episodes of one policy and task that the rules cannot tell apart."""

    policy: str | None
    task: str | None
    facts: Facts
    verdict: Verdict
    members: set[int] = field(default_factory=set)
    """Their positions in `record.episodes`."""


class Assessment:
    """How each episode of a record counts, and what is found wrong or missing.

    With `as_amended`, every attempt is judged by today's plan instead of the one it began under.
    With `first_specs`, the safety specs too are those that it began under.
    """

    def __init__(
        self, record: Record, *, as_amended: bool = False, first_specs: bool = False
    ) -> None:
        self.record = record
        self.timeline = Timeline(record.history)
        self.numbers = Numbering(record)
        self._as_amended, self._first_specs = as_amended, first_specs
        self._cached: dict[Hashable, Any] = {}
        self._kept: dict[Hashable, Any] = {}
        self._judge_all()

    def update(self, record: Record, touched: Iterable[int] | None) -> None:
        """Follow one operation of a ledger, given the positions that it touched."""
        before, amendments = self.record, len(self.timeline.method_changes)
        self.record = record
        self.timeline.advance(record.history)
        touched = None if touched is None else sorted(touched)
        self.numbers.update(record, touched)
        self._cached.clear()
        replanned = record.plan is not before.plan or record.policies is not before.policies
        amended = amendments != len(self.timeline.method_changes)
        if touched is None or amended or (replanned and Basis.of(record) != self.basis):
            self._judge_all()
        else:
            self._judge_some(touched)

    @property
    def findings(self) -> list[Finding]:
        """Everything found, the gravest first."""
        order = list(SEVERITIES)
        return self.cached(
            "findings",
            lambda: sorted(catalog.findings(self), key=lambda f: order.index(f.severity)),
        )

    @property
    def status(self) -> Status:
        """`INCONSISTENT`, `INCOMPLETE` or `READY_FOR_REVIEW`."""
        return status_of(self.findings)

    @property
    def withheld(self) -> str | None:
        """Why the figures that rest on verdicts are held back, if they are."""
        return self.cached("withheld", lambda: agreement.withheld(self))

    @property
    def groups(self) -> list[Group]:
        """The groups that have members."""
        return self.cached("groups", lambda: [g for g in self._groups.values() if g.members])

    def attempts(self) -> Iterator[tuple[int, Episode, Group]]:
        """Each attempt in order, with its position and its group."""
        for at, (episode, group) in enumerate(zip(self._episodes, self.group_at, strict=True)):
            if group.verdict.standing == "attempt":
                yield at, episode, group

    def limits_of(self, episode: Episode) -> Limits:
        """What the episode is judged by."""
        return self._limits(episode, self.basis.task_of(episode))

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A result that holds until the next change, kept apart for each language."""
        return self._remember(self._cached, (language.get(), key), compute)

    def kept(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A result that a ledger's changes do not affect, or that its key accounts for."""
        return self._remember(self._kept, key, compute)

    @staticmethod
    def _remember(store: dict[Hashable, Any], key: Hashable, compute: Callable[[], T]) -> T:
        if key not in store:
            store[key] = compute()
        return cast(T, store[key])

    def _limits(self, episode: Episode, task: str | None) -> Limits:
        if episode.limits:
            return episode.limits
        today = self.basis.limits.get(task) or self.basis.limits[None]
        return self.versions.limits_of(episode, task, today) if self.versions else today

    def _judge_all(self) -> None:
        self.basis = Basis.of(self.record)
        self.versions = None
        """The earlier plans, if the locked one was amended."""
        if self.timeline.method_changes and not self._as_amended:
            from evalcore.history.versions import PlanVersions

            with suppress(RefusedError):  # The history was edited, which is a finding of its own.
                self.versions = PlanVersions(
                    self.record, self.timeline, first_specs=self._first_specs
                )
        self._episodes = list(self.record.episodes)
        self.links = Links(self._episodes, self.basis)
        self._groups: dict[Hashable, Group] = {}
        self.hits: defaultdict[Hit, list[set[int]]] = defaultdict(list)
        """For each rule on episodes, the members of each group that it hits."""
        self.scenes_used: Counter[tuple[str | None, str | None]] = Counter()
        """Attempts by task and scene, for the tasks that list their scenes."""
        # Under an amended plan, an episode's limits also depend on when it began.
        positions = range(len(self._episodes))
        firsts = positions if self.versions else first_alike(self._episodes, self.basis)
        groups = {at: self._enter(at, times) for at, times in Counter(firsts).items()}
        self.group_at = list(map(groups.__getitem__, firsts))
        """Each episode's group, by position."""
        for at, group in enumerate(self.group_at):
            group.members.add(at)

    def _judge_some(self, touched: list[int]) -> None:
        episodes, known = self.record.episodes, len(self._episodes)
        affected = set(touched)
        for at in touched:
            old = self._episodes[at] if at < known else None
            affected |= self.links.replace(at, old, episodes[at] if at < len(episodes) else None)
        for at in affected:
            if at < known:
                self._leave(at)
        del self._episodes[len(episodes) :], self.group_at[len(episodes) :]
        for at in touched:
            self._episodes[at : at + 1] = episodes[at : at + 1]
        for at in sorted(affected):
            if at < len(episodes):
                self.group_at[at : at + 1] = [self._enter(at)]

    def _enter(self, at: int, times: int = 1) -> Group:
        """Find an episode's group, and count its scene as used that many times."""
        episode, basis = self._episodes[at], self.basis
        policy, task, scene = basis.policy_of(episode), basis.task_of(episode), episode.sceneId
        link = self.links.link(at, episode)
        facts = facts_of(episode, self._limits(episode, task), link, basis.specs)
        stray_scene = bool(scene) and task in basis.scenes and scene not in basis.scenes[task]
        group = self._groups.get((policy, task, facts, stray_scene))
        if group is None:
            group = Group(policy, task, facts, verdict_of(facts))
            self._groups[policy, task, facts, stray_scene] = group
            for hit in (*reference_hits(group, basis, stray_scene), *hits(facts)):
                self.hits[hit].append(group.members)
        group.members.add(at)
        self._use_scene(group, scene, times)
        return group

    def _leave(self, at: int) -> None:
        group, scene = self.group_at[at], self._episodes[at].sceneId
        group.members.remove(at)
        self._use_scene(group, scene, -1)

    def _use_scene(self, group: Group, scene: str | None, times: int) -> None:
        if group.task in self.basis.scenes and group.verdict.standing == "attempt":
            self.scenes_used[group.task, scene] += times
