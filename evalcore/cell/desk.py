"""The operator's side of a schedule: what each press means, given what has gone before.

A new desk resumes from the ledger, where the last of its own trials left off: what a merge brought
in is another desk's. The record holds neither the operator's choices nor the stopwatch, so the
caller keeps those. A trial that the stopwatch did not time is interrupted, and gets no duration.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypedDict, cast

from evalcore.cell import trial
from evalcore.cell.progress import Progress, Turn
from evalcore.checks.facts import given
from evalcore.errors import ReasonNeededError
from evalcore.history.ledger import Edits, Ledger
from evalcore.i18n import _
from evalcore.record import Episode
from evalcore.record.operation import Kind, Operation, Path
from evalcore.record.vocabulary import EventKind, Outcome

GUARD_S = 0.4
"""For this long after a verdict, a start or another verdict is a slip of the foot."""

VERDICTS: dict[str, Outcome] = {
    "success": "SUCCESS",
    "failure": "FAILURE",
    "timeout": "TIMEOUT",
    "safety_stop": "SAFETY_STOP",
    "error": "ERROR",
    "aborted": "ABORTED",
}
EVENTS: dict[str, EventKind] = {
    "mistake": "MISTAKE",
    "retry": "RETRY",
    "reset": "RESET",
    "intervention": "INTERVENTION",
    "subtask": "SUBTASK_DONE",
}
SAFETY = {"no_violation": "NO_VIOLATION_OBSERVED", "violation": "VIOLATION_OBSERVED"}
RECOVERED = {"recovered": True, "not_recovered": False}

Phase = Literal["ready", "running", "held", "interrupted", "finished", "stopped", "sealed"]


class Step(NamedTuple):
    """The one operation that a press makes."""

    edits: Edits
    kind: Kind = "EDIT"


class Choices(TypedDict, total=False):
    """What the operator has chosen for the trials to come, as JSON values."""

    practice: bool
    go_to: int | None
    conditions: str | None
    put_off: list[str]


@dataclass
class Stopwatch:
    """The time of one trial, on the caller's clock."""

    episode_id: str
    began: float
    ended: float | None = None

    def reading(self, now: float) -> float:
        """The seconds from the start to now, or to the verdict if there has been one."""
        return round(max((now if self.ended is None else self.ended) - self.began, 0), 1)


