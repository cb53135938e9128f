"""The headers that people give their columns, and the field that each one plainly means."""

import re
from functools import cache, lru_cache
from unicodedata import normalize

from evalcore.i18n import N_
from evalcore.readers.cells import SECONDS_IN
from evalcore.readers.layout import CONTEXT
from evalcore.record import Episode, Limits, Plan, Policy, Run, Task
from evalcore.record.fields import FieldFacts, fields_of

COUNTED_EVENTS = {
    "interventions": "INTERVENTION",
    "approvals": "APPROVAL",
    "retries": "RETRY",
    "resets": "RESET",
}
"""Columns that count the events of one kind."""
_OF_SHEETS = {
    "interventions": N_("Interventions"),
    "approvals": N_("Approvals"),
    "retries": N_("Retries"),
    "resets": N_("Resets"),
    "violation": N_("Violation"),
}
DURATIONS = ("durationS", "recoveryS", "timeLimitS")

# Without case, accents, spaces and punctuation. Of two columns for a field, the earlier word wins.
_SPELLINGS = {
    "outcome": "outcome result verdict verified verifiedsuccess success issuccess successful "
    "succeeded tasksuccess successfail successfailure passfail passed pass resolved correct "
    "solved "
    "結果 结果 成功 是否成功 成功與否 成功失敗 成敗 判定 resultado exito exitoso "
    "ergebnis erfolg erfolgreich resultat bestanden",
    "policyId": "policy policyname agent method algorithm algo 方法 metodo methode "
    "策略 政策 politica strategie richtlinie",
    "model": "model modelname modelid 模型 modelo modell",
    "checkpoint": "checkpoint ckpt modelversion policyversion agentversion version "
    "檢查點 检查点 權重 版本 puntodecontrol prufpunkt",
    "taskId": "task taskname case caseid testcase 任務 任务 tarea aufgabe",
    "suite": "suite tasksuite taskgroup",
    "sceneId": "scene initialcondition condition 場景 场景 escena szene",
    "notes": "notes note comment comments remark remarks observations 備註 备注 附註 筆記 註記 "
    "notas nota comentarios comentario observaciones notizen notiz bemerkung bemerkungen "
    "anmerkung anmerkungen kommentar",
    "durationS": "duration completiontime timetaken elapsed elapsedtime episodetime runtime "
    "seconds walltime 耗時 耗时 時長 时长 持續時間 秒數 duracion dauer "
    "time 時間 时间 tiempo zeit",
    "recoveryS": "recoverytime",
    "timeLimitS": "timelimit",
    "stepLimit": "maxsteps",
    "steps": "numsteps nsteps episodelength 步數 pasos schritte",
    "startedAt": "timestamp datetime starttime started start date 開始時間 日期 fecha datum "
    "zeitstempel",
    "operator": "tester 操作員 操作员 操作者 operador bediener",
    "seed": "種子 semilla",
    "recoveryPath": "recovery 恢復 recuperacion",
    "failureMode": "failurereason failuretype 失敗原因 失敗模式 mododefallo fehlerart",
    "safety": "safe 安全 seguridad sicherheit",
    "violation": "violated safetyviolation unsafe",
    "interventions": "intervention humaninterventions humanintervention intervened helped "
    "assisted humanassist operatorassist takeovers takeover help humanhelp 介入 人工介入 "
    "intervenciones intervencion eingriffe eingriff",
    "approvals": "approval",
    "mode": "simreal realsim simorreal env environment domain",
    "retries": "retry 重試 reintentos",
    "evidence": "video videofile videofilename videopath log transcript 影片 evidencia",
    "claimedSuccess": "claimed claim selfreported",
    "cost": "成本 費用 coste costo kosten",
    "tokens": "totaltokens",
    "id": "episodeid trialid attemptid",
}
# These show where the header is, and are kept as they are.
_NUMBERING = (
    "trial trials episode attempt run rollout no nr index 試驗 試次 编号 編號 次數 "
    "ensayo intento prueba versuch durchlauf"
)
_NOT_FROM_SHEETS = ("policy", "task", "runId", "sourceId", "conflicts", "blinding")
_BRACKETED = re.compile(r"[(\[](.*?)[)\]]")
_COUNT_OF = re.compile("^(numberof|numerode|anzahl|num|total|nr|n)|(count|次數|次数)$")
_CURRENCIES = ("usd", "eur", "gbp", "twd", "jpy", "cny", "chf", "cad", "aud", "mxn", "sgd", "hkd")
_MEASURES = {"steps", "frames", "ticks", "hh", "k", "x1000", "thousands", "millions", "cents"}
_UNITS = {
    **dict.fromkeys(DURATIONS, (*SECONDS_IN, "mss", "mmss", "hmmss", "hhmmss", "minsec")),
    **dict.fromkeys(("tokens", "steps", "stepLimit"), ("n", "count", "total", "steps", "tokens")),
    "cost": (*_CURRENCIES, "us", "nt", "total"),
}
"""What a header may say in brackets, for the fields whose numbers have a unit."""

NUMBERING = "numbering"


