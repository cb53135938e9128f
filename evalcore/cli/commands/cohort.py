"""Save a record's tasks and scenes as a versioned cohort, or plan a record from one."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from evalcore.cli.actions import Actions, commit
from evalcore.cli.inputs import open_record
from evalcore.cli.output import say
from evalcore.cohorts import cohort as cohorts
from evalcore.errors import InputError
from evalcore.files import read_bytes, write_bytes
from evalcore.i18n import _
from evalcore.record.validation import validate
from evalcore.writers.formats import json_bytes


def configure(parser: ArgumentParser) -> None:
    actions = Actions(parser)
    save = actions.add("save", _save)
    save.add_argument(
        "-o", "--output", required=True, metavar="COHORT.json", help="may be the last version"
    )
    save.add_argument("--name", help="default: the name that it has")
    save.add_argument(
        "--cell", action="append", metavar="FACTOR=LEVEL,…", help="a target cell; may be repeated"
    )
    use = actions.add("use", _use, changes=True)
    use.add_argument("cohort", metavar="COHORT", help="the cohort's file")


def _earlier(path: str) -> cohorts.Cohort | None:
    """The cohort that is about to be replaced. No other kind of file is written over."""
    if not Path(path).exists():
        return None
    data = cohorts.parse_cohort(read_bytes(path))
    if data is None:
        raise InputError(_("The name %(name)s is already taken.", name=path))
    return validate(cohorts.Cohort, data)


def _save(args: Namespace) -> None:
    """Write a cohort from a record, or from a cohort's file that was edited."""
    cells = list(map(cohorts.parse_cell, args.cell)) if args.cell else None
    earlier = _earlier(args.output)
    if (data := cohorts.parse_cohort(read_bytes(args.file))) is None:
        cohort = cohorts.cohort_of(open_record(args.file, args), args.name, cells, earlier)
    else:
        edited = validate(cohorts.Cohort, data)
        given: dict[str, Any] = {"name": args.name, "targetCells": cells}
        draft = edited.changed(**{name: value for name, value in given.items() if value})
        cohort = cohorts.versioned(draft, (earlier.ref if earlier else None, edited.ref))
    write_bytes(args.output, json_bytes(cohort))
    say(cohorts.cohort_title(cohort.ref))


def _use(args: Namespace) -> None:
    """Make a cohort's tasks and scenes the record's plan, and name its version there."""
    record, cohort = open_record(args.file, args), cohorts.read_cohort(read_bytes(args.cohort))
    commit(record, cohorts.using(record, cohort), args)
    say(cohorts.cohort_title(cohort.ref))


def run(args: Namespace) -> int:
    args.action(args)
    return 0