class Desk:
    """Turns presses into steps. The caller commits each step to the ledger."""

    def __init__(
        self, ledger: Ledger, choices: Choices | None = None, stopwatch: Stopwatch | None = None
    ) -> None:
        choices = choices or {}
        self.ledger = ledger
        self.progress = Progress(ledger.record, ledger.merged_in)
        ledger.listeners.append(lambda _entry, at: self.progress.update(ledger.record, at))
        self.stopwatch = stopwatch
        self.practice = choices.get("practice", False)
        """Whether the next trial is declared as practice."""
        self.go_to = choices.get("go_to")
        """The trial number that the operator has asked for next."""
        last = self.progress.last
        self.conditions = choices.get("conditions", last.conditions if last else None)
        self._put_off = set(choices.get("put_off", ()))
        self._verdict_at = float("-inf")

    @property
    def choices(self) -> Choices:
        """What the next desk needs in order to go on as this one would."""
        return Choices(
            practice=self.practice,
            go_to=self.go_to,
            conditions=self.conditions,
            put_off=sorted(self._put_off),
        )

    @property
    def current(self) -> Episode | None:
        """The trial that waits for its verdict."""
        timed = self.stopwatch and self.progress.owing(self.stopwatch.episode_id)
        return timed or next((e for e in self.progress.owed() if e.id not in self._put_off), None)

    @property
    def subject(self) -> Episode | None:
        """The trial that safety, notes and confirmations are about: this one, or the last."""
        return self.current or self.progress.last

    @property
    def turn(self) -> Turn | None:
        """What a start would run."""
        return self.progress.next_turn(self.go_to)

    @property
    def watch(self) -> Stopwatch | None:
        """The stopwatch, if it has timed the current trial."""
        current, watch = self.current, self.stopwatch
        return watch if watch and current and watch.episode_id == current.id else None

    @property
    def phase(self) -> Phase:
        """Where the day stands. A trial is "held" after its verdict has been taken back."""
        if self.ledger.timeline.seal:
            return "sealed"
        if watch := self.watch:
            return "running" if watch.ended is None else "held"
        if self.current:
            return "interrupted"
        if self.turn is None:
            return "finished"
        return "stopped" if given(self.ledger.record.run.countReason) else "ready"

    @property
    def undoable(self) -> Operation | None:
        """The last operation, if it only added to the trial on the screen, or withdrew one.

        A start is not taken back but withdrawn, so that no attempt can vanish on one key.
        """
        last, subject = self.ledger.undoable, self.subject
        if last is None or last.digests:
            return None

        def ours(path: Path) -> bool:
            if path[0] == "episodes" and path[2:] == ("withdrawn",):
                return path[1] not in self.ledger.merged_in
            return subject is not None and path[:-1] == ("episodes", subject.id)

        return last if all(ours(change.path) for change in last.changes) else None

    def start(self, now: float, episode_id: str, at: str | None, by: str | None) -> Step | None:
        """Start the next trial, or let the clock of a held one run on."""
        phase, turn = self.phase, self.turn
        if phase == "held":
            cast(Stopwatch, self.stopwatch).ended = None
        if phase != "ready" or turn is None or self._guarded(now):
            return None
        episode = trial.started(
            turn,
            episode_id,
            practice=self.practice,
            startedAt=at,
            operator=by,
            conditions=self.conditions,
        )
        self.stopwatch = Stopwatch(episode_id, now)
        self.go_to = self.go_to if self.practice else None
        self.practice = False
        return Step({("episodes", episode_id): episode}, "RECORD")

    def press(self, name: str, now: float) -> Step | None:
        """Any press that adds to a trial. One that means nothing at this point does nothing."""
        edits = None if self.phase == "sealed" else self._edits(name, now)
        return Step(edits) if edits else None

    def withdraw(self, now: float, why: str | None = None) -> Step | None:
        """Withdraw the current trial. Unless it is a bare start, that needs a reason."""
        current = self.current
        if current is None or self.phase == "sealed":
            return None
        if not given(why) and not self._is_bare_start(current, now):
            raise ReasonNeededError(_("This trial may have run. Say why it must not count."))
        reason = (why or "").strip() or _("Started by mistake")
        return Step(trial.edits_to(current, {"withdrawn": reason}))

    def put_off(self) -> None:
        """Leave an interrupted trial without a verdict for now. It counts as unknown."""
        if self.phase == "interrupted" and self.current:
            self._put_off.add(self.current.id)

    def _is_bare_start(self, episode: Episode, now: float) -> bool:
        """Whether nothing has been recorded since the start, and the clock is within the limit."""
        last, watch, plan = self.ledger.undoable, self.watch, self.ledger.record.plan
        if not (watch and last and [c.path for c in last.changes] == [("episodes", episode.id)]):
            return False
        task = trial.task_of(plan, episode.taskId)
        limit = (task and task.timeLimitS) or plan.timeLimitS
        return limit is None or watch.reading(now) <= limit

    def _guarded(self, now: float) -> bool:
        return 0 <= now - self._verdict_at < GUARD_S

    def _edits(self, name: str, now: float) -> Edits | None:
        current, subject, watch = self.current, self.subject, self.watch
        plan = self.ledger.record.plan
        if current and name in VERDICTS and not self._guarded(now):
            seconds = watch.reading(now) if watch else None
            self._verdict_at = now
            if watch and watch.ended is None:
                watch.ended = now
            return trial.with_verdict(current, plan, VERDICTS[name], seconds)
        if current and name in EVENTS:
            at_s = watch.reading(now) if watch and watch.ended is None else None
            task = trial.task_of(plan, current.taskId)
            return trial.with_event(current, task, EVENTS[name], at_s)
        if subject and name in SAFETY:
            return trial.edits_to(subject, {"safety": SAFETY[name]})
        if subject and name in RECOVERED:
            return trial.with_recovered(subject, RECOVERED[name])
        return None
