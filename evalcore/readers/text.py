"""Bytes as text, in the encodings that Notepad and spreadsheets save."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, getincrementaldecoder
from contextlib import suppress
from itertools import islice

from evalcore.errors import InputError
from evalcore.i18n import _

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_WORDS = re.compile(rb"[^\0-?]+")
# Words of two or more common characters. Read as Windows-1252, every other letter is a symbol.
_COMMON_BIG5 = re.compile(rb"(?:(?:[\xa4-\xc6][@-~\xa1-\xfe]){2,}(?: |$))+")


def _sample(data: bytes, whole: bool) -> tuple[bytes, list[str]]:
    """What tells the encodings apart. A whole sheet, being mostly digits, misleads the library."""
    if b"\0" in data[:4] or data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return data[: len(data) & ~1], _WIDE
    words = (word[0] for word in _WORDS.finditer(data if whole else data[: data.rfind(b"\n")]))
    sample = b" ".join(islice((word for word in words if not word.isascii()), 1000))
    if _COMMON_BIG5.fullmatch(sample):
        return sample, ["cp950"]
    return sample, ["cp1252", "cp950"] if re.search(rb"[\x80-\xff]{2}", sample) else ["cp1252"]


def encoding_of(data: bytes, *, whole: bool = True) -> str:
    """The encoding of a file, or without `whole` of the file that `data` is the start of."""
    # Most files are UTF-8, and the library takes longer to import than they take to read.
    with suppress(UnicodeError):
        if b"\0" not in data[:4]:
            if not data.isascii() and not data.startswith(BOM_UTF8):
                # UTF-8 that is cut off inside a character is still UTF-8.
                getincrementaldecoder("utf-8")().decode(data, whole and data[:-3].isascii())
            return "utf-8-sig"
    from charset_normalizer import from_bytes

    sample, candidates = _sample(data, whole)
    best = from_bytes(
        sample, cp_isolation=candidates, threshold=99, preemptive_behaviour=False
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
