"""The scorecard from a sheet, beside a pandas script for the same figures; and replay imports."""

import json
import random
import subprocess
import sys
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.inputs import fresh_seed

_PANDAS = """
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


def _attempts(count: int, rng: random.Random) -> str:
    """Two agents, with at most 500 cases as in the usual coding benchmarks."""
    cases = min(count // 10, 500)
    rows = (
        f"agent {n % 2},model,1,case {n // 2 % cases},{'pass' if rng.random() < 0.7 else 'fail'},"
        f"{rng.choice(['yes', 'no'])},{rng.random():.4f},"
        f"{rng.randrange(10**5)},{rng.randrange(900)}"
        for n in range(count)
    )
    return "\n".join(["agent,model,version,case,verified,claimed,cost,tokens,duration", *rows])


def _replays(count: int, rng: random.Random) -> str:
    rows = (
        f"request {n // 4},plan,agent {n % 4},model,{rng.random():.3f},"
        f"{','.join(str(rng.randint(1, 5)) for _criterion in range(4))},same"
        for n in range(count)
    )
    header = "request,role,agent,model,cost,coversRequest,concrete,risks,quickToApprove,comparison"
    return "\n".join([header, *rows])


def _best(*arguments: str | Path) -> tuple[float, str]:
    """The quickest of three runs of Python with these arguments, and what it printed."""
    times, printed = [], ""
    for _round in range(3):
        start = perf_counter()
        printed = subprocess.check_output([sys.executable, *map(str, arguments)], text=True)
        times.append(perf_counter() - start)
    return min(times), printed


def main() -> None:
    """Print the times, having checked that both give the same figures."""
    rng = random.Random(fresh_seed())
    with TemporaryDirectory() as folder:
        sheet, blank, output = (Path(folder) / name for name in ("a.csv", "b.json", "c.json"))
        for count in (100, 10_000, 100_000):
            sheet.write_text(_attempts(count, rng))
            ours, summary = _best("-m", "evalcore", "summary", sheet, "--json")
            theirs, lines = _best("-c", _PANDAS, sheet)
            figures = json.loads(summary)["policies"][0]["figures"]
            expected = json.loads(lines.splitlines()[0])
            assert all(isclose(figures[name]["value"], expected[name]) for name in _COMPARED)
            print(f"{count:>7} attempts: {ours:.2f} s, pandas {theirs:.2f} s, {theirs / ours:.1f}x")
        blank.write_text('{"format": "evalcore/1"}')
        for count in (100, 1000, 10_000):
            sheet.write_text(_replays(count, rng))
            seconds, _said = _best("-m", "evalcore", "replay", "import", blank, sheet, "-o", output)
            summing, _said = _best("-m", "evalcore", "summary", output)
            print(f"{count:>7} replays: import {seconds:.2f} s, summary {summing:.2f} s")


if __name__ == "__main__":
    main()
