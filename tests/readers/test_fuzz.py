"""Whatever happens to a file, reading it gives a record or a message.

EVALCORE_FUZZ_ROUNDS makes the run longer.
"""

import gzip
import json
import os
import random
from contextlib import suppress
from io import BytesIO
from zipfile import ZipFile

import pytest

from evalcore import EvalcoreError, Ledger, check, summarize
from evalcore.history.journal import record_row
from evalcore.readers import preview, read
from evalcore.readers.joining import Joining
from evalcore.writers.episodes_csv import episodes_csv
from evalcore.writers.formats import json_bytes
from importing import IMPORTS, ods, xlsx
from making import STAMP, case, record

ROUNDS = int(os.environ.get("EVALCORE_FUZZ_ROUNDS", "60"))
ROWS = [
    [
        "id",
        "policy",
        "checkpoint",
        "task",
        "result",
        "time",
        "date",
        "seed",
        "retries",
        "time limit",
    ],
    ["1", "act", "10k", "cube", "pass", "1:05", "25/04/2026", "7", "1", "90"],
    ["2", "act", "20k", "pour", "fail", "12.5", "2026-04-03", "8", "0", "60"],
    ["Total", "", "", "", "50%", "", "", "", "", ""],
]
LABEL = {
    "sequence_uid": "s",
    "version": 1,
    "outcome": "unsafe",
    "model_version": "v",
    "source": "human",
}
LABEL |= {"subtasks": [{"label": "grasp", "start_ts": 1}], "leakage_groups": {"object": "cup"}}
CSV = episodes_csv(check(record()))
SAMPLES = {
    "manifest": json.dumps(case("mixed")).encode(),
    "draft": record_row(record()).encode(),
    "csv": CSV,
    "joined csv": CSV + episodes_csv(check(record(run={"id": "other"}))),
    "sheet": "\n".join(map(",".join, ROWS)).encode(),
    "gzip": gzip.compress(CSV, mtime=0),
    "xlsx": xlsx(trials=ROWS),
    "ods": ods(ROWS),
    "avala": json.dumps({"results": [LABEL, LABEL | {"version": 2}]}).encode(),
    **{
        name: next(IMPORTS.glob(f"*/{name}*")).read_bytes()
        for name in ("09_", "13_", "per_task", "per_episode", "v0.8.0_mixed", "v0.8.0_recording")
    },
}
VALUES = [
    None,
    True,
    -1,
    0.5,
    10**30,
    1e308,
    float("nan"),
    "",
    "x",
    "\0",
    [],
    [None],
    {},
    {"a": {}},
]
PIECES = [
    "",
    '"',
    ",",
    ";",
    "\n",
    "\r",
    "\t",
    "\0",
    "-",
    "9" * 5000,
    "1e999",
    "²",
    "٣",
    "[",
    "{}",
    "[]",
]
PIECES += [
    "[1]",
    "null",
    "1:99",
    "0/0/0000",
    "31.02.2026",
    "2026-01-01T00:00+99:99",
    "Total",
    "é",
    " ",
]


def with_other_value(data, rng):
    if not isinstance(data, (dict, list)) or not data or rng.random() < 0.1:
        return rng.choice(VALUES)
    key = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
    data[key] = with_other_value(data[key], rng)
    return data


def with_other_member(data, rng):
    file = BytesIO()
    with ZipFile(BytesIO(data)) as old, ZipFile(file, "w") as new:
        chosen = rng.choice([n for n in old.namelist() if "sheet" in n or "content" in n])
        for name in old.namelist():
            new.writestr(name, spliced(old.read(name), rng) if name == chosen else old.read(name))
    return file.getvalue()


def spliced(data, rng):
    at = rng.randrange(len(data) + 1)
    piece = rng.choice([rng.choice(PIECES).encode(), rng.randbytes(2), data[at // 2 :][:30]])
    return data[:at] if rng.random() < 0.1 else data[:at] + piece + data[at + rng.randrange(4) :]


def damaged(data, rng):
    structured = rng.random() < 0.7
    if structured and data.startswith(b"{"):
        return json.dumps(with_other_value(json.loads(data), rng)).encode()
    if structured and data.startswith(b"PK"):
        return with_other_member(data, rng)
    if structured and data.startswith(b"SQLite"):
        at = rng.choice([at for at in rng.sample(range(len(data)), 400) if data[at]])
        return data[:at] + rng.randbytes(1) + data[at + 1 :]
    if structured:
        cells = data.split(b",")
        for _ in range(rng.randint(1, 3)):
            cells[rng.randrange(len(cells))] = rng.choice(
                [rng.choice(PIECES).encode(), rng.choice(cells)]
            )
        return b",".join(cells)
    return spliced(data, rng)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_a_record_or_a_message(name):
    whole = read(SAMPLES[name], "given")
    earlier = Ledger(record([], run={"mode": None}))
    if whole.source:
        Joining(earlier.record, [whole]).commit(earlier, STAMP)
    for seed in range(ROUNDS):
        print("seed", seed)
        try:
            reading = read(damaged(SAMPLES[name], random.Random(seed)), "given")
        except EvalcoreError:
            continue
        preview.remarks(reading)
        again = read(json_bytes(reading.record), "again").record
        assert summarize(again) == summarize(reading.record)
        with suppress(EvalcoreError):
            Joining(earlier.record, [reading]).commit(Ledger(earlier.record), STAMP)
