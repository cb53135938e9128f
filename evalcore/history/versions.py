"""The plan that each attempt is judged by: the locked plan as it stood when the attempt began."""

from datetime import datetime

from evalcore.errors import EvalcoreError
from evalcore.history.graph import Graph
from evalcore.history.replay_episodes import writes_by_episode
from evalcore.history.replay_header import HeaderReplay
from evalcore.history.timeline import Timeline
from evalcore.record import Episode, Limits, Plan, Record
from evalcore.record.validation import validate


def _instant(text: str | None) -> datetime | None:
    moment = datetime.fromisoformat(text) if text and text.strip() else None
    return moment if moment and moment.tzinfo else None


class PlanVersions:
    """The limits that were in force before each amendment of a locked plan."""

    def __init__(self, record: Record, timeline: Timeline, *, first_specs: bool = False) -> None:
        self._first_specs = first_specs
        self._graph = graph = Graph(record.history)
        self._header = HeaderReplay(graph)
        self._amendments = [graph.position[op.hash] for op in timeline.method_changes]
        self._times = [(at, _instant(record.history[at].at)) for at in self._amendments]
        self._lock = graph.position[timeline.lock.hash] if timeline.lock else 0
        self._arrival: dict[str, int] = {}
        for name, writes in writes_by_episode(graph).items():
            removals = [write.at for write in writes if write.removes]
            since = (write.at for write in writes if write.at > max(removals, default=-1))
            self._arrival[name] = next(since, graph.end)
        self._task_places = {task.id: at for at, task in enumerate(record.plan.tasks)}
        self._plans: dict[tuple[int, ...], Plan | None] = {}
        self._limits: dict[tuple[int, str | None], Limits] = {}

    def _began(self, episode: Episode) -> int:
        """The operation at which the attempt began, even if it was entered later."""
        at = self._arrival.get(episode.id, self._graph.end)
        if started := _instant(episode.startedAt):
            at = next((a for a, time in self._times if a < at and time and started < time), at)
        return at if self._graph.before(self._lock, at) else self._lock

    def limits_of(self, episode: Episode, task_id: str | None, today: Limits) -> Limits:
        """What the episode is judged by. Specs are today's: one may be added for a violation."""
        if (plan := self.earlier_plan(episode)) is None:
            return today
        if (key := (id(plan), task_id)) not in self._limits:
            then = self._limits_in(plan, task_id)
            specs = (then if self._first_specs else today).safetySpecIds
            self._limits[key] = then.changed(safetySpecIds=specs)
        return self._limits[key]

    def earlier_plan(self, episode: Episode) -> Plan | None:
        """The plan that the episode began under, or `None` if that is today's plan."""
        at = self._began(episode)
        known = tuple(a for a in self._amendments if self._graph.before(a, at))
        if len(known) == len(self._amendments):
            return None
        if known not in self._plans:
            try:
                self._plans[known] = validate(Plan, self._header.part("plan", at) or {})
            except EvalcoreError:  # The history was edited, which is a finding of its own.
                self._plans[known] = None
        return self._plans[known]

    def _limits_in(self, plan: Plan, task_id: str | None) -> Limits:
        task = next((task for task in plan.tasks if task.id == task_id), None)
        place = self._task_places.get(task_id or "", len(plan.tasks))
        if (
            task is None
            and place < len(plan.tasks)
            and plan.tasks[place].id not in self._task_places
        ):
            task = plan.tasks[place]  # It has been renamed since.
        return plan.limits_for(task)
