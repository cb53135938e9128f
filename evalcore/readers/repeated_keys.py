"""A key that JSON gives twice. Parsers keep the last, so the first would be lost in silence."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.record.operation import Path
from evalcore.record.validation import pointer

MOST_BYTES = 1_000_000
"""Only a person writes a key twice, and looking takes longer than reading the file."""


def _repeated(value: Any, path: Path) -> Iterator[Path]:
    if isinstance(value, tuple):
        yield from (
            (*path, key) for key, times in Counter(k for k, _v in value).items() if times > 1
        )
    if isinstance(value, (tuple, list)):
        for step, inner in value if isinstance(value, tuple) else enumerate(value):
            yield from _repeated(inner, (*path, step))


def refuse_repeated_keys(utf8: bytes) -> None:
    """Refuse valid JSON in which an object has a key twice."""
    repeats: list[bool] = []
    if len(utf8) <= MOST_BYTES:
        json.loads(utf8, object_pairs_hook=lambda p: repeats.append(len(dict(p)) < len(p)))
    if any(repeats):
        path = next(_repeated(json.loads(utf8, object_pairs_hook=tuple), ()))
        raise InputError(_("%(path)s: This key is given twice. Keep one.", path=pointer(path)))
