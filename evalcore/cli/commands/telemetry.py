"""Check each safety spec's signal against its limit, and propose safety verdicts.

It reads CSV and JSONL files. Each is matched to its episode as `attach` does it, or row by row
if it has an `episode` column. Nothing changes without -o, which accepts the proposals.
Exit 0 if every episode with telemetry is within its limits, 1 if not or if that is not known.
"""

from argparse import ArgumentParser, Namespace

from evalcore.checks.assessment import Assessment
from evalcore.cli.changes import add_change_options, save_changed, stamp_of
from evalcore.cli.folders import Folder
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import add_json_option, print_json, print_tables, say, warn
from evalcore.cli.pairs import add_pair_option, chosen_pairs
from evalcore.errors import InputError
from evalcore.evidence.matching import match
from evalcore.evidence.proposals import proposals_table
from evalcore.evidence.telemetry import Telemetry, telemetry_among
from evalcore.history.ledger import Ledger
from evalcore.i18n import _


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("paths", metavar="PATH", nargs="+", help="telemetry files or folders")
    parser.add_argument(
        "--signal",
        metavar="SPEC=COLUMN",
        action="append",
        default=[],
        help="the column for a spec, where it is not named after the spec's signal",
    )
    add_pair_option(parser)
    add_change_options(parser, required=False)
    add_json_option(parser)


def run(args: Namespace) -> int:
    ledger, folder = Ledger(open_record(args.file, args)), Folder(*args.paths)
    assessment = Assessment(ledger.record)
    columns = {spec: column for spec, _equals, column in (s.partition("=") for s in args.signal)}
    telemetry = Telemetry(assessment, columns, args.decimal)
    matches = match(assessment, folder.files, chosen_pairs(args, assessment, folder))
    for each in telemetry_among(matches):
        try:
            telemetry.add(each, folder.read(each.file))
        except InputError as error:
            telemetry.unreadable(each, str(error))
    proposals = telemetry.proposals()
    for path, problem in telemetry.problems:
        warn(f"{path}: {problem}")
    if not proposals:
        raise InputError(_("No telemetry belongs to an episode that has a safety spec."))
    changes = sum(bool(proposal.fields) for proposal in proposals)
    if args.output:
        ledger.commit(telemetry.accepting(proposals), stamp_of(args), why=args.why)
        save_changed(ledger.record, args)
    if args.json:
        problems = [{"path": path, "message": problem} for path, problem in telemetry.problems]
        found = [proposal.to_json() for proposal in proposals]
        print_json({"accepted": bool(args.output), "proposals": found, "problems": problems})
    else:
        print_tables([proposals_table(proposals)])
        if args.output:
            say("\n" + _("Verdicts accepted: %(count)s.", count=changes))
        elif changes:
            say("\n" + _("Nothing was changed. Add -o OUT.json to accept these verdicts."))
    clear = all(proposal.safety == "NO_VIOLATION_OBSERVED" for proposal in proposals)
    return 0 if clear and not telemetry.problems else 1
