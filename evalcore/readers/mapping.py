"""Which field each column of a sheet holds and what its values mean, or a question.

Nothing is guessed: a column of two codes may well be two kinds of failure.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from evalcore.checks.findings import listed
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.readers.cells import SECONDS_IN, UNIX_TIME
from evalcore.readers.grid import Grid
from evalcore.readers.headers import (
    NUMBERING,
    field_of,
    has_strange_unit,
    key_of,
    legend_of,
    rank_of,
    sheet_fields,
    stem_of,
    unit_of,
)
from evalcore.readers.options import (
    EXTRA,
    OTHERS,
    AmbiguousError,
    Mapped,
    MappedColumn,
    MappedValue,
    Options,
)
from evalcore.readers.words import choices_of, is_yes_or_no, meaning_of, value_key
from evalcore.record.validation import quoted

Meanings = dict[str, dict[str, str | None]]

_MOST_VALUES = 200
_CODES = ("code", "status", "label", "grade", "rating", "score", "狀態", "estado")
_RAN = {"SUCCESS", "ERROR"}
_NEUTRAL = ("outcome", "result", "verdict", "ergebnis", "resultado", "結果", "结果", *_CODES)
_FILE = re.compile(r"\.\w{2,5}$|[/\\]\S|^\S*\d\S*$")
_NEGATIVE = re.compile("fail|err|fehl|fall[oa]|失敗|失败")
_OF_HELP = re.compile(
    "interven|assist(?!ant)|help(?!er)|takeover|tookover|eingriff|hilfe|ayuda|介入|協助"
)
_ANY_TIME = ("time", "時間", "时间", "tiempo", "zeit")
_SHORT = (*SECONDS_IN, "mss", "mmss", "minsec")
_DATE = re.compile(r"\d[/.年-]\d\d?[/.月-]\d|[^\W\d]{3}\W+(\d\d?\W+)?20\d\d")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?", re.IGNORECASE)
_FRACTION = re.compile(r"0?[.,]\d*[1-9]\d*|\d+([.,]\d+)? ?%")
_TOTALS = {"successes", "successrate", "numsuccesses", "nsuccess", "成功率", "成功次數", "erfolge"}
_TOTALS |= {"erfolgsquote", "exitos", "tasadeexito", "passrate"}
_COUNTS = {"trials", "attempts", "episodes", "rollouts", "total", "試驗次數", "versuche", "ensayos"}
_MUST_BE_UNDERSTOOD = ("outcome", "recoveryPath", "safety", "violation", "practice")
_ONLY_AS_JSON = ("list", "map", "part")


def _filled(column: list[str]) -> Iterator[str]:
    return filter(None, column)


def _time_field(column: list[str]) -> str:
    """A column headed "time" holds durations, unless it holds dates or times of day."""
    texts = list(islice(_filled(column), 50))
    if any(map(_DATE.search, texts)) or any(map(UNIX_TIME.fullmatch, texts)):
        return "startedAt"
    if not texts or not all(map(_TIME_OF_DAY.fullmatch, texts)):
        return "durationS"
    parts = [[int(part) for part in re.findall(r"\d+", text)] for text in texts]
    # A clock goes back only from one day to the next.
    rising = len(parts) > 2 and sum(a > b for a, b in pairwise(parts)) * 4 < len(parts)
    working_hours = all(5 < each[0] < 24 for each in parts)
    with_hours = all(each[0] and each[2:] for each in parts)
    to_the_second = with_hours and any(each[2] for each in parts)
    of_day = (working_hours and (rising or with_hours)) or (rising and to_the_second)
    return EXTRA if of_day or any(text[-1].isalpha() for text in texts) else "durationS"


def _plain_field(header: str, column: list[str], options: Options) -> str:
    """The field that a header means, if the values agree: "mode" can be many things."""
    name = field_of(header)
    if name is None or name == NUMBERING:
        return EXTRA
    stem, some = stem_of(header), list(islice(_filled(column), 50))
    if stem in _ANY_TIME and unit_of(header) not in _SHORT and not options.clock:
        return _time_field(column)
    if name in _MUST_BE_UNDERSTOOD or name.endswith("Ids") or not some:
        return name
    if name == "startedAt" and stem.startswith("start"):
        return name if _time_field(column) == name else EXTRA
    if name == "evidence":
        return name if any(_FILE.search(t) and not is_yes_or_no(t) for t in some) else EXTRA
    if choices_of(name):
        return name if any(meaning_of(name, text) for text in some) else EXTRA
    if sheet_fields()[name].shape in _ONLY_AS_JSON:
        return name if some[0].startswith(("[", "{")) else EXTRA
    return name


def _chosen_fields(grid: Grid, options: Options) -> dict[int, str]:
    """The fields that the user gave. A saved mapping may name columns that this sheet lacks."""
    names = {name.lower(): name for name in (*sheet_fields(), EXTRA)}
    keys = {key_of(header): at for at, header in enumerate(grid.header)}
    chosen = {}
    for header, given in (options.columns or {}).items():
        name = names.get(given.lower()) or field_of(given)
        if name not in names.values():
            expected = ", ".join(names.values())
            message = _(
                "%(value)s is not one of %(expected)s.", value=quoted(given), expected=expected
            )
            raise InputError(message)
        at = grid.header.index(header) if header in grid.header else keys.get(key_of(header))
        if at is not None:
            chosen[at] = str(name)
    return chosen


def _understood(column: list[str]) -> bool:
    texts = set(_filled(column))
    return 0 < len(texts) <= _MOST_VALUES and all(meaning_of("outcome", text) for text in texts)


def _outcome_rank(grid: Grid, at: int) -> tuple[bool, bool, int]:
    """Of "result" and "success", the one that is understood and says more."""
    column = grid.columns[at]
    understood = _understood(column)
    terse = not understood or all(map(is_yes_or_no, set(_filled(column))))
    return not understood, terse, rank_of(grid.header[at], "outcome")


def places_of(grid: Grid, options: Options) -> dict[str, int]:
    """The column of each field. Other columns are only kept."""
    chosen = _chosen_fields(grid, options)
    rivals: dict[str, list[int]] = {}
    for at, header in enumerate(grid.header):
        if at not in chosen:
            rivals.setdefault(_plain_field(header, grid.columns[at], options), []).append(at)
    places = {
        name: min(some, key=lambda at: rank_of(grid.header[at], name))
        for name, some in rivals.items()
    }
    if len(rivals.get("outcome", ())) > 1:
        places["outcome"] = min(rivals["outcome"], key=lambda at: _outcome_rank(grid, at))
    codes = [at for at in rivals.get(EXTRA, ()) if key_of(grid.header[at]) in _CODES]
    # A status that is always "ok" says that the trials ran, not that they succeeded.
    codes = [at for at in codes if {meaning_of("outcome", t) for t in set(grid.columns[at])} - _RAN]
    if "outcome" not in places and len(codes) == 1 and not _is_totals(grid):
        places["outcome"] = codes[0]
    places |= {name: at for at, name in chosen.items()}
    places.pop(EXTRA, None)
    return places


def _is_totals(grid: Grid) -> bool:
    return any(key_of(re.sub(r"\(.*", "", header)) in _TOTALS for header in grid.header)


def refuse_totals(grid: Grid, places: dict[str, int]) -> None:
    """Refuse a sheet with one row for each condition: episodes cannot be made from a count."""
    if "outcome" in places:
        outcomes = set(grid.columns[places["outcome"]])
        counted = any(key_of(header) in _COUNTS for header in grid.header)
        several = [text for text in outcomes if text.isdecimal() and text.lstrip("0") > "1"]
        several += [text for text in outcomes if text.isdecimal() and len(text.lstrip("0")) > 1]
        totals = (counted and several) or all(re.fullmatch(r"\d+ ?/ ?\d+", t) for t in outcomes)
    else:
        totals = _is_totals(grid)
    if totals:
        raise InputError(
            _("These rows are totals, not episodes. Open a sheet with one row for each trial.")
        )


def given_meanings(name: str, options: Options) -> dict[str, str]:
    """What the user says that a field's values mean, by their keys."""
    given = {}
    for text, meaning in (options.values or {}).get(name, {}).items():
        if (understood := meaning_of(name, meaning)) is None:
            values = {"value": quoted(meaning), "expected": ", ".join(choices_of(name))}
            raise InputError(_("%(value)s is not one of %(expected)s.", **values))
        given[text if text == OTHERS else value_key(text)] = understood
    return given


