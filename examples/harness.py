"""A harness that writes a record and fails if it contradicts itself. The robot is pretend."""

import random
import sys

import evalcore
from evalcore import Episode, Plan, Policy, Record, Run, Task

SCENES = [f"s{number}" for number in range(1, 11)]
STEP_LIMIT = 300


def run_trial(scene: str) -> Episode:
    """Stands for your own rollout. A trial that crashes is an attempt too: record an ERROR."""
    steps = random.Random(scene).randrange(100, 400)
    outcome = "SUCCESS" if steps <= STEP_LIMIT else "TIMEOUT"
    return Episode(
        id=f"cube-{scene}",
        sceneId=scene,
        outcome=outcome,
        steps=min(steps, STEP_LIMIT),
        verdictSource="PROGRAM",
    )


record = Record(
    format=evalcore.FORMAT,
    run=Run(title="Cube into bowl (invented)", mode="SIMULATION", evidenceLevel="BENCHMARK"),
    policies=[Policy(id="candidate", model="example-vla", checkpoint="step-40000")],
    plan=Plan(tasks=[Task(id="cube", scenes=SCENES, episodes=len(SCENES))], stepLimit=STEP_LIMIT),
    episodes=[run_trial(scene) for scene in SCENES],
)
evalcore.save(record, "run.json")

result = evalcore.check(record)
for finding in result.findings:
    print(finding.severity, finding.message)
sys.exit(result.status == "INCONSISTENT")
