"""What an episode's labels say of it, for the rules."""

from evalcore.record import Episode
from evalcore.record.scoring import Label


def rates(label: Label) -> bool:
    """Whether the label gives an outcome. A rater may also say that they cannot tell."""
    return label.outcome not in (None, "NOT_RECORDED")


def is_audited(episode: Episode) -> bool:
    """Whether a person looked at it as part of the random sample."""
    return any(label.selection == "RANDOM" and label.source == "HUMAN" for label in episode.labels)


def has_model_label(episode: Episode) -> bool:
    """Whether a model's label gives it an outcome."""
    return any(label.source == "MODEL" and rates(label) for label in episode.labels)


def is_settled(episode: Episode) -> bool:
    """Whether somebody decided on this outcome, with every person's label in view."""
    settled = episode.settled
    if settled is None or settled.outcome not in (None, episode.outcome):
        return False
    return settled.labels >= sum(label.source == "HUMAN" for label in episode.labels)


def label_disputes_outcome(episode: Episode) -> bool:
    """Whether a person's latest label differs from the outcome, and nobody has settled it."""
    people = (label for label in episode.labels if label.source == "HUMAN" and rates(label))
    latest = {label.by: label.outcome for label in people}
    return any(said != episode.outcome for said in latest.values()) and not is_settled(episode)
