"""The names of policies, tasks and scenes in a sheet, as people type them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby

from evalcore.checks.findings import listed
from evalcore.i18n import _
from evalcore.readers.cells import name_key
from evalcore.readers.grid import Grid
from evalcore.readers.options import AmbiguousError, Options
from evalcore.record.validation import quoted

_DITTO = frozenset({'"', "''", "“", "”", "„", "〃", '-"-', "ditto", "Ditto", "dito", "同上"})
_MOST_NAMES = 5000
# Each with the columns that, where they are filled, begin something new.
_NAMED_ONCE = {
    "policyId": (),
    "model": ("policyId",),
    "checkpoint": ("policyId", "model"),
    "suite": (),
    "taskId": (),
}


def _fill_down(column: list[str], indexes: list[int]) -> None:
    for index in indexes:
        column[index] = column[index - 1] if index else ""


def _continued(grid: Grid, places: Mapping[str, int], name: str) -> list[int]:
    """The empty cells of a column that has a name only where it changes, as merged cells leave."""
    column = grid.columns[places[name]]
    if not column[0] or all(column):
        return []
    if any(text and len(list(same)) > 1 for text, same in groupby(column)):
        return []
    wider = [grid.columns[places[other]] for other in _NAMED_ONCE[name] if other in places]
    return [at for at, text in enumerate(column) if not (text or any(c[at] for c in wider))]


def _unify_spellings(grid: Grid, at: int, texts: set[str]) -> Iterator[str]:
    """Make "ACT" and "act" one name, under its commonest spelling."""
    column, key = grid.columns[at], name_key if len(texts) < _MOST_NAMES else str.casefold
    keys = {text: key(text) for text in texts}
    if len(set(keys.values())) == len(keys):
        return
    usual: dict[str, str] = {}
    spellings = {t: usual.setdefault(keys[t], t) for t, _n in Counter(column).most_common()}
    grid.columns[at] = list(map(spellings.__getitem__, column))
    changed = (f"{quoted(t)} → {quoted(kept)}" for t, kept in spellings.items() if t != kept)
    yield _("Read as the same name: %(names)s.", names=listed(changed))


def tidy_names(grid: Grid, places: Mapping[str, int], options: Options) -> Iterator[str]:
    """Spell out and unify the names in the grid, and say what was changed."""
    blanks = {name: _continued(grid, places, name) for name in _NAMED_ONCE if name in places}
    for name in filter(places.__contains__, (*_NAMED_ONCE, "sceneId")):
        at = places[name]
        column, texts = grid.columns[at], set(grid.columns[at])
        if blanks.get(name) and not options.blanks:
            message = _("This is empty. It may mean the same as above, as in merged cells.")
            raise AmbiguousError(f"{grid.place(blanks[name][0], at)}: {message}", "blanks")
        same = blanks.get(name, []) if options.blanks == "above" else []
        if texts & _DITTO:
            same = sorted([*same, *(index for index, text in enumerate(column) if text in _DITTO)])
        _fill_down(column, same)
        yield from _unify_spellings(grid, at, set(column) if same else texts)
