"""Write the single-file page, or open it in the browser."""

from argparse import ArgumentParser, Namespace
from importlib.resources import files
from pathlib import Path

from evalcore.errors import InputError
from evalcore.files import write_bytes
from evalcore.i18n import _


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="PATH", help="where to write it, instead of opening it"
    )


def built_page() -> bytes:
    """The page that this installation carries."""
    page = files("evalcore") / "page.html"
    if not page.is_file():
        raise InputError(_("This checkout has no page yet. Run `python build.py` first."))
    return page.read_bytes()


def run(args: Namespace) -> int:
    if args.output:
        write_bytes(args.output, built_page())
        return 0
    import webbrowser

    # Always the same place, because Firefox keeps drafts by the file's path. Not a hidden
    # folder, which sandboxed browsers may not read.
    path = Path.home() / "evalcore" / "evalcore.html"
    try:
        path.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent}: {error.strerror}") from None
    write_bytes(path, built_page())
    print(path)
    webbrowser.open(path.as_uri())
    return 0
