"""The edits that add a label, and what each does to the verdict in force.

A model's label sets the verdict where nobody else has given one. An auditor's label takes the
place of a model's verdict. Only a correction changes what a person or a program decided.
"""

from collections.abc import Sequence
from typing import Any

from evalcore.checks.disputes import rates
from evalcore.errors import ReasonNeededError, RefusedError
from evalcore.history.ledger import Ledger, Stamp
from evalcore.i18n import _
from evalcore.record import Episode
from evalcore.record.operation import Path
from evalcore.record.scoring import Label, Settlement
from evalcore.record.validation import quoted, validate
from evalcore.scoring.ratings import has_model_verdict, model_labels

_DETAILS = ("failureMode", "failureStage", "subtasksDone")


def _details(label: Label) -> tuple[Any, ...]:
    done = sum(subtask.outcome == "SUCCESS" for subtask in label.subtasks)
    return label.failureMode, label.failureStage, done if label.subtasks else None


def _taking_verdict(episode: Episode, label: Label) -> dict[str, Any]:
    """The label's outcome, and its details wherever they replace a blank or a model's."""
    earlier = model_labels(episode) if has_model_verdict(episode) else []
    models = _details(earlier[-1]) if earlier else (None,) * len(_DETAILS)
    confirms = label.source == "HUMAN" and label.outcome == episode.outcome
    return {"outcome": label.outcome, "verdictSource": label.source} | {
        name: new
        for name, new, modelled in zip(_DETAILS, _details(label), models, strict=True)
        if getattr(episode, name) in (None, modelled) and not (confirms and new is None)
    }


def _edits(episode: Episode, label: Label, fields: dict[str, Any]) -> dict[Path, Any]:
    labels: Sequence[Label] = episode.labels
    if fields and has_model_verdict(episode) and not model_labels(episode):
        # An imported verdict has no label yet. It stays as one, so that it can still be audited.
        imported = Label(source="MODEL", outcome=episode.outcome)
        labels = [imported, *labels] if rates(imported) else labels
    changed = {name: value for name, value in fields.items() if value != getattr(episode, name)}
    changed["labels"] = [*labels, label]
    return {("episodes", episode.id, name): value for name, value in changed.items()}


def _is_open(episode: Episode) -> bool:
    unjudged = episode.outcome == "NOT_RECORDED"
    return (unjudged or has_model_verdict(episode)) and "outcome" not in (episode.conflicts or ())


def labelling(episode: Episode, label: Label, *, may_decide: bool = True) -> dict[Path, Any]:
    """Add an independent label. Without `may_decide`, it leaves the verdict alone."""
    people = (earlier for earlier in episode.labels if earlier.source == "HUMAN")
    overruled = label.source == "MODEL" and any(map(rates, people))
    decides = may_decide and rates(label) and _is_open(episode) and not overruled
    return _edits(episode, label, _taking_verdict(episode, label) if decides else {})


def correcting(episode: Episode, outcome: str | None, stamp: Stamp) -> dict[Path, Any]:
    """Give a person's verdict, with the earlier ones in view."""
    given = {"source": "HUMAN", **stamp._asdict(), "outcome": outcome, "correction": True}
    label = validate(Label, given)
    return _edits(episode, label, _taking_verdict(episode, label))


def settle(ledger: Ledger, episode_id: str, outcome: str, reason: str | None, stamp: Stamp) -> None:
    """Decide an episode's outcome, which closes any disagreement on it."""
    episode = ledger.episode(episode_id)
    if episode is None:
        raise RefusedError(_("There is no episode %(id)s.", id=quoted(episode_id)))
    if not reason or reason.isspace():
        raise ReasonNeededError(_("Say why this is the outcome."))
    edits = correcting(episode, outcome, stamp)
    people = 1 + sum(label.source == "HUMAN" for label in episode.labels)
    decision = {"outcome": outcome, "reason": reason.strip(), "labels": people, **stamp._asdict()}
    edits["episodes", episode_id, "settled"] = validate(Settlement, decision)
    decided = ("outcome", "verdictSource", "settled")
    conflicts = {name: v for name, v in (episode.conflicts or {}).items() if name not in decided}
    edits["episodes", episode_id, "conflicts"] = conflicts or None
    ledger.commit(edits, stamp, kind="SETTLE", why=reason)
