"""A recording of vla-evaluation-harness. Unlike its JSON, this has the rows that were rerun."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from typing import Any

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.limits import MAX_EPISODES
from evalcore.readers.logs import Json, storable
from evalcore.readers.reading import Reading, Upload
from evalcore.readers.vla_eval import Result, reading_of
from evalcore.record.validation import parse_json, validate

_TABLES = ("episode_results", "eval_metadata", "eval_shards", "work_queue")
_OF_THE_ROW = ("eval_id", "task_name", "context", "metrics")


def _tables(content: bytes) -> dict[str, list[Json]]:
    # A database in memory cannot be in WAL mode, which these two bytes of the header choose.
    content = content[:18] + b"\1\1" + content[20:]
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(content)
            database.row_factory = sqlite3.Row
            # Only stored tables are read: a view could compute without end.
            stored = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
            names = [name for (name,) in database.execute(stored) if name in _TABLES]
            query = "SELECT * FROM {} ORDER BY rowid LIMIT " + str(MAX_EPISODES + 1)
            return {name: list(map(dict, database.execute(query.format(name)))) for name in names}
    except (sqlite3.Error, ValueError, MemoryError) as error:
        raise InputError(
            _("The database is cut off or damaged: %(detail)s.", detail=error)
        ) from None


def _object(text: Any) -> Json:
    value = storable(parse_json(text)) if text and isinstance(text, str) else None
    return value if isinstance(value, dict) else {}


def _episode(row: Json) -> Json:
    own = {k: v for k, v in row.items() if k not in _OF_THE_ROW and not isinstance(v, bytes)}
    episode: Json = _object(row.get("context")) | storable(own)
    if row.get("status") == "error" and not row.get("failure_reason"):
        episode["failure_reason"] = "error"
    return episode | {"metrics": _object(row.get("metrics"))}


def _is_partial(tables: dict[str, list[Json]], name: Any) -> bool:
    shards, queue = (
        [row for row in tables.get(table, ()) if row.get("eval_id") == name]
        for table in ("eval_shards", "work_queue")
    )
    if queue:
        return not all(item.get("done") for item in queue)
    return any(not row.get("complete") or row.get("num_shards") != len(shards) for row in shards)


def read(upload: Upload, content: bytes) -> Reading:
    """An episode for each row of `episode_results`."""
    tables = _tables(content)
    if "episode_results" not in tables:
        raise InputError(_("This database is not a recording of vla-eval."))
    described = {
        r.get("eval_id"): _object(r.get("metadata")) for r in tables.get("eval_metadata", ())
    }
    tasks: dict[Any, defaultdict[Any, list[Json]]] = {name: defaultdict(list) for name in described}
    for row in tables["episode_results"]:
        of_benchmark = tasks.setdefault(row.get("eval_id"), defaultdict(list))
        of_benchmark[row.get("task_name") or ""].append(_episode(row))
    results = []
    for name, episodes in (tasks or {None: defaultdict(list)}).items():
        listed = [{"task": task, "episodes": some} for task, some in episodes.items()]
        data = described.get(name, {}) | {
            "tasks": listed,
            "partial": _is_partial(tables, name) or None,
        }
        results.append(validate(Result, data))
    return reading_of(upload, results)
