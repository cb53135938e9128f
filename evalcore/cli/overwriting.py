"""Files that an output must not replace, since nothing could make them again."""

from __future__ import annotations

import re
from argparse import Namespace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from evalcore.errors import EvalcoreError, RefusedError
from evalcore.files import read_bytes
from evalcore.i18n import _

if TYPE_CHECKING:
    from evalcore.record import Record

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


def refuse_source(record: Record, output: str) -> None:
    """A sheet or a log is what the record's figures are checked against."""
    path = Path(output)
    namesakes = [source.sha256 for source in record.sources if source.name == path.name]
    if namesakes and path.is_file() and sha256(read_bytes(path)).hexdigest() in namesakes:
        message = _("%(name)s is a source of this record. Choose another name.", name=output)
        raise RefusedError(message)


def _record_at(output: str) -> Record | None:
    from evalcore.api import load

    try:
        return load(output) if Path(output).is_file() else None
    except EvalcoreError:
        return None


def _only_in(record: Record | None, other: Record | None) -> list[str]:
    """The kinds of the operations that `other` lacks, less those that a source can give again."""
    shared = {operation.hash for operation in other.history} if other else set()
    own = (op.kind for op in record.history if op.hash not in shared) if record else ()
    return [kind for kind in own if kind not in ("START", "IMPORT")]


def refuse_losing_work(output: str, record: Record | None = None) -> None:
    """Refuse to replace a history that `record` lacks, unless it is the same steps done again."""
    if not Path(output).is_file() or b'"history"' not in read_bytes(output):
        return
    there = _record_at(output)
    lost = _only_in(there, record)
    if "RECORD" in lost or lost not in ([], _only_in(record, there)):
        message = _(
            "%(name)s has recorded changes that would be lost: %(count)s. Choose another name.",
            name=output,
            count=len(lost),
        )
        raise RefusedError(message)


def refuse_other_copy(record: Record, args: Namespace) -> None:
    """The same for a command's record. One that is written over its own input loses nothing."""
    given = vars(args)
    inputs = filter(None, (given.get("file"), given.get("into"), *given.get("files", ())))
    if Path(args.output).resolve() not in {Path(name).resolve() for name in inputs}:
        refuse_losing_work(args.output, record)


def refuse_recorded_work(output: str) -> None:
    """Importing again may replace an earlier import, but not what people recorded."""
    if (record := _record_at(output)) is None:
        return
    edited = any(operation.kind not in ("START", "IMPORT") for operation in record.history)
    if edited or not (record.history or all(episode.sourceId for episode in record.episodes)):
        message = _(
            "%(name)s holds recorded work. Add --into %(name)s, or choose another name.",
            name=output,
        )
        raise RefusedError(message)
