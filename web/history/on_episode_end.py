"""One episode's own history."""

from typing import Any

from evalcore.history.wording import changes_text, step_text
from evalcore.record import Episode, Operation
from web.app import App


def _on(operation: Operation, name: str) -> Operation | None:
    """The part of an operation that concerns the episode."""
    changes = tuple(change for change in operation.changes if change.path[:2] == ("episodes", name))
    if changes or name in (operation.digests or ()):
        return Operation.trusted(**vars(operation) | {"changes": changes, "digests": None})
    return None


def view(app: App, episode: Episode) -> dict[str, Any] | None:
    history = app.record.history
    # Remembered, so that an edit reads only the operations that are new.
    key, read, found = app.draft.state.get("episode history", (None, 0, []))
    if key != (episode.id, app.draft.ledger):
        read, found = 0, []
    found = found + [own for operation in history[read:] if (own := _on(operation, episode.id))]
    app.draft.state["episode history"] = (episode.id, app.draft.ledger), len(history), found
    context = {"operations": found[::-1], "step_text": step_text, "changes_text": changes_text}
    return context if found else None
