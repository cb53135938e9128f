"""What a reader is given, and what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from evalcore.i18n import N_
from evalcore.readers.options import Mapped, Options
from evalcore.record import Record, Source
from evalcore.record.validation import validate

# The kinds of file. Those of other tools are their names.
MANIFEST = "manifest"
EPISODES_CSV = N_("Episodes CSV")
SHEET = N_("Sheet")
INSPECT_ROBOTS = "Inspect Robots"
LEROBOT = "LeRobot"
VLA_EVAL = "vla-eval"
AVALA = "Avala"


@dataclass(frozen=True)
class Upload:
    """A file to read. `content` is `data` unpacked."""

    name: str
    data: bytes
    content: bytes
    options: Options

    @cached_property
    def sha256(self) -> str:
        """The hash of the file as it is on disk."""
        return sha256(self.data).hexdigest()

    @cached_property
    def id(self) -> str:
        """Names what was read: the same content has the same id, zipped or not.

        After a dash, it tells apart the policies that the user gave for the same content.
        """
        content = self.sha256 if self.content is self.data else sha256(self.content).hexdigest()
        sheet, policy = self.options.sheet, self.options.policy
        name = (sha256((content + sheet).encode()).hexdigest() if sheet else content)[:12]
        return f"{name}-{sha256(policy.encode()).hexdigest()[:6]}" if policy else name

    def source(self, kind: str, **fields: Any) -> Source:
        """This file, as a record lists it."""
        known = {"id": self.id, "name": self.name, "sha256": self.sha256, "kind": kind}
        return validate(Source, known | fields)


class LeftOut(NamedTuple):
    """A row that holds no data, and why. The reason is still to be translated."""

    row: int
    reason: str


class Headline(NamedTuple):
    """The success rate that a file states, and how it is counted, still to be translated."""

    name: str
    value: float
    method: str = ""


@dataclass
class Reading:
    """A file as it was read."""

    record: Record
    source: Source | None = None
    """The file that the episodes were imported from. `None` for a whole record."""
    left_out: list[LeftOut] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What the user should know of how it was read."""
    headline: Headline | None = None
    mapped: Mapped = field(default_factory=Mapped)

    @property
    def kind(self) -> str:
        """The kind of file. A draft and an archive count as a manifest."""
        return (self.source and self.source.kind) or MANIFEST

    @property
    def is_foreign(self) -> bool:
        """Whether it is a sheet or another tool's log."""
        return self.kind not in (MANIFEST, EPISODES_CSV)


@dataclass
class Arrival:
    """What one file adds."""

    reading: Reading
    added: int = 0
    known: int = 0
    """How many of its episodes the record already has."""
    notices: list[str] = field(default_factory=list)
