"""Check a training release against held-out cohorts. Exit 1 if they overlap.

LISTING is CSV, JSON or JSONL, with any of: id, sha256, location, objectSet, mechanism, operator,
environmentFamily. What it lacks is "not checked". Exit 2 if nothing at all could be compared.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from evalcore.cli.actions import commit
from evalcore.cli.changes import stamp_of
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import add_json_option, print_json, print_tables, warn
from evalcore.cohorts.cohort import Cohort, parse_cohort, to_cohort
from evalcore.cohorts.contamination import HeldOut, check_release, keeping
from evalcore.cohorts.listing import Listing
from evalcore.cohorts.section import check_tables
from evalcore.errors import InputError
from evalcore.files import read_bytes
from evalcore.i18n import _
from evalcore.record import Record
from evalcore.record.cohort import ContaminationCheck


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("listing", metavar="LISTING", help="what the release was trained on")
    add_input(parser, several=True)
    parser.epilog = "A FILE may also be a cohort's file."
    add_json_option(parser)
    parser.add_argument(
        "-o", "--output", metavar="OUT.json", help="write the first FILE with the results in it"
    )
    parser.add_argument("--by", metavar="NAME", help="who makes the change, for the history")
    parser.add_argument("--why", metavar="REASON", help="the reason, which a sealed record needs")


def _source(path: str, args: Namespace) -> Record | Cohort:
    data = parse_cohort(read_bytes(path))
    return open_record(path, args) if data is None else to_cohort(data)


def _check(sources: list[Record | Cohort], args: Namespace) -> list[ContaminationCheck]:
    path = Path(args.listing)
    try:
        with path.open("rb") as file:
            against = list(map(HeldOut.of, sources))
            return check_release(Listing(file, path.name), against, stamp_of(args).at)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def run(args: Namespace) -> int:
    sources = [_source(path, args) for path in args.files]
    if args.output and not isinstance(sources[0], Record):
        raise InputError(_("To keep the results, give a record as the first file."))
    checks = _check(sources, args)
    results = [{kind.result for kind in check.kinds} for check in checks]
    overlap = any("OVERLAP" in found for found in results)
    blank = [name for name, got in zip(args.files, results, strict=True) if got == {"NOT_CHECKED"}]
    if args.output and isinstance(sources[0], Record) and (overlap or not blank):
        commit(sources[0], keeping(checks), args)
    if args.json:
        print_json({"overlap": overlap, "checks": [check.dump() for check in checks]})
    else:
        print_tables(table for check in checks for table in check_tables(check, most=None))
    for name in blank:
        warn(
            _(
                "%(name)s has no kind of value that the listing has, so nothing was checked.",
                name=name,
            )
        )
    return 1 if overlap else 2 if blank else 0
