"""Entering results by hand, so that one choice does not leave another field contradicting it."""

from collections.abc import Mapping
from typing import Any

from evalcore.history.ledger import Stamp
from evalcore.record import Episode
from evalcore.record.operation import Path
from evalcore.scoring.labels import correcting


def _outcome_and_path(episode: Episode, fields: Mapping[str, Any]) -> dict[str, Any]:
    outcome = fields.get("outcome", episode.outcome)
    if fields.get("outcome") == "OPERATOR_ASSIST":
        return {"recoveryPath": "HUMAN_ASSIST"}
    if fields.get("recoveryPath") == "HUMAN_ASSIST" and outcome in ("SUCCESS", "NOT_RECORDED"):
        return {"outcome": "OPERATOR_ASSIST"}
    left_help = "outcome" in fields and episode.outcome == "OPERATOR_ASSIST"
    if left_help and "recoveryPath" not in fields:
        return {"recoveryPath": None}
    return {}


def _safety(fields: Mapping[str, Any]) -> dict[str, Any]:
    if "safety" in fields and fields["safety"] != "VIOLATION_OBSERVED":
        return {"violatedSafetySpecIds": None, "worstViolations": None}
    named = fields.get("violatedSafetySpecIds") or fields.get("worstViolations")
    return {"safety": "VIOLATION_OBSERVED"} if named else {}


def consistent(episode: Episode, fields: Mapping[str, Any]) -> dict[str, Any]:
    """What a person set on an episode, with what follows from it.

    >>> consistent(Episode(id="1"), {"outcome": "OPERATOR_ASSIST"})["recoveryPath"]
    'HUMAN_ASSIST'
    """
    result = {**fields, **_outcome_and_path(episode, fields), **_safety(fields)}
    if result.get("outcome", episode.outcome) != episode.outcome:
        result["verdictSource"] = None if result["outcome"] in (None, "NOT_RECORDED") else "HUMAN"
    return result


def consistent_edits(episode: Episode, fields: Mapping[str, Any], stamp: Stamp) -> dict[Path, Any]:
    """The same, as edits for a ledger. On a rated episode, a new outcome is also a label."""
    result = consistent(episode, fields)
    edits: dict[Path, Any] = {("episodes", episode.id, k): v for k, v in result.items()}
    rated = episode.labels or episode.verdictSource == "MODEL"
    if rated and result.get("verdictSource") == "HUMAN" and "outcome" in result:
        edits |= correcting(episode, result["outcome"], stamp)
    return edits
