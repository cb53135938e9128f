"""What makes a replay unfair. Each rule refuses a new entry, and flags one written by a script."""

from collections.abc import Iterator
from typing import NamedTuple

from evalcore.checks.facts import given
from evalcore.checks.findings import Finding, Rule, listed
from evalcore.history.canonical import hash_of
from evalcore.i18n import N_
from evalcore.readers import cells
from evalcore.readers.headers import key_of
from evalcore.record import Record
from evalcore.record.replay import Grade, Original, Replay
from evalcore.record.validation import quoted
from evalcore.replays.diffs import changed_lines
from evalcore.replays.rubrics import plan_of, rubric_name, schemes_of

REPEATED = Rule(
    "REPLAY_REPEATED",
    "ERROR",
    N_("This request, role, agent and model are already replay %(id)s. Use that one."),
)
NO_ORIGINAL = Rule(
    "REPLAY_REQUEST_UNKNOWN", "ERROR", N_("There is no request %(name)s. Correct it, or add it.")
)
NO_RUBRIC = Rule(
    "REPLAY_RUBRIC_UNKNOWN",
    "ERROR",
    N_("This role has no rubric %(name)s with criteria. Correct it, or add it."),
)
JUDGE_UNDER_TEST = Rule(
    "REPLAY_JUDGE_UNDER_TEST",
    "ERROR",
    N_("The judge %(judge)s is under test in this replay. Name a separate judge."),
)
TOO_LARGE = Rule(
    "REPLAY_TOO_LARGE",
    "ERROR",
    N_(
        "%(name)s changed %(lines)s lines. Build and check replays are limited to %(limit)s: "
        "choose smaller work."
    ),
)
WRONG_JUDGE = Rule(
    "REPLAY_WRONG_JUDGE",
    "ERROR",
    N_("The grade is by %(given)s. Only a grade by %(judge)s, fixed beforehand, is accepted."),
)
WRONG_CRITERIA = Rule(
    "REPLAY_WRONG_CRITERIA",
    "ERROR",
    N_("The grade must score exactly these criteria: %(criteria)s. It differs in: %(names)s."),
)
SIZE_MISSING = Rule(
    "REPLAY_SIZE_MISSING",
    "GAP",
    N_("The size of %(name)s is not known. Give its diff or its number of changed lines."),
)
UNGRADED = Rule("REPLAY_UNGRADED", "GAP", N_("A replay has no grade. Import the judge's reply."))
OTHER_MODEL = Rule(
    "REPLAY_OTHER_MODEL", "NOTE", N_("The model that ran is not named as the one asked for.")
)


def plain(name: str | None) -> str:
    """A name as it is compared: case, stray spaces and a full stop make no new name."""
    return cells.name_key(name or "")


def identity(replay: Replay) -> tuple[str, ...]:
    """What may be entered only once."""
    return plain(replay.originalId), replay.role, plain(replay.agent), plain(replay.model)


def short_name(replay: Replay) -> str:
    """A name that is safe for a file or a branch, and the same on every laptop."""
    return f"{replay.role.lower()}-{hash_of(identity(replay))[:10]}"


def size_of(original: Original) -> int | None:
    """Its changed lines. A typed number cannot make a diff smaller than it is."""
    sizes = original.changedLines, changed_lines(original.diff or "")
    return max((size for size in sizes if size is not None), default=None)


class Judge(NamedTuple):
    """Who grades, and with which model if that is known."""

    name: str
    model: str | None

    def __str__(self) -> str:
        return f"{self.name} ({self.model})" if given(self.model) else self.name

    def is_role(self, role: str) -> bool:
        """Whether the name is that role's."""
        return key_of(self.name).removeprefix("the").removesuffix("role") == role.lower()

    def admits(self, name: str, model: str | None) -> bool:
        """Whether that is this judge. A judge fixed without a model may run on any."""
        return plain(name) == plain(self.name) and plain(self.model) in ("", plain(model))


class Rules:
    """The rules, with what they need to know of one record."""

    def __init__(self, record: Record) -> None:
        self.plan = plan_of(record)
        self.schemes = schemes_of(record)
        self.originals = {original.id: original for original in record.originals}
        self.first = {identity(replay): replay for replay in reversed(record.replays)}
        """The first replay with each key."""

    def judge_of(self, replay: Replay) -> Judge:
        """The judge that the replay names, or else the plan's."""
        if replay.judge and given(replay.judge):
            return Judge(replay.judge, replay.judgeModel)
        name = self.plan.judge if given(self.plan.judge) else "check"
        return Judge(name, replay.judgeModel or self.plan.judgeModel)

    def problems(self, replay: Replay) -> Iterator[Finding]:
        """The contradictions in a replay, and an unknown size. Places are the replay's fields."""
        if (first := self.first.get(identity(replay), replay)) is not replay:
            yield REPEATED.at("id", id=first.id)
        yield from self._of_original(replay)
        judge = self.judge_of(replay)
        if judge.is_role(replay.role) or judge.admits(replay.agent, replay.model):
            yield JUDGE_UNDER_TEST.at("judge", judge=quoted(str(judge)))
        scheme = self.schemes.get(rubric_name(replay))
        if not scheme or not scheme.criteria or scheme.role not in (None, replay.role):
            yield NO_RUBRIC.at("rubric", name=quoted(rubric_name(replay)))
        elif replay.grade:
            yield from _of_grade(replay.grade, judge, list(scheme.criteria))

    def is_sound(self, replay: Replay) -> bool:
        """Whether the replay may count."""
        return all(problem.severity != "ERROR" for problem in self.problems(replay))

    def _of_original(self, replay: Replay) -> Iterator[Finding]:
        original, name = self.originals.get(replay.originalId), quoted(replay.originalId)
        if original is None:
            yield NO_ORIGINAL.at("originalId", name=name)
        elif replay.role != "PLAN":
            lines, limit = size_of(original), self.plan.maxChangedLines
            if lines is None:
                yield SIZE_MISSING.at("originalId", name=name)
            elif lines > limit:
                yield TOO_LARGE.at("originalId", name=name, lines=lines, limit=limit)


def _of_grade(grade: Grade, judge: Judge, criteria: list[str]) -> Iterator[Finding]:
    if not judge.admits(grade.judge, grade.judgeModel):
        by = str(Judge(grade.judge, grade.judgeModel))
        yield WRONG_JUDGE.at("grade/judge", given=quoted(by), judge=quoted(str(judge)))
    if odd := sorted(grade.scores.keys() ^ criteria):
        yield WRONG_CRITERIA.at("grade/scores", criteria=listed(criteria, 20), names=listed(odd))


def findings(record: Record) -> Iterator[Finding]:
    """The findings on a record's replays. The same message on many replays is one finding."""
    rules = Rules(record)
    found: dict[object, tuple[Finding, list[str]]] = {}
    for at, replay in enumerate(record.replays):
        problems = list(rules.problems(replay))
        if replay.grade is None:
            problems.append(UNGRADED.at("grade"))
        if given(replay.ranModel) and plain(replay.ranModel) != plain(replay.model):
            problems.append(OTHER_MODEL.at("ranModel"))
        for problem in problems:
            _first, paths = found.setdefault(
                (problem.code, *problem.values.values()), (problem, [])
            )
            paths.append(f"/replays/{at}/{problem.places[0]}")
    for problem, paths in found.values():
        yield problem.rule.at(*paths, **problem.values)
