"""Readers: each turns the bytes of one format into a record.

The format is recognised by content, and only its reader is imported.
"""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from evalcore.errors import EvalcoreError, InputError
from evalcore.files import refuse_large
from evalcore.i18n import N_, _
from evalcore.readers.options import Options
from evalcore.readers.reading import Reading, Upload
from evalcore.readers.repeated_keys import refuse_repeated_keys
from evalcore.readers.text import decode
from evalcore.record.validation import consumed, parse_json, validate

__all__ = ["Reading", "read"]

_MEDIA = N_("This is a video or a picture. Attach it to a record as evidence.")
_WRONG_FILES = {
    rb"%PDF-": N_("This is a PDF. Open the sheet or log that it was made from."),
    rb"(?s)....ftyp|\x1aE\xdf\xa3|RIFF....(AVI |WEBP)|\x89PNG|\xff\xd8\xff|GIF8[79]a": _MEDIA,
    rb"\xd0\xcf\x11\xe0": N_("This is an old or protected Office file. Save it as XLSX or CSV."),
}
# A comment or a fence before it makes bad JSON, not a sheet.
_JSON_START = re.compile(r'\s*((//|#|```).*\n\s*)?(\{|\[\s*([\[{"\]]|$))')
_MANIFEST_PARTS = {"format", "run", "plan", "policies", "episodes"}
_DRAFT_START = re.compile(r'\s*\{\s*"record"\s*:')
_MARKUP_START = re.compile(r"\s*<(!doctype|html|head|body|table|\?xml|svg)", re.IGNORECASE)


def _by(module: str, upload: Upload, content: Any) -> Reading:
    reading: Reading = import_module(f"evalcore.readers.{module}").read(upload, content)
    return reading


def _json_reader(data: Any) -> str | None:
    keys = data.keys() if isinstance(data, dict) else set()
    if "format" in keys and str(data["format"]).startswith("evalcore"):
        return None
    if {"eval", "samples"} <= keys:
        return "inspect_robots"
    if "per_episode" in keys or "per_task" in keys:
        return "lerobot"
    if "tasks" in keys and ("benchmark" in keys or "harness_version" in keys):
        return "vla_eval"
    labels = data.get("results") if keys else data
    if isinstance(labels, list) and labels and isinstance(labels[0], dict):
        return "avala" if "sequence_uid" in labels[0] else None
    return None


def _json(upload: Upload, utf8: bytes) -> Reading:
    data = parse_json(utf8)
    if reader := _json_reader(data):
        from evalcore.readers.logs import storable

        return _by(reader, upload, storable(data, maybe_nan=b"NaN" in utf8))
    # A cohort or a key has a format of its own, such as "evalcore-cohort/1".
    parts = data.keys() & _MANIFEST_PARTS if isinstance(data, dict) else None
    if parts and not str(data.get("format")).startswith("evalcore-"):
        record = consumed(data)
        refuse_repeated_keys(utf8)
        return Reading(record)
    raise InputError(
        _(
            "This JSON is not an evalcore manifest, "
            "nor results from Inspect Robots, LeRobot, vla-eval or Avala."
        )
    )


def _zip(upload: Upload) -> Reading:
    from evalcore.readers.packed import zip_names

    names = zip_names(upload.content)
    if any(name.rpartition("/")[2] == "bagit.txt" for name in names):
        from evalcore.archive import read_archive

        return Reading(read_archive(upload.content))
    if "xl/workbook.xml" in names or "content.xml" in names:
        return _by("tabular", upload, None)
    raise InputError(_("This zip is neither an evalcore archive nor a workbook. Unpack it first."))


def _recognised(upload: Upload) -> Reading:
    content = upload.content
    if content.startswith(b"PK\3\4"):
        return _zip(upload)
    if content.startswith(b"SQLite format 3\0"):
        return _by("vla_eval_sqlite", upload, content)
    for start, message in _WRONG_FILES.items():
        if re.match(start, content):
            raise InputError(_(message))
    return _text(upload)


def _text(upload: Upload) -> Reading:
    text = decode(upload.content, upload.options.encoding)
    if not text or text.isspace():
        raise InputError(_("The file is empty."))
    if _MARKUP_START.match(text):
        raise InputError(_("This is a web page or XML. Open the JSON or CSV that goes with it."))
    if "\0" in text[:200].partition("\n")[0]:
        raise InputError(_("This is not text in a known encoding. Save it as UTF-8."))
    if not _JSON_START.match(text):
        return _by("tabular", upload, text)
    if _DRAFT_START.match(text):
        from evalcore.history.journal import replay

        return Reading(replay(filter(str.strip, text.split("\n"))).record)
    if re.match(r"\s*\{.*\}[ \r]*\n\s*\{", text[:100_000]):
        raise InputError(_("This is JSON Lines, such as a log of steps. Attach it as evidence."))
    as_saved = text.isascii() and len(text) == len(upload.content)
    utf8 = upload.content if as_saved else text.encode()
    del text  # It takes up to four times the file's size, beside all that is parsed from it.
    return _json(upload, utf8)


@contextmanager
def _without_collector() -> Iterator[None]:
    """A record has no cycles, and looking for them as it grows would triple the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def read(data: bytes, name: str, **options: Any) -> Reading:
    """Read any file that evalcore can open. `options` are the fields of `Options`.

    >>> reading = read(b"trial;result\\n1;pass\\n2;", "trials.csv")
    >>> [episode.outcome for episode in reading.record.episodes]
    ['SUCCESS', 'NOT_RECORDED']
    """
    refuse_large(name, len(data))
    name = name.encode(errors="replace").decode()
    try:
        chosen = validate(Options, options) if options else Options.trusted()
        content = data
        if data.startswith(b"\x1f\x8b"):
            from evalcore.readers.packed import gunzip

            content = gunzip(data)
        with _without_collector():
            return _recognised(Upload(name, data, content, chosen))
    except EvalcoreError as error:
        error.args = (f"{name}: {error}",)
        raise
