"""Opening the files that commands are given."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from evalcore.files import read_bytes
from evalcore.readers import read
from evalcore.record import Record


def add_input(parser: ArgumentParser, *, several: bool = False) -> None:
    """Add `file`, or `files`, and the options for reading them."""
    parser.add_argument(
        "files" if several else "file",
        metavar="FILE",
        nargs="+" if several else None,
        help="a manifest, its CSV, an archive, a sheet or another tool's log",
    )


def open_record(path: str, args: Namespace) -> Record:
    """The record in a file, read with the options that `add_input` added."""
    return read(read_bytes(path), Path(path).name).record
