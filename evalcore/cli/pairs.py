"""The `--pair` option, by which a person says which episode a file belongs to."""

from argparse import ArgumentParser, Namespace

from evalcore.checks.assessment import Assessment
from evalcore.cli.folders import Folder
from evalcore.errors import InputError
from evalcore.evidence.files import same_ending, steps_of
from evalcore.evidence.matching import position_of
from evalcore.i18n import _
from evalcore.record.validation import quoted


def add_pair_option(parser: ArgumentParser) -> None:
    """Add `--pair`."""
    parser.add_argument(
        "--pair",
        metavar="FILE=EPISODE",
        action="append",
        default=[],
        help="this file belongs to this episode id or trial number; FILE= leaves it out",
    )


def chosen_pairs(args: Namespace, assessment: Assessment, folder: Folder) -> dict[str, int | None]:
    """The position of each paired file's episode, by the file's path in the folder."""
    chosen = {}
    paths = {file.path: steps_of(file.path) for file in folder.files} if args.pair else {}
    for pair in args.pair:
        name, _equals, episode = pair.rpartition("=")
        given = steps_of(name)
        fitting = [path for path, steps in paths.items() if same_ending(steps, given)]
        if len(fitting) != 1:
            raise InputError(
                _("--pair %(pair)s must name exactly one of the files.", pair=quoted(pair))
            )
        chosen[fitting[0]] = position_of(episode, assessment) if episode else None
    return chosen
