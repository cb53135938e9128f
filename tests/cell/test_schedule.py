from collections import Counter
from hashlib import sha256
from itertools import groupby

import pytest

from cell.days import STAMP, Operator, locked, planned
from evalcore.cell.milestones import default_schedule, lock, stop
from evalcore.cell.schedule import schedule
from evalcore.checks.assessment import Assessment
from evalcore.errors import ReasonNeededError, RefusedError
from evalcore.history.canonical import fingerprint
from evalcore.history.editing import POLICIES, TASKS, adding, renaming
from evalcore.history.ledger import Ledger
from evalcore.record.schedule import Schedule


def test_each_block_runs_every_policy_on_one_task_and_scene():
    slots = schedule(locked(planned(policies="abc", episodes=6)).record)
    assert [slot.number for slot in slots] == list(range(1, 37))
    blocks = [list(some) for _, some in groupby(slots, lambda slot: slot.block)]
    assert len(blocks) == 12
    for block in blocks:
        assert sorted(slot.policy for slot in block) == ["a", "b", "c"]
        assert len({(slot.task, slot.scene, slot.repeat) for slot in block}) == 1


def test_the_order_is_the_documented_one():
    def rank(purpose):
        return lambda name: sha256(f"7\n{purpose}\n{name}".encode()).digest()

    blocks = [f"{task}/s{n}/1" for task in ("cube", "cup") for n in (1, 2, 3)]
    expected = [
        slot
        for block in sorted(blocks, key=rank("blocks"))
        for slot in sorted([f"{block}/old", f"{block}/new"], key=rank("slots"))
    ]
    assert [slot.id for slot in schedule(locked().record)] == expected


def test_tasks_are_mixed_and_either_policy_may_go_first():
    slots = schedule(locked(planned(scenes=100, episodes=100)).record)
    assert len(list(groupby(slot.task for slot in slots))) > 70
    assert 80 < sum(slot.policy == "old" for slot in slots[::2]) < 120


def test_one_task_at_a_time_keeps_the_plans_order_and_the_record_says_so():
    record = locked(planned(tasks=("z", "a", "m")), "BY_TASK").record
    assert [task for task, _ in groupby(slot.task for slot in schedule(record))] == ["z", "a", "m"]
    assert record.dump()["plan"]["schedule"] == {"order": "BY_TASK"}


@pytest.mark.parametrize(
    ("scenes", "episodes", "uses"),
    [(3, 7, {"s1": 3, "s2": 2, "s3": 2}), (3, 2, {"s1": 1, "s2": 1}), (0, 4, {None: 4})],
)
def test_scenes_share_the_planned_trials_evenly(scenes, episodes, uses):
    record = locked(planned(["a"], ["cube"], scenes, episodes)).record
    assert Counter(slot.scene for slot in schedule(record)) == uses


def test_names_with_separators_give_distinct_slots():
    tasks = [{"id": "a/b", "scenes": ["c"]}, {"id": "a", "scenes": ["b/c"]}]
    record = planned()
    record = record.changed(plan=record.plan.changed(tasks=[t | {"episodes": 1} for t in tasks]))
    assert len({slot.id for slot in schedule(locked(record).record)}) == 4


AMENDMENTS = {
    "more trials": lambda record: {(*TASKS, 0, "episodes"): 9},
    "another seed": lambda record: {("plan", "seed"): 8},
    "scenes reordered": lambda record: {(*TASKS, 0, "scenes"): ["s3", "s1", "s2"]},
    "task renamed": lambda record: renaming(record, TASKS, 0, "block"),
    "policy renamed": lambda record: renaming(record, POLICIES, 1, "newer"),
    "policy added": lambda record: adding(record, POLICIES, "third"),
}


