"""Errors, grouped by what the caller must do. Each message is written for the user."""


class EvalcoreError(ValueError):
    """Something the user can put right. Nothing has been changed."""


class InputError(EvalcoreError):
    """A file or value cannot be read: correct it at the place that the message names."""


class RefusedError(EvalcoreError):
    """The input is readable, but the record's rules do not allow what was asked."""


class ReasonNeededError(RefusedError):
    """The change is an amendment: ask why, and make it again with the reason."""
