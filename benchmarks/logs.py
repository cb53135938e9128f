"""Invented logs, in the layout of Inspect Robots."""

import json
import random
import statistics
from typing import Any

EPOCHS = 10
_BLANK_COLUMNS = (
    "judgement_sources",
    "operator_judgements",
    "operator_notes",
    "policy_transcripts",
)


def _sample(rng: random.Random, number: int) -> dict[str, Any]:
    endings = rng.choices(["success", "max_steps", None], [64, 27, 9], k=EPOCHS)
    scores = [
        {"episode_length": rng.randint(6, 11) if won else 12, "success_at_end": float(won)}
        for won in (ending == "success" for ending in endings)
    ]
    epochs = [score if ending else {} for score, ending in zip(scores, endings, strict=True)]
    broke = None in endings
    return {name: [None] * EPOCHS for name in _BLANK_COLUMNS} | {
        "scene_id": f"scene-{number}",
        "scene_metadata": {"layout": rng.choice("AB")},
        "instruction": "reach the cube",
        "status": "error" if broke else "success",
        "error": "PolicyError: the server closed the connection" if broke else None,
        "epochs": epochs,
        "reduced": _means([epoch for epoch in epochs if epoch]),
        "termination_reasons": endings,
        "operator_messages": [[]] * EPOCHS,
        "trial_metadata": [{}] * EPOCHS,
    }


def _means(scores: list[dict[str, float]]) -> dict[str, float]:
    names = scores[0] if scores else ()
    return {name: statistics.fmean(score[name] for score in scores) for name in names}


def invented_log(trials: int, seed: int) -> bytes:
    """A finished log of a simulated task, with ten trials in each scene."""
    rng, now = random.Random(seed), "2027-01-02T12:00:00+00:00"
    samples = [_sample(rng, number) for number in range(trials // EPOCHS)]
    log = {
        "version": 1,
        "status": "success",
        "error": None,
        "eval": {
            "task": "cubepick",
            "policy": "scripted",
            "embodiment": "cubepick",
            "embodiment_info": {"control_hz": 10.0, "is_simulated": True},
            "created": now,
            "inspect_robots_version": "0.60.0",
            "max_steps": 12,
            "seed": seed,
        },
        "results": {
            "total_scenes": len(samples),
            "total_trials": trials,
            "errored_trials": sum(sample["epochs"].count({}) for sample in samples),
            "metrics": _means([sample["reduced"] for sample in samples if sample["reduced"]]),
        },
        "stats": {"started_at": now, "completed_at": now, "duration_s": 1.0, "total_steps": trials},
        "samples": samples,
    }
    return json.dumps(log, indent=2, sort_keys=True).encode()
