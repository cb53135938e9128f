"""What commands print. The user's text cannot steer the terminal."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from evalcore.writers.tables import Table, as_text, printable


def add_json_option(parser: ArgumentParser) -> None:
    """Add `--json`."""
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")


def print_json(value: Any) -> None:
    """Print a value as one line of JSON, in ASCII so that any pipe carries it."""
    print(json.dumps(value, allow_nan=False))


def print_tables(tables: Iterable[Table]) -> None:
    """Print the tables that have rows."""
    print("\n\n".join(as_text(table) for table in tables if table.rows))


def say(message: str) -> None:
    """Print a message."""
    print(*map(printable, message.split("\n")), sep="\n")


def warn(message: str) -> None:
    """Print a message on stderr."""
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)
