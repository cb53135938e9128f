"""Telemetry files, sorted to their episodes and held against the specs that apply."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from hashlib import sha256
from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.checks.findings import listed
from evalcore.errors import InputError
from evalcore.evidence.attaching import attaching
from evalcore.evidence.inventory import evidence_of, hash_in
from evalcore.evidence.matching import Match
from evalcore.evidence.names import key_of
from evalcore.evidence.proposals import Proposal
from evalcore.evidence.series import ENDINGS, Series, read_series, squashed
from evalcore.evidence.signals import Reading, Signals, columns_for, either_way, is_in, joined
from evalcore.i18n import _
from evalcore.record import SafetySpec
from evalcore.record.operation import Path
from evalcore.record.validation import quoted

_COUNTED_FROM_ONE = ("episode", "trial")
_EPISODE_COLUMNS = ("episodeid", "trialid", *_COUNTED_FROM_ONE, "episodeindex")


def telemetry_among(matches: Iterable[Match]) -> list[Match]:
    """The files that may be telemetry, less those that a person left out."""
    wanted = (match for match in matches if match.positions or match.doubtful)
    return [match for match in wanted if match.file.ending in ENDINGS]


class Telemetry:
    """Give it files one at a time, then ask for the proposals.

    `columns` names the column for a spec, by the spec's id, where its signal's name does not.
    """

    def __init__(
        self, assessment: Assessment, columns: Mapping[str, str], decimal: str | None = None
    ) -> None:
        self._assessment, self._columns, self._decimal = assessment, columns, decimal
        self._readings: defaultdict[int, defaultdict[str, list[Reading]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._sources: defaultdict[int, list[Match]] = defaultdict(list)
        self._hashes: dict[str, str] = {}
        self.headers: dict[str, None] = {}
        """Of all the files, in order."""
        self.problems: list[tuple[str, str]] = []
        """A path, and why all or part of that file was not used."""
        for name in columns.keys() - assessment.basis.specs:
            raise InputError(_("The plan has no safety spec %(name)s.", name=quoted(name)))

    def add(self, match: Match, data: bytes) -> None:
        """Take in one file."""
        self._hashes[match.file.path] = sha256(data).hexdigest()
        try:
            self._refuse_changed(match)
            self._read(match, read_series(data, self._is_known, self._is_unit, self._decimal))
        except InputError as error:
            self.unreadable(match, str(error))

    def unreadable(self, match: Match, why: str) -> None:
        """Note a file that cannot be read. It might show a violation, so it clears no episode."""
        self.problems.append((match.file.path, why))
        for at in () if match.doubtful else match.positions:
            for spec in self._specs(at):
                self._readings[at][spec.id].append(Reading(spec, doubt=f"{match.file.path}: {why}"))

    def proposals(self) -> list[Proposal]:
        """One for each episode that has both telemetry and a spec."""
        episodes = self._assessment.record.episodes
        return [
            Proposal(at, episodes[at], [self._reading(at, spec, specs) for spec in specs])
            for at in sorted(self._readings)
            if (specs := self._specs(at))
        ]

    def accepting(self, proposals: Iterable[Proposal]) -> dict[Path, Any]:
        """Edits for the ledger. The files become the evidence for the verdicts."""
        taken = [proposal for proposal in proposals if proposal.fields]
        sources = (match for proposal in taken for match in self._sources[proposal.position])
        edits = attaching(self._assessment.record, sources, self._hashes)
        for proposal in taken:
            edits |= {("episodes", proposal.episode.id, k): v for k, v in proposal.fields.items()}
        return edits

    def _is_known(self, header: str) -> bool:
        specs = self._assessment.record.plan.safetySpecs
        return any(self._headers_for(spec, [header]) for spec in specs)

    def _is_unit(self, text: str) -> bool:
        specs = self._assessment.record.plan.safetySpecs
        return any(spec.unit and is_in(text, spec) for spec in specs)

    def _headers_for(self, spec: SafetySpec, headers: Iterable[str]) -> list[str]:
        if chosen := self._columns.get(spec.id):
            return [header for header in headers if squashed(header) == squashed(chosen)]
        return columns_for(spec, list(headers))

    def _specs(self, at: int) -> list[SafetySpec]:
        """The specs that apply to an episode, each as it stood when the episode began."""
        assessment = self._assessment
        episode = assessment.record.episodes[at]
        then = assessment.versions.earlier_plan(episode) if assessment.versions else None
        specs = {spec.id: spec for spec in assessment.record.plan.safetySpecs}
        if then:
            specs |= {s.id: s for s in then.safetySpecs if s.bound and s.limit is not None}
        ids = assessment.limits_of(episode).safetySpecIds
        return [specs.get(name) or SafetySpec(id=name) for name in ids]

    def _reading(self, at: int, spec: SafetySpec, specs: list[SafetySpec]) -> Reading:
        if spec.limit is None or spec.bound is None:
            return Reading(spec, doubt=_("The spec needs a limit and a bound."))
        if readings := self._readings[at].get(spec.id):
            return either_way(joined(readings), specs)
        return Reading(
            spec, doubt=_("No column is named %(name)s.", name=quoted(spec.signal or spec.id))
        )

    def _refuse_changed(self, match: Match) -> None:
        episodes, sha256 = self._assessment.record.episodes, self._hashes[match.file.path]
        for at in match.positions if match.on_record else ():
            if sha256 not in map(hash_in, evidence_of(episodes[at])):
                raise InputError(_("Changed since it was attached"))

    def _read(self, match: Match, series: Series) -> None:
        self.headers |= dict.fromkeys(series.names)
        rows_of, damage = self._rows(match, series)
        signals = Signals(series, damage)
        headers_for = cache(lambda spec: self._headers_for(spec, series.names))
        known = set() if match.doubtful else set(match.positions)
        for at, rows in rows_of.items():
            readings = self._readings[at]
            for spec in self._specs(at):
                if headers := headers_for(spec):
                    readings[spec.id].append(signals.reading(spec, headers, rows))
            self._sources[at].append(Match(match.file, [at], match.reason if at in known else "id"))

    def _rows(
        self, match: Match, series: Series
    ) -> tuple[Mapping[int, list[int] | None], str | None]:
        """Each episode's rows, `None` being all, and why they may not be all of its rows."""
        by_key = {squashed(name): name for name in series.names}
        name = next((by_key[key] for key in _EPISODE_COLUMNS if key in by_key), None)
        by_label: defaultdict[str, list[int]] = defaultdict(list)
        for index, label in enumerate(series.texts(name) if name else ()):
            by_label[label].append(index)
        unlabelled = by_label.pop("", None)
        if len(by_label) <= 1 and len(match.positions) == 1 and not match.doubtful:
            label = next(iter(by_label), "")
            if not label.isdecimal() and self._ids.get(label) not in (None, *match.positions):
                raise InputError(_("Its rows are of another episode, %(id)s.", id=quoted(label)))
            return {match.positions[0]: None}, None
        if not (name and by_label):
            raise InputError(_("Nothing tells which trial"))
        counted = squashed(name) in _COUNTED_FROM_ONE and "0" not in map(key_of, by_label)
        rows_of: defaultdict[int, list[int]] = defaultdict(list)
        unknown = []
        for label, rows in by_label.items():
            found = self._positions(label, counted)
            if len(found) == 1:
                rows_of[found[0]] += rows
            elif found:
                ids = listed(self._assessment.record.episodes[at].id for at in found)
                message = _("That trial has several episodes. Give one id: %(ids)s.", ids=ids)
                self.problems.append((match.file.path, f"{series.place(rows[0], name)}: {message}"))
            else:
                unknown.append(label)
        if unknown:
            self.problems.append(
                (match.file.path, _("There is no episode %(id)s.", id=listed(unknown)))
            )
        damage = unlabelled and f"{series.place(unlabelled[0], name)}: {_('This is required.')}"
        return rows_of, damage or None

    @cached_property
    def _ids(self) -> dict[str, int | None]:
        """Positions by id, and by an id's key where only one has it."""
        episodes = self._assessment.record.episodes
        loose: dict[str, int | None] = {}
        for at, episode in enumerate(episodes):
            key = key_of(episode.id)
            loose[key] = None if key in loose else at
        return loose | {episode.id: at for at, episode in enumerate(episodes)}

    def _positions(self, label: str, counted: bool) -> list[int]:
        key, episodes = key_of(label), self._assessment.record.episodes
        at = self._ids.get(label, self._ids.get(key))
        if at is None and counted and key.isdecimal() and len(key) < 10:
            found = self._assessment.numbers.positions(int(key))
            return [at for at in found if not episodes[at].id.isdecimal()]
        return [] if at is None else [at]
