"""Lock the plan, give it a schedule, and print the fingerprint to write down elsewhere.

With --blind, KEY.json and KEY.csv are written for whoever launches the policies. Keep them from
the operator. Nothing else can unblind the record.
"""

import secrets
from argparse import ArgumentParser, Namespace
from pathlib import Path

from evalcore.cell.key import SECRET_BYTES, Key, new_key, read_key
from evalcore.cell.milestones import SEEDS, default_schedule, lock, refuse_locked, scheduling
from evalcore.cell.schedule import obstacle, size
from evalcore.cell.sheets import key_csv
from evalcore.cli.changes import add_change_options, save_changed, stamp_of
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import say, warn
from evalcore.errors import EvalcoreError, InputError
from evalcore.files import read_bytes, write_bytes
from evalcore.history.ledger import Ledger
from evalcore.i18n import _
from evalcore.record import Record
from evalcore.record.schedule import Schedule
from evalcore.writers.formats import json_bytes

_ORDERS = {"shuffled": "SHUFFLED", "by-task": "BY_TASK", "none": None}


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_change_options(parser)
    parser.add_argument("--order", choices=_ORDERS, help="default: the plan's, or else shuffled")
    parser.add_argument(
        "--blind", choices=("aliases", "codes"), help="fixed aliases, or a code for each trial"
    )
    parser.add_argument("--key", metavar="KEY.json", help="where to write the key of a blind plan")


def _chosen(record: Record, args: Namespace) -> Schedule | None:
    if args.order == "none" and not args.blind:
        return None
    if not (args.order or args.blind or record.plan.schedule):
        return default_schedule(record)
    asked = {"order": _ORDERS.get(args.order), "blinding": args.blind and args.blind.upper()}
    schedule = record.plan.schedule or Schedule()
    return schedule.changed(**{name: value for name, value in asked.items() if value})


def _key_files(args: Namespace, blind: bool) -> list[Path]:
    if blind != bool(args.key) or (blind and not args.key.lower().endswith(".json")):
        raise InputError(_("--blind and --key KEY.json go together."))
    paths = [Path(args.key), Path(args.key).with_suffix(".csv")] if blind else []
    for path in paths:
        if path.exists() or path.resolve() == Path(args.output).resolve():
            raise InputError(_("%(name)s is taken. A key never replaces a file.", name=path))
    return paths


def _saved_key(record: Record, as_json: Path, as_csv: Path) -> Key:
    key = new_key(record, secrets.token_bytes(SECRET_BYTES))
    write_bytes(as_json, json_bytes(key))
    write_bytes(as_csv, key_csv(key))
    return read_key(read_bytes(as_json))


def run(args: Namespace) -> int:
    ledger, stamp = Ledger(open_record(args.file, args)), stamp_of(args)
    refuse_locked(ledger)
    schedule, seed = _chosen(ledger.record, args), secrets.randbelow(SEEDS)
    key_files = _key_files(args, bool(schedule and schedule.blinding))
    ledger.commit(scheduling(ledger.record, schedule, seed), stamp)
    try:
        key = _saved_key(ledger.record, *key_files) if key_files else None
        fingerprint = lock(ledger, stamp, schedule, seed, key)
        save_changed(ledger.record, args)
    except EvalcoreError:
        for path in key_files:
            path.unlink(missing_ok=True)
        raise
    say(_("Plan fingerprint: %(fingerprint)s", fingerprint=fingerprint))
    if schedule:
        say(_("Scheduled trials: %(count)s", count=size(ledger.record)))
    elif args.order != "none" and (problem := obstacle(ledger.record)):
        warn(problem)
    return 0
