"""Give the counts and figures for each policy, suite and task."""

from argparse import ArgumentParser, Namespace

from evalcore.checks.assessment import Assessment
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import add_json_option, print_json
from evalcore.figures.summary import summary_of
from evalcore.writers.summary import summary_json, summary_text


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_json_option(parser)


def run(args: Namespace) -> int:
    summary = summary_of(Assessment(open_record(args.file, args)))
    if args.json:
        print_json(summary_json(summary))
    else:
        print(summary_text(summary), end="")
    return 0
