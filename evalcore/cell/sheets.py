"""The schedule and the key, as a table to print and as CSV."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from evalcore.cell.key import Key, KeyTrial
from evalcore.cell.schedule import Slot
from evalcore.i18n import _
from evalcore.record import Record
from evalcore.record.schedule import BLINDINGS, ORDERS
from evalcore.record.vocabulary import word
from evalcore.writers.spreadsheet import csv_bytes
from evalcore.writers.tables import Table

_NAMES = {
    "trial": "number",
    "block": "block",
    "taskId": "task",
    "sceneId": "scene",
    "repeat": "repeat",
    "blindCode": "code",
    "policyId": "policy",
    "slotId": "id",
}
_values = attrgetter(*_NAMES.values())


def schedule_rows(slots: Sequence[Slot]) -> list[dict[str, Any]]:
    """The slots under the names that an episode's fields have."""
    return [dict(zip(_NAMES, _values(slot), strict=True)) for slot in slots]


def schedule_csv(slots: Sequence[Slot]) -> bytes:
    """One row for each slot."""
    return csv_bytes(list(_NAMES), map(_values, slots))


def key_csv(key: Key) -> bytes:
    """The launcher's sheet: for each code, the policy to start. It does not hold the secret."""
    names = list(KeyTrial.model_fields)
    return csv_bytes(names, map(attrgetter(*names), key.trials))


def schedule_words(record: Record) -> str:
    """How the trials are ordered and blinded."""
    plan = record.plan.schedule
    parts = [word(ORDERS, plan.order), word(BLINDINGS, plan.blinding)] if plan else []
    return " · ".join(filter(None, parts))


def schedule_table(record: Record, slots: Sequence[Slot]) -> Table:
    """The slots, without the columns that none of them fills."""
    titles = {
        "number": _("Trial"),
        "task": _("Task"),
        "scene": _("Scene"),
        "code": _("Code"),
        "policy": _("Policy"),
    }
    names = [name for name in titles if any(getattr(slot, name) for slot in slots)]
    rows = [[str(getattr(slot, name) or "") for name in names] for slot in slots]
    headers = [titles[name] for name in names]
    return Table(_("Schedule"), headers, rows, schedule_words(record), labels=len(names))
