"""How trials are ordered and blinded."""

from typing import Annotated, Literal

from pydantic import Field

from evalcore.i18n import N_
from evalcore.record.base import Id, Model, Positive, Text, Words, about

ORDERS = {"SHUFFLED": N_("Shuffled across tasks and scenes"), "BY_TASK": N_("One task at a time")}
Order = Annotated[Literal["SHUFFLED", "BY_TASK"], Words(ORDERS)]

BLINDINGS = {"ALIASES": N_("Fixed aliases"), "CODES": N_("A fresh code for each trial")}
Blinding = Annotated[Literal["ALIASES", "CODES"], Words(BLINDINGS)]


class Schedule(Model):
    """The order of the trials, and whether the operator knows the policy."""

    order: Order = about(N_("Order"), default="SHUFFLED")
    blinding: Blinding | None = about(N_("Blinding"))


class Blind(Model):
    """What a record knows of its key. Until `secret` is there, it tells nothing of who ran when."""

    commitment: Text | None = Field(
        default=None, description="The hash of the key's `blinding`, `policies` and `secret`."
    )
    size: Positive | None = Field(default=None, description="How many policies the key assigns.")
    aliases: tuple[Id, ...] = Field(default=(), description="Absent with a code for each trial.")
    policies: tuple[Id, ...] = Field(default=(), description="From the key, once unblinded.")
    secret: Text | None = Field(default=None, description="From the key, once unblinded.")
