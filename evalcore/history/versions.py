"""The plan that each attempt is judged by: the locked plan as it stood when the attempt began."""

from evalcore.history.paths import with_value
from evalcore.history.timeline import Timeline
from evalcore.record import Episode, Plan, Record
from evalcore.record.validation import validate


class PlanVersions:
    """The plans that were in force before each amendment."""

    def __init__(self, record: Record, timeline: Timeline) -> None:
        self._plans: dict[str, Plan] = {}
        amendments = {operation.hash for operation in timeline.method_changes}
        if not amendments:
            return
        data, plan = {"plan": record.plan.dump()}, None
        for operation in reversed(record.history):
            if operation.hash in amendments:
                for change in reversed(operation.changes):
                    if change.path[0] == "plan":
                        data = with_value(data, change.path, change.old) or {}
                plan = validate(Plan, data.get("plan", {}))
            if plan:
                made = (c.path for c in operation.changes if c.path[0] == "episodes")
                ids = [str(path[1]) for path in made if len(path) == 2]
                self._plans |= dict.fromkeys([*ids, *(operation.digests or ())], plan)

    def __bool__(self) -> bool:
        return bool(self._plans)

    def earlier_plan(self, episode: Episode) -> Plan | None:
        """The plan that the episode began under, or `None` if that is today's plan."""
        return self._plans.get(episode.id)
