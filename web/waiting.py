"""The long work on a large record, in pieces between which the page paints and can cancel."""

import asyncio
from collections.abc import Iterator, Sequence

from evalcore.capability.cells import Coverage
from evalcore.history.ledger import Ledger
from evalcore.record import Episode, Record
from evalcore.report.groundwork import groundwork
from web.dialogs import Step
from web.draft import Draft

LARGE = 5000
"""From this many episodes, opening or writing a record shows its progress at once."""

_SLICE = 250


def is_large(record: Record) -> bool:
    """Whether work on all of its episodes is long enough to notice."""
    return len(record.episodes) > LARGE


async def work_out(
    draft: Draft, step: Step, *, figures: bool, split: Coverage | None = None
) -> None:
    """Find ahead of time what a screen or a report will ask for."""
    if not is_large(draft.record):
        return
    await step(None)
    _findings = draft.assessment.findings
    for done in groundwork(draft.assessment, split) if figures else ():
        await step(done)


def hashing(ledger: Ledger, episodes: Sequence[Episode]) -> Iterator[float]:
    """Hash episodes for the ledger's next operation, giving the share done before each slice."""
    for at in range(0, len(episodes), _SLICE):
        yield at / len(episodes)
        ledger.hash_ahead(episodes[at : at + _SLICE])


async def start_history(draft: Draft) -> None:
    """Hash a record with no history while the user reads, so that the first edit is quick."""
    ledger = draft.ledger
    for _done in hashing(ledger, ledger.record.episodes):
        await asyncio.sleep(0)
        if draft.closed or draft.record.history:
            return
    _start = ledger.start
