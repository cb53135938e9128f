"""Say which policy is better, within a record or across several.

First comes what differs between the conditions, then each policy against each other on success.
A difference is the later policy's rate less the earlier one's. Exit 0 whatever the verdict.
"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from evalcore.checks.assessment import Assessment
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import add_json_option, print_json, print_tables, say
from evalcore.compare.arms import Source
from evalcore.compare.comparison import MAX_POLICIES, Comparison
from evalcore.compare.tables import tables
from evalcore.compare.watch import read_with_key
from evalcore.compare.wording import verdicts, watch_line
from evalcore.errors import RefusedError
from evalcore.files import read_bytes
from evalcore.i18n import _


def configure(parser: ArgumentParser) -> None:
    add_input(parser, several=True)
    parser.add_argument(
        "--key",
        metavar="KEY",
        help="a blind record's key file: say only whether its watched comparison is decided",
    )
    add_json_option(parser)


def _names(paths: list[str]) -> list[str]:
    """The files' names, or their paths if two share a name."""
    # A name need not be valid Unicode on a disk, but it must be in JSON.
    paths = [os.fsencode(path).decode(errors="replace") for path in paths]
    names = [Path(path).name for path in paths]
    return names if len(set(names)) == len(set(paths)) else paths


def run(args: Namespace) -> int:
    if args.key and len(args.files) > 1:
        raise RefusedError(_("A key goes with one record. Give only that file."))
    assessments = [Assessment(open_record(path, args)) for path in args.files]
    comparison = Comparison(list(map(Source, _names(args.files), assessments)))
    if len(comparison.arms) > MAX_POLICIES:
        raise RefusedError(
            _("At most %(limit)s policies are compared at once.", limit=MAX_POLICIES)
        )
    if args.key:
        comparison.reading = read_with_key(assessments[0], read_bytes(args.key))
    if args.json:
        print_json(comparison.to_json())
    elif args.key and comparison.reading:
        say(watch_line(comparison.reading))
    elif len(comparison.arms) < 2:
        say(_("There is nothing to compare. Give two policies, in one file or in several."))
    else:
        print_tables(tables(comparison))
        print()
        for sentence in verdicts(comparison):
            say(sentence.replace("\n", " "))
    return 0
