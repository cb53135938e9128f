"""The rows of a sheet that are not trials: totals, notes under the table, and headings."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import filterfalse
from math import isclose

from evalcore.errors import InputError
from evalcore.i18n import N_, _
from evalcore.readers.cells import numbers
from evalcore.readers.grid import REPEATED_HEADER, Grid
from evalcore.readers.headers import NUMBERING, field_of, key_of
from evalcore.readers.reading import Headline, LeftOut
from evalcore.readers.words import is_yes_or_no, meaning_of
from evalcore.record.validation import quoted

TOTALS = N_("Totals, not a trial")
REMARK = N_("A note, not a trial")

_SURELY_TOTALS = re.compile(
    "(grand|sub)?(totale?s?|overall|successrate|gesamt|insgesamt|erfolgsquote|tasadeexito"
    "|合計|合计|總計|总计|小計|成功率)(successe?s?|successrate|trials)?"
)
_MAYBE_TOTALS = re.compile(
    "sum|summe|suma|average|avg|mean|median|count|all|promedio|media|mittelwert|durchschnitt|平均"
)
_LAST_ROWS = 12
_LABEL_COLUMNS = 4
_MOST_NAMES = 5000


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[\d.,/%: ]+", text))


def _says_totals(text: str) -> bool:
    label = key_of(text[:40])
    return bool(_SURELY_TOTALS.fullmatch(label) or _MAYBE_TOTALS.fullmatch(label))


def _labels(column: list[str]) -> set[str]:
    """The cells that may label totals: "Total", or a name of the column and that word."""
    numbered = sum(map(str.isdecimal, column[:99])) > 9
    texts = set(filterfalse(str.isdecimal, column) if numbered else column)

    def is_label(text: str) -> bool:
        ends = text.partition(" ")[::2], text.rpartition(" ")[::-2]
        return _says_totals(text) or any(name in texts and _says_totals(w) for w, name in ends)

    return set(filter(is_label, texts)) if len(texts) <= _MOST_NAMES else set()


def _numbers_trials(header: str, column: list[str]) -> bool:
    counts_up = column[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return (counts_up or field_of(header) in (NUMBERING, "id")) and column[0].isdecimal()


def _labelled_totals(grid: Grid, index: int, at: int, outcome: str) -> bool:
    """A task may be called "sum" and a condition "all", but then its row looks like the others."""
    row, verdict = [c[index] for c in grid.columns], outcome and meaning_of("outcome", outcome)
    if verdict and not _is_number(outcome):
        return False
    leading = zip(grid.header, grid.columns[:_LABEL_COLUMNS], row, strict=False)
    numbering = [cell for header, column, cell in leading if _numbers_trials(header, column)]
    if any(map(str.isdecimal, numbering)) and (verdict or not outcome):
        return False
    if row[at] in numbering or (outcome and not verdict):
        return True
    if _MAYBE_TOTALS.fullmatch(key_of(row[at][:40])):
        at_the_end = index >= len(grid.numbers) - _LAST_ROWS
        return at_the_end and not outcome and any(map(_is_number, filter(None, row)))
    emptier = sum(map(bool, row)) < sum(bool(column[0]) for column in grid.columns)
    return emptier or not any(row[:at])


def _unlabelled_totals(grid: Grid, index: int, at: int) -> bool:
    """A row of formulas: no trial number, only numbers, and the sum or mean of those above."""
    row, above = [column[index] for column in grid.columns], grid.columns[at][:index]
    if row[0] or not row[at] or not all(grid.columns[0][:index]):
        return False
    if not all(map(_is_number, filter(None, row))) or not all(map(is_yes_or_no, set(above) - {""})):
        return False
    wins = sum(above.count(t) for t in set(above) if meaning_of("outcome", t) == "SUCCESS")
    stated = _stated(row[at])
    return stated is not None and (stated == wins or isclose(stated, wins / index, abs_tol=0.006))


def _is_remark(grid: Grid, index: int, outcome: str) -> bool:
    """A sentence by itself, under a gap or in a column of numbers. If in doubt, it is a trial."""
    filled = [column for column in grid.columns if column[index]]
    text, first = filled[0][index], filled[0][0]
    if text.startswith("# ") and not outcome:
        return True
    labelled = len(filled) == 2 and text.endswith(":")
    sentence = len(filled) == 1 and (" " in text or not text.isascii()) and not _is_number(text)
    if not (labelled or sentence) or (outcome and meaning_of("outcome", outcome)):
        return False
    apart = grid.numbers[index] > grid.numbers[index - 1] + 1 and filled[0].count(text) == 1
    return apart or (_is_number(first) and outcome != text)


def _stated(text: str) -> float | None:
    with suppress(InputError):
        value = numbers([text])(text.removesuffix("%"))
        return value / 100 if value is not None and text.endswith("%") else value
    return None


def _not_trials(grid: Grid, at: int | None) -> Iterator[tuple[int, str]]:
    count = len(grid.numbers)
    outcomes = [""] * count if at is None else grid.columns[at]
    odd = {text for text in set(outcomes) if not text or not meaning_of("outcome", text)}
    suspects = [index for index, text in enumerate(outcomes) if text in odd] if odd else []
    labelled = {
        index: place
        for place, column in reversed(list(enumerate(grid.columns[:_LABEL_COLUMNS])))
        if (labels := _labels(column))
        for index, text in enumerate(column)
        if text in labels
    }
    suspects += labelled
    at_the_end = True
    for index in sorted({*suspects, *range(max(count - _LAST_ROWS, 0), count)} - {0}, reverse=True):
        row, last = [column[index] for column in grid.columns], index >= count - _LAST_ROWS
        first = next((place for place, cell in enumerate(row) if cell), 0)
        label = labelled.get(index, first if _says_totals(row[first]) else None)
        if (label is not None and _labelled_totals(grid, index, label, outcomes[index])) or (
            last and at_the_end and at is not None and _unlabelled_totals(grid, index, at)
        ):
            yield index, TOTALS
        elif (row[0].startswith("#") or (last and at_the_end)) and _is_remark(
            grid, index, outcomes[index]
        ):
            yield index, REMARK
        else:
            at_the_end = False


def without_footers(grid: Grid, places: Mapping[str, int]) -> tuple[Grid, Headline | None]:
    """The rows that are trials, and the rate that the sheet's last totals state."""
    at = places.get("outcome")
    reasons = dict(_not_trials(grid, at))
    if not reasons:
        return grid, None
    trials = grid.only([index for index in range(len(grid.numbers)) if index not in reasons])
    trials.left_out += [LeftOut(grid.numbers[index], why) for index, why in reasons.items()]
    trials.left_out.sort()
    totals = [index for index, why in reasons.items() if why == TOTALS]
    for index in totals if at is not None else ():
        text = grid.columns[at or 0][index]
        if (rate := _stated(text)) is not None and rate <= 1 and not text.isdecimal():
            return trials, Headline(grid.place(index, at or 0), rate)
    return trials, None


def refuse_headings(grid: Grid, places: Mapping[str, int]) -> None:
    """A name on a row of its own may begin another policy's trials, which must not be pooled."""
    outcomes = grid.columns[places["outcome"]] if "outcome" in places else []
    if all(outcomes):
        return
    first = grid.columns[0]
    numbered = sum(map(str.isdecimal, first)) * 2 > len(first)
    headers = {row for row, reason in grid.left_out if reason == REPEATED_HEADER}
    for index, (text, outcome) in enumerate(zip(first, outcomes, strict=True)):
        if outcome or not text or _is_number(text):
            continue
        above_header = not headers.isdisjoint((grid.numbers[index] + 1, grid.numbers[index] + 2))
        alone = not any(column[index] for column in grid.columns[1:])
        if alone and (numbered or (above_header and ":" in text)):
            problem = _(
                "%(value)s looks like a heading, not a trial. If it names a policy or a task, "
                "put that on each row, in a column of its own. Otherwise delete the row.",
                value=quoted(text),
            )
            raise InputError(f"{grid.place(index, 0)}: {problem}")
