"""Give a record's status and findings. Exit 0 if it is ready for review, 1 if not."""

from argparse import ArgumentParser, Namespace

from evalcore.checks.assessment import Assessment
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import add_json_option, print_json, print_tables, say
from evalcore.writers.results import findings_table
from evalcore.writers.summary import status_line


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_json_option(parser)


def run(args: Namespace) -> int:
    assessment = Assessment(open_record(args.file, args))
    if args.json:
        findings = [finding.to_json() for finding in assessment.findings]
        print_json({"status": assessment.status, "findings": findings})
    else:
        say(status_line(assessment) + "\n")
        print_tables([findings_table(assessment)])
    return 0 if assessment.status == "READY_FOR_REVIEW" else 1
