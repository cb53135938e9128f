"""Anyone's sheet of trials, with one row for each."""

from evalcore.checks.findings import listed
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.readers.bulk import Values
from evalcore.readers.columns import Columns, with_kept
from evalcore.readers.context import episode_values, record_of
from evalcore.readers.events import add_events, mark_helped
from evalcore.readers.footers import refuse_headings, without_footers
from evalcore.readers.grid import Grid
from evalcore.readers.headers import key_of
from evalcore.readers.mapping import places_of, refuse_totals, understand
from evalcore.readers.money import currency_in
from evalcore.readers.names import tidy_names
from evalcore.readers.options import AmbiguousError
from evalcore.readers.reading import SHEET, Reading, Upload
from evalcore.readers.words import meaning_of
from evalcore.record import Record, Run

_OF_AGENTS = {"verified", "verifiedsuccess", "claimed", "agent"}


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
    implied = {"subject": "AGENT" if of_agent else None, "currency": currency_in(columns)}
    return Run.trusted(**implied | vars(record.run))


def _reading(upload: Upload, columns: Columns, notices: list[str]) -> Reading:
    grid, places, count = columns.grid, columns.places, len(columns.grid.numbers)
    of_agent = not _OF_AGENTS.isdisjoint(map(key_of, grid.header))
    of_agent = (upload.options.subject or ("AGENT" if of_agent else None)) == "AGENT"
    values = episode_values(columns)
    add_events(columns, values)
    _add_safety(columns, values)
    notices += mark_helped(columns, values)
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
    refuse_headings(grid, places)
    headers = set(map(key_of, grid.header))
    if strays := [name for name in upload.options.columns or () if key_of(name) not in headers]:
        notices.append(_("Mapped, but not in this sheet: %(columns)s.", columns=listed(strays)))
    meanings, mapped = understand(grid, places, upload.options)
    try:
        notices += tidy_names(grid, places, upload.options)
        reading = _reading(upload, Columns(grid, places, upload.options, meanings), notices)
    except AmbiguousError as question:
        question.mapped = mapped
        raise
    except InputError as error:
        # Mapping the column to another field is one way to put it right.
        raise AmbiguousError(str(error), "", mapped) from None
    reading.headline, reading.mapped = headline, mapped
    return reading
