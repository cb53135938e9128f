"""The files that wait in the preview, each with the answers given about it so far."""

import json
from dataclasses import dataclass, field
from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.errors import EvalcoreError
from evalcore.history.canonical import hash_of
from evalcore.readers import Reading, read
from evalcore.readers.options import AmbiguousError, Mapped
from web import host
from web.app import App

# What holds for every sheet with the same headers. A policy or a mode is one file's own.
_REUSABLE = ("columns", "values", "dates", "decimal", "clock", "blanks")


@dataclass
class Pending:
    """One file. It has a `reading`, or else a `problem`."""

    name: str
    data: bytes
    key: str = field(default_factory=lambda: host.new_id("file"))
    options: dict[str, Any] = field(default_factory=dict)
    reading: Reading | None = None
    assessment: Assessment | None = None
    problem: EvalcoreError | None = None
    mapped: Mapped = field(default_factory=Mapped)
    recalled: bool = False
    """Its options began as those of an earlier sheet."""

    def read(self) -> None:
        """Read it with the options as they stand."""
        self.reading = self.assessment = self.problem = None
        try:
            self.reading = read(self.data, self.name, **self.options)
            self.mapped = self.reading.mapped
        except AmbiguousError as question:
            self.problem, self.mapped = question, question.mapped
        except EvalcoreError as error:
            # The form stays as it was, so that the answer that led here can be taken back.
            self.problem = error
        if self.reading and self.reading.source:
            self.assessment = Assessment(self.reading.record)

    @property
    def _setting(self) -> str | None:
        headers = [column.header for column in self.mapped.columns]
        return f"mapping-{hash_of(headers)[:16]}" if headers else None

    async def recall(self) -> None:
        """Use the mapping that a sheet with these headers was last imported with."""
        if self._setting and (saved := json.loads(await host.setting(self._setting) or "{}")):
            self.options, self.recalled = saved, True
            self.read()

    async def remember(self) -> None:
        """Keep the mapping for the next sheet with these headers."""
        kept = {name: self.options[name] for name in _REUSABLE if self.options.get(name)}
        if self._setting and (kept or self.recalled):
            await host.put_setting(self._setting, json.dumps(kept))


def pending_files(app: App) -> list[Pending]:
    """The files in the preview."""
    files: list[Pending] = app.state.setdefault("imports", [])
    return files
