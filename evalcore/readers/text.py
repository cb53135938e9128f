"""Bytes as text, in the encodings that Notepad and spreadsheets save."""

from evalcore.errors import InputError
from evalcore.i18n import _

_ENCODINGS = ["cp1252", "cp950", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16, Big5 or Windows-1252, or in the encoding given.

    >>> decode("成功".encode("utf-16")), decode("sí".encode("utf-8-sig"))
    ('成功', 'sí')
    """
    try:
        # UTF-16 with no byte order mark would pass for UTF-8.
        if encoding or b"\0" not in data[:4]:
            return data.decode(encoding or "utf-8-sig").removeprefix("\ufeff")
    except (ValueError, LookupError) as error:
        if encoding or data.startswith(b"\xef\xbb\xbf") or "end of data" in str(error):
            raise InputError(
                _("The text is cut off or damaged: %(detail)s.", detail=error)
            ) from None
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if best is None:
        raise InputError(_("This is not text in a known encoding. Save it as UTF-8."))
    return str(best)
