"""The Python API, in a process that is already running."""

from collections.abc import Callable, Iterator
from itertools import count

import evalcore
from benchmarks.harness import Bench, Cost, call, growth, race
from evalcore import Episode, Ledger, Record, Stamp

_STAMP = Stamp("harness", None)
_IDS = (f"added-{number}" for number in count())
_ON_RECORDS: dict[str, Callable[[Record], object]] = {
    "`check`": lambda record: evalcore.check(record).findings,
    "`summarize`": evalcore.summarize,
    "`save` as JSON": lambda record: evalcore.save(record, "out.json"),
    "`save` as CSV": lambda record: evalcore.save(record, "out.csv"),
    "`save` as a report": lambda record: evalcore.save(record, "out.html"),
}


def _add(ledger: Ledger) -> None:
    ledger.add(Episode(id=next(_IDS), outcome="SUCCESS"), _STAMP)


def _costs(bench: Bench) -> Iterator[tuple[str, list[Cost]]]:
    for kind in ("record.json", "episodes.csv", "log.json"):
        files = [bench.file(kind, size) for size in bench.sizes]
        yield f"`load` of {kind}", race(*(call(evalcore.load, file) for file in files))
    records = [evalcore.load(bench.file("record.json", size)) for size in bench.sizes]
    for name, function in _ON_RECORDS.items():
        yield name, race(*(call(function, record) for record in records))
    ledgers = list(map(Ledger, records))
    yield "`Ledger.add`, the first", [call(_add, ledger)() for ledger in ledgers]
    yield "`Ledger.add`", race(*(call(_add, ledger) for ledger in ledgers))


def run(bench: Bench) -> None:
    growth("The Python API", bench.sizes, _costs(bench))
