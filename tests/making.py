"""Small records for tests."""

import json
from pathlib import Path

from evalcore import Ledger, Stamp
from evalcore.checks.assessment import Assessment
from evalcore.figures.summary import summary_of
from evalcore.record.validation import to_record

CASES = Path(__file__).parent / "cases"
STAMP = Stamp("operator 1", "2027-01-02T10:00:00+08:00")


def case(name="ready"):
    """One of the sample manifests, as plain data that a test may change."""
    return json.loads((CASES / "records" / f"{name}.json").read_text(encoding="utf-8"))


def trial(name, **fields):
    """A complete, clean success for the plan of `ready`, unless `fields` say otherwise."""
    return case()["episodes"][0] | {"id": name} | fields


def record(episodes=None, **parts):
    """`ready`, with other episodes and with `parts` laid over its own."""
    data = case()
    for name, part in parts.items():
        data[name] = data.get(name, {}) | part if isinstance(part, dict) else part
    return to_record(data if episodes is None else data | {"episodes": episodes})


def locked(episodes=(), **parts):
    """A ledger on the plan of `ready`, locked."""
    ledger = Ledger(record(list(episodes), **parts))
    ledger.commit({}, STAMP, kind="LOCK")
    return ledger


def codes(of):
    """The codes of a record's findings."""
    return {finding.code for finding in Assessment(of).findings}


def figures(of, policy=0):
    """One policy's shares."""
    return summary_of(Assessment(of)).policies[policy].figures
