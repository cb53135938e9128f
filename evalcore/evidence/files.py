"""A file in the folder that the user chose, known by its path and never by its content."""

import re
from typing import NamedTuple
from unicodedata import normalize

from evalcore.record import Evidence

_ENDINGS = {
    "video": "mp4 m4v mov webm mkv avi mts mpg mpeg ogv wmv",
    "telemetry": "csv tsv jsonl ndjson mcap bag db3 parquet h5 hdf5 npz rrd",
    "image": "jpg jpeg png gif webp heic",
    "log": "log txt json",
}
_KINDS = {ending: kind for kind, endings in _ENDINGS.items() for ending in endings.split()}
_CLUTTER = re.compile(r"^\.|^(thumbs\.db|desktop\.ini|__macosx)$", re.IGNORECASE)


class EvidenceFile(NamedTuple):
    """`path` has forward slashes, and starts with the chosen folder's own name."""

    path: str
    size: int
    modified: float | None = None
    """In seconds since 1970."""

    @property
    def ending(self) -> str:
        """What follows the last dot, in lower case."""
        return self.path.rpartition(".")[2].lower()

    @property
    def kind(self) -> str | None:
        """Video, telemetry, image or log, as far as the ending tells."""
        return _KINDS.get(self.ending)

    def as_evidence(self, sha256: str) -> Evidence:
        """The entry that an episode keeps of this file."""
        return Evidence(uri=self.path, sha256=sha256, bytes=self.size, kind=self.kind)


def is_clutter(name: str) -> bool:
    """Whether a file or folder is hidden, or one that a system leaves behind."""
    return bool(_CLUTTER.search(name))


def steps_of(path: str) -> tuple[str, ...]:
    r"""The names along a path or address, as any system spells it.

    >>> steps_of(r".\videos\e1.mp4")
    ('videos', 'e1.mp4')
    """
    steps = normalize("NFC", path.strip()).replace("\\", "/").split("/")
    return tuple(step for step in steps if step not in ("", "."))


def same_ending(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether one path is the other, seen from a folder further up."""
    return one[-len(other) :] == other[-len(one) :]
