"""Invented records and files of any size, from a seed."""

import random
from collections.abc import Callable
from typing import Any

from benchmarks.logs import invented_log
from evalcore.checks.assessment import Assessment
from evalcore.history.ledger import Ledger, Stamp
from evalcore.record import FORMAT, Record
from evalcore.record.validation import to_record
from evalcore.writers.episodes_csv import episodes_csv
from evalcore.writers.formats import json_bytes
from evalcore.writers.spreadsheet import csv_bytes

_OUTCOMES = {
    "SUCCESS": 60,
    "FAILURE": 20,
    "TIMEOUT": 10,
    "OPERATOR_ASSIST": 5,
    "ERROR": 3,
    "SAFETY_STOP": 2,
}


def _episode(rng: random.Random, number: int, policy: str, task: str) -> dict[str, Any]:
    outcome = rng.choices(list(_OUTCOMES), list(_OUTCOMES.values()))[0]
    path = "HUMAN_ASSIST" if outcome == "OPERATOR_ASSIST" else rng.choice(["NONE"] * 4 + ["RETRY"])
    violated = rng.random() < 0.03
    return {
        "id": f"e{number}",
        "policyId": policy,
        "taskId": task,
        "outcome": outcome,
        "recoveryPath": path,
        "durationS": 60 if outcome == "TIMEOUT" else round(rng.uniform(5, 59), 1),
        "safety": "VIOLATION_OBSERVED" if violated else "NO_VIOLATION_OBSERVED",
        "violatedSafetySpecIds": ["force"] if violated else None,
        "failureMode": rng.choice(["GRASP_SLIP", "MISALIGNMENT"]) if outcome == "FAILURE" else None,
        "evidence": [{"uri": f"videos/e{number}.mp4", "kind": "video"}],
    }


def invented_record(episodes: int, seed: int, policies: int = 2, tasks: int = 5) -> Record:
    """A complete record in which every policy meets the same tasks and scenes."""
    rng = random.Random(seed)
    scenes = [f"s{number}" for number in range(1, 21)]
    entries = [
        _episode(rng, n + 1, f"p{n % policies + 1}", f"task{n // policies % tasks + 1}")
        | {"sceneId": scenes[n // (policies * tasks) % len(scenes)]}
        for n in range(episodes)
    ]
    run = {"id": f"run-{seed}", "title": "Invented trials", "date": "2027-01-02", "owner": "cell 1"}
    policy = {"model": "example-vla", "adapter": "none", "container": "none"}
    task = {
        "instruction": "Put the cube in the bowl",
        "successDefinition": "The cube rests in the bowl",
        "scenes": scenes,
        "episodes": max(1, episodes // (policies * tasks)),
    }
    spec = {"id": "force", "signal": "wrist force", "unit": "N", "limit": 30, "bound": "MAX"}
    return to_record(
        {
            "format": FORMAT,
            "run": run | {"mode": "REAL_WORLD", "evidenceLevel": "REAL_ROBOT_TRIAL"},
            "policies": [
                policy | {"id": f"p{n}", "checkpoint": f"step-{n}0000"}
                for n in range(1, policies + 1)
            ],
            "setup": {
                "benchmark": "tabletop",
                "benchmarkVersion": "1",
                "environment": "cell 1",
                "hardware": "one arm",
            },
            "plan": {
                "tasks": [task | {"id": f"task{n}"} for n in range(1, tasks + 1)],
                "split": "held-out positions",
                "seed": seed,
                "timeLimitS": 60,
                "stopRule": "Success or the time limit",
                "maxRetries": 2,
                "maxResets": 0,
                "safetySpecs": [spec],
            },
            "episodes": entries,
        }
    )


def _plain_sheet(episodes: int, seed: int) -> bytes:
    """Ten columns, as a lab would keep them."""
    headers = "trial policy task scene outcome recovery duration_s safety failure_mode notes"
    names = ("policyId", "taskId", "sceneId", "outcome", "recoveryPath", "durationS", "safety")
    rows = (
        [number, *(getattr(episode, name) for name in names), episode.failureMode, None]
        for number, episode in enumerate(invented_record(episodes, seed).episodes, 1)
    )
    return csv_bytes(headers.split(), rows)


def _edited_copy(edited: str) -> Callable[[int, int], bytes]:
    """One laptop's copy of the record, with a note on one episode."""

    def copy(episodes: int, seed: int) -> bytes:
        ledger = Ledger(invented_record(episodes, seed))
        ledger.commit({("episodes", edited, "notes"): "Seen again"}, Stamp("operator 1", None))
        return json_bytes(ledger.record)

    return copy


def _audited(episodes: int, seed: int) -> bytes:
    """A model gave every verdict, and the plan asks for an audit of them."""
    record = invented_record(episodes, seed).dump()
    record["plan"]["audit"] = {"sampleSize": 50}
    for episode in record["episodes"]:
        label = {"source": "MODEL", "by": "example-vlm", "outcome": episode["outcome"]}
        episode |= {"verdictSource": "MODEL", "labels": [label]}
    return json_bytes(record)


def _calls(count: int, seed: int) -> bytes:
    rng = random.Random(seed)
    rows = ([number, round(rng.lognormvariate(4, 0.4), 2)] for number in range(count))
    return csv_bytes(["call", "latency_ms"], rows)


def _attempts(count: int, seed: int) -> bytes:
    """Two agents, with at most 500 cases as in the usual coding benchmarks."""
    rng, cases = random.Random(seed), min(count // 10, 500)
    rows = (
        f"agent {n % 2},model,1,case {n // 2 % cases},{'pass' if rng.random() < 0.7 else 'fail'},"
        f"{rng.choice(['yes', 'no'])},{rng.random():.4f},"
        f"{rng.randrange(10**5)},{rng.randrange(900)}"
        for n in range(count)
    )
    return "\n".join(
        ["agent,model,version,case,verified,claimed,cost,tokens,duration", *rows]
    ).encode()


def _replays(count: int, seed: int) -> bytes:
    rng = random.Random(seed)
    rows = (
        f"request {n // 4},plan,agent {n % 4},model,{rng.random():.3f},"
        f"{','.join(str(rng.randint(1, 5)) for _criterion in range(4))},same"
        for n in range(count)
    )
    header = "request,role,agent,model,cost,coversRequest,concrete,risks,quickToApprove,comparison"
    return "\n".join([header, *rows]).encode()


FILES: dict[str, Callable[[int, int], bytes]] = {
    "record.json": lambda size, seed: json_bytes(invented_record(size, seed)),
    "plan.json": lambda size, seed: json_bytes(invented_record(size, seed).changed(episodes=None)),
    "blank.json": lambda _size, _seed: json_bytes(Record(format=FORMAT)),
    "audited.json": _audited,
    "ours.json": _edited_copy("e1"),
    "theirs.json": _edited_copy("e2"),
    "episodes.csv": lambda size, seed: episodes_csv(Assessment(invented_record(size, seed))),
    "sheet.csv": _plain_sheet,
    "log.json": invented_log,
    "attempts.csv": _attempts,
    "replays.csv": _replays,
    "calls.csv": _calls,
}
"""What makes each kind of file, from its size and a seed."""
