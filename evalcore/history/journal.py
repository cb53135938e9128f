"""A draft as a browser stores it: one line of JSON for each change.

{"record": {...}}                           the record as it was opened, or merged
{"operation": {...}, "episodes": [...]}     one change; "episodes" only for an import
"""

from collections.abc import Iterable

from evalcore.errors import InputError
from evalcore.history.ledger import Entry, Ledger
from evalcore.i18n import _
from evalcore.record import Episode, Operation, Record
from evalcore.record.base import Json, Many, Model
from evalcore.record.validation import consumed, parse_json, validate


class _Row(Model):
    record: Json = None
    operation: Operation | None = None
    episodes: Many[Episode] = ()


def record_row(record: Record) -> str:
    """The line that starts a draft."""
    return _Row.trusted(record=record).model_dump_json()


def entry_row(entry: Entry) -> str:
    """The line for one change."""
    row = _Row.trusted(operation=entry.operation, episodes=list(entry.episodes) or None)
    return row.model_dump_json()


def replay(rows: Iterable[str]) -> Ledger:
    """The record that a draft's lines add up to."""
    ledger: Ledger | None = None
    for number, line in enumerate(rows, 1):
        try:
            row = validate(_Row, parse_json(line))
            if row.record is not None:
                record = consumed(row.record)
                ledger = ledger.after_merge(record) if ledger else Ledger(record)
            elif row.operation and ledger:
                ledger.apply(Entry(row.operation, row.episodes))
        except InputError as error:
            raise InputError(_("Line %(line)s: %(problem)s", line=number, problem=error)) from None
    if ledger is None:
        raise InputError(_("This draft holds no record."))
    return ledger
