"""Close a record. Any later change needs a reason and shows as after the seal."""

from argparse import ArgumentParser, Namespace

from evalcore.cli.changes import add_change_options, save_changed, stamp_of
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import say
from evalcore.history.ledger import Ledger
from evalcore.history.section import PROOF_CAVEAT, fingerprints
from evalcore.history.verify import seal
from evalcore.i18n import _


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_change_options(parser)


def run(args: Namespace) -> int:
    ledger = Ledger(open_record(args.file, args))
    seal(ledger, stamp_of(args), args.why)
    save_changed(ledger.record, args)
    say("\n".join([*fingerprints(ledger.timeline), _(PROOF_CAVEAT)]))
    return 0
