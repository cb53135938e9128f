"""Records of several policies, and a locked day of pairs, for tests of comparisons."""

from evalcore import Episode, Ledger
from evalcore.cell import milestones
from evalcore.cell.key import new_key, policies_by_slot
from evalcore.cell.schedule import schedule
from evalcore.checks.assessment import Assessment
from evalcore.compare.arms import Source
from evalcore.compare.comparison import Comparison
from evalcore.record.schedule import Schedule
from making import STAMP, record

OUTCOMES = {"1": "SUCCESS", "0": "FAILURE", "E": "ERROR", "?": "NOT_RECORDED"}


def trials(policy, results, *, scenes=True, task="cube"):
    """A policy's trials from a string such as "110E?", each in the next scene."""
    return [
        {
            "id": f"{policy}-{task}-{at}",
            "policyId": policy,
            "taskId": task,
            "outcome": OUTCOMES[sign],
        }
        | ({"sceneId": f"s{at}"} if scenes else {})
        for at, sign in enumerate(results)
    ]


def run_of(*episodes, **parts):
    """A record of these lists of trials, with their policies and no planned count."""
    flat = [episode for some in episodes for episode in some]
    policies = [{"id": name} for name in dict.fromkeys(episode["policyId"] for episode in flat)]
    plan = {"tasks": [{"id": "cube"}]} | parts.pop("plan", {})
    return record(flat, policies=policies, plan=plan, **parts)


def compared(*records):
    return Comparison([Source(f"r{at}", Assessment(one)) for at, one in enumerate(records, 1)])


class Day:
    """A locked, shuffled, watched plan of "old" against "new", whose assessment follows it."""

    def __init__(self, pairs=20, *, order="SHUFFLED", blinding=None, lock=True, **plan):
        task = {"scenes": ["s1", "s2"], "episodes": pairs // 2, "subtasks": ["grasp", "place"]}
        order = Schedule(order=order, blinding=blinding)
        plan = {
            "tasks": [task | {"id": "cube"}, task | {"id": "towel"}],
            "analysis": {"watch": True},
            "schedule": order.dump(),
        } | plan
        self.ledger = Ledger(record([], policies=[{"id": "old"}, {"id": "new"}], plan=plan))
        self.key = new_key(self.record, bytes(range(32))) if blinding else None
        if lock:
            milestones.lock(self.ledger, STAMP, order, 7, self.key)
        self.slots = schedule(self.record)
        self.policy = {slot.id: slot.policy for slot in self.slots}
        if self.key:
            self.policy = policies_by_slot(self.record, self.key)
        self.assessment = Assessment(self.record)
        self.ledger.listeners.append(lambda _, at: self.assessment.update(self.record, at))
        self.played = 0

    @property
    def record(self):
        return self.ledger.record

    def play(self, old, new, /, **fields):
        """Run the next pairs. An episode's id is its policy and its pair, as in "new-3"."""
        for signs in zip(old, new, strict=True):
            self.played += 1
            for slot in self.slots[2 * self.played - 2 : 2 * self.played]:
                policy = self.policy[slot.id]
                if (sign := signs[policy == "new"]) != "-":
                    episode = Episode(
                        id=f"{policy}-{self.played}",
                        policyId=slot.policy,
                        blindCode=slot.code,
                        slotId=slot.id,
                        taskId=slot.task,
                        sceneId=slot.scene,
                        outcome=OUTCOMES[sign],
                    )
                    self.ledger.add(episode.changed(**fields.get(policy, {})), STAMP)
        return self

    def rerun(self, name, sign):
        error = self.ledger.episode(name)
        self.ledger.add(error.changed(id=f"{name}r", rerunOf=name, outcome=OUTCOMES[sign]), STAMP)

    def amend(self, *path, to):
        self.ledger.commit({path: to}, STAMP, why="a test")

    def stop(self):
        milestones.stop(self.ledger, STAMP, "decided")
