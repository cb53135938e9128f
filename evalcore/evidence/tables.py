"""Matches and checked files as people read them."""

from collections.abc import Iterable, Sequence

from evalcore.checks.findings import listed
from evalcore.evidence.inventory import STATES, Standing, counted
from evalcore.evidence.matching import REASONS, Match
from evalcore.i18n import _
from evalcore.record import Record
from evalcore.writers.tables import Table


def size_text(size: int) -> str:
    """A file's size.

    >>> size_text(999), size_text(4_300_000_000)
    ('999 B', '4.3 GB')
    """
    units = (("TB", 10**12), ("GB", 10**9), ("MB", 10**6), ("kB", 10**3))
    return next((f"{size / one:.1f} {unit}" for unit, one in units if size >= one), f"{size} B")


def matches_table(title: str, record: Record, matches: Iterable[Match]) -> Table:
    """Each file with its episodes and the reason."""
    rows = [
        [file.path, listed(record.episodes[at].id for at in positions), _(REASONS[reason])]
        for file, positions, reason in matches
    ]
    return Table(title, [_("File"), _("Episodes"), _("Why")], rows, labels=3)


def standings_tables(standings: Sequence[Standing], most: int | None = None) -> list[Table]:
    """How many listed files are in each state, then the first `most` that need a look."""
    counts = [[_(STATES[state]), str(count)] for state, count in counted(standings).items()]
    notable = [each for each in standings if each.state not in ("intact", "unread", "unhashed")]
    rows = [
        [
            item.uri or item.sha256 or "",
            listed(trials.values()),
            f"{_(STATES[state])}: {file.path}" if file and state == "renamed" else _(STATES[state]),
        ]
        for item, trials, state, file in notable[:most]
    ]
    return [
        Table(_("Evidence that the record lists"), [_("State"), _("Files")], counts),
        Table("", [_("File"), _("Trial"), _("State")], rows, labels=3),
    ]
