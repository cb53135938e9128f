"""Work out how many trials a question needs. Every number is in percent.

evalcore trials --difference 50 80     tell a policy at 50% from one at 80%
evalcore trials --margin 70 10         measure a rate near 70% to within 10 points
evalcore trials --bound 5              show that at most 5% of trials fail
"""

from argparse import ArgumentParser, Namespace

from evalcore.cli.output import add_json_option, print_json, print_tables
from evalcore.compare.planner import QUESTIONS, answer, needs_table
from evalcore.errors import RefusedError
from evalcore.i18n import _


def configure(parser: ArgumentParser) -> None:
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument("--difference", nargs=2, metavar="RATE", help="two success rates")
    asked.add_argument(
        "--margin",
        nargs=2,
        metavar=("RATE", "POINTS"),
        help="a rate, and half its interval's width",
    )
    asked.add_argument("--bound", nargs=1, metavar="RATE", help="the highest failure rate")
    parser.add_argument("--power", help="the chance to find the difference (default: 80)")
    parser.add_argument("--alpha", help="the risk of a false winner (default: 5)")
    add_json_option(parser)


def run(args: Namespace) -> int:
    question = next(name for name in QUESTIONS if getattr(args, name))
    if question != "difference" and (args.power or args.alpha):
        raise RefusedError(_("--power and --alpha go only with --difference."))
    typed = [*getattr(args, question), args.power, args.alpha]
    needs = list(answer(question, dict(zip(QUESTIONS[question][1], typed, strict=False))))
    if args.json:
        print_json([need._asdict() for need in needs])
    else:
        print_tables([needs_table(needs)])
    return 0
