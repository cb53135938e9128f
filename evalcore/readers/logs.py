"""What the readers of other tools' logs share."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler
from pydantic_core import CoreSchema, from_json, to_json

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.limits import MAX_EPISODES
from evalcore.readers.reading import Upload
from evalcore.record import FORMAT, Evidence, Record, Source
from evalcore.record.base import Model
from evalcore.record.validation import validate

Json = dict[str, Any]


class Foreign(Model):
    """Part of another tool's file. Keys that are not declared are kept in `model_extra`."""

    model_config = ConfigDict(extra="allow", protected_namespaces=())

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: type[BaseModel], handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return handler(source)

    @property
    def rest(self) -> Json:
        """What it holds besides the declared fields."""
        return present(self.model_extra or {})


def present(values: Json) -> Json:
    """The values that say anything. Zero and false do.

    >>> present({"a": 0, "b": None, "c": [], "d": ""})
    {'a': 0}
    """
    return {name: value for name, value in values.items() if value or value == 0}


def finite(data: Any) -> Any:
    """Parsed JSON with null for each bare NaN or Infinity, which a record cannot hold."""
    return from_json(to_json(data, inf_nan_mode="null"))


def refuse_many(count: int) -> None:
    """Refuse a log with more trials than a record holds."""
    if count > MAX_EPISODES:
        raise InputError(_("A record holds at most %(limit)s episodes.", limit=MAX_EPISODES))


def log_evidence(upload: Upload) -> Evidence:
    """The log itself, which is evidence for each of its episodes."""
    return Evidence(uri=upload.name, sha256=upload.sha256, bytes=len(upload.data), kind="log")


def log_record(upload: Upload, source: Source, parts: Json, episodes: Sequence[Json]) -> Record:
    """The record of a log. Options fill in what the log does not say."""
    refuse_many(len(episodes))
    options = upload.options
    told = {name: getattr(options, name) for name in ("subject", "mode", "evidenceLevel")}
    parts["run"] = {"subject": "ROBOT"} | present(told) | present(parts.get("run", {}))
    plan = parts.setdefault("plan", {})
    for field, name, owner, key in (
        ("policyId", options.policy, parts, "policies"),
        ("taskId", options.task, plan, "tasks"),
    ):
        if name and not any(episode.get(field) for episode in episodes):
            owner[key] = [{"id": name}]
            for episode in episodes:
                episode[field] = name
    data = {"format": FORMAT, **parts, "sources": [source], "episodes": episodes}
    return validate(Record, data)
