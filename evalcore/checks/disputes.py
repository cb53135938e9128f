"""Whether the people who rated an episode disagree with its verdict."""

from evalcore.record import Episode


def label_disputes_outcome(episode: Episode) -> bool:
    """Whether a person's latest label differs from the outcome, and nobody has settled it."""
    if episode.settled and episode.settled.labels >= len(episode.labels):
        return False
    latest = {label.by: label.outcome for label in episode.labels if label.source == "HUMAN"}
    return any(said not in (None, "NOT_RECORDED", episode.outcome) for said in latest.values())
