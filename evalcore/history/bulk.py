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

    def add(self, episode: Episode) -> None:
        """Work out one episode's edits."""
        fields = dict(self._fields)
        if self._reasons:
            fields["explained"] = dict(episode.explained or {}, **self._reasons)
        edits, recorded = consistent_edits(episode, fields, self._stamp), vars(episode)
        lost = [
            str(name)
            for (*_episode, name), new in edits.items()
            if (old := recorded.get(str(name))) and not only_adds(*to_jsonable_python([old, new]))
        ]
        self.lost.update(lost)
        (self.replacing if lost else self.filling).update(edits)
