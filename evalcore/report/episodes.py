"""The report's list of episodes, and the links that lead from a figure to its part of the list.

With no script, a link's target is a caption above the list, and the style sheet then shows only
the rows that carry that caption's name as a class.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest
from itertools import chain, islice

from evalcore.capability.behind import behind_label
from evalcore.capability.cells import coverage_of
from evalcore.capability.figures import capability_of
from evalcore.capability.tables import EXAMPLES
from evalcore.checks.assessment import Assessment, Group
from evalcore.checks.facts import given
from evalcore.figures.shares import SAFETY_CELLS, SHARES
from evalcore.figures.summary import Summary
from evalcore.i18n import N_, _
from evalcore.query import FILTERS, Query, select
from evalcore.record import Episode, Event, Evidence, Record
from evalcore.record.vocabulary import EVENTS, FAILURE_MODES, OUTCOMES, PATHS, SAFETY, word
from evalcore.report.terms import term
from evalcore.writers.tables import Cell, Table
from evalcore.writers.wording import number

MAX_LISTED = 500
"""A record with more episodes has only examples listed."""
MAX_EXAMPLES = 100
_MAX_LINES = 8

_SHARE_WORDS = {name: figure.label for name, figure in SHARES.items()}
_WORDS: dict[str, Mapping[str, str]] = {
    "outcome": OUTCOMES,
    "safety": SAFETY,
    "safetyCell": SAFETY_CELLS,
    "failureMode": FAILURE_MODES,
    "figure": _SHARE_WORDS,
    "unknown": _SHARE_WORDS,
}
_EXCUSES = {
    "evidence": N_("Evidence"),
    "duration": N_("Duration (s)"),
    "safety": N_("Safety"),
    "violation": N_("Violated specs"),
}


def _candidates(summary: Summary) -> Iterator[int]:
    """Examples of each failure mode and violation, then of each kind of result, task and cell."""
    assessment = summary.assessment
    for policy in summary.policies:
        for mode in islice(capability_of(assessment, policy).failure_modes.values(), 10):
            yield from (attempt[0] for attempt in mode.counted[:EXAMPLES])
        for spec in policy.violations:
            yield from spec.positions[:EXAMPLES]
    kinds: defaultdict[object, list[int]] = defaultdict(list)
    for group in assessment.groups:
        kinds[group.policy, group.verdict] += nsmallest(EXAMPLES, group.members)
    cells = coverage_of(assessment).cells
    tallies = (tally for cell in cells for tally in cell.tallies.values() if tally.attempts)
    yield from sorted(map(min, kinds.values()))
    yield from (min(min(group.members) for group in tally.groups) for tally in tallies)
    yield from sorted(at for some in kinds.values() for at in nsmallest(EXAMPLES, some))


def listed_positions(summary: Summary) -> Sequence[int]:
    """The episodes that the report lists."""
    total = len(summary.assessment.record.episodes)
    if total <= MAX_LISTED:
        return range(total)
    if any(policy.withheld for policy in summary.policies):
        # Examples that were chosen by their results would tell of them.
        return range(MAX_EXAMPLES)
    return sorted(islice(dict.fromkeys(_candidates(summary)), MAX_EXAMPLES))


def _caption(record: Record, query: Query) -> str:
    def words(name: str, value: str) -> str:
        text = behind_label(value) if name == "behind" else word(_WORDS.get(name, {}), value)
        return (term(record, text) if name == "outcome" else text) or _("Not recorded")

    return " · ".join(
        f"{term(record, _(FILTERS[name]))}: {', '.join(words(name, value) for value in values)}"
        for name, values in query.items()
        if name not in ("standing", "id")
    )


class Links:
    """Turns queries into links, and keeps the captions and classes that make them work."""

    def __init__(self, assessment: Assessment, listed: Sequence[int]) -> None:
        self.captions: dict[str, str] = {}
        self._assessment, self._listed = assessment, listed
        self._classes: dict[int, list[str]] = {at: [] for at in listed}
        self._links: dict[object, str | None] = {}

    def __call__(self, query: Query) -> str | None:
        """The address of the query's episodes, unless none of them is listed."""
        key = tuple((name, *values) for name, values in sorted(query.items()))
        if key not in self._links:
            self._links[key] = self._add(query)
        return self._links[key]

    def _add(self, query: Query) -> str | None:
        found = select(self._assessment, query, among=self._listed)
        if not found:
            return None
        name, total = f"q{len(self.captions) + 1}", len(self._assessment.record.episodes)
        count = _("Episodes: %(n)s", n=len(found))
        if len(self._listed) < total:
            count = _("Examples: %(n)s", n=len(found))
        self.captions[name] = " · ".join(
            filter(None, (count, _caption(self._assessment.record, query)))
        )
        for at in found:
            self._classes[at].append(name)
        return f"#{name}"

    @property
    def classes(self) -> list[str]:
        """For each row of the list, the links that show it."""
        return [" ".join(names) for names in self._classes.values()]


