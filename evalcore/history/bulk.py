"""One edit of many episodes, kept apart by whether it would replace what was recorded."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from evalcore.history.amendments import only_adds
from evalcore.history.entry import consistent_edits
from evalcore.history.ledger import Stamp
from evalcore.record import Episode
from evalcore.record.operation import Path


class BulkEdit:
    """Sets `fields` on each episode that is added, and gives it the `reasons` for its gaps."""

    def __init__(self, fields: Mapping[str, Any], reasons: Mapping[str, str], stamp: Stamp) -> None:
        self._fields, self._reasons, self._stamp = fields, reasons, stamp
        self.filling: dict[Path, Any] = {}
        """The edits to the episodes that lose nothing."""
        self.replacing: dict[Path, Any] = {}
        """The edits to the others."""
        self.lost: Counter[str] = Counter()
        """By field, how many recorded values `replacing` overwrites or clears."""
        self._labelled: dict[Path, Episode] = {}

    def _of(self, episode: Episode, stamp: Stamp) -> dict[Path, Any]:
        fields = dict(self._fields)
        if self._reasons:
            fields["explained"] = dict(episode.explained or {}, **self._reasons)
        return consistent_edits(episode, fields, stamp)

    def add(self, episode: Episode) -> None:
        """Work out one episode's edits."""
        edits, recorded = self._of(episode, self._stamp), vars(episode)
        if (labels := ("episodes", episode.id, "labels")) in edits:
            self._labelled[labels] = episode
        lost = [
            str(name)
            for (*_episode, name), new in edits.items()
            if (old := recorded.get(str(name))) and not only_adds(*to_jsonable_python([old, new]))
        ]
        self.lost.update(lost)
        (self.replacing if lost else self.filling).update(edits)

    def edits(self, stamp: Stamp, *, replace: bool) -> dict[Path, Any]:
        """What to commit. A corrected verdict's label has the name of whoever signs for it."""
        edits = self.filling | (self.replacing if replace else {})
        if stamp.by != self._stamp.by:
            for path in self._labelled.keys() & edits.keys():
                edits[path] = self._of(self._labelled[path], stamp)[path]
        return edits
