"""Writing an archive with its evidence and the page, streamed from the disk."""

from argparse import Namespace
from collections.abc import Sequence

from evalcore.archive.contents import write_archive
from evalcore.checks.assessment import Assessment
from evalcore.checks.findings import listed
from evalcore.cli.commands.page import built_page
from evalcore.cli.folders import Folder
from evalcore.cli.output import print_tables
from evalcore.errors import RefusedError
from evalcore.evidence.inventory import Inventory, Standing, State
from evalcore.evidence.tables import standings_tables
from evalcore.files import replacing
from evalcore.i18n import _


def _names(standings: Sequence[Standing], state: State) -> str:
    return listed(each.item.uri or each.item.sha256 for each in standings if each.state == state)


def _refuse_faults(standings: Sequence[Standing], args: Namespace) -> None:
    if names := _names(standings, "changed"):
        raise RefusedError(_("Evidence has changed since it was attached: %(names)s.", names=names))
    if (names := _names(standings, "missing")) and args.evidence and not args.allow_missing:
        raise RefusedError(
            _(
                "Evidence is not in the folder: %(names)s. Find it, or add --allow-missing.",
                names=names,
            )
        )


def save_archive(assessment: Assessment, args: Namespace) -> None:
    """Write the archive that `export` was asked for, or refuse and write nothing."""
    page = built_page() if args.page else None
    folder = Folder(args.evidence) if args.evidence else Folder()
    inventory = Inventory(assessment.record, folder.files)
    inventory.learn(folder.hashes(inventory.strays()))
    standings = inventory.standings()
    _refuse_faults(standings, args)
    files = sorted({each.file for each in standings if each.file}, key=lambda file: file.path)
    with replacing(args.output) as target:
        # Files are hashed as they go in, so each is read once and the hash is of what was stored.
        evidence = ((file, folder.slices(file)) for file in files)
        inventory.learn(write_archive(target, assessment, page=page, evidence=evidence))
        standings = inventory.standings()
        _refuse_faults(standings, args)
    if args.evidence:
        print_tables(standings_tables(standings))
