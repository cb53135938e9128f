"""Write a record as a manifest, a CSV, a summary, a report or an archive.

OUT's ending chooses: .json manifest, .csv episodes, .md summary, .html report, .zip archive.
"""

from argparse import ArgumentParser, Namespace

from evalcore.checks.assessment import Assessment
from evalcore.cli.inputs import add_input, open_record
from evalcore.files import write_bytes
from evalcore.writers.formats import writer_for


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="the file to write")


def run(args: Namespace) -> int:
    write = writer_for(args.output)
    write_bytes(args.output, write(Assessment(open_record(args.file, args))))
    return 0
