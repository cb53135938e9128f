"""The comparison that may be watched: a schedule's pairs, in order, fed to the betting test."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from evalcore.capability.progress import progress_of
from evalcore.cell.schedule import Slot, is_blind, schedule
from evalcore.checks.assessment import Assessment
from evalcore.compare.arms import may_be_rerun, stand_in
from evalcore.compare.terms import Terms, asks_to_watch, has_ended, method_key, terms_of
from evalcore.errors import RefusedError
from evalcore.i18n import N_, _
from evalcore.stats.betting import Betting

State = Literal["KEEP_GOING", "DECIDED", "UNDECIDED", "WITHHELD", "KEY_NEEDED", "VOID"]
MAX_POINTS = 100


class Point(NamedTuple):
    """B less A after some pairs, with the interval that holds at any time."""

    pairs: int
    difference: float
    low: float
    high: float


class Watch:
    """The test on the pairs that are judged so far, with none skipped.

    `follow` reads only the operations that are new to it, so a key press costs the same however
    long the run is. `key` gives the policy of each slot, for trials with a code each.
    """

    def __init__(self, assessment: Assessment, key: Mapping[str, str] | None = None) -> None:
        record = assessment.record
        self.terms = terms_of(assessment)
        self.blind = is_blind(record)
        self._assessment = assessment
        self._aliases = record.blind.aliases if record.blind and self.blind else ()
        self._key = key or {}
        self.a, self.b = (self._aliases or assessment.basis.policies)[:2]
        slots = schedule(record)
        self.blocks = [
            (one, other) if self._side(one) == self.a else (other, one)
            for one, other in zip(slots[::2], slots[1::2], strict=True)
        ]
        """The planned pairs, each as the slots of A and B."""
        self.differences: list[float] = []
        """B's score less A's, for each pair up to the first that is not judged."""
        self.test = Betting(self.terms.analysis.alpha)
        self._plan = record.plan
        self._subtasks = {task.id: len(task.subtasks) for task in record.plan.tasks}
        self._block_of_slot = {slot.id: at for at, pair in enumerate(self.blocks) for slot in pair}
        self._slot_of: dict[str, str] = {}
        self._claims: defaultdict[str, set[str]] = defaultdict(set)
        self._read = len(record.history)
        for episode in record.episodes:
            self._refile(episode.id)
        self._extend()

    @property
    def decided_at(self) -> int | None:
        """The pair at which one policy was found the better."""
        return self.test.decided_at

    @property
    def winner(self) -> str | None:
        """The better policy, which is never named while blind."""
        if self.blind or self.test.winner is None:
            return None
        return self.a if self.test.winner == "A" else self.b

    @property
    def held_at(self) -> int | None:
        """The number of the trial that the test waits for, if the next pair has gone ahead."""
        at = len(self.differences)
        if at + 1 >= len(self.blocks) or not any(self._claims[s.id] for s in self.blocks[at + 1]):
            return None
        return min(slot.number for slot in self.blocks[at] if self._score(slot) is None)

    def follow(self) -> None:
        """Take in the changes since the last call."""
        changed = {at for episode_id in self._touched() for at in self._refile(episode_id)}
        for at in sorted(changed):
            if at < len(self.differences) and self._difference(at) != self.differences[at]:
                del self.differences[at:]
                self.test = Betting(self.test.alpha, self.differences)
        self._extend()

    def series(self) -> list[Point]:
        """The course of the comparison, at evenly spaced pairs and at the decision."""
        test, points, total = Betting(self.test.alpha), [], len(self.differences)
        stride = -(-total // MAX_POINTS)
        for pairs, difference in enumerate(self.differences, 1):
            test.add(difference)
            wanted = pairs % stride == 0 or pairs in (total, self.decided_at)
            if wanted and (interval := test.interval()):
                points.append(Point(pairs, test.mean or 0.0, *interval))
        return points

    def on_success(self, cell: Mapping[str, str] | None) -> Betting:
        """The same test on success, whichever figure is watched, in one cell or in all."""
        if not cell and self.terms.analysis.metric == "SUCCESS":
            return self.test
        factors_of, test = self._assessment.record.plan.factors_lookup(), Betting()
        for at, (slot, _other) in enumerate(self.blocks[: len(self.differences)]):
            factors = factors_of(slot.task, slot.scene)
            if all(factors.get(name, "") == level for name, level in (cell or {}).items()):
                test.add(self._difference(at, "SUCCESS") or 0.0)
        return test

    def _side(self, slot: Slot) -> str | None:
        return slot.code if self._aliases else slot.policy or self._key.get(slot.id)

    def _touched(self) -> Iterator[str]:
        history = self._assessment.record.history
        for at in range(self._read, len(history)):
            operation = history[at]
            yield from (str(c.path[1]) for c in operation.changes if c.path[0] == "episodes")
            yield from history[at - 1 if operation.undoes else at].digests or ()
        self._read = len(history)

    def _refile(self, episode_id: str) -> list[int]:
        """Note which slot an episode claims now, and give the pairs that this may change."""
        assessment = self._assessment
        before, now = self._slot_of.pop(episode_id, None), None
        if before:
            self._claims[before].discard(episode_id)
        if (at := assessment.links.by_id.get(episode_id)) is not None:
            episode = assessment.record.episodes[at]
            now = self._slot_of.get(episode.rerunOf or "") or episode.slotId
        if now:
            self._slot_of[episode_id] = now
            self._claims[now].add(episode_id)
        return [self._block_of_slot[slot] for slot in (before, now) if slot in self._block_of_slot]

    def _filler(self, slot: Slot) -> int | None:
        """The one attempt that fills the slot as it was planned, once no rerun is owed."""
        assessment = self._assessment
        episodes, groups = assessment.record.episodes, assessment.group_at
        claims = (assessment.links.by_id[episode_id] for episode_id in self._claims[slot.id])
        firsts = [
            at
            for at in claims
            if groups[at].verdict.standing == "attempt" and not episodes[at].rerunOf
        ]
        if len(firsts) != 1:
            return None
        at = stand_in(assessment, firsts[0])
        as_planned = self.blind or groups[at].policy == slot.policy
        as_planned &= groups[at].task == slot.task
        return at if as_planned and not may_be_rerun(assessment, at) else None

    def _score(self, slot: Slot, metric: str | None = None) -> float | None:
        at, record = self._filler(slot), self._assessment.record
        if at is None or (group := self._assessment.group_at[at]).verdict.succeeded is None:
            return None
        if (metric or self.terms.analysis.metric) == "SUCCESS":
            return float(group.verdict.succeeded)
        return progress_of(record.episodes[at], group, self._subtasks[slot.task], self._plan)

    def _difference(self, at: int, metric: str | None = None) -> float | None:
        a, b = (self._score(slot, metric) for slot in self.blocks[at])
        return None if a is None or b is None else b - a

    def _extend(self) -> None:
        for at in range(len(self.differences), len(self.blocks)):
            if (difference := self._difference(at)) is None:
                break
            self.differences.append(difference)
            self.test.add(difference)


class Reading(NamedTuple):
    """Where the watched comparison stands. `watch` is there only if it may be read."""

    state: State
    terms: Terms
    watch: Watch | None = None
    ended: bool = False

    def to_json(self) -> dict[str, Any]:
        """The reading as `compare --json` gives it. While blind it favours nobody."""
        watch, analysis = self.watch, self.terms.analysis
        shown = watch.test if watch and not watch.blind else None
        return {
            "state": self.state,
            "reason": self.terms.obstacle and _(self.terms.obstacle),
            "metric": analysis.metric,
            "alpha": analysis.alpha,
            "plannedPairs": self.terms.pairs,
            "pairs": watch and watch.test.pairs,
            "decidedAt": watch and watch.decided_at,
            "better": watch and watch.winner,
            "difference": shown and shown.mean,
            "interval": shown and shown.interval(),
        }


def _followed(assessment: Assessment) -> Watch:
    kept: dict[object, Watch] = assessment.kept("watch", dict)
    key = method_key(assessment), is_blind(assessment.record)
    if key not in kept:
        kept.clear()
        kept[key] = Watch(assessment)
    kept[key].follow()
    return kept[key]


def read(assessment: Assessment, key: Mapping[str, str] | None = None) -> Reading:
    """Read the comparison now. Nothing that a `key` gives away is kept."""
    terms, record = terms_of(assessment), assessment.record
    tried = any(group.verdict.standing == "attempt" for group in assessment.groups)
    if tried and not (terms.obstacle or assessment.links.slots.positions):
        terms = terms._replace(obstacle=N_("No trial names its slot in the schedule."))
    if terms.obstacle:
        return Reading("VOID", terms)
    if assessment.withheld:
        return Reading("WITHHELD", terms)
    coded = is_blind(record) and not (record.blind and record.blind.aliases)
    if coded and not key:
        return Reading("KEY_NEEDED", terms)
    watch = Watch(assessment, key) if coded else _followed(assessment)
    ended = watch.test.pairs == terms.pairs or has_ended(assessment)
    state: State = "DECIDED" if watch.decided_at else "UNDECIDED" if ended else "KEEP_GOING"
    return Reading(state, terms, watch, ended)


def read_with_key(assessment: Assessment, key_file: bytes) -> Reading:
    """Read a blind record's comparison for the holder of its key. The record stays blind."""
    from evalcore.cell.key import policies_by_slot, read_key

    if not asks_to_watch(assessment):
        raise RefusedError(_("This record's plan does not watch a comparison."))
    return read(assessment, policies_by_slot(assessment.record, read_key(key_file)))
