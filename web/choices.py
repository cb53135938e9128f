"""What the open record's plan offers for an episode's fields."""

from evalcore.record import Record
from evalcore.record.vocabulary import FAILURE_MODES, word

_MOST_SUGGESTIONS = 500


def suggestions(record: Record, task_id: str | None) -> dict[str, dict[str, str]]:
    """By field, the values to suggest with their words. Other values may still be typed."""
    task = next((task for task in record.plan.tasks if task.id == task_id), None)
    offered = () if record.run.subject == "AGENT" else FAILURE_MODES
    names = {
        "policyId": [policy.id for policy in record.policies],
        "taskId": [task.id for task in record.plan.tasks],
        "sceneId": task.scenes if task else (),
        "failureStage": task.subtasks if task else (),
    }
    modes = {mode: word(FAILURE_MODES, mode) for mode in (*offered, *record.plan.failureModes)}
    plain = {
        field: {name: name for name in some[:_MOST_SUGGESTIONS]} for field, some in names.items()
    }
    return plain | {"failureMode": modes}
