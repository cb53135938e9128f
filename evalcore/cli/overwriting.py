"""Files that an output must not replace, since nothing could make them again."""

import re
from argparse import Namespace
from pathlib import Path

from evalcore.errors import EvalcoreError, RefusedError
from evalcore.i18n import _

_KEY = re.compile(rb'"format"\s*:\s*"evalcore-key/')
_HEAD = 4096


def _is_key(path: Path) -> bool:
    """A key, or the list for the launcher that stands beside it."""
    beside = path.with_suffix(".json")
    if path.suffix.lower() not in (".json", ".csv") or not beside.is_file():
        return False
    with beside.open("rb") as file:
        return bool(_KEY.search(file.read(_HEAD)))


def refuse_key(output: str) -> None:
    """Without its key, a blind record can never be unblinded."""
    if Path(output).is_file() and _is_key(Path(output)):
        raise RefusedError(_("%(name)s is a blinding key. Choose another name.", name=output))


def refuse_source(path: str, args: Namespace) -> None:
    """A sheet or a log is what the record's figures are checked against."""
    output = getattr(args, "output", None)
    if output and Path(output).exists() and Path(output).samefile(path):
        raise RefusedError(_("%(name)s is the file being read. Choose another name.", name=output))


def refuse_recorded_work(output: str) -> None:
    """Importing again may replace an earlier import, but not what people recorded."""
    from evalcore.api import load

    try:
        history = load(output).history if Path(output).is_file() else ()
    except EvalcoreError:
        return
    if any(operation.kind not in ("START", "IMPORT") for operation in history):
        message = _(
            "%(name)s holds recorded work. Add --into %(name)s, or choose another name.",
            name=output,
        )
        raise RefusedError(message)
