"""Commands that are made of several actions, such as `evalcore replay add`."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from evalcore.cli.changes import add_change_options, save_changed, stamp_of
from evalcore.cli.inputs import add_input
from evalcore.history.ledger import Edits, Ledger
from evalcore.i18n import LANGUAGES
from evalcore.record import Record
from evalcore.record.base import Model
from evalcore.record.operation import Kind


class Actions:
    """The actions of one command. The chosen one's function ends up in `args.action`."""

    def __init__(self, parser: ArgumentParser) -> None:
        self._parsers = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(
        self,
        name: str,
        action: Callable[[Namespace], None],
        *,
        reads: bool = True,
        changes: bool = False,
    ) -> ArgumentParser:
        """Add an action, whose docstring is its help, with FILE and -o if it needs them."""
        parser = self._parsers.add_parser(name, help=action.__doc__, description=action.__doc__)
        parser.add_argument("--lang", choices=LANGUAGES, default=SUPPRESS, help=SUPPRESS)
        parser.set_defaults(action=action)
        if reads:
            add_input(parser)
        if changes:
            add_change_options(parser)
        return parser


def given_options(args: Namespace, model: type[Model]) -> dict[str, Any]:
    """The options that were given and are named as the model's fields."""
    return {k: v for k, v in vars(args).items() if k in model.model_fields and v is not None}


def commit(record: Record, edits: Edits, args: Namespace, kind: Kind = "EDIT") -> Record:
    """Make the edits as one operation, and write the record."""
    ledger = Ledger(record)
    ledger.commit(edits, stamp_of(args), kind=kind, why=args.why)
    save_changed(ledger.record, args)
    return ledger.record
