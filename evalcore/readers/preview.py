"""What to know of a file before trusting its counts: rows left out, and its own figure."""

from collections import defaultdict
from collections.abc import Iterator
from math import isclose

from evalcore.checks.assessment import Assessment
from evalcore.checks.findings import listed
from evalcore.figures.shares import SHARES
from evalcore.figures.summary import summary_of
from evalcore.i18n import _
from evalcore.readers.headers import NUMBERING, field_of
from evalcore.readers.options import EXTRA
from evalcore.readers.reading import Arrival, Reading
from evalcore.record.vocabulary import OUTCOMES
from evalcore.writers.tables import Table
from evalcore.writers.wording import NOTHING, brief, percent

_MOST_ROWS = 20


def totals(arrival: Arrival) -> str:
    """How many episodes a file has, and how many of them are new."""
    counts = {"read": len(arrival.reading.record.episodes), "new": arrival.added}
    return _("Episodes read: %(read)s. New to the record: %(new)s.", **counts)


def left_out(reading: Reading) -> Iterator[str]:
    """The rows that were left out, by the reason."""
    rows: defaultdict[str, list[int]] = defaultdict(list)
    for row, reason in reading.left_out:
        rows[reason].append(row)
    for reason, numbers in rows.items():
        yield _("Left out (%(reason)s): row %(rows)s.", reason=_(reason), rows=listed(numbers, 12))


def headline_note(reading: Reading) -> str | None:
    """The file's own success rate beside the count of its trials, if they differ."""
    headline, episodes = reading.headline, reading.record.episodes
    if headline is None or not episodes:
        return None
    outcomes = [episode.outcome for episode in episodes]
    count, unknown = outcomes.count("SUCCESS"), outcomes.count("NOT_RECORDED")
    if not unknown and isclose(headline.value, count / len(outcomes), abs_tol=0.005):
        return None
    note = _(
        "The file says %(stated)s (%(name)s), but %(count)s of its %(attempts)s trials succeeded.",
        stated=percent(headline.value),
        name=headline.name,
        count=count,
        attempts=len(outcomes),
    )
    unjudged = _("With no verdict: %(count)s.", count=unknown) if unknown else ""
    return " ".join(filter(None, (note, unjudged, _(headline.method))))


def _unread(reading: Reading) -> str | None:
    """The columns that count for nothing, of which one may have told of help or of a policy."""
    kept = (column for column in reading.mapped.columns if column.field == EXTRA and column.samples)
    headers = [column.header for column in kept if field_of(column.header) != NUMBERING]
    return _("Only kept: %(columns)s.", columns=listed(headers, 20)) if headers else None


def remarks(reading: Reading) -> list[str]:
    """Everything that should not pass in silence."""
    source = reading.source
    unfinished = source.unfinished if source else None
    partial = unfinished and _("The log is unfinished (%(detail)s).", detail=unfinished)
    said = headline_note(reading), partial, *left_out(reading), _unread(reading), *reading.notices
    return list(filter(None, said))


def counts_table(reading: Reading, assessment: Assessment) -> Table:
    """Each policy's attempts and successes, beside the file's own figure."""
    policies = summary_of(assessment).policies
    outcomes = [name for name in OUTCOMES if any(name in p.outcomes for p in policies)]
    outcomes = [name for name in outcomes if name != "SUCCESS"]
    rows = [
        [policy.label, str(policy.attempts), brief(policy.figures["success"])]
        + [str(policy.outcomes.get(name, NOTHING)) for name in outcomes]
        for policy in policies[:_MOST_ROWS]
    ]
    headers = [_("Policy"), _("Attempts"), _(SHARES["success"].label)]
    headers += [_(OUTCOMES[name]) for name in outcomes]
    if reading.headline and len(rows) == 1:
        headers.insert(3, _("The file says"))
        rows[0].insert(3, percent(reading.headline.value))
    return Table(_("Counts"), headers, rows, _shown_of(len(policies)))


def _shown_of(total: int) -> str:
    more = total - _MOST_ROWS
    return _("Not shown: %(count)s more.", count=more) if more > 0 else ""


def notes_table(reading: Reading) -> Table:
    """The successes that have notes. A note changes no outcome, but may tell of help."""
    noted = [
        [str(number), episode.notes[:300]]
        for number, episode in enumerate(reading.record.episodes, 1)
        if episode.notes and episode.outcome == "SUCCESS"
    ]
    hint = _("Notes change no outcome. Check whether any tells of help or a retry.")
    note = f"{hint} {_shown_of(len(noted))}".strip()
    return Table(_("Successes with notes"), [_("Trial"), _("Notes")], noted[:_MOST_ROWS], note, 2)
