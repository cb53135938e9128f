"""Anyone's sheet of trials, with one row for each."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress
from typing import Any

from evalcore.checks.findings import listed
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.readers.bulk import Values
from evalcore.readers.cells import plain
from evalcore.readers.columns import Columns, with_kept
from evalcore.readers.context import episode_values, record_of
from evalcore.readers.footers import without_footers
from evalcore.readers.grid import Grid
from evalcore.readers.headers import COUNTED_EVENTS, currency_of, key_of
from evalcore.readers.mapping import places_of, refuse_totals, understand
from evalcore.readers.options import AmbiguousError
from evalcore.readers.reading import SHEET, Reading, Upload
from evalcore.readers.words import meaning_of
from evalcore.record import Record, Run
from evalcore.record.validation import quoted

_MOST_EVENTS = 1000
_OF_AGENTS = {"verified", "verifiedsuccess", "claimed", "agent"}


def _unify_spellings(grid: Grid, at: int) -> Iterator[str]:
    """Make "ACT" and "act" one name, under its commonest spelling."""
    column = grid.columns[at]
    keys = {text: plain(text).rstrip(".") for text in set(column)}
    if len(set(keys.values())) == len(keys):
        return
    usual: dict[str, str] = {}
    spellings = {t: usual.setdefault(keys[t], t) for t, _n in Counter(column).most_common()}
    grid.columns[at] = list(map(spellings.__getitem__, column))
    changed = (f"{quoted(t)} → {quoted(kept)}" for t, kept in spellings.items() if t != kept)
    yield _("Read as the same name: %(names)s.", names=listed(changed))


def _add_events(columns: Columns, values: Values, complete: bool) -> None:
    """Turn counts of interventions, retries and so on into events.

    Only with `complete` does a row of zeros say that there were no events at all.
    """
    counts = {name: columns.values(name) for name in COUNTED_EVENTS if name in columns.places}
    if not counts or "events" in values:
        return
    rows = list(zip(*counts.values(), strict=True))
    events: dict[tuple[Any, ...], list[dict[str, str]] | None] = {}
    for row in dict.fromkeys(rows):
        listing = []
        for name, times in zip(counts, row, strict=True):
            if not 0 <= (times or 0) <= _MOST_EVENTS:
                problem = _("%(value)s is not a count.", value=times)
                raise InputError(f"{columns.place(rows.index(row), name)}: {problem}")
            listing += [{"kind": COUNTED_EVENTS[name]}] * (times or 0)
        events[row] = listing if listing or (complete and None not in row) else None
    values["events"] = list(map(events.__getitem__, rows))
    paths = list(values.get("recoveryPath") or [None] * len(rows))
    for name, path in (
        ("interventions", "HUMAN_ASSIST"),
        ("resets", "RESET"),
        ("retries", "RETRY"),
    ):
        for index in compress(range(len(rows)), counts.get(name, ())):
            paths[index] = paths[index] or path
    values["recoveryPath"] = paths


def _mark_helped(columns: Columns, values: Values) -> Iterator[str]:
    """A sheet's "success" says that the task got done. Beside an intervention, that is help."""
    if "interventions" not in columns.places or "outcome" not in values:
        return
    outcomes = values["outcome"] = list(values["outcome"])
    touched = compress(range(len(outcomes)), columns.values("interventions"))
    helped = [index for index in touched if outcomes[index] == "SUCCESS"]
    for index in helped:
        outcomes[index] = "OPERATOR_ASSIST"
    if helped:
        rows = listed(columns.grid.numbers[index] for index in helped)
        yield _("Help is not success, so these rows count as helped: %(rows)s.", rows=rows)


def _add_safety(columns: Columns, values: Values) -> None:
    if "violation" in columns.places:
        words = {True: "VIOLATION_OBSERVED", False: "NO_VIOLATION_OBSERVED", None: None}
        seen = columns.values("violation")
        stated = values.get("safety") or [None] * len(seen)
        pairs = zip(seen, stated, strict=True)
        values["safety"] = [words[flag] if flag else own or words[flag] for flag, own in pairs]


def _add_implied(columns: Columns, values: Values) -> None:
    """A verifier is a program, and "no" under "withdrawn" is no reason."""
    if key_of(columns.grid.header[columns.places["outcome"]]).startswith("verified"):
        judged = [outcome in ("SUCCESS", "FAILURE") for outcome in values.get("outcome", ())]
        if judged and "verdictSource" not in values:
            values["verdictSource"] = ["PROGRAM" if given else None for given in judged]
    if reasons := values.get("withdrawn"):
        denials = {t for t in set(reasons) if t and meaning_of("practice", t) == "false"}
        values["withdrawn"] = [None if text in denials else text for text in reasons]


def _run_of(record: Record, columns: Columns, of_agent: bool) -> Run:
    header, at = columns.grid.header, columns.places.get("cost")
    implied = {"subject": "AGENT" if of_agent else None}
    implied["currency"] = None if at is None else currency_of(header[at])
    return Run.trusted(**implied | vars(record.run))


def _reading(upload: Upload, columns: Columns, notices: list[str]) -> Reading:
    grid, places, count = columns.grid, columns.places, len(columns.grid.numbers)
    of_agent = not _OF_AGENTS.isdisjoint(map(key_of, grid.header))
    of_agent = (upload.options.subject or ("AGENT" if of_agent else None)) == "AGENT"
    values = episode_values(columns)
    _add_events(columns, values, complete=of_agent and "interventions" in places)
    _add_safety(columns, values)
    notices += _mark_helped(columns, values)
    _add_implied(columns, values)
    read = set(places.values())
    # Trial numbers often restart, and then they are only kept.
    if len(set(values.get("id", ())) - {None}) < count:
        values["id"] = [f"{upload.id}-{number}" for number in range(1, count + 1)]
        read.discard(places.get("id", -1))
    values["sourceId"] = [upload.id] * count
    kept = [at for at in range(len(grid.header)) if at not in read]
    if extras := with_kept(values.get("extra"), grid, kept):
        values["extra"] = extras
    record, source = record_of(columns, values), upload.source(SHEET)
    parts = {"run": _run_of(record, columns, of_agent), "sources": (source,)}
    return Reading(Record.trusted(**vars(record) | parts), source, grid.left_out, notices)


def read_sheet(upload: Upload, grid: Grid) -> Reading:
    """The episodes of a sheet, or the question that must be answered first."""
    cut_off = grid.ends_short and not upload.content.rstrip(b"\0").endswith((b"\n", b"\r"))
    notices = [_("The last row is short, so the file may be cut off.")] if cut_off else []
    grid.columns = [list(map(str.strip, column)) for column in grid.columns]
    grid, headline = without_footers(grid, places_of(grid, upload.options))
    places = places_of(grid, upload.options)
    refuse_totals(grid, places)
    for name in ("policyId", "model", "taskId", "suite"):
        notices += _unify_spellings(grid, places[name]) if name in places else ()
    headers = set(map(key_of, grid.header))
    if strays := [name for name in upload.options.columns or () if key_of(name) not in headers]:
        notices.append(_("Mapped, but not in this sheet: %(columns)s.", columns=listed(strays)))
    meanings, mapped = understand(grid, places, upload.options)
    try:
        reading = _reading(upload, Columns(grid, places, upload.options, meanings), notices)
    except AmbiguousError as question:
        question.mapped = mapped
        raise
    except InputError as error:
        # Mapping the column to another field is one way to put it right.
        raise AmbiguousError(str(error), "", mapped) from None
    reading.headline, reading.mapped = headline, mapped
    return reading
