"""The functions that a harness needs to write and check a record."""

from pathlib import Path
from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.figures.summary import summary_of
from evalcore.files import PathLike, read_bytes, write_bytes
from evalcore.readers import read
from evalcore.record import Record
from evalcore.record.validation import to_record
from evalcore.writers.formats import writer_for
from evalcore.writers.summary import summary_json

Manifest = Record | dict[str, Any]
"""A record, or the plain data of one."""


def load(path: PathLike, **options: Any) -> Record:
    """Open a manifest, an episodes CSV, an archive, a sheet or another tool's log."""
    return read(read_bytes(path), Path(path).name, **options).record


def save(record: Manifest, path: PathLike) -> None:
    """Write a record atomically, as `.json`, `.csv`, `.md`, `.html` or `.zip`."""
    write_bytes(path, writer_for(str(path))(check(record)))


def check(record: Manifest) -> Assessment:
    """Apply the rules. The result has the `status` and the `findings`."""
    return Assessment(record if isinstance(record, Record) else to_record(record))


def summarize(record: Manifest) -> dict[str, Any]:
    """The figures, in the form that `evalcore summary --json` prints."""
    return summary_json(summary_of(check(record)))
