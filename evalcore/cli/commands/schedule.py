"""List the trials of a locked plan in the order to run them.

While blind it shows codes. With --key it names the policies too, for whoever launches them, and
the record stays blind.
"""

from argparse import ArgumentParser, Namespace

from evalcore.cell.key import policies_by_slot, read_key
from evalcore.cell.schedule import schedule
from evalcore.cell.sheets import schedule_csv, schedule_rows, schedule_table
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import add_json_option, print_json, print_tables
from evalcore.errors import InputError, RefusedError
from evalcore.files import read_bytes, write_bytes
from evalcore.i18n import _


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_json_option(parser)
    parser.add_argument("--key", metavar="KEY.json", help="the key of a blind record")
    parser.add_argument("-o", "--output", metavar="OUT.csv", help="write a CSV instead")


def run(args: Namespace) -> int:
    record = open_record(args.file, args)
    slots = schedule(record)
    if not slots:
        raise RefusedError(_("This record has no schedule. Locking the plan gives it one."))
    if args.key:
        policies = policies_by_slot(record, read_key(read_bytes(args.key)))
        slots = [slot._replace(policy=policies.get(slot.id)) for slot in slots]
    if args.output and not args.output.lower().endswith(".csv"):
        raise InputError(
            _("%(name)s: the name must end in %(endings)s.", name=args.output, endings=".csv")
        )
    if args.output:
        write_bytes(args.output, schedule_csv(slots))
    elif args.json:
        print_json(schedule_rows(slots))
    else:
        print_tables([schedule_table(record, slots)])
    return 0
