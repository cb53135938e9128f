"""The record's models: the one source of the JSON Schema, the CSV columns and the forms."""

from evalcore.record.episode import Episode, Event, Evidence, Label, Limits
from evalcore.record.manifest import FORMAT, Policy, Record, Run, Setup, Source
from evalcore.record.operation import Change, Operation
from evalcore.record.plan import Plan, SafetySpec, Scene, Task

__all__ = [
    "FORMAT",
    "Change",
    "Episode",
    "Event",
    "Evidence",
    "Label",
    "Limits",
    "Operation",
    "Plan",
    "Policy",
    "Record",
    "Run",
    "SafetySpec",
    "Scene",
    "Setup",
    "Source",
    "Task",
]
