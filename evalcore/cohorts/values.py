"""When two ids, hashes or group names are the same, and the several that one text may hold."""

import re
from collections.abc import Iterator, Sequence
from string import punctuation, whitespace
from unicodedata import normalize

SAYS_NOTHING = frozenset({"", "na", "#na", "nan", "none", "null", "unknown"})
"""As keys."""
SHA256 = re.compile(r"(?<![0-9a-fA-F])[0-9a-fA-F]{64}(?![0-9a-fA-F])")

_ASCII_NOISE = (whitespace + re.sub("[+#]", "", punctuation)).encode()
# Accents, marks of no width, and the dashes, quotes and stops of other scripts.
_OTHER_NOISE = re.compile(r"[\s\xad\xb7\u0300-\u036f\u200b-\u2027\u2212\u3001\u3002\u30fb\ufeff]+")
_SEPARATORS = ",;|\n\r\t，；、"
_SEPARATOR = re.compile(f"[{_SEPARATORS}]|['\"] ['\"]")
_JOINERS = ("/", "+", "&", " and ")
_JOINER = re.compile("|".join(map(re.escape, _JOINERS)))
_NUMBER = re.compile(r"\d+")


def keys_of(texts: Sequence[str]) -> list[str]:
    """The texts without case, accents, spacing and punctuation. One call for many is faster.

    >>> keys_of(["Küche_A", "ＬＡＢ 2", "SHA256:AB"])
    ['kuchea', 'lab2', 'ab']
    """
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join(text.replace("\0", "") for text in texts)
    if not joined.isascii():
        joined = _OTHER_NOISE.sub("", normalize("NFKD", joined).casefold())
    folded = joined.encode(errors="replace").lower()
    if b":" in folded:
        folded = folded.replace(b"sha256:", b"")
    return folded.translate(None, _ASCII_NOISE).decode().split("\0") if texts else []


def is_hex(key: str) -> bool:
    """Whether a key has only hexadecimal digits."""
    return not key.encode().translate(None, b"0123456789abcdef")


def same_numbers(one: str, other: str) -> bool:
    """Whether two texts with one key are the same, since a mark between digits does count.

    >>> same_numbers("t1-12", "T1_12"), same_numbers("t1-12", "t11-2")
    (True, False)
    """
    if one == other:
        return True
    texts = [normalize("NFKC", text).lower().replace("sha256:", "") for text in (one, other)]
    spaced = [_NUMBER.findall(text) for text in texts]
    closed = [_NUMBER.findall(_OTHER_NOISE.sub("", text)) for text in texts]
    return spaced[0] == spaced[1] or closed[0] == closed[1]


def listed_in(text: str) -> list[str]:
    """The values that a text lists, or itself.

    >>> listed_in("Red cups,Bowls"), listed_in("cup-1 cup-2"), listed_in("Bay 2")
    (['Red cups', 'Bowls'], ['cup-1', 'cup-2'], ['Bay 2'])
    """
    pieces, words = _SEPARATOR.split(text), text.split()
    slugs = len(pieces) == 1 and all("_" in word or "-" in word for word in words)
    return words if slugs else pieces


def pieces_of(kind: str, texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each text of a listing that may hold several values, with each of them."""
    joined = "".join(texts)
    # In an id these are a part of it, as in `train/7`.
    joins = kind != "episode" and any(map(joined.__contains__, _JOINERS))
    slugs = " " in joined and ("_" in joined or "-" in joined)
    if joins or slugs or any(map(joined.__contains__, _SEPARATORS + "'\"")):
        for text in texts:
            pieces = listed_in(text)
            if joins:
                pieces += [part for piece in pieces for part in _JOINER.split(piece)]
            yield from ((text, piece) for piece in pieces if piece != text)
