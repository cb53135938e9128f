"""Have a model score the episodes, and audit its labels blind.

In order: packet, (run the model), import, queue, label, disputes, settle.
`evalcore summary` gives the agreement.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

from evalcore.checks.assessment import Assessment
from evalcore.cli.actions import Actions, commit
from evalcore.cli.changes import save_changed, stamp_of
from evalcore.cli.inputs import open_record
from evalcore.cli.output import add_json_option, print_json, print_tables, say, warn
from evalcore.cli.overwriting import refuse_losing_work
from evalcore.errors import InputError, RefusedError
from evalcore.files import read_bytes, replacing, write_bytes
from evalcore.history.ledger import Ledger
from evalcore.i18n import _
from evalcore.record.validation import quoted
from evalcore.record.vocabulary import OUTCOMES
from evalcore.scoring import labels, packet, queue
from evalcore.scoring.replies import read_replies
from evalcore.scoring.reply import OUTCOME_MEANINGS
from evalcore.scoring.section import disagreements_table
from evalcore.writers.formats import json_bytes
from evalcore.writers.tables import Table


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(exit_code=0)
    actions = Actions(parser)

    making = actions.add("packet", _packet)
    making.add_argument("-o", "--output", required=True, metavar="OUT", help=".json, or .zip")
    making.add_argument(
        "--evidence", action="append", metavar="DIR", help="put its files in the .zip, renamed"
    )
    making.add_argument("--names", metavar="OUT.csv", help="which file each name stands for")

    importing = actions.add("import", _import, changes=True)
    importing.add_argument("replies", metavar="REPLIES", help="JSON or JSONL")
    importing.add_argument("--model", required=True, metavar="NAME", help="with its version")

    listing = actions.add("queue", _queue)
    listing.add_argument("--by", metavar="NAME", help="the reviewer")
    _add_queues(listing)
    add_json_option(listing)

    label = actions.add("label", _label, changes=True)
    label.add_argument("item", metavar="ITEM", help="its code in the queue")
    label.add_argument(
        "outcome", type=str.upper, choices=OUTCOMES, help="NOT_RECORDED: cannot tell"
    )
    label.add_argument("--failure-mode", metavar="MODE")
    label.add_argument(
        "--subtask-ends", nargs="+", type=float, metavar="S", help="when each finished one ended"
    )
    _add_queues(label)

    actions.add("disputes", _disputes)

    settle = actions.add("settle", _settle, changes=True)
    settle.add_argument("episode", metavar="EPISODE", help="its id")
    settle.add_argument("outcome", type=str.upper, choices=OUTCOME_MEANINGS)


def _add_queues(parser: ArgumentParser) -> None:
    parser.add_argument("--second", action="store_true", help="as the second reviewer")
    parser.add_argument("--all", action="store_true", help="also every verdict of a model's")


def _refuse_output(path: str, endings: tuple[str, ...], args: Namespace) -> None:
    if not path.lower().endswith(endings):
        raise InputError(
            _("%(name)s: the name must end in %(endings)s.", name=path, endings=", ".join(endings))
        )
    if Path(path).exists() and Path(path).samefile(args.file):
        raise InputError(_("The name %(name)s is already taken.", name=path))
    refuse_losing_work(path)


def _write_zip(assessment: Assessment, content: bytes, args: Namespace) -> None:
    from evalcore.cli.folders import Folder
    from evalcore.evidence.inventory import locate

    folder, files = Folder(*args.evidence), packet.packet_files(assessment)
    found = locate((item.uri for _name, item in files if item.uri), folder.files)
    # A bare ZipInfo has no date, which would tell the order of the trials.
    with replacing(args.output) as output, ZipFile(output, "w") as archive:
        archive.writestr(ZipInfo("packet.json"), content)
        for name, item in files:
            if file := found.get(item.uri or ""):
                with archive.open(ZipInfo(name), "w", force_zip64=True) as member:
                    member.writelines(folder.slices(file))
            else:
                warn(_("%(name)s is not in the folder.", name=item.uri or item.sha256))
                args.exit_code = 1


def _packet(args: Namespace) -> None:
    """Write what a model needs to score each episode, without the policy or the verdict."""
    assessment = Assessment(open_record(args.file, args))
    _refuse_output(args.output, (".zip",) if args.evidence else (".json",), args)
    if args.names:
        _refuse_output(args.names, (".csv",), args)
    content = packet.packet_of(assessment)
    if args.evidence:
        _write_zip(assessment, json_bytes(content), args)
    else:
        write_bytes(args.output, json_bytes(content))
    if args.names:
        write_bytes(args.names, packet.names_csv(assessment))
    bare = sum(not item["evidence"] for item in content["items"])
    say(_("Items: %(count)s. With no evidence: %(bare)s.", count=len(content["items"]), bare=bare))


def _import(args: Namespace) -> None:
    """Add a model's replies as labels. Exit 1 if some were bad; the others are still added."""
    record = open_record(args.file, args)
    found = read_replies(Assessment(record), read_bytes(args.replies), args.model, stamp_of(args))
    for problem in found.problems:
        warn(problem)
    if not found.added and not found.known:
        raise InputError(found.message)
    commit(record, found.edits, args, "LABEL" if found.edits else "EDIT")
    say(found.message)
    args.exit_code = 1 if found.problems else 0


