"""The `evalcore` command.

Each module in `commands/` is one command: its docstring is the help, `configure(parser)` adds
its arguments, and `run(args)` returns the exit code. Only the one that was asked for is imported.
"""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from evalcore.cli.overwriting import refuse_key
from evalcore.errors import EvalcoreError
from evalcore.i18n import LANGUAGES, language


def _parser(asked: str) -> ArgumentParser:
    parser = ArgumentParser(
        prog="evalcore",
        description="Record and check robot policy evaluations, offline.",
        epilog="Exit codes: 0 done, 1 a check did not pass, 2 unreadable input or a wrong call.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    names = sorted(path.stem for path in (Path(__file__).parent / "commands").glob("[a-z]*.py"))
    for name in [asked] if asked in names else names:
        module = import_module(f"evalcore.cli.commands.{name}")
        text = module.__doc__ or ""
        command = commands.add_parser(
            name,
            help=text.partition("\n")[0],
            description=text,
            formatter_class=RawDescriptionHelpFormatter,
        )
        module.configure(command)
        command.add_argument("--lang", choices=LANGUAGES, default="en", help="language of messages")
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and give its exit code."""
    if argv is None:
        argv = sys.argv[1:]
        # A command builds one large record, and then exits: collecting would find nothing.
        gc.disable()
        atexit.register(gc.freeze)
        # pydantic would search every installed package for plugins, and show them the record.
        os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    args = _parser(argv[0] if argv else "").parse_args(argv)
    previous = language.set(args.lang)
    try:
        refuse_key(getattr(args, "output", None) or "")
        code: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (EvalcoreError, OSError) as error:
        from evalcore.cli.output import warn

        warn(f"evalcore: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        language.reset(previous)
    return code