@pytest.mark.parametrize("name", AMENDMENTS)
def test_an_amended_day_ends_with_every_slot_run_once(name):
    operator = Operator(locked())
    ledger = operator.ledger
    operator.press(*["start", "success"] * 5)
    ledger.commit(AMENDMENTS[name](ledger.record), STAMP, why="a test")
    assert operator.desk.progress.done == 5
    operator.finish()
    ran = sorted((e.slotId, e.taskId, e.sceneId, e.policyId) for e in ledger.record.episodes)
    assert ran == sorted((s.id, s.task, s.scene, s.policy) for s in schedule(ledger.record))


def test_a_new_task_may_take_the_name_that_another_gave_up():
    ledger = locked()
    ledger.commit(renaming(ledger.record, TASKS, 0, "block"), STAMP, why="a test")
    ledger.commit({(*TASKS, 2): {"id": "cube", "scenes": ["s1"], "episodes": 1}}, STAMP, why="b")
    assert len({slot.id for slot in schedule(ledger.record)}) == 14


def test_locking_with_the_defaults_is_one_operation_with_a_seed_and_a_schedule():
    ledger = Ledger(planned(seed=None))
    shown = lock(ledger, STAMP, default_schedule(ledger.record), 42)
    assert [operation.kind for operation in ledger.record.history] == ["START", "LOCK"]
    assert shown == fingerprint(ledger.timeline.lock.hash)
    assert (ledger.record.plan.seed, len(schedule(ledger.record))) == (42, 12)
    with pytest.raises(ReasonNeededError):
        ledger.commit({("plan", "timeLimitS"): 90}, STAMP)
    with pytest.raises(RefusedError, match="already locked"):
        lock(ledger, STAMP, None, 1)


def test_the_fingerprint_depends_on_the_plan():
    plans = planned(), planned(timeLimitS=61)
    assert len({lock(Ledger(plan), STAMP, None, 1) for plan in plans}) == 2


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (planned(episodes=None), "planned trials of 'cube'"),
        (planned(policies=()), "a policy and a task"),
        (planned(episodes=10**12), "at most"),
    ],
)
def test_a_plan_that_cannot_be_scheduled_says_why_and_still_locks(record, cause):
    ledger = Ledger(record)
    with pytest.raises(RefusedError, match=cause):
        lock(ledger, STAMP, Schedule(), 1)
    lock(ledger, STAMP, default_schedule(record), 1)
    assert ledger.timeline.lock
    assert not schedule(ledger.record)


def test_stopping_short_needs_a_reason_and_explains_the_count():
    operator = Operator(locked())
    operator.press("start", "failure")
    with pytest.raises(RefusedError, match="why"):
        stop(operator.ledger, STAMP, "  ")
    stop(operator.ledger, STAMP, "The gripper broke.")
    record = operator.ledger.record
    codes = {finding.code for finding in Assessment(record).findings}
    assert (record.history[-1].kind, record.run.countReason) == ("STOP", "The gripper broke.")
    assert codes & {"COUNT_EXPLAINED", "FEWER_THAN_PLANNED"} == {"COUNT_EXPLAINED"}
    operator.press("start")
    assert (operator.desk.phase, len(operator.ledger.record.episodes)) == ("stopped", 1)


@pytest.mark.parametrize("order", ["SHUFFLED", "BY_TASK"])
def test_trials_that_an_amendment_adds_leave_the_others_their_numbers(order):
    ledger = locked(order=order)
    amendments = [
        lambda: {("plan", "tasks", 0, "episodes"): 8},
        lambda: renaming(ledger.record, TASKS, 0, "block"),
        lambda: {("plan", "tasks", 2): {"id": "mug", "episodes": 2}},
        lambda: {("plan", "tasks", 1, "episodes"): 5},
    ]
    for amendment in amendments:
        before = [(slot.id, slot.number) for slot in schedule(ledger.record)]
        ledger.commit(amendment(), STAMP, why="a test")
        assert [(s.id, s.number) for s in schedule(ledger.record)][: len(before)] == before
    assert len(schedule(ledger.record)) == 2 * (8 + 5 + 2)
