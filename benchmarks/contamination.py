"""The contamination check on a million-row listing, beside pandas and DuckDB.

Each tool runs as its own process, reads the same file, compares all seven kinds of value
without case and spacing, and must find the seven overlaps that were planted.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Cost, Race, beside, command, growth, python, race

_GROUPS = ("location", "objectSet", "mechanism", "operator", "environmentFamily")
_PEER_START = """
import hashlib, json, sys
listing, held = sys.argv[1], json.load(open(sys.argv[2]))
held = {name: ["".join(v.lower().split()) for v in values] for name, values in held.items()}
hashlib.file_digest(open(listing, "rb"), "sha256")
"""
_PEERS = {
    "pandas": r"""
import pandas
if listing.endswith("csv"):
    rows = pandas.read_csv(listing, dtype=str)
else:
    rows = pandas.read_json(listing, lines=listing.endswith("l"), dtype=False)
keys = {name: rows[name].drop_duplicates().str.lower().str.replace(r"\s", "", regex=True)
        for name in held}
print(sum(keys[name].isin(held[name]).sum() for name in held))
""",
    "DuckDB": r"""
import duckdb
counts = ", ".join(
    f"count(*) filter (regexp_replace(lower({name}), '\\s', '', 'g') in (select unnest(${name})))"
    for name in held)
print(sum(duckdb.execute(f"select {counts} from '{listing}'", held).fetchone()))
""",
}


def _row(rng: random.Random, name: str, number: int) -> dict[str, str]:
    groups = {group: f"{name} {group} {rng.randrange(200)}" for group in _GROUPS}
    return {"id": f"{name}-{number}", "sha256": rng.randbytes(32).hex(), **groups}


def _rows(count: int, held: dict[str, str], rng: random.Random) -> Iterator[dict[str, str]]:
    planted = dict(zip(rng.sample(range(count), len(held)), held, strict=True))
    for number in range(count):
        row = _row(rng, "train", number)
        if column := planted.get(number):
            row[column] = f" {held[column].upper()}"
        yield row


def _write(path: Path, rows: Iterator[dict[str, str]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        if path.suffix == ".csv":
            file.write(",".join(("id", "sha256", *_GROUPS)) + "\n")
            file.writelines(",".join(row.values()) + "\n" for row in rows)
        elif path.suffix == ".jsonl":
            file.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            file.write("[" + json.dumps(next(rows)))
            file.writelines("," + json.dumps(row) for row in rows)
            file.write("]")


def _cohort(rows: list[dict[str, str]]) -> dict[str, object]:
    episodes = [
        {"id": row["id"], "sha256": [row["sha256"]], "leakageGroups": {g: row[g] for g in _GROUPS}}
        for row in rows
    ]
    tasks = [{"id": "task"}]
    return {"format": "evalcore-cohort/1", "name": "invented", "tasks": tasks, "episodes": episodes}


def run(bench: Bench) -> None:
    rng, sizes = random.Random(bench.seed), (bench.most, bench.most * 10)
    held = [_row(rng, "eval", number) for number in range(1000)]
    Path("cohort.json").write_text(json.dumps(_cohort(held)))
    Path("held.json").write_text(json.dumps({key: [row[key] for row in held] for key in held[0]}))
    python("-c", "import duckdb, pandas")()  # For their bytecode, as they run only once.
    grown: list[tuple[str, list[Cost]]] = []
    races: list[Race] = []
    for ending in ("csv", "jsonl", "json"):
        listing, costs = Path(f"release.{ending}"), []
        for size in sizes:
            _write(listing, _rows(size, held[0], rng))
            costs += race(command(f"contamination {listing} cohort.json --json"))
            assert len(json.loads(costs[-1].printed)["checks"][0]["overlaps"]) == len(held[0])
        grown.append((ending.upper(), costs))
        for name, script in _PEERS.items():
            peer = python("-c", _PEER_START + script, listing.name, "held.json")()
            assert int(peer.printed.split()[-1]) == len(held[0])
            races.append((ending.upper(), name, (costs[-1], peer)))
        listing.unlink()
    growth("`contamination`, by rows of the listing", sizes, grown)
    beside(f"`contamination` beside peers, {sizes[-1]:,} rows", races)
