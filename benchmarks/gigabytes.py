"""The work on evidence, with as much video as a day at the cell brings."""

from benchmarks.evidence import videos
from benchmarks.harness import Bench


def run(bench: Bench) -> None:
    videos(bench, 4)