def _queue(args: Namespace) -> None:
    """List what a reviewer has left to score, with the rubric and no earlier verdict."""
    assessment = Assessment(open_record(args.file, args))
    attempts = packet.coded_attempts(assessment)
    waiting = queue.queue_of(assessment, args.by, second=args.second, every=args.all)
    items = [packet.item_of(assessment, item.code, attempts[item.code]) for item in waiting]
    if args.json:
        print_json(items)
        return
    names = ("item", "instruction", "successDefinition")
    rows = [[item[name] or "" for name in names] for item in items]
    headers = (_("Item"), _("Instruction"), _("Success definition"))
    print_tables([Table("", headers, rows, labels=3)])
    say(_("Left to score: %(count)s.", count=len(items)))
    if not args.all and (count := queue.untrusted(assessment)):
        say(
            _("Verdicts by a model: %(count)s.", count=count) + " " + _("To audit them, add --all.")
        )


def _label(args: Namespace) -> None:
    """Score one item of the queue."""
    ledger = Ledger(open_record(args.file, args))
    assessment = Assessment(ledger.record)
    waiting = queue.queue_of(assessment, args.by, second=args.second, every=args.all)
    item = next((item for item in waiting if item.code == args.item.strip().lower()), None)
    if item is None:
        raise RefusedError(_("%(name)s is not in this reviewer's queue.", name=quoted(args.item)))
    episode = ledger.record.episodes[ledger.positions[item.episode_id]]
    stages = packet.item_of(assessment, item.code, episode)["subtasks"]
    rating: dict[str, Any] = {"outcome": args.outcome, "failureMode": args.failure_mode}
    if args.subtask_ends:
        rating["subtasks"] = queue.finished_subtasks(stages, args.subtask_ends)
    queue.score(ledger, item, rating, stamp_of(args), args.why)
    save_changed(ledger.record, args)


def _disputes(args: Namespace) -> None:
    """List the disagreements that are still open. This is not blind."""
    table = disagreements_table(Assessment(open_record(args.file, args)))
    print_tables([table])
    say(_("Open disagreements: %(count)s.", count=len(table.rows)))


def _settle(args: Namespace) -> None:
    """Settle a disagreement, or correct a verdict. It needs --why."""
    ledger = Ledger(open_record(args.file, args))
    labels.settle(ledger, args.episode, args.outcome, args.why, stamp_of(args))
    save_changed(ledger.record, args)


def run(args: Namespace) -> int:
    args.action(args)
    return int(args.exit_code)
