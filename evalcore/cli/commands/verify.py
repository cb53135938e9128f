"""Check that a record, its archive and its evidence are unchanged. Exit 0 if so, 1 if not.

It checks the record against its history. For an archive it also checks every hash and works the
figures out again. With an evidence folder it lists the missing and changed files. Changes
made in evalcore after the lock or the seal are listed too, and do not fail it.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from evalcore.archive.contents import record_in
from evalcore.archive.unpacking import ZIP_START, Bag, open_bag
from evalcore.archive.verification import Verification
from evalcore.checks.assessment import Assessment
from evalcore.cli.folders import Folder
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import add_json_option, print_json, print_tables, say
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.writers.tables import Table


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("--evidence", metavar="FOLDER", help="where the evidence files are")
    add_json_option(parser)


def _streamed_bag(path: Path) -> Bag | None:
    """The file's bag, read in slices, since its evidence may put it past the size limit."""
    if not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            if bag := open_bag(file) if file.read(len(ZIP_START)) == ZIP_START else None:
                bag.read()
            return bag
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def run(args: Namespace) -> int:
    folder = Folder(args.evidence) if args.evidence else None
    bag = _streamed_bag(Path(args.file))
    record = record_in(bag) if bag else open_record(args.file, args)
    result = Verification(Assessment(record), bag, folder.check(record) if folder else None)
    if args.json:
        print_json(result.to_json())
    else:
        rows = [[check.title, check.result, check.message] for check in result.checks]
        overview = Table(result.verdict, [_("Check"), _("Result"), ""], rows, labels=3)
        print_tables([overview, *result.details()])
        say("\n".join(["", *result.proof]))
    return 0 if result.holds else 1
