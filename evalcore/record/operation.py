"""One entry of a record's history."""

from typing import Annotated, Literal

from pydantic import Field

from evalcore.i18n import N_
from evalcore.record.base import Id, Json, Model, Text, Time, Words

KINDS = {
    "START": N_("Started"),
    "EDIT": N_("Edited"),
    "RECORD": N_("Recorded"),
    "AMEND": N_("Amended"),
    "UNDO": N_("Undone"),
    "IMPORT": N_("Imported"),
    "LABEL": N_("Labelled"),
    "LOCK": N_("Plan locked"),
    "UNBLIND": N_("Unblinded"),
    "STOP": N_("Stopped early"),
    "SEAL": N_("Sealed"),
    "SETTLE": N_("Settled"),
    "ADOPT": N_("Outside edit adopted"),
}
Kind = Annotated[
    Literal[
        "START",
        "EDIT",
        "RECORD",
        "AMEND",
        "UNDO",
        "IMPORT",
        "LABEL",
        "LOCK",
        "UNBLIND",
        "STOP",
        "SEAL",
        "SETTLE",
        "ADOPT",
    ],
    Words(KINDS),
]
Path = tuple[str | int, ...]


class Change(Model):
    """One value set, replaced or cleared. An absent `old` or `new` is "not recorded"."""

    path: Annotated[Path, Field(min_length=1)]
    old: Json = None
    new: Json = None


class Operation(Model):
    """A change with who, when and why, linked to the operations before it."""

    hash: Id
    parents: tuple[Id, ...] = ()
    kind: Kind
    by: Text | None = None
    at: Time | None = None
    why: Text | None = None
    undoes: Id | None = Field(default=None, description="The operation that this one takes back.")
    changes: tuple[Change, ...] = ()
    digests: dict[Id, Id] | None = Field(
        default=None,
        description="Episodes that arrived whole, each id with a digest in place of a second copy.",
    )
