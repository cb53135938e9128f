"""Prepare and record judged replays of finished work.

In order: new, original, add, brief, (run the agent), result, judge-brief, (run the judge), grade.
`evalcore summary` gives the table.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from evalcore.cli.actions import Actions, commit, given_options
from evalcore.cli.changes import add_change_options, save_changed
from evalcore.cli.inputs import open_record, options_of
from evalcore.cli.output import print_tables, say
from evalcore.errors import InputError
from evalcore.files import read_bytes, write_bytes
from evalcore.i18n import _
from evalcore.readers.options import AmbiguousError, Options
from evalcore.readers.text import decode
from evalcore.record import FORMAT, Record
from evalcore.record.replay import ROLES, Original, Replay, ReplayPlan, Rubric
from evalcore.record.validation import validate
from evalcore.replays import briefs, entering, replies, sheet
from evalcore.replays.section import entries_table

_TEXTS = ("request", "plan", "diff", "reviews")


def configure(parser: ArgumentParser) -> None:
    actions = Actions(parser)

    new = actions.add("new", _new, reads=False)
    add_change_options(new)
    new.add_argument("--title")
    new.add_argument("--currency", help="the unit of every cost")
    _add_judge(new, "default: the check role")
    new.add_argument("--max-changed-lines", dest="maxChangedLines", type=int, metavar="N")

    original = actions.add("original", _original, changes=True)
    original.add_argument("id", metavar="NAME")
    for name in _TEXTS:
        original.add_argument(f"--{name}", metavar="PATH", help=f"a file that holds the {name}")
    original.add_argument("--base-commit", dest="baseCommit", metavar="HASH")
    original.add_argument("--repository")
    original.add_argument("--changed-lines", dest="changedLines", type=int, metavar="N")

    rubric = actions.add("rubric", _rubric, changes=True)
    rubric.add_argument("id", metavar="NAME")
    _add_role(rubric)
    rubric.add_argument("--criterion", dest="criteria", action="append", required=True)
    rubric.add_argument("--guidance", help="what the judge should look for")

    add = actions.add("add", _add, changes=True)
    add.add_argument("originalId", metavar="NAME", help="the finished work")
    _add_role(add)
    add.add_argument("--agent", required=True)
    add.add_argument("--model", required=True)
    add.add_argument("--rubric", help="default: the role's own")
    _add_judge(add, "default: the plan's")

    _add_brief(actions.add("brief", _agent_brief))

    result = actions.add("result", _result, changes=True)
    result.add_argument("id", metavar="REPLAY")
    result.add_argument("--produced", metavar="PATH", help="a file with its plan, diff or review")
    result.add_argument("--ran-model", dest="ranModel", help="the model that actually ran")
    result.add_argument("--seconds", dest="durationS", type=float)
    result.add_argument("--cost", type=float, help="the role's cost")
    result.add_argument("--judge-cost", dest="judgeCost", type=float)

    _add_brief(actions.add("judge-brief", _judge_brief))

    grade = actions.add("grade", _grade, changes=True)
    grade.add_argument("reply", metavar="REPLY", help="a file with the judge's reply")
    grade.add_argument("--judge-cost", dest="judgeCost", type=float)

    importing = actions.add("import", _import, changes=True)
    importing.add_argument("table", metavar="SHEET", help="CSV, TSV, XLSX or ODS")

    actions.add("list", _list)


def _add_role(parser: ArgumentParser) -> None:
    parser.add_argument("--role", required=True, type=str.upper, choices=ROLES)


def _add_judge(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--judge", help=f"a role or an agent; {default}")
    parser.add_argument("--judge-model", dest="judgeModel")


def _add_brief(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="REPLAY")
    parser.add_argument("-o", "--output", required=True, metavar="OUT.md")


def _text_of(path: str) -> str:
    return decode(read_bytes(path))


def _new(args: Namespace) -> None:
    """Start a record of replays."""
    if Path(args.output).exists():
        raise InputError(_("The name %(name)s is already taken.", name=args.output))
    run = {"title": args.title, "currency": args.currency, "subject": "AGENT"}
    plan = {"judge": ReplayPlan.trusted().judge} | given_options(args, ReplayPlan)
    save_changed(validate(Record, {"format": FORMAT, "run": run, "replayPlan": plan}), args)


def _original(args: Namespace) -> None:
    """Describe a finished piece of work, or add to its description."""
    record, values = open_record(args.file, args), given_options(args, Original)
    values |= {name: _text_of(values[name]) for name in _TEXTS if name in values}
    known = next((vars(item) for item in record.originals if item.id == args.id), {})
    commit(record, entering.describing(record, validate(Original, known | values)), args)


def _rubric(args: Namespace) -> None:
    """Add a rubric of your own."""
    record, rubric = open_record(args.file, args), validate(Rubric, given_options(args, Rubric))
    commit(record, entering.adding_rubric(record, rubric), args)


def _add(args: Namespace) -> None:
    """Enter a replay and fix its judge, before it is run. Prints its id."""
    record = open_record(args.file, args)
    values = given_options(args, Replay) | {"id": "draft", "output": None}
    replay, edits = entering.adding(record, validate(Replay, values))
    commit(record, edits, args)
    say(replay.id)


def _write_brief(text: str, args: Namespace) -> None:
    if not args.output.lower().endswith((".md", ".txt")):
        endings = ".md, .txt"
        raise InputError(
            _("%(name)s: the name must end in %(endings)s.", name=args.output, endings=endings)
        )
    write_bytes(args.output, text.encode())


def _agent_brief(args: Namespace) -> None:
    """Write the brief for the replaying agent."""
    _write_brief(briefs.agent_brief(open_record(args.file, args), args.id), args)


def _judge_brief(args: Namespace) -> None:
    """Write the brief for the judge."""
    _write_brief(briefs.judge_brief(open_record(args.file, args), args.id), args)


def _result(args: Namespace) -> None:
    """Record what a replay produced, the model that ran, its time and its costs."""
    record = open_record(args.file, args)
    values: dict[str, Any] = vars(args) | {"output": args.produced and _text_of(args.produced)}
    result = {name: values[name] for name in entering.RESULT_FIELDS if values[name] is not None}
    commit(record, entering.recording(record, args.id, result), args)


def _grade(args: Namespace) -> None:
    """Import the judge's reply."""
    record, reply = open_record(args.file, args), replies.read_reply(_text_of(args.reply))
    edits = dict(replies.accepting(record, reply))
    if args.judgeCost is not None:
        edits |= entering.recording(record, reply.replay, {"judgeCost": args.judgeCost})
    commit(record, edits, args)


def _import(args: Namespace) -> None:
    """Add the replays in a sheet."""
    record = open_record(args.file, args)
    options = validate(Options, options_of(args))
    try:
        found = sheet.importing(record, read_bytes(args.table), options)
    except AmbiguousError as question:
        answer = _("Add %(flags)s.", flags=f"--{question.option}")
        raise InputError(f"{question}\n{answer}") from None
    commit(record, found.edits, args, "IMPORT" if found.edits else "EDIT")
    say(found.message)


def _list(args: Namespace) -> None:
    """List the replays with their ids and grades."""
    record = open_record(args.file, args)
    print_tables([entries_table(record, record.replays)])


def run(args: Namespace) -> int:
    args.action(args)
    return 0
