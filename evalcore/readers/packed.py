"""Compressed files, opened only as far as the limit on their unpacked size."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from gzip import GzipFile
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from evalcore.errors import EvalcoreError, InputError
from evalcore.i18n import _
from evalcore.limits import MAX_FILE_BYTES


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except EvalcoreError:
        raise
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        message = _("The compressed file is cut off or damaged: %(detail)s.", detail=error)
        raise InputError(message) from None


def _refuse_large(size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 2**20
        raise InputError(_("Unpacked, this is over the limit of %(limit)s MB.", limit=limit))


def gunzip(data: bytes) -> bytes:
    """The content of a gzip file."""
    with _unpacking(), GzipFile(fileobj=BytesIO(data)) as file:
        # Measured first, so that a refusal takes no memory.
        _refuse_large(file.seek(MAX_FILE_BYTES + 1))
        file.rewind()
        return file.read()


def zip_names(data: bytes) -> list[str]:
    """The names of the files in a zip."""
    with _unpacking(), ZipFile(BytesIO(data)) as archive:
        return archive.namelist()


def zip_members(data: bytes) -> Iterator[bytes]:
    """The content of each file in a zip, checked against its stated size and checksum."""
    with _unpacking(), ZipFile(BytesIO(data)) as archive:
        _refuse_large(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            with archive.open(member) as file:
                yield file.read(member.file_size + 1)