def key_of(text: str) -> str:
    """Text without case, accents, spaces and punctuation.

    >>> key_of(" ¿Éxito? "), key_of("Policy_ID")
    ('exito', 'policyid')
    """
    return "".join(filter(str.isalnum, normalize("NFKD", text).casefold()))


@cache
def column_fields() -> dict[str, FieldFacts]:
    """Every field that a column can hold."""
    around = fields_of(Limits) | fields_of(Task) | fields_of(Policy) | fields_of(Run)
    around |= fields_of(Plan)
    facts = {
        name: around.get(name) or FieldFacts(name, name, "", None, "text", {}, None)
        for name in CONTEXT
    }
    for name, label in _OF_SHEETS.items():
        shape = fields_of(Episode)["practice" if name == "violation" else "steps"].shape
        facts[name] = FieldFacts(name, label, "", None, shape, {}, None)
    return fields_of(Episode) | facts


def sheet_fields() -> dict[str, FieldFacts]:
    """The fields that a sheet's column can be mapped to."""
    return {name: facts for name, facts in column_fields().items() if name not in _NOT_FROM_SHEETS}


@cache
def _fields_by_key() -> dict[str, str]:
    keys = {key_of(name): name for name in sheet_fields()}
    for name, spellings in (_SPELLINGS | {NUMBERING: _NUMBERING}).items():
        for key in spellings.split():
            keys.setdefault(key, name)
    for name, facts in sheet_fields().items():
        keys.setdefault(key_of(facts.label), name)
    del keys["code"]  # On screen a blind code, but in a sheet mostly the outcome.
    return keys


def _stem_and_unit(header: str) -> tuple[str, str]:
    """`Duration (min)`, `duration_ms` and `cost_usd` each name a field and its unit."""
    keys, key = _fields_by_key(), key_of(header)
    if found := _BRACKETED.search(normalize("NFKC", header)):
        unit = re.split("[,;]", re.sub(r"(?i)^\s*[ie]n ", "", found[1]))[0]
        return key_of(_BRACKETED.sub("", found.string)), key_of(unit)
    if key not in keys and keys.get(counted := _COUNT_OF.sub("", key)) in COUNTED_EVENTS:
        return counted, ""
    if key not in keys:
        for units, fields in ((SECONDS_IN, DURATIONS), (_CURRENCIES, ("cost",))):
            for unit in units:
                stem = key.removesuffix(unit).removesuffix("in")
                if key.endswith(unit) and keys.get(stem) in fields:
                    return stem, unit
    return key, ""


@lru_cache(maxsize=4096)
def field_of(header: str) -> str | None:
    """The field that a header plainly means.

    >>> field_of("Success (1/0)"), field_of("completion_time_s"), field_of("備註")
    ('outcome', 'durationS', 'notes')
    """
    keys = _fields_by_key()
    return keys.get(key_of(header)) or keys.get(_stem_and_unit(header)[0])


def rank_of(header: str, field: str) -> int:
    """Of several columns for one field, the one with the lowest rank is read."""
    words, stem = _SPELLINGS.get(field, "").split(), stem_of(header)
    return words.index(stem) if stem in words else -1


def stem_of(header: str) -> str:
    """A header without its unit, case and punctuation."""
    return _stem_and_unit(header)[0]


def unit_of(header: str) -> str:
    """The unit that a header names, without case and punctuation."""
    return _stem_and_unit(header)[1]


def currency_of(header: str) -> str | None:
    """The currency that the header of a cost names."""
    unit = unit_of(header)
    is_code = len(unit) == 3 and unit.isalpha() and unit.upper() in header
    return unit.upper() if is_code or unit in _CURRENCIES else None


def has_strange_unit(header: str, field: str) -> bool:
    """Whether a header gives its numbers a unit that they would not be read in.

    >>> has_strange_unit("Duration (in min)", "durationS"), has_strange_unit("tokens (k)", "tokens")
    (False, True)
    """
    if field not in _UNITS or unit_of(header) in ("", *_UNITS[field]):
        return False
    # Several words are a remark, such as "if successful", unless one of them is a measure.
    words = re.findall(r"\w+", " ".join(_BRACKETED.findall(normalize("NFKC", header).casefold())))
    measures = (_MEASURES | SECONDS_IN.keys()) - ({"steps"} if field not in DURATIONS else set())
    is_money = field == "cost" and currency_of(header)
    return not is_money and (len(words) == 1 or not measures.isdisjoint(words))


def legend_of(header: str) -> list[tuple[str, str]]:
    """The codes that a header explains, each with its word.

    >>> legend_of("Result (0=no drop 2=timed out, fail: 1)")
    [('0', 'no drop'), ('2', 'timed out'), ('1', 'fail')]
    """
    brackets = " ".join(_BRACKETED.findall(normalize("NFKC", header)))
    pairs = re.findall(r"(\w+) ?[=:] ?([^,;/=:]+?)(?= *(?:[,;/]|\b\w+ ?[=:]|$))", brackets)
    return [(right, left) if right.isdecimal() else (left, right) for left, right in pairs]
