"""One safety spec held against one file's samples."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from evalcore.checks.findings import listed
from evalcore.errors import InputError
from evalcore.evidence.series import Series, name_and_unit, squashed
from evalcore.i18n import _
from evalcore.readers.cells import plain
from evalcore.record import SafetySpec
from evalcore.record.validation import quoted

LONGEST_SILENCE = 0.1
"""The share of the rows that a signal may skip at a stretch. Slow sensors skip a few."""


class Reading(NamedTuple):
    """What some samples show of a spec."""

    spec: SafetySpec
    low: float | None = None
    high: float | None = None
    doubt: str | None = None
    """Why they cannot clear it. They may still show a violation."""

    @property
    def worst(self) -> float | None:
        """The value nearest to the limit, or furthest past it."""
        return self.high if self.spec.bound == "MAX" else self.low

    @property
    def violated(self) -> bool | None:
        """`None` if it is not assessed. A value at the limit is within it."""
        worst, limit = self.worst, self.spec.limit
        if worst is None or limit is None:
            return None
        past = worst > limit if self.spec.bound == "MAX" else worst < limit
        return True if past else None if self.doubt else False


def joined(readings: Sequence[Reading]) -> Reading:
    """What several files show of one spec together."""
    lows = (reading.low for reading in readings if reading.low is not None)
    highs = (reading.high for reading in readings if reading.high is not None)
    doubt = next((reading.doubt for reading in readings if reading.doubt), None)
    return Reading(readings[0].spec, min(lows, default=None), max(highs, default=None), doubt)


def either_way(reading: Reading, specs: Sequence[SafetySpec]) -> Reading:
    """Doubt a maximum that the signal passes with the other sign, as a force that pushes does.

    A minimum on the same signal among `specs` shows that the sign is meant.
    """
    spec, low = reading.spec, reading.low
    if reading.doubt or low is None or spec.bound != "MAX" or not 0 < (spec.limit or 0) < -low:
        return reading
    if any(other.bound == "MIN" and other.signal == spec.signal for other in specs):
        return reading
    doubt = _(
        "It falls to %(value)g, past the limit with the other sign. "
        "Log the magnitude, or add a spec for the minimum.",
        value=low,
    )
    return reading._replace(doubt=doubt)


def _is_called(header: str, name: str, unit: str) -> bool:
    path = name_and_unit(header)[0].replace("/", ".")
    # pandas writes a repeated header as `force.1`.
    paths = [path.split("."), re.sub(r"\.\d+$", "", path).split(".")]
    endings = {squashed("".join(steps[at:])) for steps in paths for at in range(len(steps))}
    return not endings.isdisjoint({squashed(name), squashed(name + unit)} - {"", squashed(unit)})


def columns_for(spec: SafetySpec, headers: Sequence[str]) -> list[str]:
    """The columns named after a spec's signal or, if there are none, after the spec."""
    for name in (spec.signal or "", spec.id):
        if found := [header for header in headers if _is_called(header, name, spec.unit or "")]:
            return found
    return []


def is_in(unit: str, spec: SafetySpec) -> bool:
    """Whether this is the spec's unit, however it is spelt."""
    spelt = [
        plain(text).translate(dict.fromkeys(b" *.^\xb7\xb0")) for text in (unit, spec.unit or "")
    ]
    return spelt[0] == spelt[1]


def _header_unit(header: str, names: Sequence[str]) -> str | None:
    """The unit in a header. The letter that tells a repeated header from the first is none."""
    name, unit = name_and_unit(header)
    return None if name in names and unit == chr(ord("A") + names.index(header)) else unit


def _the_column(
    spec: SafetySpec,
    headers: Sequence[str],
    names: Sequence[str],
    units_of: Callable[[str], dict[str, str]],
) -> str:
    """The one column that fits. Others may stand beside it only if each is in another unit."""
    units = {header: _header_unit(header, names) for header in headers}
    fitting = [header for header, unit in units.items() if unit and is_in(unit, spec)]
    if not (fitting and all(units.values())):
        fitting = list(headers)
    if len(fitting) > 1:
        raise InputError(_("Several columns fit: %(names)s. Choose one.", names=listed(fitting)))
    name = fitting[0]
    stated = {unit: f"{name} ({where})" for unit, where in units_of(name).items()}
    for unit, column in ({units[name] or "": name} | stated).items():
        if unit and not is_in(unit, spec):
            raise InputError(
                _("%(column)s is not in the spec's unit, %(unit)s.", column=column, unit=spec.unit)
            )
    return name


def _longest_silence(values: Sequence[float | None]) -> int:
    return max(len(list(run)) for value, run in groupby(values) if value is None)


class Signals:
    """A file's signals. Each column is parsed once, however many episodes it covers."""

    def __init__(self, series: Series, damage: str | None = None) -> None:
        self._series = series
        self._damage = series.damage or damage
        self._numbers, self._units = cache(series.numbers), cache(series.units)

    def reading(self, spec: SafetySpec, headers: Sequence[str], rows: list[int] | None) -> Reading:
        """What the rows at some indexes, or all, show in the one of `headers` that fits."""
        try:
            name = _the_column(spec, headers, self._series.names, self._units)
        except InputError as error:
            return Reading(spec, doubt=str(error))
        values, unreadable = self._numbers(name)
        doubt = self._damage
        if rows is not None:
            values = [values[at] for at in rows]
        bad = next((at for at in rows or unreadable if at in unreadable), None)
        numbers = [value for value in values if value is not None]
        if bad is not None:
            doubt = f"{self._series.place(bad, name)}: {unreadable[bad]}"
        elif not numbers:
            doubt = _("The column %(column)s is empty.", column=quoted(name))
        elif len(numbers) < len(values):
            silence = _longest_silence(values)
            if silence > max(1, LONGEST_SILENCE * len(values)):
                doubt = _(
                    "%(column)s is empty for %(count)s rows on end.", column=name, count=silence
                )
        return Reading(spec, min(numbers, default=None), max(numbers, default=None), doubt)
