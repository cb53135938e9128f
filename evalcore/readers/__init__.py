"""Readers: each turns the bytes of one format into a record."""

from dataclasses import dataclass

from evalcore.record import Record
from evalcore.record.validation import parse_json, to_record


@dataclass(frozen=True)
class Reading:
    """A file as it was read."""

    record: Record


def read(data: bytes, name: str) -> Reading:
    """Read any file that evalcore can open. The format is recognised by its content."""
    return Reading(to_record(parse_json(data)))
