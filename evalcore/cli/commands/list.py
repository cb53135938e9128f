"""List the episodes that pass some filters, as a table, CSV or JSON.

Give a filter several values, or several times, for any one of them. An empty value, "", finds
the episodes where it is not recorded.

  evalcore list day.json --outcome failure timeout --cell lighting=dim --csv
"""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from pydantic_core import to_json

from evalcore.checks.assessment import Assessment
from evalcore.cli.inputs import add_input, open_record
from evalcore.cli.output import add_json_option, print_tables, say
from evalcore.errors import InputError
from evalcore.figures.shares import SAFETY_CELLS, SHARES
from evalcore.i18n import _
from evalcore.query import FILTERS, Query, select
from evalcore.record import vocabulary as words
from evalcore.record.validation import quoted
from evalcore.writers.tables import Table
from evalcore.writers.wording import number

_FIXED: dict[str, Collection[str]] = {
    "outcome": words.OUTCOMES,
    "safety": words.SAFETY,
    "safetyCell": SAFETY_CELLS,
    "membership": words.MEMBERSHIPS,
    "labelSource": words.SOURCES,
    "standing": ("attempt", "practice", "withdrawn", "second result"),
    "figure": SHARES,
    "unknown": SHARES,
}


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    for name, label in FILTERS.items():
        flag = "--" + re.sub("[A-Z]", r"-\g<0>", name).lower()
        choices = f": {', '.join(_FIXED[name])}" if name in _FIXED else ""
        parser.add_argument(
            flag,
            dest=f"filter_{name}",
            action="extend",
            nargs="+",
            metavar="FACTOR=LEVEL" if name == "cell" else "VALUE",
            help=label.lower() + choices,
        )
    add_json_option(parser)
    parser.add_argument("--csv", action="store_true", help="print the episodes CSV")


def _known(assessment: Assessment, name: str) -> Collection[str] | None:
    """The values that a filter can match, so that a slip of the finger is not an empty list."""
    plan, groups = assessment.record.plan, assessment.groups
    found: Sequence[str | None]
    if name == "policy":
        found = [*assessment.basis.policies, *(group.policy for group in groups)]
    elif name == "task":
        found = [*(task.id for task in plan.tasks), *(group.task for group in groups)]
    elif name == "failureMode":
        used = (episode.failureMode for episode in assessment.record.episodes)
        found = [*words.FAILURE_MODES, *plan.failureModes, *used]
    elif name == "cell":
        factors = [item.factors for item in plan.tasks] + [item.factors for item in plan.scenes]
        pairs = [pair for some in factors for pair in (some or {}).items()]
        found = [f"{factor}={value}" for factor, level in pairs for value in (level, "")]
    else:
        return _FIXED.get(name)
    return dict.fromkeys(filter(None, found))


def _spelt(name: str, typed: str, known: Collection[str] | None) -> Iterator[str]:
    if known is None or typed in known:
        yield typed
        return
    for part in map(str.strip, typed.split(",")):
        alike = [value for value in known if value.casefold() == part.casefold()]
        if part and not alike:
            options = ", ".join(list(known)[:20]) or "–"
            problem = _(
                "%(value)s is not one of %(expected)s.", value=quoted(part), expected=options
            )
            raise InputError(f"{_(FILTERS[name])}: {problem}")
        yield from [part] if part in known or not part else alike


def _query(assessment: Assessment, args: Namespace) -> Query:
    query = {}
    for name in FILTERS:
        if typed := getattr(args, f"filter_{name}"):
            known = _known(assessment, name)
            query[name] = [value for text in typed for value in _spelt(name, text, known)]
    return query


def _table(assessment: Assessment, positions: Sequence[int]) -> Table:
    episodes = [assessment.record.episodes[at] for at in positions]
    groups = [assessment.group_at[at] for at in positions]

    def worded(vocabulary: Mapping[str, str], field: str) -> list[str]:
        return [words.word(vocabulary, getattr(episode, field)) for episode in episodes]

    standings = [group.verdict.standing for group in groups]
    columns = {
        _("Id"): [episode.id for episode in episodes],
        _("Trial"): [assessment.numbers.label(at) for at in positions],
        _("Policy"): [group.policy or "" for group in groups],
        _("Code"): worded({}, "blindCode"),
        _("Task"): [group.task or "" for group in groups],
        _("Scene"): worded({}, "sceneId"),
        _("Outcome"): worded(words.OUTCOMES, "outcome"),
        _("Counts as"): ["" if standing == "attempt" else standing for standing in standings],
        _("Failure mode"): worded(words.FAILURE_MODES, "failureMode"),
        _("Safety"): worded(words.SAFETY, "safety"),
        _("Verdict by"): worded(words.SOURCES, "verdictSource"),
        _("Membership"): worded(words.MEMBERSHIPS, "membership"),
        _("Duration (s)"): ["" if e.durationS is None else number(e.durationS) for e in episodes],
    }
    filled = {header: cells for header, cells in columns.items() if any(cells)}
    rows = list(zip(*filled.values(), strict=True))
    return Table("", list(filled), rows, labels=len(filled) - (_("Duration (s)") in filled))


def _entry(assessment: Assessment, at: int) -> dict[str, Any]:
    """An episode's fields, with the policy and task that it may have left unsaid."""
    episode, group = assessment.record.episodes[at], assessment.group_at[at]
    implied = {"policyId": None if episode.blindCode else group.policy, "taskId": group.task}
    return vars(episode) | {k: v for k, v in implied.items() if v and not getattr(episode, k)}


def run(args: Namespace) -> int:
    if args.csv and args.json:
        raise InputError(_("Choose one of --csv and --json."))
    assessment = Assessment(open_record(args.file, args))
    positions = select(assessment, _query(assessment, args))
    if args.json:
        print(to_json([_entry(assessment, at) for at in positions], ensure_ascii=True).decode())
    elif args.csv:
        from evalcore.writers.episodes_csv import episodes_csv

        data = episodes_csv(assessment, positions)
        if sys.stdout.isatty():
            say(data.decode("utf-8-sig").replace("\r\n", "\n").rstrip("\n"))
        else:
            sys.stdout.buffer.write(data)
    else:
        if positions:
            print_tables([_table(assessment, positions)])
        total = len(assessment.record.episodes)
        say(_("Episodes: %(count)s of %(total)s.", count=len(positions), total=total))
    return 0
