"""Write a record as a manifest, a CSV, a summary, a report or an archive.

OUT's ending chooses: .json manifest, .csv episodes, .md summary, .html report, .zip archive.
"""

from argparse import ArgumentParser, Namespace

from evalcore.checks.assessment import Assessment
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.overwriting import refuse_other_copy
from evalcore.errors import InputError
from evalcore.files import write_bytes
from evalcore.i18n import _
from evalcore.writers.formats import WRITERS, writer_for


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="the file to write")
    archive = parser.add_argument_group("for an archive")
    archive.add_argument(
        "--evidence", metavar="FOLDER", help="put in the files that the record lists, from here"
    )
    archive.add_argument(
        "--allow-missing", action="store_true", help="write it even if some are not found"
    )
    archive.add_argument("--page", action="store_true", help="put in the page, for a reviewer")


def run(args: Namespace) -> int:
    write, extras = writer_for(args.output), args.evidence or args.page
    if extras and write is not WRITERS[".zip"]:
        raise InputError(
            _("%(name)s: the name must end in %(endings)s.", name=args.output, endings=".zip")
        )
    assessment = Assessment(open_record(args.file, args))
    if write is WRITERS[".json"]:
        refuse_other_copy(assessment.record, args)
    if extras:
        from evalcore.cli.archiving import save_archive

        save_archive(assessment, args)
    else:
        write_bytes(args.output, write(assessment))
    return 0