def _meanings(grid: Grid, name: str, at: int, options: Options) -> dict[str, str | None]:
    given, header = given_meanings(name, options), key_of(grid.header[at])
    # Under "failed" or "status", 1 need not be a success.
    unclear = name == "outcome" and field_of(grid.header[at]) != "outcome"
    unclear = unclear and bool(header in _CODES or _NEGATIVE.search(header))
    legend = {value_key(code): meaning_of(name, word) for code, word in legend_of(grid.header[at])}
    meanings = {}
    for text in dict.fromkeys(_filled(grid.columns[at])):
        plain = None if unclear and is_yes_or_no(text) else meaning_of(name, text)
        if header == "safe" and is_yes_or_no(text):
            plain = meaning_of(
                name, "safe" if meaning_of("violation", text) == "true" else "unsafe"
            )
        # Under "Success", 1 needs no legend. Under "Result", only the legend says what it is.
        if (key := value_key(text)) in legend and (
            legend[key] or stem_of(grid.header[at]) in _NEUTRAL
        ):
            plain = legend[key]
        meanings[text] = given.get(value_key(text)) or plain or given.get(OTHERS)
    return meanings


def _doubts(grid: Grid, places: dict[str, int], options: Options) -> dict[int, str]:
    """The question on each column that would make a figure wrong if it were misunderstood."""
    fields, chosen = {at: name for name, at in places.items()}, _chosen_fields(grid, options)
    doubts = {}
    for at, header in enumerate(grid.header):
        if at in chosen:
            continue
        unread = at not in fields and any(grid.columns[at])
        if has_strange_unit(header, fields.get(at, EXTRA)):
            doubts[at] = _(
                "The unit of the column %(column)s is not understood. "
                "Say what it holds: its numbers are then taken as they stand.",
                column=header,
            )
        elif unread and "interventions" not in places and _OF_HELP.search(key_of(header)):
            doubts[at] = _("Say whether the column %(column)s counts interventions.", column=header)
    return doubts


