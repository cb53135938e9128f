"""Build dist/evalcore.html and open it. Needs only Python and Node; installs the rest itself."""

import argparse
import subprocess
import sys
import webbrowser
from pathlib import Path

from web.bundle import environment


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=environment.PAGE, metavar="PATH")
    parser.add_argument("--no-open", action="store_true", help="do not open the page")
    parser.add_argument("--test", action="store_true", help="build, then run every test")
    parser.add_argument("--lock", action="store_true", help="only rewrite the files in locks/")
    options = parser.parse_args()
    page = options.output.resolve()

    environment.install("test" if options.test or options.lock else "build")
    if options.lock:
        environment.write_locks()
        return
    environment.run("web.bundle", page)
    if options.test:
        environment.run("web.bundle.browsers")
        environment.run("pytest", "--numprocesses=auto", EVALCORE_PAGE=str(page))
    elif not options.no_open:
        webbrowser.open(page.as_uri())


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("evalcore needs Python 3.11 or later.")
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)  # The step that failed has said why.
