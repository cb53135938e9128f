"""Finding the table of trials in a file, and telling our own CSV from anyone's sheet."""

from evalcore.checks.findings import listed
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.readers.grid import Grid, text_grid
from evalcore.readers.headers import field_of, key_of
from evalcore.readers.options import AmbiguousError, Mapped
from evalcore.readers.reading import Reading, Upload

_ONLY_OURS = {"id", "outcome", "runid", "safetyspecids"}


def _chosen_sheet(grids: dict[str, Grid], wanted: str | None) -> str:
    if wanted in grids:
        return wanted
    with_trials = [name for name, grid in grids.items() if "outcome" in map(field_of, grid.header)]
    if len(grids) == 1 or (len(with_trials) == 1 and wanted is None):
        return (with_trials or list(grids))[0]
    message = _("Choose one of the workbook's sheets: %(sheets)s.", sheets=listed(grids, 20))
    raise AmbiguousError(message, "sheet")


def _read_grid(upload: Upload, grid: Grid) -> Reading:
    if {name.lower() for name in grid.header} >= _ONLY_OURS:
        from evalcore.readers.episodes_csv import read_episodes

        return read_episodes(upload, grid)
    if "role" in map(key_of, grid.header):
        from evalcore.replays.columns import holds_replays
        from evalcore.replays.sheet import record_of

        if holds_replays(grid.header):
            return Reading(record_of(grid, upload.options), left_out=grid.left_out)
    from evalcore.readers.sheet import read_sheet

    if not grid.numbers:
        raise InputError(_("There are no rows of trials under a header."))
    return read_sheet(upload, grid)


def read(upload: Upload, text: str | None) -> Reading:
    """Read separated text or, with no text, a workbook."""
    if text is not None:
        return _read_grid(upload, text_grid(text, field_of))
    from evalcore.readers.workbook import workbook_grids

    grids = workbook_grids(upload.content, field_of)
    mapped = Mapped()
    try:
        name = _chosen_sheet(grids, upload.options.sheet)
        reading = _read_grid(upload, grids[name])
        mapped = reading.mapped
    except AmbiguousError as question:
        mapped = question.mapped
        raise
    finally:
        mapped.sheets = list(grids) if len(grids) > 1 else ()
    if len(grids) > 1:
        reading.notices.append(_("Of the workbook's sheets, only %(name)s was read.", name=name))
    return reading