def _mapped(
    grid: Grid, places: dict[str, int], meanings: Meanings, unclear: Iterable[int]
) -> Mapped:
    fields = {at: name for name, at in places.items()} | dict.fromkeys(unclear)
    mapped = Mapped()
    for at, (header, column) in enumerate(zip(grid.header, grid.columns, strict=True)):
        samples = list(dict.fromkeys(_filled(column[:200])))[:4]
        mapped.columns.append(MappedColumn(header, fields.get(at, EXTRA), samples))
    for name, known in meanings.items():
        rows = Counter(grid.columns[places[name]])
        shown = set(sorted(known, key=lambda text: known[text] is not None)[:_MOST_VALUES])
        mapped.values += [MappedValue(name, t, rows[t], known[t]) for t in known if t in shown]
    return mapped


def _values_question(grid: Grid, name: str, at: int, unknown: list[str]) -> str:
    column = grid.columns[at]
    first = grid.place(column.index(unknown[0]), at)
    question = _("Say what these values mean: %(values)s.", values=listed(map(quoted, unknown), 20))
    if name == "outcome" and any(map(_FRACTION.fullmatch, unknown)):
        question += " " + _(
            "Fractions are never averaged into a rate. One version of openpi's DROID script "
            "stores the answer “y” as 0.01, and its duration is in steps."
        )
    return f"{first}: {question}"


def _disagreement(grid: Grid, at: int, meanings: dict[str, str | None]) -> str | None:
    """Another column of outcomes that tells of a failure where this one tells of a success."""
    for other, header in enumerate(grid.header):
        if other != at and field_of(header) == "outcome":
            pairs = list(zip(grid.columns[at], grid.columns[other], strict=True))
            for one, second in dict.fromkeys(pairs):
                said = meanings.get(one) or "NOT_RECORDED", meaning_of("outcome", second)
                known = said[1] not in (None, "NOT_RECORDED") and "OPERATOR_ASSIST" not in said[:1]
                if known and said.count("SUCCESS") == 1:
                    message = _(
                        "The column %(other)s disagrees. Say which holds the outcome.", other=header
                    )
                    return f"{grid.place(pairs.index((one, second)), at)}: {message}"
    return None


def understand(grid: Grid, places: dict[str, int], options: Options) -> tuple[Meanings, Mapped]:
    """What each value means in the columns that have choices, or the question to ask."""
    with_choices = {name: at for name, at in places.items() if choices_of(name)}
    meanings = {name: _meanings(grid, name, at, options) for name, at in with_choices.items()}
    doubts = _doubts(grid, places, options)
    mapped = _mapped(grid, places, meanings, doubts if "outcome" in places else ())
    if "outcome" not in places:
        columns = (f"{c.header} ({listed(map(quoted, c.samples))})" for c in mapped.columns)
        message = _("Say which column holds the outcome: %(columns)s.", columns=listed(columns, 20))
        if not "".join(grid.header).isascii():
            message += " " + _("If they look garbled, save the file as UTF-8.")
        raise AmbiguousError(message, "columns", mapped)
    if doubts:
        raise AmbiguousError("\n".join(doubts.values()), "columns", mapped)
    for name, known in meanings.items():
        if unknown := [text for text, meaning in known.items() if meaning is None]:
            raise AmbiguousError(
                _values_question(grid, name, places[name], unknown), "values", mapped
            )
    told = "outcome" in _chosen_fields(grid, options).values()
    if not told and (problem := _disagreement(grid, places["outcome"], meanings["outcome"])):
        raise AmbiguousError(problem, "columns", mapped)
    return meanings, mapped
