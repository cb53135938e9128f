"""Errors, grouped by what the caller must do. Each message is written for the user."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evalcore.record import Operation


class EvalcoreError(ValueError):
    """Something the user can put right. Nothing has been changed."""


class InputError(EvalcoreError):
    """A file or value cannot be read: correct it at the place that the message names."""


class RefusedError(EvalcoreError):
    """The input is readable, but the record's rules do not allow what was asked."""


class ReasonNeededError(RefusedError):
    """The change is an amendment: ask why, and make it again with the reason."""

    def __init__(
        self, question: str, places: Iterable[str] = (), pending: "Operation | None" = None
    ) -> None:
        super().__init__("\n".join([question, *places]))
        self.question = question
        self.pending = pending
        """What would change, to show to whoever is asked. It has no hash."""
