"""Attach evidence: record each file's name, size and SHA-256 on its episode.

Files are matched by the code, id or trial number in their names. For files that are not,
confirm one with --pair: the same camera's other files are then matched by time. Nothing is copied.
Exit 0 if every file is settled, 1 if some are doubtful and were left out.
"""

from argparse import ArgumentParser, Namespace

from evalcore.checks.assessment import Assessment
from evalcore.cli.changes import add_change_options, save_changed, stamp_of
from evalcore.cli.folders import Folder
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import add_json_option, print_json, print_tables, say
from evalcore.cli.pairs import add_pair_option, chosen_pairs
from evalcore.evidence.attaching import attaching
from evalcore.evidence.matching import match
from evalcore.evidence.tables import matches_table
from evalcore.history.ledger import Ledger
from evalcore.i18n import _


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("paths", metavar="PATH", nargs="+", help="evidence files or folders")
    add_pair_option(parser)
    parser.add_argument(
        "--accept-guesses", action="store_true", help="attach doubtful files to the likeliest trial"
    )
    add_change_options(parser)
    add_json_option(parser)


def run(args: Namespace) -> int:
    ledger, folder = Ledger(open_record(args.file, args)), Folder(*args.paths)
    assessment = Assessment(ledger.record)
    matches = match(assessment, folder.files, chosen_pairs(args, assessment, folder))
    if args.accept_guesses:
        matches = [each.accepted() for each in matches]
    ready = [each for each in matches if each.ready]
    doubtful = [each for each in matches if each.doubtful or each.reason == "changed"]
    edits = attaching(ledger.record, ready, folder.hashes(each.file for each in ready))
    ledger.commit(edits, stamp_of(args), why=args.why)
    save_changed(ledger.record, args)
    if args.json:
        files = [each.to_json(ledger.record) for each in matches]
        print_json({"attached": len(ready), "doubtful": len(doubtful), "files": files})
    else:
        say(_("Files attached: %(count)s of %(total)s.", count=len(ready), total=len(matches)))
        if doubtful:
            title = _("Left out. Settle them with --pair FILE=EPISODE.")
            print_tables([matches_table(title, ledger.record, doubtful)])
    return 1 if doubtful else 0
