"""An invented day with three policies, in which every capability figure has data."""

import random

from evalcore import Ledger
from making import STAMP, record

SKILL = {"baseline": 0.4, "finetune-20k": 0.68, "finetune-40k": 0.86}
TASKS = {"cube in bowl": "rigid", "fold towel": "cloth", "open drawer": "hinged"}
SCENES = {f"s{n}": "bright" if n <= 10 else "dim" for n in range(1, 17)}
SUBTASKS = ["reach", "grasp", "move", "release"]


def _episode(rng, number, policy, task, scene):
    skill = SKILL[policy] - 0.15 * (SCENES[scene] == "dim") - 0.1 * (task == "fold towel")
    others = ["FAILURE"] * 6 + ["TIMEOUT"] * 3 + ["OPERATOR_ASSIST"] * 2 + ["SAFETY_STOP", "ERROR"]
    outcome = "SUCCESS" if rng.random() < skill else rng.choice(others)
    video = [{"uri": f"videos/trial-{number:03}.mp4", "kind": "video"}]
    seconds = 60 if outcome == "TIMEOUT" else round(rng.triangular(8, 58, 50 - 40 * skill), 1)
    events, path = [], "NONE"
    if rng.random() < 0.25:
        mistake = {"atS": 6, "kind": "MISTAKE", "label": "regrasped", "evidence": video}
        events = [mistake | {"recovered": outcome == "SUCCESS"}, {"atS": 7, "kind": "RETRY"}]
        path = "RETRY"
    if outcome == "OPERATOR_ASSIST":
        events, path = [*events, {"atS": 8, "kind": "INTERVENTION"}], "HUMAN_ASSIST"
    episode = {
        "id": f"t{number}",
        "policyId": policy,
        "taskId": task,
        "sceneId": scene,
        "outcome": outcome,
        "recoveryPath": path,
        "durationS": seconds,
        "events": events,
        "safety": "NO_VIOLATION_OBSERVED",
        "evidence": video,
        "verdictSource": "HUMAN",
        "subtasksDone": 4 if outcome == "SUCCESS" else rng.randrange(4),
    }
    if outcome in ("FAILURE", "TIMEOUT"):
        episode["failureMode"] = rng.choice(
            ["GRASP_SLIP"] * 3 + ["MISALIGNMENT", "IDLE_LOOP", None]
        )
    if rng.random() < 0.04:
        episode |= {"safety": "VIOLATION_OBSERVED", "violatedSafetySpecIds": ["FORCE"]}
        episode["worstViolations"] = {"FORCE": round(rng.uniform(31, 45), 1)}
    return episode


def lab_day(seed=3):
    """The day's ledger: its plan locked, then 144 trials."""
    rng = random.Random(seed)
    tasks = [
        {
            "id": name,
            "instruction": name.capitalize(),
            "factors": {"object": kind},
            "successDefinition": "At rest in the goal pose for 2 s",
            "subtasks": SUBTASKS,
            "scenes": [*SCENES],
            "episodes": len(SCENES),
            "humanReferenceS": 9,
        }
        for name, kind in TASKS.items()
    ]
    claim = {"statement": "Fine-tuning helps", "policyId": "finetune-40k", "baselineId": "baseline"}
    plan = {
        "tasks": tasks,
        "scenes": [{"id": name, "factors": {"lighting": light}} for name, light in SCENES.items()],
        "analysis": {"hypotheses": [{"id": "H1", **claim}]},
        "eventsLogged": True,
    }
    same = {"model": "example-vla", "adapter": "none", "container": "example-vla:1.4.2"}
    policies = [
        {"id": name, "checkpoint": f"step-{n * 20000}", **same} for n, name in enumerate(SKILL)
    ]
    title = {"title": "Three checkpoints on the tabletop (invented)"}
    ledger = Ledger(record([], run=title, policies=policies, plan=plan))
    ledger.commit({}, STAMP, kind="LOCK")
    slots = [(policy, task, scene) for task in TASKS for scene in SCENES for policy in SKILL]
    episodes = [_episode(rng, number, *slot) for number, slot in enumerate(slots, 1)]
    ledger.commit({}, STAMP, kind="IMPORT", episodes=record(episodes).episodes)
    return ledger
