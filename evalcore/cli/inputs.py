"""Opening the files that commands are given."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from evalcore.cli.output import warn
from evalcore.cli.overwriting import refuse_source
from evalcore.errors import InputError
from evalcore.files import read_bytes
from evalcore.i18n import _
from evalcore.readers import Reading, read
from evalcore.readers.options import AmbiguousError, Options, saved_options
from evalcore.record import Record
from evalcore.record.fields import fields_of
from evalcore.record.validation import quoted

_ASSUMED = ("policy", "task", "subject", "mode", "evidenceLevel")
_PLAIN = {
    "dates": "how to read 03/04/2026",
    "decimal": "the decimal mark, where 1,500 is unclear",
    "clock": "what 1:05:00 starts with, where a spreadsheet retyped 1:05",
    "blanks": "what an empty policy or task means, where it is named only once",
    "sheet": "the sheet of a workbook",
    "encoding": "the encoding of a text file, such as big5",
}


def add_reading_options(parser: ArgumentParser) -> None:
    """Add the options that say how to read a sheet or a log."""
    group = parser.add_argument_group("reading a sheet or a log")
    for flag, metavar, text in (
        ("--map-column", "HEADER=FIELD", "the field that a column holds, or extra to only keep it"),
        (
            "--map-value",
            "[FIELD:]VALUE=MEANING",
            "what a value means, as in S=SUCCESS; * is all others",
        ),
        ("--assume", "NAME=VALUE", "what the file does not say: " + ", ".join(_ASSUMED)),
    ):
        group.add_argument(flag, action="append", metavar=metavar, help=text)
    group.add_argument("--mapping", metavar="FILE", help="options saved by import or by the page")
    for name, text in _PLAIN.items():
        choices = list(fields_of(Options)[name].choices) or None
        group.add_argument(
            f"--{name}", choices=choices, metavar=None if choices else "NAME", help=text
        )


def add_input(parser: ArgumentParser, *, several: bool = False) -> None:
    """Add `file`, or `files`, and the options for reading them."""
    parser.add_argument(
        "files" if several else "file",
        metavar="FILE",
        nargs="+" if several else None,
        help="a manifest, its CSV, an archive, a sheet or another tool's log",
    )
    add_reading_options(parser)


def _pairs(args: Namespace, name: str) -> list[tuple[str, str]]:
    """A header or a value may hold an equals sign. So may what is assumed."""
    texts: list[str] = getattr(args, name, None) or []
    if bad := [text for text in texts if "=" not in text]:
        raise InputError(_("%(value)s is not of the form NAME=VALUE.", value=quoted(bad[0])))
    split = str.partition if name == "assume" else str.rpartition
    return [(left.strip(), right.strip()) for left, _sign, right in (split(t, "=") for t in texts)]


def options_of(args: Namespace) -> dict[str, Any]:
    """The reading options: those of a saved mapping, and over them those of the flags."""
    saved = getattr(args, "mapping", None)
    options = saved_options(read_bytes(saved), saved) if saved else {}
    options |= {name: value for name in _PLAIN if (value := getattr(args, name, None))}
    for name, value in _pairs(args, "assume"):
        from evalcore.readers.words import meaning_of

        worded = name in _ASSUMED and name not in ("policy", "task")
        options[name] = meaning_of(name, value) or value if worded else value
    for header, field in _pairs(args, "map_column"):
        options.setdefault("columns", {})[header] = field
    for given, meaning in _pairs(args, "map_value"):
        from evalcore.readers.headers import sheet_fields

        field, _colon, text = given.partition(":")
        field, text = (field, text) if text and field in sheet_fields() else ("outcome", given)
        options.setdefault("values", {}).setdefault(field, {})[text] = meaning
    return options


def _how_to_answer(question: AmbiguousError) -> str:
    from shlex import quote

    from evalcore.readers.words import choices_of

    if question.option == "columns":
        unclear = [column.header for column in question.mapped.columns if column.field is None]
        flags = " ".join(f"--map-column={quote(f'{header}=FIELD')}" for header in unclear)
        if not flags:
            return _("Add %(flags)s.", flags="--map-column HEADER=outcome")
        return _("Add %(flags)s, where FIELD is a field's name or extra.", flags=flags)
    if question.option == "values":
        unknown = [value for value in question.mapped.values if value.meaning is None]
        field = unknown[0].field
        prefix = "" if field == "outcome" else f"{field}:"
        texts = [value.text for value in unknown if value.field == field][:20]
        flags = " ".join(f"--map-value={quote(f'{prefix}{text}=MEANING')}" for text in texts)
        meanings = ", ".join(choices_of(field))
        return _(
            "Add %(flags)s, where MEANING is one of %(meanings)s.", flags=flags, meanings=meanings
        )
    if question.option:
        choices = "|".join(fields_of(Options)[question.option].choices) or "NAME"
        return _("Add %(flags)s.", flags=f"--{question.option} {choices}")
    return _("Correct the cell, or add --map-column HEADER=extra to only keep that column.")


def open_reading(path: str, args: Namespace) -> Reading:
    """A file as it was read. A question about it names the flags that answer it."""
    try:
        reading = read(read_bytes(path), Path(path).name, **options_of(args))
    except AmbiguousError as question:
        raise InputError(f"{question}\n{_how_to_answer(question)}") from None
    refuse_source(reading.record, getattr(args, "output", None) or "")
    # A cycle, which outlives the command: exiting frees a large record far faster than Python does.
    args.opened = args, reading.record, getattr(args, "opened", None)
    return reading


def open_record(path: str, args: Namespace) -> Record:
    """The record in a file, with its remarks said."""
    return remarked(path, open_reading(path, args))


def remarked(path: str, reading: Reading) -> Record:
    """The record that was read. What was left out of it, or counts otherwise, goes to stderr."""
    if reading.headline or reading.left_out or reading.notices or reading.mapped.columns:
        from evalcore.readers.preview import remarks

        for remark in remarks(reading):
            warn(f"{Path(path).name}: {remark}")
    return reading.record
