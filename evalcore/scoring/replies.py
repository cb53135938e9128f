"""Importing a model's replies to a scoring packet. One bad reply does not hold up the others."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.history.ledger import Stamp
from evalcore.i18n import _
from evalcore.readers.text import decode
from evalcore.record import Episode
from evalcore.record.operation import Path
from evalcore.record.scoring import Label
from evalcore.record.validation import parse_json, quoted, validate
from evalcore.scoring.labels import labelling
from evalcore.scoring.packet import coded_attempts, failure_modes
from evalcore.scoring.reply import Reply

# Models like to wrap their JSON in Markdown.
_FENCE = re.compile(r"^[ \t]*```\w*[ \t]*$", re.MULTILINE)


@dataclass
class Replies:
    """What a file of replies would do to a record."""

    edits: dict[Path, Any] = field(default_factory=dict)
    added: int = 0
    known: int = 0
    """Replies that the record already has."""
    problems: list[str] = field(default_factory=list)

    @property
    def message(self) -> str:
        """The counts, as a sentence."""
        return _(
            "Labels added: %(added)s. Already in the record: %(known)s. Bad replies: %(bad)s.",
            added=self.added,
            known=self.known,
            bad=len(self.problems),
        )


def _entries(text: str) -> Iterator[tuple[str, Any]]:
    """Each reply with its place. A line of JSONL is still text, so that it can fail alone."""
    try:
        data = parse_json(text)
    except InputError:
        if text.lstrip().partition("\n")[0].strip() == "{" or text.lstrip().startswith("["):
            raise
        lines = ((n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip())
        return ((_("Line %(n)s", n=n), line) for n, line in lines)
    data = data.get("replies", data) if isinstance(data, dict) else data
    entries = enumerate(data if isinstance(data, list) else [data], 1)
    return ((_("Reply %(n)s", n=n), entry) for n, entry in entries)


def _spelt_as_enum(text: Any) -> Any:
    return "_".join(text.upper().split()) if isinstance(text, str) else text


def _reply(entry: Any, modes: Mapping[str, str]) -> Reply:
    entry = parse_json(entry) if isinstance(entry, str) else entry
    if isinstance(entry, dict) and "outcome" in entry:
        entry = entry | {"outcome": _spelt_as_enum(entry["outcome"])}
    reply = validate(Reply, entry, lambda path: ".".join(map(str, path)), lax=True)
    for subtask in reply.subtasks:
        if subtask.endS is not None and subtask.endS < (subtask.startS or 0):
            raise InputError(_("%(name)s ends before it starts.", name=quoted(subtask.label)))
    if reply.failureMode is None or reply.failureMode in modes.values():
        return reply
    mode = modes.get(_spelt_as_enum(reply.failureMode))
    if mode is None and reply.failureMode.strip():
        name = quoted(reply.failureMode)
        raise InputError(_("%(name)s is not one of the packet's failure modes.", name=name))
    return reply.changed(failureMode=mode)


def _is_new(episode: Episode, label: Label, in_file: Label | None) -> bool:
    """A model gets one try, or agreement on its first label would not speak for its verdict."""
    own = (one for one in episode.labels if one.source == "MODEL" and one.by == label.by)
    earlier = in_file or next(own, None)
    if earlier and vars(earlier) | {"at": None} != vars(label) | {"at": None}:
        raise InputError(
            _("This model already gave another reply for the item. Give a new run a new name.")
        )
    return earlier is None


def read_replies(assessment: Assessment, data: bytes, model: str, stamp: Stamp) -> Replies:
    """Turn JSON or JSONL replies into the edits that add them as labels of the named model."""
    if not model.strip():
        raise InputError(_("Give the model's name."))
    text = _FENCE.sub("", decode(data).replace("\r\n", "\n").replace("\r", "\n"))
    if not text.strip():
        raise InputError(_("The file is empty."))
    attempts = coded_attempts(assessment)
    modes = {_spelt_as_enum(mode): mode for mode in failure_modes(assessment.record.plan)}
    found = Replies()
    labels: dict[str, Label] = {}
    for place, entry in _entries(text):
        try:
            said = _reply(entry, modes).dump()
            code = said.pop("item").strip().lower()
            if code not in attempts:
                raise InputError(_("%(name)s is no item of this record.", name=quoted(code)))
            label = validate(Label, {"source": "MODEL", "by": model.strip(), "at": stamp.at} | said)
            if _is_new(attempts[code], label, labels.get(code)):
                labels[code] = label
                found.edits |= labelling(attempts[code], label)
            else:
                found.known += 1
        except InputError as error:
            found.problems.append(f"{place}: {' '.join(str(error).splitlines())}")
    found.added = len(labels)
    return found
