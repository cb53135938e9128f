"""Each command that reads a record, as a whole process, at each size."""

from collections.abc import Iterator, Sequence

from benchmarks.harness import Bench, Cost, command, growth, race
from benchmarks.inputs import FILES

# A file that is not one of `FILES` is written by a line before.
_OF_EPISODES = (
    "check record.json",
    "summary record.json",
    "results record.json",
    "compare record.json",
    "list record.json --outcome ERROR",
    "export record.json -o out.json",
    "export record.json -o out.csv",
    "export record.json -o out.html",
    "export record.json -o out.zip",
    "verify out.zip",
    "verify ours.json",
    "merge ours.json theirs.json -o out.json",
    "seal ours.json -o out.json",
    "import sheet.csv -o new.json",
    "import log.json -o new.json",
    "lock plan.json -o locked.json",
    "schedule locked.json",
    "score queue audited.json",
)
_OF_REPLAYS = ("replay import blank.json replays.csv -o replayed.json", "summary replayed.json")


def _at_size(bench: Bench, line: str, size: int) -> str:
    return " ".join(
        bench.file(word, size) if word in FILES else f"{size}-{word}" if "." in word else word
        for word in line.split()
    )


def _costs(
    bench: Bench, lines: Sequence[str], sizes: Sequence[int]
) -> Iterator[tuple[str, list[Cost]]]:
    for line in lines:
        yield f"`{line}`", race(*(command(_at_size(bench, line, size)) for size in sizes))


def run(bench: Bench) -> None:
    growth("The command", bench.sizes, _costs(bench, _OF_EPISODES, bench.sizes))
    fewer = [size // 10 for size in bench.sizes]
    growth("Judged replays", fewer, _costs(bench, _OF_REPLAYS, fewer))
