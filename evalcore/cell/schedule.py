"""The order of the trials, from the plan and its seed.

A block is one task, scene and repeat, run once by every policy. A slot's id is made of those
names and not of its position, so an amendment may add, drop or reorder slots, and each id that
was recorded still means the same trial.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evalcore.cell.codes import CODE, Codes
from evalcore.cell.names import earlier_tasks, locked_names
from evalcore.errors import RefusedError
from evalcore.i18n import _
from evalcore.limits import MAX_EPISODES
from evalcore.record import Episode, Record, Task
from evalcore.record.schedule import Blind
from evalcore.record.validation import pointer, quoted
from evalcore.seeded import shuffled


class Slot(NamedTuple):
    """One planned trial. `number`, `block` and `repeat` count from 1."""

    id: str
    number: int
    block: int
    task: str
    scene: str | None
    repeat: int
    policy: str | None
    """`None` while blind."""
    code: str | None
    """The alias or code, if the trials are or were blind."""


class _Block(NamedTuple):
    id: str
    task: str
    scene: str | None
    repeat: int


def is_blind(record: Record) -> bool:
    """Whether there is a key that has not been opened into the record."""
    return bool(record.blind and record.blind.commitment and not record.blind.secret)


def is_keyed(episode: Episode) -> bool:
    """Whether a key gives the episode's policy, by its code or its slot."""
    _block, mark, place = (episode.slotId or "").rpartition("#")
    return bool(episode.blindCode or (mark and place.isdecimal()))


def breaks_blinding(episode: Episode | None) -> bool:
    """Whether a keyed episode names its policy, or lacks the code that keeps policies apart."""
    return bool(episode and is_keyed(episode) and (episode.policyId or not episode.blindCode))


def policy_ids(record: Record) -> list[str]:
    """The policies' names, each once."""
    return list(dict.fromkeys(policy.id for policy in record.policies))


def size(record: Record) -> int:
    """How many trials a schedule would have."""
    width = max(len(policy_ids(record)), (record.blind and record.blind.size) or 0)
    return width * sum(task.episodes or 0 for task in record.plan.tasks)


def obstacle(record: Record) -> str | None:
    """Why the plan cannot be scheduled, if it cannot."""
    if not record.policies or not record.plan.tasks:
        return _("A schedule needs a policy and a task.")
    for task in record.plan.tasks:
        if not task.episodes:
            return _("A schedule needs the planned trials of %(task)s.", task=quoted(task.id))
    return too_large(record)


def too_large(record: Record) -> str | None:
    """The refusal of a schedule that no record could hold, if this is one."""
    if size(record) > MAX_EPISODES:
        return _("A record holds at most %(limit)s episodes.", limit=MAX_EPISODES)
    return None


def _blocks_of(task: Task, name: str) -> Iterator[_Block]:
    scenes: list[str | None] = [*dict.fromkeys(task.scenes)] or [None]
    stems = [pointer((name, scene or ""))[1:] for scene in scenes]
    for trial in range(task.episodes or 0):
        before, at = divmod(trial, len(scenes))
        yield _Block(f"{stems[at]}/{before + 1}", task.id, scenes[at], before + 1)


def _planned(record: Record) -> Iterator[_Block]:
    tasks = {task.id: task for task in record.plan.tasks}
    names = locked_names(record, ("plan", "tasks"), tasks)
    return (block for task in tasks.values() for block in _blocks_of(task, names[task.id]))


def _blocks(record: Record, seed: int) -> list[_Block]:
    plan = record.plan
    ordered = shuffled(_planned(record), seed, "blocks", lambda block: block.id)
    if plan.schedule and plan.schedule.order == "BY_TASK":
        places = {name: at for at, name in enumerate(dict.fromkeys(t.id for t in plan.tasks))}
        ordered.sort(key=lambda block: places[block.task])
    # What an amendment adds comes last, so that the trials before it keep their numbers.
    earlier = (each for each in earlier_tasks(record) if each.plan.schedule and not too_large(each))
    if ages := {b.id: age for age, version in enumerate(earlier, 1) for b in _planned(version)}:
        ordered.sort(key=lambda block: -ages.get(block.id, 0))
    return ordered


class Arms:
    """Who takes part in each block: the places that the key fills, and the policies it does not."""

    def __init__(self, record: Record) -> None:
        policies = policy_ids(record)
        self._blind = blind = record.blind or Blind.trusted()
        self._hidden = blind.size or 0
        if record.plan.schedule and record.plan.schedule.blinding and not blind.commitment:
            self._hidden = len(policies)
        names = locked_names(record, ("policies",), policies)
        self._today = {first: name for name, first in names.items()}
        self._open = {pointer([names[name]]): name for name in policies[self._hidden :]}
        self._codes = Codes(blind.commitment or "", [*policies, *self._today])

    def of(self, block: str) -> Iterator[tuple[str, str | None, str | None]]:
        """Each slot's id, policy and code."""
        if self._hidden:
            assigned = self._assigned(block)
            for at in range(self._hidden):
                slot = f"{block}#{at + 1}"
                yield slot, assigned.get(at), self._code(slot, at)
        for ending, policy in self._open.items():
            yield block + ending, policy, None

    def keyed_policy(self, slot: str) -> str | None:
        """The policy that the key gives a slot, even one that an amendment has since dropped."""
        block, _mark, place = slot.rpartition("#")
        return {str(at + 1): policy for at, policy in self._assigned(block).items()}.get(place)

    def _assigned(self, block: str) -> dict[int, str]:
        blind = self._blind
        if not blind.secret:
            return {}
        order = shuffled(blind.policies, blind.secret, "aliases" if blind.aliases else block)
        return {at: self._today.get(name, name) for at, name in enumerate(order)}

    def _code(self, slot: str, at: int) -> str | None:
        if at < len(self._blind.aliases):
            return self._blind.aliases[at]
        return self._codes.new(slot, CODE) if self._blind.commitment else None


def schedule(record: Record) -> Sequence[Slot]:
    """Every planned trial in the order to run them; none if the plan has no schedule or seed."""
    seed = record.plan.seed
    if record.plan.schedule is None or seed is None or not size(record):
        return ()
    if refusal := too_large(record):
        raise RefusedError(refusal)
    arms = Arms(record)
    slots: list[Slot] = []
    for number, (block, task, scene, repeat) in enumerate(_blocks(record, seed), 1):
        for slot, policy, code in shuffled(arms.of(block), seed, "slots", lambda arm: arm[0]):
            slots.append(Slot(slot, len(slots) + 1, number, task, scene, repeat, policy, code))
    return slots
