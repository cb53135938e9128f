"""Add per-call timings to a latency trace, and show p50, p95, p99 and deadline misses.

TIMINGS is a CSV or JSONL file with a row for each call. Nothing is saved without -o.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from evalcore.checks.assessment import Assessment
from evalcore.cli.changes import add_change_options, save_changed, stamp_of
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import add_json_option, print_json, print_tables
from evalcore.errors import InputError
from evalcore.evidence import section
from evalcore.evidence.timings import MS_IN, adding_traces, read_traces
from evalcore.figures.summary import summary_of
from evalcore.files import read_bytes
from evalcore.history.ledger import Ledger
from evalcore.i18n import _
from evalcore.readers.options import AmbiguousError
from evalcore.record.latency import BASES, Trace
from evalcore.writers.summary import summary_json

_ANSWERS = {
    "column": "--timing-column NAME",
    "unit": "--unit " + "|".join(MS_IN),
    "decimal": "--decimal comma|point",
}


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("timings", metavar="TIMINGS", nargs="*", help="files of timings")
    parser.add_argument("--timing-column", metavar="NAME", help="the column that has the timings")
    parser.add_argument("--unit", choices=MS_IN, help="their unit, if the header does not name it")
    conditions = parser.add_argument_group("what the timings rest on")
    conditions.add_argument("--basis", type=str.upper, choices=BASES)
    conditions.add_argument("--hardware", metavar="TEXT", help="what the model ran on")
    conditions.add_argument("--network", metavar="TEXT", help="the link to it, or none")
    conditions.add_argument("--placement", metavar="TEXT", help="where it was")
    conditions.add_argument("--deadline-ms", dest="deadlineMs", type=float, metavar="MS")
    add_change_options(parser, required=False)
    add_json_option(parser)


def _traces(path: str, args: Namespace) -> list[Trace]:
    options = {"column": args.timing_column, "unit": args.unit}
    try:
        return read_traces(read_bytes(path), Path(path).name, **options, decimal=args.decimal)
    except AmbiguousError as error:
        option = _ANSWERS[error.option]
        raise InputError(f"{error} {_('Add %(flags)s.', flags=option)}") from None


def run(args: Namespace) -> int:
    ledger = Ledger(open_record(args.file, args))
    edits = adding_traces(ledger.record, [t for path in args.timings for t in _traces(path, args)])
    given = ((name, getattr(args, name)) for name in section.CONDITIONS)
    edits |= {("latency", name): value for name, value in given if value is not None}
    ledger.commit(edits, stamp_of(args), why=args.why)
    if args.output:
        save_changed(ledger.record, args)
    summary = summary_of(Assessment(ledger.record))
    if args.json:
        print_json(summary_json(summary).get("latency"))
    else:
        print_tables(section.tables(summary))
    return 0
