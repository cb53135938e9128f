"""What every part shares: invented files, stopwatches, taking turns, and Markdown tables."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from typing import NamedTuple

from benchmarks.inputs import FILES
from web.bundle import page

_STOPWATCH = Path(__file__).with_name("stopwatch.py")
_MOST_ROUNDS = 5


class Cost(NamedTuple):
    """What some work took. Only a process has a peak and prints."""

    seconds: float
    megabytes: float = 0
    printed: str = ""


Work = Callable[[], Cost]
Row = Sequence[str]
Race = tuple[str, str, Sequence[Cost]]
"""The work, the peer's name, and our cost and the peer's."""


@dataclass
class Bench:
    """One run. Its files are in the current folder, and each is made once."""

    seed: int
    most: int

    @property
    def sizes(self) -> tuple[int, int, int]:
        """A day's episodes, and two sizes of which one is ten times the other."""
        return 100, self.most // 10, self.most

    @cached_property
    def page(self) -> Path:
        """The page, built from the source as it stands."""
        path = Path("evalcore.html").resolve()
        path.write_bytes(page.build())
        return path

    def file(self, kind: str, size: int) -> str:
        """The name of an invented file of a kind in `inputs.FILES`."""
        path = Path(f"{size}-{kind}")
        if not path.exists():
            path.write_bytes(FILES[kind](size, self.seed))
        return path.name


def process(*command: str, codes: Sequence[int] = (0,)) -> Work:
    """A program from its start to its exit, which must be with one of `codes`."""

    def work() -> Cost:
        watched = [sys.executable, "-S", str(_STOPWATCH), *command]
        done = subprocess.run(watched, capture_output=True, encoding="utf-8", check=True)
        code, seconds, megabytes = done.stderr.split()[-3:]
        if int(code) not in codes or "Traceback" in done.stderr:
            raise RuntimeError(f"{command} failed: {done.stdout[-500:]}{done.stderr}")
        return Cost(float(seconds), float(megabytes), done.stdout)

    return work


def python(*arguments: str) -> Work:
    """A fresh interpreter."""
    return process(sys.executable, *arguments)


def command(line: str) -> Work:
    """One of ours. Those that judge a file may exit with 1."""
    judges = line.startswith(("check", "contamination"))
    run = process(sys.executable, "-m", "evalcore", *line.split(), codes=(0, int(judges)))
    rest, _flag, output = line.partition(" -o ")

    def work() -> Cost:
        # An earlier round's output would be read first, to see whether it may be replaced.
        if output and output.split()[0] not in rest.split():
            Path(output.split()[0]).unlink(missing_ok=True)
        return run()

    return work


def call(function: Callable[..., object], *arguments: object) -> Work:
    """A function, in this process."""

    def work() -> Cost:
        start = perf_counter()
        function(*arguments)
        return Cost(perf_counter() - start)

    return work


def race(*works: Work, patience_s: float = 3) -> list[Cost]:
    """The best round of each. They take turns, so that other load falls on all alike.

    There are at least two rounds, because the first may have to fill a cache.
    """
    rounds: list[list[Cost]] = []
    start = perf_counter()
    while len(rounds) < 2 or (len(rounds) < _MOST_ROUNDS and perf_counter() - start < patience_s):
        rounds.append([work() for work in works])
    return [min(costs) for costs in zip(*rounds, strict=True)]


def duration(seconds: float) -> str:
    """Two or three digits, with their unit."""
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.{1 + (seconds < 1e-3)}f} ms"


def memory(megabytes: float) -> str:
    """A peak, where one was measured."""
    return f"{megabytes:.0f} MB" if megabytes else "–"


def ratio(one: float, other: float) -> str:
    """How many times `other` goes into `one`."""
    return f"{one / other:.1f}×" if other else "–"


def table(title: str, headers: Row, rows: Iterable[Row]) -> None:
    """Print a table, each row as soon as it is measured."""
    print(f"### {title}\n\n| {' | '.join(headers)} |\n{'|---' * len(headers)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def beside(title: str, races: Iterable[Race]) -> None:
    """A table of races."""
    headers = ("Work", "Peer", "evalcore", "The peer", "Faster by", "Our peak", "Its peak")
    rows = (
        [
            *(work, name, duration(ours.seconds), duration(peer.seconds)),
            *(ratio(peer.seconds, ours.seconds), memory(ours.megabytes), memory(peer.megabytes)),
        ]
        for work, name, (ours, peer) in races
    )
    table(title, headers, rows)


def growth(title: str, sizes: Sequence[int], works: Iterable[tuple[str, Sequence[Cost]]]) -> None:
    """A table of some work at each size. Growth is the last size ÷ the one before."""
    headers = ("Work", *(f"{size:,}" for size in sizes), "Growth", "Peak", "Its growth")
    rows = (
        [
            work,
            *(duration(cost.seconds) for cost in costs),
            ratio(costs[-1].seconds, costs[-2].seconds),
            memory(costs[-1].megabytes),
            ratio(costs[-1].megabytes, costs[-2].megabytes),
        ]
        for work, costs in works
    )
    table(title, headers, rows)


def spread(title: str, sizes: Sequence[int], times: dict[str, list[list[float]]]) -> None:
    """A table of each action's times at each size, and the last size ÷ the first."""

    def rows() -> Iterator[Row]:
        for name, by_size in times.items():
            cells = [name]
            for statistic in (median, lambda some: quantiles(some, n=20, method="inclusive")[-1]):
                values = list(map(statistic, by_size))
                cells += [*map(duration, values), ratio(values[-1], values[0])]
            yield [*cells, duration(max(by_size[-1]))]

    headers = ["Action"]
    for name in ("Median", "p95"):
        headers += [*(f"{name}, {size:,}" for size in sizes), "Ratio"]
    table(title, [*headers, "Slowest"], rows())
