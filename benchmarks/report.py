"""Times an Inspect Robots log to a report painted in Chromium, beside `inspect-robots view`.

Each side is its own command in a fresh process, and then a fresh tab that loads the file and
paints a frame. The browser is already running. The logs are invented, in that tool's layout.

    .venv/bin/python -m benchmarks.report
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from benchmarks.inputs import fresh_seed
from web.bundle.browsers import launch_chromium
from web.bundle.workspace import scratch

EPOCHS = 10
COMMANDS = {"evalcore": "export", "inspect-robots": "view"}
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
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


def seconds_to_paint(browser: Browser, tool: str, log: Path) -> tuple[float, float]:
    """The seconds that the tool takes to write its report, and that the browser takes to paint."""
    report = log.with_name(f"{tool}.html")
    command = [str(Path(sys.executable).with_name(tool)), COMMANDS[tool], str(log)]
    # An installed package has its bytecode, which a checkout may lack.
    caching = {"PYTHONPYCACHEPREFIX": str(log.with_name("bytecode")), "PYTHONDONTWRITEBYTECODE": ""}
    with browser.new_context() as profile:
        tab = profile.new_page()
        tab.evaluate(PAINTED)
        start = time.perf_counter()
        subprocess.run(
            [*command, "-o", str(report)], check=True, capture_output=True, env=os.environ | caching
        )
        written = time.perf_counter()
        tab.goto(report.as_uri(), timeout=600_000)
        tab.evaluate(PAINTED)
        return written - start, time.perf_counter() - written


def measure(trials: int, rounds: int, seed: int) -> dict[str, list[tuple[float, float]]]:
    """Each tool's times. After a warm-up they take turns, so that other load falls on both."""
    times: dict[str, list[tuple[float, float]]] = {tool: [] for tool in COMMANDS}
    with scratch() as folder, sync_playwright() as driver, launch_chromium(driver) as browser:
        log = folder / "log.json"
        log.write_bytes(invented_log(100, seed))
        for tool in COMMANDS:
            seconds_to_paint(browser, tool, log)
        log.write_bytes(invented_log(trials, seed))
        for _ in range(rounds):
            for tool in COMMANDS:
                times[tool].append(seconds_to_paint(browser, tool, log))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a log to a painted report.")
    parser.add_argument("--trials", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--rounds", type=int, default=5)
    args, seed = parser.parse_args(), fresh_seed()
    for trials in args.trials:
        print(f"{trials} trials")
        totals = {}
        for tool, times in measure(trials, args.rounds, seed).items():
            totals[tool] = statistics.median(map(sum, times))
            write, paint = map(statistics.median, zip(*times, strict=True))
            print(f"  {tool:15} {totals[tool]:6.2f} s (write {write:.2f}, paint {paint:.2f})")
        print(f"  evalcore is {totals['inspect-robots'] / totals['evalcore']:.1f}× as fast")


if __name__ == "__main__":
    main()
