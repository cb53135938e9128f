"""Reading and writing files on disk. Only this module and the command line touch them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]


def refuse_large(name: PathLike, size: int) -> None:
    """Refuse a file that is past the limit, before reading it."""
    if size > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 2**20
        raise InputError(_("%(name)s is over the limit of %(limit)s MB.", name=name, limit=limit))


def read_bytes(path: PathLike) -> bytes:
    """A file's content."""
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            refuse_large(path, size)
            # A pipe has no size until it is read.
            data = file.read() if size else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    refuse_large(path, len(data))
    return data


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file to write that takes the place of `path` only once it is whole and on disk."""
    target = Path(path).resolve()
    draft = target.with_name(f".evalcore-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not target.is_file():
            raise InputError(_("%(name)s is not a regular file.", name=path))
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_bytes(path: PathLike, data: bytes) -> None:
    """Write a file atomically."""
    with replacing(path) as file:
        file.write(data)
