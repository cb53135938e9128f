"""Who said what of one episode."""

from collections.abc import Mapping

from evalcore.checks.disputes import rates
from evalcore.record import Episode
from evalcore.record.scoring import Label
from evalcore.record.vocabulary import Outcome


def model_labels(episode: Episode) -> list[Label]:
    """The labels in which a model gave an outcome, oldest first."""
    return [label for label in episode.labels if label.source == "MODEL" and rates(label)]


def model_rating(
    episode: Episode, in_force: Mapping[str | None, int] | None = None
) -> Outcome | None:
    """A model's first word on it. An imported log may hold a verdict with no label.

    Of several models, it is the one with the most verdicts `in_force`, or else the last.
    """
    if labels := model_labels(episode):
        by = max(reversed(labels), key=lambda label: (in_force or {}).get(label.by, 0)).by
        return next(label.outcome for label in labels if label.by == by)
    recorded = episode.verdictSource == "MODEL" and episode.outcome != "NOT_RECORDED"
    return episode.outcome if recorded else None


def person(name: str | None) -> str:
    """A name without the case and spacing that differ when it is typed on another day."""
    return " ".join((name or "").casefold().split())


def independent_labels(episode: Episode) -> list[Label]:
    """People's labels that were given without the earlier verdicts in view, oldest first."""
    return [label for label in episode.labels if label.source == "HUMAN" and not label.correction]


def first_ratings(episode: Episode) -> list[Label]:
    """Each person's first rating, those made for the random sample before any others."""
    first: dict[str, Label] = {}
    for label in filter(rates, independent_labels(episode)):
        first.setdefault(person(label.by), label)
    return sorted(first.values(), key=lambda label: label.selection != "RANDOM")


def cannot_be_scored(episode: Episode, people: int = 1) -> bool:
    """Whether it lacks ratings by that many people because one of them could not tell."""
    gave_up = not all(map(rates, independent_labels(episode)))
    return gave_up and len(first_ratings(episode)) < people


def has_model_verdict(episode: Episode) -> bool:
    """Whether the outcome is still what a model made it."""
    labels = model_labels(episode)
    as_labelled = not labels or any(label.outcome == episode.outcome for label in labels)
    return episode.verdictSource == "MODEL" and as_labelled
