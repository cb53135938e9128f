"""Which calls of a latency trace got no answer. The time that a call took to fail is no timing."""

import re
from collections.abc import Sequence
from itertools import compress, count

from evalcore.errors import InputError
from evalcore.evidence.series import Series, squashed
from evalcore.i18n import _
from evalcore.readers.cells import NO_VALUE
from evalcore.readers.words import meaning_of, value_key
from evalcore.record.validation import quoted

_FAULT = "err|error|exception|time?d?out|fail|failed|failure|dropped|cancell?ed|aborted"
# Headers, as `squashed` gives them.
_NOT_OF_CALLS = re.compile("task|episode|trial")
_FAULT_HEADER = re.compile(rf".*(?:{_FAULT})(?:s|no|code|msg|message|type|kind|reason|flag)?")
_FLAG_HEADER = re.compile(r"(?:is)?(?:ok|valid)|.*(?:success(?:ful)?|succeeded|completed)")
_STATUS_HEADER = re.compile(r"rc|http|.*(?:status|code|[狀状][態态]|estado)")
_RESULT_HEADER = re.compile(r".*(?:result|outcome|state)")
_SURELY_STATUS = re.compile(r"(?:call|request|response|http|g?rpc)?status(?:code)?")
# Cells, as `value_key` gives them.
_ANSWERED = re.compile(r"(?:statuscode)?ok|done|completed?|finished|answered|good|2\d\d(?: ?\D+)?")
_FAILED = re.compile(rf"{_FAULT}|[45]\d\d")
_NO_FAULT = frozenset({"ok", "no", "noerror", "nil", "[]", "success"})
_FAULT_CELL = re.compile(
    r"^ *(?:\w*(?:error|exception)|time[d _-]*out|failed|dropped|deadline.?exceeded) *(?::.*)?$",
    re.IGNORECASE | re.MULTILINE,
)
_NUMBER = re.compile(r"-?\d[\d.,e+-]*")


def _is_yes(key: str) -> bool:
    return bool(_ANSWERED.fullmatch(key)) or meaning_of("outcome", key) == "SUCCESS"


def _is_no(key: str) -> bool:
    return bool(_FAILED.fullmatch(key)) or meaning_of("outcome", key) in ("FAILURE", "TIMEOUT")


def _faults(header: str, keys: set[str]) -> set[str] | None:
    """Under `error` or `timed_out`, anything but "no". A measure or a setting is no fault."""
    numbers = set(filter(_NUMBER.fullmatch, keys)) - {"0", "1"}
    if numbers and ("out" in header or not all(n.lstrip("-").isdecimal() for n in numbers)):
        return None
    return keys - NO_VALUE - _NO_FAULT - {"0", "false", "f", "n", "nein", "否"}


def _statuses(header: str, keys: set[str]) -> set[str] | None:
    """Under `status` or `ok`, anything but "yes". `None` if the values do not tell."""
    if _RESULT_HEADER.fullmatch(header) and not any(map(str.isalpha, keys - NO_VALUE)):
        # Numbers here are the model's output, unless they are a flag.
        is_flag = keys <= {"0", "1"} and not header.endswith("state")
        return keys & {"0"} if is_flag else None
    answered = set(filter(_is_yes, keys))
    if _STATUS_HEADER.fullmatch(header) and keys & {"0", "1"}:
        # As a code, 0 is an answer unless others say so. As a flag, 1 is.
        if keys - NO_VALUE <= {"0", "1"} and "1" in keys and not header.endswith(("code", "rc")):
            return None
        answered = answered - {"1"} or keys & {"0"}
    if answered:
        return keys - answered
    # Where only failures are written down, a blank is an answer.
    return keys - NO_VALUE if any(map(_is_no, keys)) or keys <= NO_VALUE else None


def _failed_in(series: Series, name: str) -> set[int] | None:
    """The calls that a column shows as failed, or `None` if it is not about that."""
    header = squashed(name[-200:])
    if _FAULT_HEADER.fullmatch(header):
        judge = _faults
    elif any(kind.fullmatch(header) for kind in (_FLAG_HEADER, _STATUS_HEADER, _RESULT_HEADER)):
        judge = _statuses
    else:
        return None
    texts = series.texts(name)
    keys = {text: value_key(text) for text in dict.fromkeys(texts)}
    bad = judge(header, set(keys.values()))
    if bad is None and _SURELY_STATUS.fullmatch(header):
        at = next(compress(count(), texts))
        problem = _(
            "%(value)s does not say whether the call was answered. Write ok or error.",
            value=quoted(texts[at]),
        )
        raise InputError(f"{series.place(at, name)}: {problem}")
    return None if bad is None else {at for at, text in enumerate(texts) if keys[text] in bad}


def _named_faults(series: Series, name: str) -> set[int]:
    """The rows in which a column, whatever its header, says `timeout` or `error`."""
    cells = series.cells_of(name)
    texts = {cell for cell in cells if type(cell) is str and not cell[:1].isdigit()}
    bad = set(filter(_FAULT_CELL.match, texts))
    return (
        {at for at, cell in enumerate(cells) if type(cell) is str and cell in bad} if bad else set()
    )


def failed_calls(series: Series, timing: str, timings: Sequence[float | None]) -> set[int]:
    """The indexes of the calls that failed, or are not known to have been answered."""
    failed, told = set[int](), False
    for name in series.names:
        if name != timing and not _NOT_OF_CALLS.search(squashed(name)):
            found = _failed_in(series, name)
            told |= found is not None
            failed |= _named_faults(series, name) if found is None else found
    if not told and 0 in timings:
        # Loggers write 0 for a call that never came back.
        failed.update(at for at, value in enumerate(timings) if value == 0)
    return failed
