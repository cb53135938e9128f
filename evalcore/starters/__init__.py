"""Ways to begin a record: templates, filled examples, and an earlier record's plan."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from evalcore.record import FORMAT, Record
from evalcore.record.validation import to_record

Shelf = Literal["templates", "examples"]


@cache
def starters(kind: Shelf) -> dict[str, Any]:
    """The manifests of one kind by file name, the robot ones first."""
    found = {
        file.name: json.loads(file.read_bytes()) for file in (files(__name__) / kind).iterdir()
    }
    order = sorted(found, key=lambda name: (found[name]["run"].get("subject") == "AGENT", name))
    return {name: found[name] for name in order}


def starter(kind: Shelf, name: str, run_id: str) -> Record:
    """A template or an example as a record of its own. A template's title is left to the user."""
    data = starters(kind)[name]
    own = {"id": run_id, "title": None} if kind == "templates" else {"id": run_id}
    return to_record(data | {"run": data["run"] | own})


def same_plan(record: Record, run_id: str) -> Record:
    """A new, unlocked record with the method of an earlier one and none of its results."""
    run = record.run.changed(id=run_id, date=None, notes=None, countReason=None, extra=None)
    method = {name: vars(record).get(name) for name in ("policies", "setup", "plan", "replayPlan")}
    return Record(format=FORMAT, run=run).changed(**method)
