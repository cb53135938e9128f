"""The audit queue: the disputed episodes and the random sample, and scoring them blind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.checks.disputes import is_audited, is_settled, rates
from evalcore.errors import InputError, RefusedError
from evalcore.history.ledger import Ledger, Stamp
from evalcore.i18n import _
from evalcore.record import Episode
from evalcore.record.scoring import Label, Selection
from evalcore.record.validation import validate
from evalcore.scoring.agreement import agreements, model_verdicts
from evalcore.scoring.labels import labelling
from evalcore.scoring.packet import item_code
from evalcore.scoring.ratings import first_ratings, independent_labels, model_labels, person
from evalcore.scoring.sample import sample_of


@dataclass(frozen=True)
class Item:
    """An episode that a reviewer still has to score. The reviewer sees only its `code`."""

    code: str
    episode_id: str
    selection: Selection
    second: bool = False
    """It is the second opinion, which leaves the verdict to the first reviewer."""


def is_disputed(episode: Episode, floor: float | None) -> bool:
    """Whether its raters disagree or a model was unsure, and no reviewer has looked yet."""
    if is_settled(episode) or any(label.selection for label in independent_labels(episode)):
        return False
    latest = {(label.source, label.by): label.outcome for label in filter(rates, episode.labels)}
    if len({*latest.values(), episode.outcome} - {"NOT_RECORDED"}) > 1:
        return True
    confidence = models[-1].confidence if (models := model_labels(episode)) else None
    return floor is not None and confidence is not None and confidence < floor


def _has_scored(episode: Episode, reviewer: str | None) -> bool:
    scored = {person(label.by) for label in independent_labels(episode) if label.selection}
    return bool(reviewer) and person(reviewer) in scored


def _wants_rating(episode: Episode, reviewer: str | None, people: int) -> bool:
    if _has_scored(episode, reviewer):
        return False
    ratings = sum(label.selection is not None for label in first_ratings(episode))
    # One that was scored as disputed, before it entered the sample, still needs a sampled label.
    return ratings < people or not is_audited(episode)


def queue_of(
    assessment: Assessment,
    reviewer: str | None = None,
    *,
    second: bool = False,
    every: bool = False,
) -> list[Item]:
    """What a reviewer has left, in an order that tells nothing of why each is there.

    The `second` reviewer gets only the part of the sample that two people score. With `every`,
    the first also gets each verdict that is still a model's, which adds nothing to the sample.
    """
    record, sample = assessment.record, sample_of(assessment)
    episodes = record.episodes
    chosen: dict[int, Selection] = {}
    if not second:
        floor = record.plan.audit.confidenceFloor if record.plan.audit else None
        for group in assessment.groups:
            if group.facts.marks.labelled and group.verdict.standing == "attempt":
                disputed = (at for at in group.members if is_disputed(episodes[at], floor))
                chosen |= dict.fromkeys(disputed, "DISPUTED")
    for at in sample.twice if second else sample.once:
        chosen.pop(at, None)
        # With no name to go by, the first reviewer's share is done once anybody has scored it.
        people = 2 if at in sample.twice and (second or reviewer) else 1
        if _wants_rating(episodes[at], reviewer, people):
            chosen[at] = "RANDOM"
    for at in chain(*model_verdicts(assessment)) if every and not second else ():
        if not _has_scored(episodes[at], reviewer):
            chosen.setdefault(at, "DISPUTED")
    items = (
        Item(item_code(record, episodes[at]), episodes[at].id, selection, second)
        for at, selection in chosen.items()
    )
    return sorted(items, key=lambda item: item.code)


def untrusted(assessment: Assessment) -> int:
    """How many verdicts people must replace, once the model has failed its audit."""
    failed = agreements(assessment)["modelHuman"].state == "below"
    return sum(map(len, model_verdicts(assessment))) if failed else 0


def disagreements(assessment: Assessment) -> list[int]:
    """The positions of the attempts on which a person's label disputes the verdict."""
    groups = (g for g in assessment.groups if g.verdict.standing == "attempt")
    return sorted(at for group in groups if group.facts.marks.disputed for at in group.members)


def finished_subtasks(names: Sequence[str], ends: Sequence[float]) -> list[dict[str, Any]]:
    """A task's subtasks, given when each finished one ended. Each starts as the last one ends.

    >>> [subtask.get("startS") for subtask in finished_subtasks(["grasp", "lift", "drop"], [2.5])]
    [0, 2.5, None]
    """
    if len(ends) > len(names) or sorted(ends) != list(ends):
        raise InputError(_("Give at most one end for each subtask, in order of time."))
    return [
        {"label": name, "startS": start, "endS": end}
        | {"outcome": "FAILURE" if end is None else "SUCCESS"}
        for name, start, end in zip_longest(names, [0, *ends][: len(names)], ends)
    ]


def score(
    ledger: Ledger, item: Item, rating: Mapping[str, Any], stamp: Stamp, why: str | None = None
) -> None:
    """Add a reviewer's blind label. `rating` has its outcome and any details."""
    episode = ledger.episode(item.episode_id)
    if episode is None or not stamp.by or stamp.by.isspace():
        raise RefusedError(_("Give the reviewer's name: agreement tells raters apart by it."))
    label = validate(
        Label, {**rating, "source": "HUMAN", "selection": item.selection, **stamp._asdict()}
    )
    # Asking for a reason only when the verdict changes would give the earlier one away.
    why = why or (None if ledger.timeline.seal else _("Blind audit"))
    edits = labelling(episode, label, may_decide=not item.second)
    ledger.commit(edits, stamp, kind="LABEL", why=why)
