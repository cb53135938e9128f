"""Give the capability figures, or the results table and the methods paragraph for a paper.

The figures are partial progress, time to success, throughput, interventions, failure modes and
recovery, for each policy and for each coverage cell. For the whole report, use
`evalcore export FILE -o report.html`.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from evalcore.capability import tables
from evalcore.capability.allocation import allocation_table
from evalcore.capability.cells import Coverage, coverage_of
from evalcore.checks.assessment import Assessment
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import print_json, print_tables, say
from evalcore.figures.summary import Summary, summary_of
from evalcore.report import paper
from evalcore.report.methods import methods_paragraph
from evalcore.writers.tables import Table

_FORMS = {
    "json": "print every figure as JSON",
    "markdown": "print the results table as Markdown",
    "latex": "print the results table as LaTeX",
    "methods": "print a methods paragraph",
}


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument(
        "--by",
        action="append",
        metavar="FACTOR",
        help="split by this factor of the plan, or by 'task'; may be repeated",
    )
    forms = parser.add_mutually_exclusive_group()
    for form, text in _FORMS.items():
        forms.add_argument(f"--{form}", dest="form", action="store_const", const=form, help=text)


def _tables(summary: Summary, coverage: Coverage) -> Iterator[Table]:
    yield paper.results_table(summary)
    yield tables.capability_table(summary)
    yield tables.failure_table(summary)
    yield tables.recovery_table(summary)
    if len(coverage.cells) > 1:
        yield tables.cell_success_table(summary, coverage)
        yield from tables.cell_tables(summary, coverage)
    yield allocation_table(summary)


def run(args: Namespace) -> int:
    assessment = Assessment(open_record(args.file, args))
    summary, coverage = summary_of(assessment), coverage_of(assessment, args.by)
    match args.form:
        case "json":
            print_json(tables.capability_json(summary, coverage))
        case "markdown":
            print(paper.results_markdown(summary), end="")
        case "latex":
            print(paper.results_latex(summary), end="")
        case "methods":
            say(methods_paragraph(summary))
        case _:
            print_tables(_tables(summary, coverage))
    return 0
