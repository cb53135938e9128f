"""Which episode each file belongs to. A wrong video is worse than none, so a guess is marked."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

from evalcore.checks.assessment import Assessment
from evalcore.checks.findings import listed
from evalcore.checks.numbering import took_place
from evalcore.errors import InputError
from evalcore.evidence.clocks import by_time
from evalcore.evidence.files import EvidenceFile, same_ending, steps_of
from evalcore.evidence.inventory import Inventory, evidence_of, hash_in
from evalcore.evidence.names import Clues, Number, key_of
from evalcore.i18n import N_, _
from evalcore.record import Evidence, Record
from evalcore.record.validation import quoted

Doubt = Literal["unclear", "counter", "near", "none"]
Reason = Literal["changed", "listed", "attached", "chosen", "code", "id", "number", "time", Doubt]
REASONS: dict[Reason, str] = {
    "changed": N_("Changed since it was attached"),
    "listed": N_("The episode lists it"),
    "attached": N_("Already attached"),
    "chosen": N_("Your choice"),
    "code": N_("Its name has the code"),
    "id": N_("Its name has the id"),
    "number": N_("Its name has the number"),
    "time": N_("Its time fits"),
    "unclear": N_("Its name could mean another trial"),
    "counter": N_("Its number may not be the trial's"),
    "near": N_("Its time does not fit one trial clearly"),
    "none": N_("Nothing tells which trial"),
}
_DOUBTS = get_args(Doubt)
_SHORTEST_CODE = 3
_Scope = tuple[str | None, ...]
"""A policy and a task, either of which may be left open."""


class Match(NamedTuple):
    """A file and the positions of its episodes, or of the likely ones if it is doubtful."""

    file: EvidenceFile
    positions: Sequence[int]
    reason: Reason

    @property
    def doubtful(self) -> bool:
        """Whether a person has to decide."""
        return self.reason in _DOUBTS

    @property
    def on_record(self) -> bool:
        """Whether its episodes already hold a hash or size for it, which is never replaced."""
        return self.reason in ("attached", "changed")

    @property
    def ready(self) -> bool:
        """Whether it is certain, and still to be attached."""
        return bool(self.positions) and not self.doubtful and not self.on_record

    def accepted(self) -> "Match":
        """The match with its likeliest episode taken as a person's choice."""
        guessed = self.doubtful and self.positions
        return Match(self.file, self.positions[:1], "chosen") if guessed else self

    def to_json(self, record: Record) -> dict[str, Any]:
        """The match as `attach --json` gives it."""
        ids = [record.episodes[at].id for at in self.positions]
        return {"path": self.file.path, "episodes": ids, "reason": self.reason}


def _called(typed: str, assessment: Assessment) -> list[int]:
    """The episodes that have this label, or else this number."""
    numbers, episodes, key = assessment.numbers, assessment.record.episodes, key_of(typed)

    def by_label() -> dict[str, list[int]]:
        found = defaultdict(list)
        for at in range(len(episodes)):
            found[key_of(numbers.label(at))].append(at)
        return found

    if key.isdecimal():
        found = numbers.positions(int(key)) if typed.isdecimal() and len(key) < 10 else []
        return [at for at in found if not episodes[at].rerunOf] or found
    found = assessment.cached("by label", by_label).get(key, [])
    return [at for at in found if took_place(episodes[at])] or found


def position_of(typed: str, assessment: Assessment, *, number_first: bool = False) -> int:
    """The episode that a person means by an id or as a trial. An id may be a number too."""
    typed, by_id = typed.strip(), assessment.links.by_id
    found = _called(typed, assessment) if number_first or typed not in by_id else []
    if len(found) > 1:
        ids = listed(assessment.record.episodes[at].id for at in found)
        raise InputError(_("That trial has several episodes. Give one id: %(ids)s.", ids=ids))
    if not found and typed not in by_id:
        raise InputError(_("There is no episode %(id)s.", id=quoted(typed)))
    return found[0] if found else by_id[typed]


