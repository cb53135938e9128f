"""Comparing policies, beside pandas, statsmodels and SciPy.

python -m benchmarks.compare
"""

import random
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import evalcore
from benchmarks.inputs import fresh_seed, invented_record
from evalcore.cell.milestones import lock
from evalcore.cell.schedule import Slot, schedule
from evalcore.checks.assessment import Assessment
from evalcore.compare.watch import read
from evalcore.record.schedule import Schedule
from evalcore.stats.bootstrap import mean_interval

_PEER = """
import sys
import pandas
from statsmodels.stats.contingency_tables import mcnemar
trials = pandas.read_csv(sys.argv[1])
trials["ok"] = trials.outcome == "SUCCESS"
trials["repeat"] = trials.groupby(["policyId", "taskId", "sceneId"]).cumcount()
pairs = trials.pivot(index=["taskId", "sceneId", "repeat"], columns="policyId", values="ok")
print(mcnemar(pandas.crosstab(pairs.p1, pairs.p2), exact=True).pvalue)
"""


def _seconds(work: Callable[[], object], rounds: int = 3) -> float:
    def once() -> float:
        start = perf_counter()
        work()
        return perf_counter() - start

    return median(once() for _round in range(rounds))


def _python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def command(episodes: int, seed: int) -> tuple[float, float]:
    """Seconds from a CSV to a paired test: ours, and pandas with statsmodels."""
    with TemporaryDirectory() as folder:
        path = str(Path(folder) / "trials.csv")
        evalcore.save(invented_record(episodes, seed), path)
        ours = _seconds(partial(_python, "-m", "evalcore", "compare", path, "--json"))
        return ours, _seconds(partial(_python, "-c", _PEER, path))


def bootstrap(episodes: int, seed: int) -> tuple[float, float]:
    """Seconds for the interval of a mean: ours, and SciPy with as many replicates."""
    from scipy import stats

    values = random.Random(seed).choices([0, 0.25, 0.5, 0.75, 1], k=episodes)
    options = {"n_resamples": 1999, "method": "percentile", "batch": 100}
    peer = partial(stats.bootstrap, [values], lambda some, axis: some.mean(axis), **options)
    return _seconds(partial(mean_interval, values)), _seconds(peer)


def press(episodes: int, seed: int) -> float:
    """Seconds to read the watched comparison after one more trial, with this many recorded."""
    rng, stamp, presses = random.Random(seed), evalcore.Stamp(None, None), 100
    record = invented_record(episodes + presses, seed)
    plan = record.plan.changed(analysis={"watch": True})
    ledger = evalcore.Ledger(record.changed(plan=plan, episodes=[]))
    lock(ledger, stamp, Schedule(), seed)

    def trial(slot: Slot) -> evalcore.Episode:
        place = {"slotId": slot.id, "policyId": slot.policy, "taskId": slot.task}
        return evalcore.Episode(id=slot.id).changed(
            outcome=rng.choice(["SUCCESS", "FAILURE"]), **place
        )

    trials = list(map(trial, schedule(ledger.record)))
    ledger.commit({}, stamp, kind="IMPORT", episodes=trials[:episodes])
    assessment = Assessment(ledger.record)
    ledger.listeners.append(lambda _entry, touched: assessment.update(ledger.record, touched))
    assert read(assessment).watch
    times = []
    for episode in trials[episodes:]:
        ledger.add(episode, stamp)
        times.append(_seconds(partial(read, assessment), rounds=1))
    return median(times)


def main() -> None:
    seed = fresh_seed()
    for work in (command, bootstrap):
        for episodes in (100, 10_000, 100_000):
            ours, peer = work(episodes, seed)
            print(
                f"{work.__name__} {episodes}: {ours:.3f} s, peer {peer:.3f} s, {peer / ours:.1f}x"
            )
    for episodes in (10, 100_000):
        print(f"watch after a press {episodes}: {press(episodes, seed) * 1e6:.0f} µs")


if __name__ == "__main__":
    main()
