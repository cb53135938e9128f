"""Invented records of any size. Each benchmark run draws a fresh seed and prints it."""

import random
import secrets
from typing import Any

from evalcore.record import FORMAT, Record
from evalcore.record.validation import to_record

_OUTCOMES = {
    "SUCCESS": 60,
    "FAILURE": 20,
    "TIMEOUT": 10,
    "OPERATOR_ASSIST": 5,
    "ERROR": 3,
    "SAFETY_STOP": 2,
}


def fresh_seed() -> int:
    """A seed that nobody has tuned to."""
    seed = secrets.randbelow(10**9)
    print(f"seed {seed}")
    return seed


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
