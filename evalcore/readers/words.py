"""The words that people type for an outcome, a recovery path, a safety verdict or a flag."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from evalcore.i18n import LANGUAGES, N_, gettext, language
from evalcore.readers.cells import plain
from evalcore.readers.headers import column_fields, key_of

_YES = "1 y yes true ✓ ✔ ✅ ☑ √ 是 ja j wahr si verdadero"
_NO = "0 n no false f ✗ ✘ ❌ × ✕ 否 nein falsch falso"
_UNKNOWN = "na nan null ? unknown tbd pending"
_SPELLINGS = {
    "outcome": {
        "SUCCESS": f"{_YES} ok pass passed succeeded successful 成功 通過 exito exitoso "
        "erfolg erfolgreich bestanden",
        "FAILURE": f"{_NO} fail failed unsuccessful nok ng 失敗 失败 fallo fallido fracaso "
        "fehlschlag fehlgeschlagen misserfolg nichtbestanden",
        "TIMEOUT": "timeout 逾時 超時 超时 tiempoagotado zeituberschreitung",
        "OPERATOR_ASSIST": "helped assisted assist intervention humanassist 人工協助 人工介入",
        "SAFETY_STOP": "estop emergencystop 急停 安全停止 nothalt",
        "ERROR": "錯誤",
        "ABORTED": "abort cancelled canceled gaveup 中止 放棄 cancelado abgebrochen",
        "NOT_RECORDED": _UNKNOWN,
    },
    "recoveryPath": {
        "NONE": "clean 無",
        "RETRY": "retried 重試",
        "HUMAN_ASSIST": "helped assisted human operator operatorassist",
        "UNKNOWN": _UNKNOWN,
    },
    "safety": {
        "NO_VIOLATION_OBSERVED": "noviolation safe ok",
        "VIOLATION_OBSERVED": "violation violated unsafe",
        "NOT_ASSESSED": _UNKNOWN,
    },
    "mode": {"SIMULATION": "sim simulated", "REAL_WORLD": "real"},
}
FLAGS = {"true": N_("Yes"), "false": N_("No"), "unknown": N_("Not known")}
_FLAG_SPELLINGS = {
    "true": f"{_YES} t success pass passed",
    "false": f"{_NO} failure fail failed",
    "unknown": _UNKNOWN,
}


def value_key(text: str) -> str:
    """A value as it is looked up. A number keeps its sign and point, so -1 and 0.1 are not 1.

    >>> value_key(" Timed out. "), value_key("1,0"), value_key("0.01"), value_key("✔️")
    ('timedout', '1', '0.01', '✔')
    """
    text = plain(text).replace("\ufe0f", "")
    if any(map(str.isdigit, text)):
        head, _mark, tail = text.replace(",", ".").partition(".")
        return head if head.isdigit() and not tail.strip("0") else text
    # "ok?" is not "ok".
    return (text if "?" in text else key_of(text)) or text


def choices_of(field: str) -> dict[str, str]:
    """What a value can mean for a field, each with people's word for it. Empty for free text."""
    facts = column_fields()[field]
    return FLAGS if facts.shape == "flag" else dict(facts.choices)


def is_yes_or_no(text: str) -> bool:
    """Whether a value only answers its header, and says nothing by itself."""
    return value_key(text) in f"{_YES} {_NO}".split()


@cache
def _meanings(field: str) -> dict[str, str]:
    choices = choices_of(field)
    spellings = _FLAG_SPELLINGS if choices is FLAGS else _SPELLINGS.get(field, {})
    known = {key: value for value, keys in spellings.items() for key in keys.split()}
    return known | {
        key_of(text): value for value, word in choices.items() for text in (value, word)
    }


def _translations(word: str) -> Iterator[str]:
    for code in LANGUAGES:
        token = language.set(code)
        try:
            # A checkout has no catalogs until it is built.
            with suppress(FileNotFoundError):
                yield gettext(word)
        finally:
            language.reset(token)


@cache
def _on_screen(field: str) -> dict[str, str]:
    words = choices_of(field).items()
    return {key_of(text): value for value, word in words for text in list(_translations(word))}


def meaning_of(field: str, text: str) -> str | None:
    """What a value plainly means for a field.

    >>> meaning_of("outcome", "Sí"), meaning_of("outcome", "Rig error"), meaning_of("outcome", "S")
    ('SUCCESS', 'ERROR', None)
    """
    key = value_key(text)
    return _meanings(field).get(key) or _on_screen(field).get(key)