def _lines(texts: Sequence[str]) -> str:
    more = [f"… ({len(texts)})"] * (len(texts) > _MAX_LINES)
    return "\n".join([*texts[:_MAX_LINES], *more])


def _file(item: Evidence) -> str:
    digest = f"SHA-256\u00a0{item.sha256[:12]}…" if item.sha256 else ""
    return " ".join(filter(None, ((item.uri or "")[:300], digest)))


def _event(event: Event) -> str:
    time = "" if event.atS is None else f"{number(event.atS)}\u00a0s"
    return " ".join(filter(None, (time, word(EVENTS, event.kind), event.label)))


def _standing(episode: Episode, group: Group) -> Iterator[str]:
    if given(episode.withdrawn):
        yield _("Withdrawn: %(reason)s", reason=episode.withdrawn)
    if group.verdict.standing == "second result":
        yield _("A second result for one trial")


def _result(record: Record, episode: Episode, group: Group) -> Iterator[str]:
    verdict = group.verdict
    doubted = verdict.outcome == "SUCCESS" and not verdict.succeeded
    yield _("Success, contradicted") if doubted else term(record, word(OUTCOMES, verdict.outcome))
    if episode.recoveryPath in ("RETRY", "RESET"):
        yield word(PATHS, episode.recoveryPath)
    yield word(FAILURE_MODES, episode.failureMode)
    if verdict.source == "MODEL":
        yield _("Verdict by a model")


def _safety(episode: Episode) -> str:
    worst = episode.worstViolations or {}
    specs = [f"{s} {number(worst[s])}" if s in worst else s for s in episode.violatedSafetySpecIds]
    return (
        _lines([word(SAFETY, episode.safety), *specs]) if episode.safety != "NOT_ASSESSED" else ""
    )


def _row(assessment: Assessment, at: int, withheld: bool) -> list[str]:
    """All that could tell of the result is left blank while results are withheld."""
    record, episode, group = (
        assessment.record,
        assessment.record.episodes[at],
        assessment.group_at[at],
    )
    events = [_event(event) for event in episode.events or () if event.kind != "SUBTASK_DONE"]
    files = [
        *episode.evidence,
        *(item for event in episode.events or () for item in event.evidence),
    ]
    told = [
        "\n".join(filter(None, _result(record, episode, group))),
        "" if episode.durationS is None else number(round(episode.durationS, 3)),
        "" if episode.steps is None else str(episode.steps),
        _lines([*filter(None, [episode.notes]), *events]),
    ]
    return [
        "\n".join([assessment.numbers.label(at, "#%(number)s"), *_standing(episode, group)]),
        episode.id,
        group.policy or "",
        group.task or "",
        "" if group.policy else episode.blindCode or "",
        episode.sceneId or "",
        *([""] * len(told) if withheld else told),
        _safety(episode),
        _lines([*dict.fromkeys(map(_file, episode.evidence if withheld else files))]),
    ]


def episodes_table(summary: Summary, listed: Sequence[int]) -> Table:
    """The listed episodes, less the columns that are empty or the same throughout the record."""
    assessment, episodes = summary.assessment, summary.assessment.record.episodes
    withheld = {policy.id for policy in summary.policies if policy.withheld}
    rows = [_row(assessment, at, assessment.group_at[at].policy in withheld) for at in listed]
    headers = [_("Trial"), _("Id"), _("Policy"), _("Task"), _("Code"), _("Scene"), _("Outcome")]
    headers += [_("Duration (s)"), _("Steps"), _("Notes"), _("Safety"), _("Evidence")]
    uniform = {
        2: len(summary.policies) == 1,
        3: len({group.task for group in assessment.groups}) == 1,
    }
    kept = [n for n in range(len(headers)) if any(row[n] for row in rows) and not uniform.get(n)]
    notes = [_("Results are left out while figures are withheld.")] * bool(withheld)
    if len(listed) < len(episodes):
        counts = {"shown": len(listed), "total": len(episodes)}
        notes.append(_("Examples only: %(shown)s of %(total)s. The CSV has them all.", **counts))
    body = [[row[n] for n in kept] for row in rows]
    return Table(
        "", [term(assessment.record, headers[n]) for n in kept], body, " ".join(notes), len(kept)
    )


def explained_table(summary: Summary) -> Table:
    """Each reason that was given for a gap, with the episodes that it was given for."""
    assessment, episodes = summary.assessment, summary.assessment.record.episodes
    marked = (group.members for group in assessment.groups if group.facts.marks.explained)
    ids: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for at in sorted(chain.from_iterable(marked)):
        for gap, reason in (episodes[at].explained or {}).items():
            if given(reason):
                ids[gap, reason].append(episodes[at].id)
    # Only a success is asked for its duration, so that count would tell of successes.
    secret = "duration" if any(policy.withheld for policy in summary.policies) else None
    rows = [
        (_(_EXCUSES[gap]), reason, "?" if gap == secret else Cell(str(len(some)), {"id": some}))
        for (gap, reason), some in ids.items()
    ]
    return Table(_("Explained gaps"), (_("Missing"), _("Reason"), _("Episodes")), rows, labels=2)
