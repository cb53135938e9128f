"""`check` beside `frictionless validate`, and `summary` beside pandas with statsmodels.

Each is a whole process, from start to exit, on the same file. They take turns, and the best of
the rounds counts. Processor time is shown too, because other work on the machine disturbs it less.
"""

import json
import random
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from benchmarks.inputs import fresh_seed, invented_record
from evalcore import Record, check
from evalcore.readers import read
from evalcore.writers.episodes_csv import episodes_csv
from evalcore.writers.spreadsheet import csv_bytes

_PANDAS = """
import sys, pandas
from statsmodels.stats.proportion import proportion_confint
rows = pandas.read_csv(sys.argv[1])
by_task = (rows["outcome"] == "SUCCESS").groupby([rows["policy"], rows["task"]])
table = by_task.agg(["sum", "count", "mean"])
table["low"], table["high"] = proportion_confint(table["sum"], table["count"], method="wilson")
print(table)
"""
_HEADERS = "trial policy task scene outcome recovery duration_s safety failure_mode notes"
_EPOCHS = 10

Times = tuple[float, float]
"""Seconds on the clock and of the processor."""


def plain_sheet(record: Record) -> bytes:
    """The record's episodes as a sheet of ten columns."""
    names = ("policyId", "taskId", "sceneId", "outcome", "recoveryPath", "durationS", "safety")
    rows = (
        [number, *(getattr(episode, name) for name in names), episode.failureMode, None]
        for number, episode in enumerate(record.episodes, 1)
    )
    return csv_bytes(_HEADERS.split(), rows)


def inspect_robots_log(trials: int, seed: int) -> bytes:
    """A log in the shape that Inspect Robots writes."""
    rng, scenes = random.Random(seed), []
    for number in range(trials // _EPOCHS):
        wins = [rng.random() < 0.6 for _ in range(_EPOCHS)]
        scenes.append(
            {
                "scene_id": f"scene-{number}",
                "status": "success",
                "epochs": [{"episode_length": 9.0, "success_at_end": float(win)} for win in wins],
                "termination_reasons": ["success" if win else "max_steps" for win in wins],
                "operator_judgements": [None] * _EPOCHS,
                "trial_metadata": [{"actions": f"{number}-{n}.jsonl"} for n in range(_EPOCHS)],
            }
        )
    spec = {"task": "cube", "policy": "scripted", "max_steps": 20}
    return json.dumps({"eval": spec, "status": "success", "samples": scenes}).encode()


def _timed(arguments: list[str], folder: Path) -> Times:
    def used() -> float:
        return sum(getrusage(RUSAGE_CHILDREN)[:2])

    clock, processor = perf_counter(), used()
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, check=False
    )
    if done.returncode > 1 or b"Traceback" in done.stderr or not done.stdout:
        raise RuntimeError(done.stderr.decode())
    return perf_counter() - clock, used() - processor


def _race(ours: list[str], peer: list[str], folder: Path, rounds: int) -> str:
    runs = [(_timed(ours, folder), _timed(peer, folder)) for _ in range(rounds)]
    (clock, processor), (peer_clock, peer_processor) = (
        (min(run[side][0] for run in runs), min(run[side][1] for run in runs)) for side in (0, 1)
    )
    return (
        f"{clock:5.2f} s against {peer_clock:5.2f} s: {peer_clock / clock:4.1f}x   processor "
        f"{processor:5.2f} s against {peer_processor:5.2f} s: {peer_processor / processor:4.1f}x"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds, seed = parser.parse_args().rounds, fresh_seed()
    peers = {"check": ["-m", "frictionless", "validate"], "summary": ["-c", _PANDAS]}
    with TemporaryDirectory() as name:
        folder = Path(name)
        for size in (100, 100_000):
            record = invented_record(size, seed)
            files = {"episodes.csv": episodes_csv(check(record)), "sheet.csv": plain_sheet(record)}
            for file, data in files.items():
                (folder / file).write_bytes(data)
                for command, peer in peers.items():
                    result = _race(["-m", "evalcore", command, file], [*peer, file], folder, rounds)
                    print(f"{command:8}{file:13}{size:>7}  {result}", flush=True)
    for size in (10_000, 100_000):
        data, start = inspect_robots_log(size, seed), process_time()
        read(data, "log.json")
        print(f"Inspect Robots log of {size}: {process_time() - start:.2f} s of processor")


if __name__ == "__main__":
    main()
