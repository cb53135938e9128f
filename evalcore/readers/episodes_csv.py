"""Our own episodes CSV: as written, joined end to end, or after a trip through a spreadsheet."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.readers.columns import Columns, with_kept
from evalcore.readers.context import episode_values, record_of
from evalcore.readers.grid import REPEATED_HEADER, Grid, is_constant
from evalcore.readers.layout import COLUMNS, OUTLINE, RUN
from evalcore.readers.reading import EPISODES_CSV, Reading, Upload
from evalcore.record import FORMAT, Record
from evalcore.record.validation import parse_json, quoted, to_record

_NAMES = {name.lower(): name for name in COLUMNS}
_TEXT_AS_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_CUT_FORMATS = {FORMAT[:length] for length in range(1, len(FORMAT))}
_ZEROS_FOR_DIGITS = re.compile(r"-?\d{15}0+")


def _outline(columns: Columns) -> Record | None:
    texts = columns.texts(OUTLINE) if OUTLINE in columns.places else []
    text = next(filter(str.strip, filter(None, texts)), None)
    if text is None:
        return None
    try:
        parts = parse_json(text)
        rest = {"format": FORMAT, "episodes": None, "history": None}
        return to_record(parts | rest if isinstance(parts, dict) else parts)
    except InputError as error:
        raise InputError(f"{columns.place(texts.index(text), OUTLINE)}: {error}") from None


def _parts(columns: Columns) -> list[Columns]:
    """The rows of each file that was joined into this one."""
    grid = columns.grid
    starts = [row for row, reason in grid.left_out if reason == REPEATED_HEADER]
    runs = [columns.texts(name) for name in RUN if name in columns.places]
    outlines = columns.texts(OUTLINE) if OUTLINE in columns.places else [""] * len(grid.numbers)
    one_run = all(map(is_constant, runs))
    if one_run and not starts and outlines.count("") >= len(outlines) - 1:
        return [columns]
    parts: defaultdict[object, list[int]] = defaultdict(list)
    seen: defaultdict[object, int] = defaultdict(int)
    for index, run in enumerate(zip(*runs, strict=True)):
        key = bisect(starts, grid.numbers[index]), *(text.strip().lower() for text in run)
        seen[key] += bool(outlines[index].strip())
        parts[key, max(seen[key], 1)].append(index)
    return [columns.only(indexes) for indexes in parts.values()] or [columns]


def _damage(columns: Columns) -> Iterator[str]:
    """Text that a spreadsheet took for a number, and long seeds that it rounded."""
    suspects = {}
    for name in ("id", "runId", "checkpoint", "sceneId", "slotId", "blindCode", "sourceId"):
        joined = "\n".join(filter(None, columns.texts(name))) if name in columns.places else ""
        if "E+" in joined:
            suspects[name] = next(filter(_TEXT_AS_NUMBER.fullmatch, columns.texts(name)), None)
    if "seed" in columns.places:
        long = [text for text in set(columns.texts("seed")) if len(text) > 16]
        if long and all(map(_ZEROS_FOR_DIGITS.fullmatch, long)):
            suspects["seed"] = min(long)
    for name, text in suspects.items():
        if text:
            message = _("%(value)s looks rounded by a spreadsheet.", value=quoted(text))
            yield f"{columns.place(columns.texts(name).index(text), name)}: {message}"


def _record(columns: Columns) -> Record:
    values = episode_values(columns)
    kept = [at for at in range(len(columns.grid.header)) if at not in columns.places.values()]
    if extras := with_kept(values.get("extra"), columns.grid, kept):
        values["extra"] = extras
    return record_of(columns, values, _outline(columns))


def _checked(columns: Columns) -> Columns:
    """The rows without totals added under them, if the file is whole and of a known format."""
    grid = columns.grid
    texts = set(columns.texts("format")) if "format" in columns.places else set()
    formats = {text.strip().lower() for text in texts}
    if grid.ends_short or formats & _CUT_FORMATS:
        raise InputError(_("The file is cut off in row %(row)s.", row=grid.numbers[-1]))
    for stated in sorted(formats - {""}):
        to_record({"format": stated})
    if "" in formats:
        from evalcore.readers.footers import without_footers

        columns = replace(columns, grid=without_footers(grid, columns.places)[0])
        marks = [text.strip() for text in columns.texts("format")]
        if "" in marks:
            problem = _("Fill in the columns from runId on, as the other rows have them.")
            raise InputError(f"{columns.place(marks.index(''), 'format')}: {problem}")
    return columns


def read_episodes(upload: Upload, grid: Grid) -> Reading:
    """The record that the rows add up to."""
    lowered = [name.lower() for name in grid.header]
    places = {_NAMES[name]: at for at, name in enumerate(lowered) if name in _NAMES}
    columns = _checked(Columns(grid, places, upload.options))
    source = upload.source(EPISODES_CSV)
    parts = [_record(part) for part in _parts(columns)]
    reading = Reading(parts[0], source, columns.grid.left_out, list(_damage(columns)))
    if len(parts) > 1:
        from evalcore.readers.joining import concatenated

        reading.record, notices = concatenated(parts, upload.name)
        reading.notices += notices
    return reading
