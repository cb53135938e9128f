"""What a user may have to say about a file, and the question that asks for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from evalcore.errors import InputError
from evalcore.i18n import N_
from evalcore.readers.text import decode
from evalcore.record.base import Id, Model, Words, about
from evalcore.record.validation import parse_json, validate
from evalcore.record.vocabulary import EvidenceLevel, Mode, Subject

EXTRA = "extra"
"""The field of a column that is only kept."""
OTHERS = "*"
"""Among the values to map: every value that has no meaning yet."""

_DATES = {"day-first": N_("Day first"), "month-first": N_("Month first")}
_DECIMALS = {"comma": N_("1,5 is one and a half"), "point": N_("1,500 is fifteen hundred")}
_CLOCKS = {"minutes": N_("1:05:00 is 65 seconds"), "hours": N_("1:05:00 is 65 minutes")}
_BLANKS = {"above": N_("The same as above"), "unknown": N_("Not recorded")}


class Options(Model):
    """How to read a file. Saved as JSON, this is a mapping."""

    columns: dict[str, Id] | None = None
    """The field of a column, by its header."""
    values: dict[Id, dict[str, Id]] | None = None
    """For a field, what each of the file's values means."""
    dates: Annotated[Literal["day-first", "month-first"], Words(_DATES)] | None = about(N_("Dates"))
    decimal: Annotated[Literal["comma", "point"], Words(_DECIMALS)] | None = about(N_("Numbers"))
    clock: Annotated[Literal["minutes", "hours"], Words(_CLOCKS)] | None = about(N_("Durations"))
    blanks: Annotated[Literal["above", "unknown"], Words(_BLANKS)] | None = about(N_("Empty names"))
    sheet: Id | None = about(N_("Sheet"))
    encoding: Id | None = None
    # These apply where the file does not say.
    policy: Id | None = about(N_("Policy"))
    task: Id | None = about(N_("Task"))
    subject: Subject | None = about(N_("Subject"))
    mode: Mode | None = about(N_("Mode"))
    evidenceLevel: EvidenceLevel | None = about(N_("Evidence level"))


@dataclass(frozen=True)
class MappedColumn:
    """A column, its field, and a few of its values. `field` is `None` until somebody says."""

    header: str
    field: str | None
    samples: Sequence[str]


@dataclass(frozen=True)
class MappedValue:
    """One of the file's values for a field. `meaning` is `None` until somebody says."""

    field: str
    text: str
    rows: int
    meaning: str | None


@dataclass
class Mapped:
    """How a file's columns and values were understood, for the user to check or complete."""

    columns: list[MappedColumn] = field(default_factory=list)
    values: list[MappedValue] = field(default_factory=list)
    sheets: Sequence[str] = ()
    """The sheets of a workbook that has several."""


class AmbiguousError(InputError):
    """The file can be read in several ways. `option` names the field of `Options` that decides."""

    def __init__(self, message: str, option: str, mapped: Mapped | None = None) -> None:
        super().__init__(message)
        self.option = option
        self.mapped = mapped or Mapped()


def saved_options(data: bytes, name: str) -> dict[str, Any]:
    """The options in a saved mapping."""
    try:
        return validate(Options, parse_json(decode(data))).dump()
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
