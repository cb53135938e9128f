"""How trials are ordered and blinded."""

from typing import Annotated, Literal

from evalcore.i18n import N_
from evalcore.record.base import Model, Text, Words, about

ORDERS = {"SHUFFLED": N_("Shuffled across tasks and scenes"), "BY_TASK": N_("One task at a time")}
BLINDINGS = {"ALIASES": N_("Fixed aliases"), "CODES": N_("A fresh code for each trial")}


class Schedule(Model):
    """The order of the trials, and whether the operator knows the policy."""

    order: Annotated[Literal["SHUFFLED", "BY_TASK"], Words(ORDERS)] = about(
        N_("Order"), default="SHUFFLED"
    )
    blinding: Annotated[Literal["ALIASES", "CODES"], Words(BLINDINGS)] | None = about(
        N_("Blinding")
    )


class Blind(Model):
    """What a record knows of its key."""

    commitment: Text | None = None