def _as_listed(item: Evidence, file: EvidenceFile) -> Reason | None:
    if item.bytes in (None, file.size):
        return "attached" if hash_in(item) else "listed"
    # In a folder of another name, a file of another size is another file: a second camera's.
    return "changed" if same_ending(steps_of(item.uri or ""), steps_of(file.path)) else None


def _already_listed(assessment: Assessment, files: Collection[EvidenceFile]) -> dict[str, Match]:
    located = Inventory(assessment.record, files).located
    positions: defaultdict[EvidenceFile, dict[int, None]] = defaultdict(dict)
    reasons: defaultdict[EvidenceFile, set[Reason]] = defaultdict(set)
    for at, episode in enumerate(assessment.record.episodes if located else ()):
        for item in evidence_of(episode):
            if (file := located.get(item.uri or "")) and (reason := _as_listed(item, file)):
                positions[file][at] = None
                reasons[file].add(reason)
    first = list(REASONS).index
    return {f.path: Match(f, list(positions[f]), min(reasons[f], key=first)) for f in positions}


def _codes_of_one_trial(assessment: Assessment) -> dict[str, list[int]]:
    """The episodes run under each code, leaving out the codes that stand for a policy."""
    episodes = () if assessment.basis.aliased else assessment.record.episodes
    coded: defaultdict[str, list[int]] = defaultdict(list)
    trials: defaultdict[str, set[str]] = defaultdict(set)
    for at, episode in enumerate(episodes):
        code = key_of(episode.blindCode).replace(" ", "") if episode.blindCode else ""
        if len(code) >= _SHORTEST_CODE and not code.isdecimal() and took_place(episode):
            coded[code].append(at)
            if not (episode.practice or episode.rerunOf):
                trials[code].add(episode.slotId or episode.id)
    return {code: positions for code, positions in coded.items() if len(trials[code]) <= 1}


class _Names:
    """The episodes by all that a file's name may call them."""

    def __init__(self, assessment: Assessment) -> None:
        self._ids: defaultdict[str, list[int]] = defaultdict(list)
        self._within: defaultdict[_Scope, list[int]] = defaultdict(list)
        self._groups, self._numbers = assessment.group_at, assessment.numbers
        for at, episode in enumerate(assessment.record.episodes):
            self._ids[key_of(episode.id)].append(at)
            policy, task = self._groups[at].policy, self._groups[at].task
            for scope in {(None, None), (policy, None), (None, task), (policy, task)}:
                self._within[scope].append(at)
        self._policies = {key_of(g.policy): g.policy for g in assessment.groups if g.policy}
        self._tasks = {key_of(g.task): g.task for g in assessment.groups if g.task}
        self._numeric_ids = all(key.isdecimal() for key in self._ids)
        self._codes = _codes_of_one_trial(assessment)
        self.in_order = all(self._numbers.number(at) == at + 1 for at in range(len(self._groups)))
        """Whether each trial's number is its place in the record."""

    def by_code(self, phrases: Iterable[str]) -> list[int]:
        """The episodes whose blind codes are among the phrases, latest first."""
        found = {at for key in phrases for at in self._codes.get(key.replace(" ", ""), ())}
        return sorted(found, reverse=True)

    def by_id(self, phrases: Iterable[str]) -> list[int]:
        """The episodes whose ids are among the phrases. A bare number is left to `named`."""
        keys = [key for key in phrases if key in self._ids and not key.isdecimal()]
        whole = (
            k for k in keys if not any(k != other and f" {k} " in f" {other} " for other in keys)
        )
        return sorted({at for key in whole for at in self._ids[key]})

    def scope(self, phrases: Collection[str]) -> _Scope:
        """The policy and the task that a path names, where the record has several."""
        found = (
            max((key for key in phrases if key in names), key=len, default="")
            for names in (self._policies, self._tasks)
        )
        return tuple(
            names.get(key) if len(names) > 1 else None
            for names, key in zip((self._policies, self._tasks), found, strict=True)
        )

    def size(self, scope: _Scope) -> int:
        """How many episodes are in a scope."""
        return len(self._within.get(scope, ()))

    def named(self, number: int, first: int, scope: _Scope) -> list[int]:
        """The episodes of a scope that have this number as their id or as a trial, latest first."""
        policy, task = scope
        found = self._ids.get(str(number), []) if self._numeric_ids else []
        if not (self._numeric_ids and self.in_order):
            found = [*found, *self._numbers.positions(number - first + 1)[::-1]]
        return [
            at
            for at in found
            if policy in (None, self._groups[at].policy) and task in (None, self._groups[at].task)
        ]

    def counted(self, number: int, first: int, scope: _Scope) -> list[int]:
        """The episode that a count of the scope's entries reaches at this number."""
        by_id = self._numeric_ids and self.in_order and not any(scope)
        return [] if by_id else self._within.get(scope, [])[number - first : number - first + 1]

    def counts_from_zero(self) -> bool:
        """Whether the record's own ids do."""
        return self._numeric_ids and "0" in self._ids


