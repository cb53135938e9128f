"""The archive: a record with its CSV, figures, schema and report, as a zipped BagIt bag."""

from io import BytesIO

from evalcore.archive.contents import record_in, write_archive
from evalcore.archive.unpacking import open_bag
from evalcore.checks.assessment import Assessment
from evalcore.checks.findings import listed
from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.record import Record

__all__ = ["archive_bytes", "read_archive"]


def archive_bytes(assessment: Assessment, page: bytes | None = None) -> bytes:
    """The archive of a record, without its evidence. The same record gives the same bytes."""
    file = BytesIO()
    write_archive(file, assessment, page=page)
    return file.getvalue()


def read_archive(data: bytes) -> Record:
    """The record in an archive, once every hash in it is checked."""
    bag = open_bag(BytesIO(data))
    if bag is None:
        raise InputError(_("This zip file is not an evalcore archive."))
    bag.read()
    if faults := bag.faults():
        raise InputError(
            _(
                "This archive was changed after it was made (%(names)s). "
                "Run `evalcore verify` on it for details.",
                names=listed(faults),
            )
        )
    return record_in(bag)
