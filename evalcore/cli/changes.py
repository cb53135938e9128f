"""What the commands that change a record share: who, when, why, and where it is written."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from evalcore.cli.overwriting import refuse_other_copy
from evalcore.errors import InputError
from evalcore.files import write_bytes
from evalcore.history.ledger import Stamp
from evalcore.i18n import _
from evalcore.record import Record
from evalcore.writers.formats import json_bytes


def add_change_options(parser: ArgumentParser, *, required: bool = True) -> None:
    """Add `-o`, `--by` and `--why`."""
    parser.add_argument(
        "-o",
        "--output",
        required=required,
        metavar="OUT.json",
        help="where to write; may be the input",
    )
    parser.add_argument("--by", metavar="NAME", help="who makes the change, for the history")
    parser.add_argument("--why", metavar="REASON", help="the reason, which an amendment needs")


def stamp_of(args: Namespace) -> Stamp:
    """Who, and now."""
    return Stamp(args.by, datetime.now().astimezone().isoformat(timespec="seconds"))


def save_changed(record: Record, args: Namespace) -> None:
    """Write the changed record. Only a manifest holds the whole of it."""
    if not args.output.lower().endswith(".json"):
        message = _(
            "%(name)s: the name must end in %(endings)s.", name=args.output, endings=".json"
        )
        raise InputError(message)
    refuse_other_copy(record, args)
    write_bytes(args.output, json_bytes(record))
