"""Take edits that were made outside evalcore into the history, as an amendment."""

from argparse import ArgumentParser, Namespace

from evalcore.cli.changes import add_change_options, save_changed, stamp_of
from evalcore.cli.inputs import add_input, open_record
from evalcore.history.ledger import Ledger
from evalcore.history.verify import adopt


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_change_options(parser)


def run(args: Namespace) -> int:
    ledger = Ledger(open_record(args.file, args))
    adopt(ledger, stamp_of(args), args.why)
    save_changed(ledger.record, args)
    return 0
