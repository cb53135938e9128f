"""Opening a record that this browser may already hold a copy of."""

from evalcore.record import Record
from web.app import App


async def open_record(app: App, record: Record) -> None:
    """Show a record from a file."""
    await app.open_new(record, "results" if record.episodes else "plan")