def _by_number(
    names: _Names, scope: _Scope, numbered: Mapping[EvidenceFile, Number]
) -> Iterable[Match]:
    """Match one camera's files. Numbers that cover every trial, once each, vouch for themselves.

    They cannot where trials are out of order, for a count of recordings then runs apart from the
    trials' numbers. Files are taken to have the latter only if each of them names a trial.
    """
    uses = Counter(number.value for number in numbered.values())
    first = 0 if 0 in uses else 1
    complete = sorted(uses.elements()) == list(range(first, first + names.size(scope)))
    as_shown = first == 1 or names.counts_from_zero()
    if not names.in_order:
        as_shown = as_shown and all(names.named(value, first, scope) for value in uses)
    for file, (value, labelled) in numbered.items():
        named, counted = names.named(value, first, scope), names.counted(value, first, scope)
        trusted = labelled and as_shown
        if trusted and not names.in_order:
            positions = list(dict.fromkeys([*named, *(counted if any(scope) else ())]))
        else:
            positions = list(dict.fromkeys([*counted, *named]))
        if not positions:
            yield Match(file, (), "none")
        elif complete and names.in_order:
            yield Match(file, positions[:1], "number")
        elif len(positions) > 1 or uses[value] > 1:
            yield Match(file, positions, "unclear")
        else:
            yield Match(file, positions, "number" if trusted else "counter")


def _by_name(assessment: Assessment, clues: Mapping[EvidenceFile, Clues]) -> Iterable[Match]:
    names = _Names(assessment)
    cameras: defaultdict[tuple[Any, ...], dict[EvidenceFile, Number]] = defaultdict(dict)
    for file, told in clues.items():
        phrases = set(told.phrases())
        coded, ids = names.by_code(phrases), names.by_id(phrases)
        if positions := [at for at in ids if at in coded] or [*coded, *ids]:
            yield Match(file, positions, "unclear" if positions[1:] else "id" if ids else "code")
        elif number := told.number:
            cameras[names.scope(phrases), file.ending, told.camera][file] = number
        else:
            yield Match(file, (), "none")
    for (scope, *_camera), numbered in cameras.items():
        yield from _by_number(names, scope, numbered)


def match(
    assessment: Assessment,
    files: Collection[EvidenceFile],
    chosen: Mapping[str, int | None] | None = None,
) -> list[Match]:
    """A match for each file, in the order given.

    `chosen` gives a person's decisions by path; `None` leaves the file out. Each choice also
    sets its camera's clock, by which that camera's other doubtful files are then matched.
    """
    chosen = chosen or {}
    found = _already_listed(assessment, files)
    clues = {file: Clues(file.path) for file in files if file.path not in found}
    if clues:
        found |= {each.file.path: each for each in _by_name(assessment, clues)}
    pairs = {file: at for file in files if (at := chosen.get(file.path)) is not None}
    doubtful = [file for file in clues if found[file.path].doubtful and file.path not in chosen]
    for file, at, clear in by_time(assessment.record.episodes, doubtful, pairs):
        found[file.path] = Match(file, [at], "time" if clear else "near")
    for file in files:
        if file.path in chosen and not found[file.path].on_record:
            found[file.path] = Match(file, [pairs[file]] if file in pairs else (), "chosen")
    return [found[file.path] for file in files]
