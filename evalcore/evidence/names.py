"""What a file's path tells: words that may be ids, a trial number, a camera and a time."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple
from unicodedata import normalize

from evalcore.cell.codes import SHAPE

_WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_STAMP = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?([01]\d)[-_.]?([0-3]\d)"
    r"(?:(?:\D| at )?([0-2]\d)[-_.:h]?([0-5]\d)[-_.:m]?([0-5]\d)(?:[.,]?\d{3,6})?)?(?!\d)"
)
_CAMERA = re.compile(
    r"(?<![^\W\d_])(?:cam(?:era)?[-_ ]?\d*|wrist|front|top|side|left|right|overhead)(?![^\W\d_])"
)
_CODE = re.compile(rf"(?<![^\W_]){SHAPE}(?![^\W_])", re.IGNORECASE)
_TRIAL_WORDS = "trial|episode|ep|rollout|attempt|take|versuch|ensayo|prueba|intento|episodio"
_TRIAL = re.compile(rf"(?:(?<![^\W\d_])(?:{_TRIAL_WORDS})|第|試驗|回合|#)[-_ #]*(\d{{1,9}})(?!\d)")
_LONGEST_ID = 8


class Number(NamedTuple):
    """`labelled`: the name calls it a trial's number, so it is no camera's own counter."""

    value: int
    labelled: bool


def _folded(text: str) -> str:
    return normalize("NFKC", text).casefold()


def _spelt(word: str) -> str:
    return " ".join(token.lstrip("0") or "0" for token in _TOKEN.findall(word))


def key_of(name: str) -> str:
    """A name without its case, separators and leading zeros.

    >>> key_of("EP-007") == key_of("ep7")
    True
    """
    return _spelt(_folded(name))


class Clues:
    """The clues in one path."""

    def __init__(self, path: str) -> None:
        folder, _slash, name = _folded(path).rpartition("/")
        self._stem = name.rpartition(".")[0] or name
        self._folder = folder
        self.camera = tuple(_CAMERA.findall(f"{folder}/{self._stem}"))

    def phrases(self) -> Iterator[str]:
        """The key of each run of whole words within one folder's name or the file's."""
        for step in (self._stem, *self._folder.split("/")):
            words = [_spelt(word) for word in _WORD.findall(step)]
            for start in range(len(words)):
                for end in range(start + 1, min(start + _LONGEST_ID, len(words)) + 1):
                    yield " ".join(words[start:end])

    @property
    def number(self) -> Number | None:
        """The one number that could be the trial's. A blind code's digits are none.

        >>> Clues("run2/cam1_trial_07_20270102.mp4").number, Clues("GOPR0412.MP4").number
        (Number(value=7, labelled=True), Number(value=412, labelled=False))
        """
        stem = _CODE.sub(" ", _STAMP.sub(" ", self._stem))
        if labelled := _TRIAL.findall(stem) or _TRIAL.findall(_STAMP.sub(" ", self._folder)):
            return Number(int(labelled[-1]), len(set(map(int, labelled))) == 1)
        rest = _CAMERA.sub(" ", stem).strip("-_ ")
        digits = re.findall(r"\d+", rest)
        if len(digits) != 1 or len(digits[0]) > 9:
            return None
        return Number(int(digits[0]), rest == digits[0] and len(rest) <= 3)

    @property
    def time(self) -> float | None:
        """The time in the name, in seconds on the camera's own clock."""
        stamp = _STAMP.search(self._stem)
        if not (stamp and stamp[4]):
            return None
        year, month, day, hour, minute, second = map(int, stamp.groups())
        try:
            return datetime(year, month, day, hour, minute, second, tzinfo=UTC).timestamp()
        except ValueError:
            return None

    @property
    def series(self) -> tuple[str, ...]:
        """What the files of one camera have in common."""
        return (re.sub(r"\d+", "", self._folder), *self.camera)
