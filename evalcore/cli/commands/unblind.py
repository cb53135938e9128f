"""Check a blind record's key, and name the policy of every episode."""

from argparse import ArgumentParser, Namespace

from evalcore.cell.key import read_key
from evalcore.cell.milestones import unblind
from evalcore.cli.changes import add_change_options, save_changed, stamp_of
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import say
from evalcore.files import read_bytes
from evalcore.history.ledger import Ledger
from evalcore.i18n import _


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("--key", required=True, metavar="KEY.json", help="the key from the lock")
    add_change_options(parser)


def run(args: Namespace) -> int:
    ledger = Ledger(open_record(args.file, args))
    count = unblind(ledger, stamp_of(args), read_key(read_bytes(args.key)), args.why)
    save_changed(ledger.record, args)
    say(_("Episodes unblinded: %(count)s", count=count))
    return 0
