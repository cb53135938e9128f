"""Record the reviews behind an agent's scorecard: rebuilt attempts and planted faults.

`evalcore summary` gives the scorecard.
"""

import secrets
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from evalcore.agents import reviews
from evalcore.agents.section import sample_table
from evalcore.cell.milestones import SEEDS
from evalcore.checks.assessment import Assessment
from evalcore.cli.actions import Actions, commit, given_options
from evalcore.cli.inputs import open_record
from evalcore.cli.output import print_tables
from evalcore.errors import RefusedError
from evalcore.figures.summary import summary_of
from evalcore.i18n import _
from evalcore.record import Record
from evalcore.record.agent import REBUILD_RESULTS, PlantedFault, Rebuild
from evalcore.record.validation import validate


def configure(parser: ArgumentParser) -> None:
    actions = Actions(parser)

    sample = actions.add("sample", _sample, changes=True)
    sample.add_argument("size", metavar="N", type=int, help="attempts for each policy")

    rebuild = actions.add("rebuild", _rebuild, changes=True)
    rebuild.add_argument("id", metavar="EPISODE")
    rebuild.add_argument("--reviewer", required=True, help="not the attempt's operator")
    rebuild.add_argument("--result", required=True, type=str.upper, choices=REBUILD_RESULTS)
    rebuild.add_argument("--notes")

    fault = actions.add("fault", _fault, changes=True)
    fault.add_argument("id", metavar="FAULT", help="what was broken, and where")
    fault.add_argument("--caught", action=BooleanOptionalAction, help="the tests caught it")
    fault.add_argument("--alone", action=BooleanOptionalAction, help="it was the run's only fault")
    fault.add_argument("--notes")


def _agent_run(args: Namespace) -> Record:
    record = open_record(args.file, args)
    if record.run.subject != "AGENT":
        raise RefusedError(_("This is for agent runs. Set run.subject to AGENT."))
    return record


def _sample(args: Namespace) -> None:
    """Draw the attempts that a reviewer is to rebuild, and list them."""
    record = _agent_run(args)
    record = commit(record, reviews.drawing(record, args.size, secrets.randbelow(SEEDS)), args)
    print_tables([sample_table(summary_of(Assessment(record)))])


def _rebuild(args: Namespace) -> None:
    """Record a reviewer's try at rebuilding an attempt of the sample."""
    record, rebuild = _agent_run(args), validate(Rebuild, given_options(args, Rebuild))
    commit(record, reviews.rebuilding(summary_of(Assessment(record)), rebuild), args)


def _fault(args: Namespace) -> None:
    """Record a planted fault, or its result."""
    record, fault = _agent_run(args), validate(PlantedFault, given_options(args, PlantedFault))
    commit(record, reviews.planting(record, fault), args)


def run(args: Namespace) -> int:
    args.action(args)
    return 0
