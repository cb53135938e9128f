"""The files that a record can be written as, by their endings."""

import re
from collections.abc import Callable
from typing import Any

from pydantic_core import to_json

from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.record import Record


def json_bytes(value: Any) -> bytes:
    """Models or plain values as indented UTF-8 JSON."""
    return to_json(value, indent=1) + b"\n"


def json_schema() -> dict[str, Any]:
    """The manifest's JSON Schema."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Record.model_json_schema()


def file_stem(record: Record) -> str:
    """A name for the record's files that is safe on every system."""
    words = re.findall(r"[^\W_]+", record.run.title or record.run.id or "")
    return "-".join(["evalcore", *words]).lower()[:60].rstrip("-")


def _csv(assessment: Assessment) -> bytes:
    from evalcore.writers.episodes_csv import episodes_csv

    return episodes_csv(assessment)


def _markdown(assessment: Assessment) -> bytes:
    from evalcore.figures.summary import summary_of
    from evalcore.writers.summary import summary_markdown

    return summary_markdown(summary_of(assessment)).encode()


def _report(assessment: Assessment) -> bytes:
    from evalcore.report import report_html

    return report_html(assessment).encode()


def _archive(assessment: Assessment) -> bytes:
    from evalcore.archive import archive_bytes

    return archive_bytes(assessment)


WRITERS: dict[str, Callable[[Assessment], bytes]] = {
    ".json": lambda assessment: json_bytes(assessment.record),
    ".csv": _csv,
    ".md": _markdown,
    ".html": _report,
    ".zip": _archive,
}


def writer_for(name: str) -> Callable[[Assessment], bytes]:
    """The writer that a file name's ending asks for."""
    writer = WRITERS.get("." + name.rpartition(".")[2].lower())
    if writer is None:
        endings = ", ".join(WRITERS)
        raise InputError(
            _("%(name)s: the name must end in %(endings)s.", name=name, endings=endings)
        )
    return writer
