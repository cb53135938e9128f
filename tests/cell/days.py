"""Plans and operators for the tests of a day at the cell."""

from itertools import count

from evalcore.cell.desk import Desk
from evalcore.cell.key import new_key, read_key
from evalcore.cell.milestones import lock, scheduling
from evalcore.history.ledger import Ledger, Stamp
from evalcore.history.merge import merge
from evalcore.record import Record
from evalcore.record.schedule import Schedule
from evalcore.writers.formats import json_bytes

STAMP = Stamp("operator 1", "2027-01-04T09:00:00+01:00")
_ids = count()


def planned(policies=("old", "new"), tasks=("cube", "cup"), scenes=3, episodes=3, **plan):
    names = [f"s{n}" for n in range(1, scenes + 1)]
    listed = [{"id": task, "scenes": names, "episodes": episodes} for task in tasks]
    return Record.model_validate(
        {
            "format": "evalcore/1",
            "run": {"id": "day"},
            "policies": [{"id": policy} for policy in policies],
            "plan": {"tasks": listed, "seed": 7, "timeLimitS": 60, **plan},
        }
    )


def locked(record=None, order="SHUFFLED"):
    ledger = Ledger(record or planned())
    lock(ledger, STAMP, Schedule(order=order), 1)
    return ledger


def keyed(blinding, record=None, secret=1):
    """A ledger that waits for its lock, and the key as read from its file."""
    ledger = Ledger(record or planned())
    ledger.commit(scheduling(ledger.record, Schedule(blinding=blinding), 1), STAMP)
    return ledger, read_key(json_bytes(new_key(ledger.record, secret.to_bytes(32))))


def blinded(blinding, record=None, secret=1):
    ledger, key = keyed(blinding, record, secret)
    lock(ledger, STAMP, ledger.record.plan.schedule, 1, key)
    return ledger, key


class Operator:
    """Presses keys at a desk, with a clock that moves on before each press."""

    def __init__(self, ledger):
        self.ledger, self.desk, self.now = ledger, Desk(ledger), 0

    def press(self, *names, after=5, why=None):
        for name in names:
            self.now += after
            if name == "start":
                step = self.desk.start(self.now, f"e{next(_ids)}", STAMP.at, STAMP.by)
            elif name == "withdraw":
                step = self.desk.withdraw(self.now, why)
            else:
                step = self.desk.press(name, self.now)
            if step:
                self.ledger.commit(step.edits, STAMP, kind=step.kind)
        return self.ledger.record.episodes[-1] if self.ledger.record.episodes else None

    def merge(self, other):
        """Go on at a new desk, with the other operator's copy merged in."""
        self.ledger = self.ledger.after_merge(merge([self.ledger.record, other.ledger.record]))
        self.desk = Desk(self.ledger, self.desk.choices, self.desk.stopwatch)

    def finish(self):
        while self.desk.phase == "ready":
            self.press("start", "success")


def untidy_day(blinding="CODES"):
    """Twelve blind trials and their key. The second has a practice, a rig error and a rerun."""
    ledger, key = blinded(blinding, planned(tasks=["cube"], episodes=6, rerunErrors=True))
    operator = Operator(ledger)
    operator.press("start", "success")
    operator.desk.practice = True
    operator.press("start", "failure", "start", "error")
    operator.finish()
    return ledger, key
