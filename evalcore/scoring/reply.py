"""What a model answers for one item of a scoring packet."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from evalcore.record.base import Amount, Fraction, Id, Model, Text

OUTCOME_MEANINGS = {
    "SUCCESS": "The success definition was met within the time limit, and no person helped.",
    "FAILURE": "The attempt ended without meeting the success definition.",
    "TIMEOUT": "The time limit passed first.",
    "OPERATOR_ASSIST": "A person touched the robot or the scene, even if the task got done.",
    "SAFETY_STOP": "A safety stop ended the attempt.",
    "ERROR": "The rig, the harness or a server broke.",
    "ABORTED": "The attempt was cancelled or given up.",
}


class ReplySubtask(Model):
    """One of the item's subtasks, with its start and end in seconds into the video."""

    label: Id
    startS: Amount | None = None
    endS: Amount | None = None
    outcome: Literal["SUCCESS", "FAILURE"]


class Reply(Model):
    """The judgement of one item."""

    item: Id = Field(description="The item's code, copied exactly.")
    outcome: Literal[
        "SUCCESS", "FAILURE", "TIMEOUT", "OPERATOR_ASSIST", "SAFETY_STOP", "ERROR", "ABORTED"
    ]
    confidence: Fraction = Field(description="The chance that this outcome is right, from 0 to 1.")
    failureMode: Text | None = Field(default=None, description="What went wrong first.")
    failureStage: Text | None = Field(default=None, description="The subtask where it went wrong.")
    subtasks: tuple[ReplySubtask, ...] = ()
    notes: Text | None = Field(default=None, description="What was seen, in a sentence or two.")


def reply_schema(failure_modes: Sequence[str]) -> dict[str, Any]:
    """The JSON Schema of one reply."""
    schema = Reply.model_json_schema()
    mode = schema["properties"]["failureMode"]
    schema["properties"]["failureMode"] = {
        "description": mode["description"],
        "enum": [*failure_modes, None],
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema
