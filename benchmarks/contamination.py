"""The contamination check on a million-row listing, beside pandas and DuckDB.

    python -m benchmarks.contamination

Each tool runs as its own process, reads the same file, compares all seven kinds of value
without case and spacing, and must find the seven overlaps that were planted.
"""

import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.inputs import fresh_seed

SIZES = (100_000, 1_000_000)
MOST_MEGABYTES = 300
MOST_GROWTH = 12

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


def _measure(*arguments: str) -> tuple[str, float, float]:
    """What a Python process prints, its seconds, and its peak memory in MB (on Linux)."""
    start = perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        printed = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    return printed, perf_counter() - start, usage.ru_maxrss / 1024


def main() -> int:
    """Print the figures. Exit 1 if the check is not linear, or takes too much memory."""
    rng, passed = random.Random(fresh_seed()), True
    held = [_row(rng, "eval", number) for number in range(1000)]
    with TemporaryDirectory() as folder:
        cohort, values = Path(folder, "cohort.json"), Path(folder, "held.json")
        cohort.write_text(json.dumps(_cohort(held)))
        values.write_text(json.dumps({name: [row[name] for row in held] for name in held[0]}))
        for ending in ("csv", "jsonl", "json"):
            listing, times = Path(folder, f"release.{ending}"), []
            for size in SIZES:
                _write(listing, _rows(size, held[0], rng))
                command = ("-m", "evalcore", "contamination", str(listing), str(cohort), "--json")
                printed, seconds, peak = _measure(*command)
                assert len(json.loads(printed)["checks"][0]["overlaps"]) == len(held[0])
                print(f"{ending:5} {size:>9,} rows  evalcore {seconds:6.2f} s {peak:6.0f} MB")
                times.append(seconds)
                passed &= peak < MOST_MEGABYTES
            for name, script in _PEERS.items():
                peer = ("-c", _PEER_START + script, str(listing), str(values))
                printed, seconds, peak = _measure(*peer)
                assert int(printed.split()[-1]) == len(held[0])
                print(
                    f"{name:>30} {seconds:6.2f} s {peak:6.0f} MB  {seconds / times[-1]:.1f}× ours"
                )
            print(f"{'':22}ten times the rows took {times[1] / times[0]:.1f}× the time")
            passed &= times[1] / times[0] <= MOST_GROWTH
            listing.unlink()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
