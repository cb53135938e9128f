"""The canonical form that hashes are taken over.

It is JSON in UTF-8 with keys sorted by code point, no spaces, and only the escapes that JSON
requires. A whole number has no fraction, so a tool that saves 60.0 as 60 changes no hash; any
other number is in its shortest form that reads back the same, as Python writes it.
"""

import json
import re
from hashlib import sha256
from typing import Any

from evalcore.record import Episode, Operation

_encode = json.JSONEncoder(
    ensure_ascii=False, sort_keys=True, separators=(",", ":"), check_circular=False, default=vars
).encode
_MAY_BE_WHOLE = re.compile(r"\.0\b")


def _number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


_decode = json.JSONDecoder(parse_float=_number).decode


def canonical(value: Any) -> bytes:
    """The canonical bytes of JSON values and models.

    >>> canonical({"b": 60.0, "a": [1.5, "é"]}).decode()
    '{"a":[1.5,"é"],"b":60}'
    """
    text = _encode(value)
    if "e+" in text or _MAY_BE_WHOLE.search(text):
        text = _encode(_decode(text))
    return text.encode()


def hash_of(value: Any) -> str:
    """The SHA-256 of a value's canonical form, in hex."""
    return sha256(canonical(value)).hexdigest()


def digest(episode: Episode | dict[str, Any]) -> str:
    """The 128 bits that stand for an episode in the operation that brought it in."""
    return hash_of(episode)[:32]


def operation_hash(operation: Operation) -> str:
    """The hash of an operation as it is stored, less its own `hash`."""
    return hash_of({name: value for name, value in vars(operation).items() if name != "hash"})


def fingerprint(full_hash: str) -> str:
    """The start of a hash, short enough to write down.

    >>> fingerprint("0123456789abcdef0123456789abcdef")
    '0123-4567-89AB-CDEF-0123'
    """
    return "-".join(full_hash[at : at + 4] for at in range(0, 20, 4)).upper()
