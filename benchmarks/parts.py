"""Time evalcore beside its peers, and print Markdown tables. docs/speed.md has the method."""

import os
import platform
import secrets
import traceback
from argparse import ArgumentParser
from contextlib import chdir
from importlib import import_module
from time import perf_counter

from benchmarks.harness import Bench
from web.bundle.workspace import scratch

USUAL = (
    *("startup", "peers", "report", "commands", "library"),
    *("page", "edits", "press", "evidence", "contamination"),
)
ON_REQUEST = ("kills", "gigabytes")


def main() -> int:
    """Run each part in a folder of invented files. Exit 1 if a part broke or a result was wrong."""
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parts_help = f"{', '.join(USUAL)}; and only when named: {', '.join(ON_REQUEST)}"
    parser.add_argument("parts", nargs="*", metavar="PART", default=USUAL, help=parts_help)
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(10**9), help="to repeat a run"
    )
    parser.add_argument("--most", type=int, default=100_000, help="episodes of the largest record")
    args = parser.parse_args()
    if unknown := set(args.parts) - {*USUAL, *ON_REQUEST}:
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Seed {args.seed}. Python {platform.python_version()} on {machine}.\n")
    broken, start = [], perf_counter()
    with scratch() as folder, chdir(folder):
        bench = Bench(args.seed, args.most)
        for name in args.parts:
            began = perf_counter()
            try:
                import_module(f"benchmarks.{name}").run(bench)
            except Exception:
                traceback.print_exc()
                broken.append(name)
            print(f"<!-- {name}: {perf_counter() - began:.0f} s -->\n", flush=True)
    print(f"The run took {(perf_counter() - start) / 60:.1f} minutes.")
    if broken:
        print(f"These parts broke: {', '.join(broken)}.")
    return bool(broken)


if __name__ == "__main__":
    raise SystemExit(main())
