"""Join copies of one record, such as two laptops' halves of a day.

The order does not matter, and merging twice changes nothing. Two different results for one trial
are both kept, as a conflict that a person settles in the page.
"""

from argparse import ArgumentParser, Namespace

from evalcore.checks.assessment import Assessment
from evalcore.checks.episode_rules import MERGE_CONFLICT
from evalcore.cli.changes import save_changed
from evalcore.cli.inputs import add_input, open_reading, remarked
from evalcore.cli.output import say
from evalcore.errors import InputError
from evalcore.history.merge import merge
from evalcore.i18n import _
from evalcore.record import Record


def configure(parser: ArgumentParser) -> None:
    add_input(parser, several=True)
    parser.add_argument("-o", "--output", required=True, metavar="OUT.json", help="where to write")


def _copy(path: str, args: Namespace) -> Record:
    reading = open_reading(path, args)
    if reading.is_foreign:
        message = _("%(name)s is a sheet or a log, not a copy of a record. Use import.", name=path)
        raise InputError(message)
    return remarked(path, reading)


def run(args: Namespace) -> int:
    if len(args.files) < 2:
        raise InputError(_("Give at least two copies."))
    record = merge([_copy(path, args) for path in args.files])
    conflicts = Assessment(record).hits[MERGE_CONFLICT, "conflicts"]
    save_changed(record, args)
    counts = {"count": len(record.episodes), "conflicts": sum(map(len, conflicts))}
    say(_("Merged. Episodes: %(count)s. In conflict: %(conflicts)s.", **counts))
    return 0
