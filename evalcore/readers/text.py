"""Bytes as text, in the encodings that Notepad and spreadsheets save."""

from codecs import BOM_UTF8, getincrementaldecoder
from contextlib import suppress

from evalcore.errors import InputError
from evalcore.i18n import _

_ENCODINGS = ["cp1252", "cp950", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def encoding_of(data: bytes, *, whole: bool = True) -> str:
    """The encoding of a file, or without `whole` of the file that `data` is the start of."""
    # Most files are UTF-8, and the library takes longer to import than they take to read.
    with suppress(UnicodeError):
        if b"\0" not in data[:4]:
            if not data.isascii() and not data.startswith(BOM_UTF8):
                getincrementaldecoder("utf-8")().decode(data)
            return "utf-8-sig"
    from charset_normalizer import from_bytes

    # Cut at a line's end, and for UTF-16 at an even length, so that no character is split.
    wide = b"\0" in data[:4]
    sample = data if whole else data[: len(data) & ~3] if wide else data[: data.rfind(b"\n") + 1]
    best = from_bytes(
        sample, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False
    ).best()
    if best is None:
        raise InputError(_("This is not text in a known encoding. Save it as UTF-8."))
    return best.encoding


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16, Big5 or Windows-1252, or in the encoding given.

    >>> decode("成功".encode("utf-16")), decode("sí".encode("utf-8-sig"))
    ('成功', 'sí')
    """
    encoding = encoding or encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (ValueError, LookupError) as error:
        raise InputError(_("The text is cut off or damaged: %(detail)s.", detail=error)) from None
