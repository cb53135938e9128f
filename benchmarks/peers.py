"""The command beside what a lab would use instead: whole processes, on the same file."""

import json
import random
from collections.abc import Iterator
from functools import partial
from math import isclose

from scipy import stats

from benchmarks.harness import Bench, Race, beside, call, command, python, race
from evalcore.stats.bootstrap import REPLICATES, mean_interval

_RATES = """
import sys, pandas
from statsmodels.stats.proportion import proportion_confint
rows = pandas.read_csv(sys.argv[1])
by_task = (rows["outcome"] == "SUCCESS").groupby([rows["policy"], rows["task"]])
table = by_task.agg(["sum", "count", "mean"])
table["low"], table["high"] = proportion_confint(table["sum"], table["count"], method="wilson")
print(table)
"""
_PAIRED_TEST = """
import sys
import pandas
from statsmodels.stats.contingency_tables import mcnemar
trials = pandas.read_csv(sys.argv[1])
trials["ok"] = trials.outcome == "SUCCESS"
trials["repeat"] = trials.groupby(["policyId", "taskId", "sceneId"]).cumcount()
pairs = trials.pivot(index=["taskId", "sceneId", "repeat"], columns="policyId", values="ok")
print(mcnemar(pandas.crosstab(pairs.p1, pairs.p2), exact=True).pvalue)
"""
_PERCENTILES = """
import sys, pandas
calls = pandas.read_csv(sys.argv[1]).latency_ms
print(calls.quantile([0.5, 0.95, 0.99]), (calls > 100).mean())
"""
_SCORECARD = """
import json, sys, pandas as pd
from statsmodels.stats.proportion import proportion_confint
rows = pd.read_csv(sys.argv[1])
rows["won"] = rows.verified == "pass"
rows["gap"] = (rows.claimed == "yes").astype(int) - rows.won
for _agent, own in rows.groupby("agent"):
    cases = own.groupby("case").won.mean()
    print(json.dumps({
        "success": own.won.mean(),
        "ci95": proportion_confint(own.won.sum(), len(own), method="wilson"),
        "costPerSuccess": own.cost.sum() / own.won.sum(), "claimGap": own.gap.mean(),
        "tokens": int(own.tokens.sum()), "time": list(own.duration.quantile([0.5, 0.95])),
        "repeatability": cases.isin([0, 1]).mean(),
    }))
"""
_COMPARED = ("success", "costPerSuccess", "claimGap", "tokens", "repeatability")
_PANDAS = "pandas, statsmodels"


def _at_size(bench: Bench, size: int) -> Iterator[Race]:
    for kind, words in (("sheet.csv", "a plain CSV"), ("episodes.csv", "our CSV")):
        file = bench.file(kind, size)
        costs = race(command(f"check {file}"), python("-m", "frictionless", "validate", file))
        yield f"`check`, {words}", "frictionless", costs
        costs = race(command(f"summary {file}"), python("-c", _RATES, file))
        yield f"`summary`, {words}", _PANDAS, costs
    file = bench.file("episodes.csv", size)
    costs = race(command(f"compare {file} --json"), python("-c", _PAIRED_TEST, file))
    yield "`compare`, our CSV", _PANDAS, costs

    file = bench.file("attempts.csv", size)
    ours, peer = race(command(f"summary {file} --json"), python("-c", _SCORECARD, file))
    figures = json.loads(ours.printed)["policies"][0]["figures"]
    expected = json.loads(peer.printed.splitlines()[0])
    assert all(isclose(figures[name]["value"], expected[name]) for name in _COMPARED)
    yield "An agent's scorecard", _PANDAS, (ours, peer)

    blank, file = bench.file("blank.json", 0), bench.file("calls.csv", size)
    latency = command(f"latency {blank} {file} --deadline-ms 100")
    yield "`latency`", "pandas", race(latency, python("-c", _PERCENTILES, file))

    values = random.Random(bench.seed).choices([0, 0.25, 0.5, 0.75, 1], k=size)
    options = {"n_resamples": REPLICATES, "method": "percentile", "batch": 100}
    theirs = partial(stats.bootstrap, [values], lambda some, axis: some.mean(axis), **options)
    yield (
        "A bootstrap interval, in process",
        "SciPy",
        race(call(mean_interval, values), call(theirs)),
    )


def run(bench: Bench) -> None:
    for size in (bench.sizes[0], bench.sizes[-1]):
        beside(f"Beside peers, {size:,} rows", _at_size(bench, size))
