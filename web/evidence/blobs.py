"""Files of any size, read a few megabytes at a time."""

from contextlib import closing
from io import SEEK_CUR, SEEK_END, RawIOBase
from typing import Any

from js import browser
from pyodide.ffi import JsException

from evalcore.errors import InputError
from evalcore.i18n import _

PIECE = 8 * 2**20


class Reader:
    """A file from its start. Close it, as with `contextlib.closing`."""

    def __init__(self, blob: Any, name: str, size: int = PIECE) -> None:
        self._pieces, self._name = browser.evidence.reader(blob, size), name

    async def read(self) -> bytes:
        """The next piece, or no bytes at the end."""
        try:
            data: bytes = (await self._pieces.read()).to_bytes()
        except JsException:
            message = _(
                "%(name)s cannot be read. Is it a folder, or has it moved?", name=self._name
            )
            raise InputError(message) from None
        return data

    def close(self) -> None:
        """Stop reading."""
        self._pieces.close()


async def piece(blob: Any, name: str, start: int, size: int) -> bytes:
    """Some of a file's bytes."""
    with closing(Reader(blob.slice(start, start + size), name, size)) as reader:
        return await reader.read()


class Window(RawIOBase):
    """A file of which one stretch is in memory, for code that cannot wait for the browser."""

    def __init__(self, file: Any) -> None:
        self.size: int = file.size
        self.missed: int | None = None
        """The first place that was read outside the stretch, which gave no bytes."""
        self._file = file
        self._at, self._start, self._data = 0, 0, b""

    def holds(self, start: int, size: int) -> bool:
        """Whether these bytes can be read."""
        end = min(start + size, self.size)
        return self._start <= start and end <= self._start + len(self._data)

    async def move(self, start: int, size: int = PIECE) -> None:
        """Bring another stretch into memory."""
        self._data = await piece(self._file, self._file.name, start, size)
        self._start, self.missed = start, None

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        at = offset + {SEEK_CUR: self._at, SEEK_END: self.size}.get(whence, 0)
        if at < 0:
            raise OSError("before the start of the file")
        self._at = at
        return at

    def read(self, size: int = -1) -> bytes:
        size = self.size if size < 0 else size
        if not self.holds(self._at, size):
            self.missed = self._at if self.missed is None else self.missed
            return b""
        start = self._at - self._start
        data = self._data[start : start + size]
        self._at += len(data)
        return data
