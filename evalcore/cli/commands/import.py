# ruff: noqa: N999 - the file's name is the command's
"""Bring sheets and logs into a new record or an existing one, as one step of its history.

Without -o it only shows what the import would do.
"""

from argparse import ArgumentParser, Namespace

from evalcore.checks.assessment import Assessment
from evalcore.cli.changes import save_changed, stamp_of
from evalcore.cli.inputs import add_reading_options, open_reading, open_record, options_of
from evalcore.cli.output import print_tables, say
from evalcore.cli.overwriting import refuse_losing_work, refuse_recorded_work
from evalcore.files import write_bytes
from evalcore.history.ledger import Ledger
from evalcore.i18n import _
from evalcore.readers import preview
from evalcore.readers.joining import Joining
from evalcore.readers.options import EXTRA, Mapped
from evalcore.readers.reading import Arrival
from evalcore.record import FORMAT, Record
from evalcore.writers.formats import json_bytes
from evalcore.writers.tables import Table, printable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", help="a sheet, a log or an episodes CSV"
    )
    parser.add_argument(
        "--into", metavar="RECORD", help="the record to add to; a new one if absent"
    )
    parser.add_argument("-o", "--output", metavar="OUT.json", help="where to write; may be RECORD")
    parser.add_argument("--by", metavar="NAME", help="who imports, for the history")
    parser.add_argument("--why", metavar="REASON", help="the reason, if it amends a locked plan")
    parser.add_argument("--save-mapping", metavar="FILE", help="save the options below for reuse")
    add_reading_options(parser)


def _mapping_table(mapped: Mapped) -> Table:
    rows = [[c.header, str(c.field)] for c in mapped.columns if c.field != EXTRA]
    rows += [[f"{value.text} ({value.rows})", str(value.meaning)] for value in mapped.values]
    return Table(_("Mapping"), [_("In the file"), _("Read as")], rows, labels=2)


def _show(path: str, arrival: Arrival) -> None:
    reading = arrival.reading
    say(f"{printable(path)} ({reading.kind}): {preview.totals(arrival)}")
    for remark in (*preview.remarks(reading), *arrival.notices):
        say(printable(remark))
    print()
    counts = preview.counts_table(reading, Assessment(reading.record))
    print_tables([counts, _mapping_table(reading.mapped), preview.notes_table(reading)])
    print()


def run(args: Namespace) -> int:
    record = open_record(args.into, Namespace()) if args.into else Record(format=FORMAT)
    joining = Joining(record, [open_reading(path, args) for path in args.files])
    if args.save_mapping:
        refuse_losing_work(args.save_mapping)
    if args.output:
        if not args.into:
            refuse_recorded_work(args.output)
        ledger = Ledger(record)
        joining.commit(ledger, stamp_of(args), args.why)
        save_changed(ledger.record, args)
    if args.save_mapping:
        write_bytes(args.save_mapping, json_bytes(options_of(args)))
    for path, arrival in zip(args.files, joining.arrivals, strict=True):
        _show(path, arrival)
    if not args.output:
        say(_("Nothing was written. Add -o OUT.json to import."))
    return 0
