"""What the readers of other tools' logs share."""

from collections.abc import Sequence
from gc import get_referents
from math import inf
from typing import Any

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler
from pydantic_core import CoreSchema, from_json, to_json

from evalcore.errors import InputError
from evalcore.i18n import _
from evalcore.limits import MAX_EPISODES, MAX_NESTING
from evalcore.readers.bulk import Values, episodes_of
from evalcore.readers.reading import Upload
from evalcore.record import FORMAT, Evidence, Record, Source
from evalcore.record.base import Model
from evalcore.record.validation import validate

Json = dict[str, Any]

_KEPT_DEPTH = 4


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


def storable(data: Any, *, maybe_nan: bool = True) -> Any:
    """Parsed JSON of which any part can be kept in `extra`: NaN and Infinity become null."""
    level = [data]
    for _depth in range(MAX_NESTING - _KEPT_DEPTH):
        maybe_nan = maybe_nan or inf in level or -inf in level
        # All the values one level down, without a loop in Python.
        if not (level := get_referents(*level)):
            return from_json(to_json(data, inf_nan_mode="null")) if maybe_nan else data
    raise InputError(_("This is nested more than %(depth)s levels deep.", depth=MAX_NESTING))


def refuse_many(count: int) -> None:
    """Refuse a log with more trials than a record holds."""
    if count > MAX_EPISODES:
        raise InputError(_("A record holds at most %(limit)s episodes.", limit=MAX_EPISODES))


def by_column(episodes: Sequence[Json]) -> Values:
    """The values of each field that any of the episodes has."""
    return {name: [each.get(name) for each in episodes] for name in set().union(*episodes)}


def log_record(upload: Upload, source: Source, parts: Json, values: Values) -> Record:
    """The record of a log, which is evidence for each of its episodes.

    Options fill in what the log does not say.
    """
    count, options = len(values.get("id", ())), upload.options
    refuse_many(count)
    told = {name: getattr(options, name) for name in ("subject", "mode", "evidenceLevel")}
    parts["run"] = {"subject": "ROBOT"} | present(told) | present(parts.get("run", {}))
    plan = parts.setdefault("plan", {})
    for field, name, owner, key in (
        ("policyId", options.policy, parts, "policies"),
        ("taskId", options.task, plan, "tasks"),
    ):
        if name and not any(values.get(field, ())):
            owner[key], values[field] = [{"id": name}], [name] * count
    log = Evidence(uri=upload.name, sha256=upload.sha256, bytes=len(upload.data), kind="log")
    own = values.get("evidence")
    values["evidence"] = [(log, *(more or ())) for more in own] if own else [(log,)] * count
    values["sourceId"] = [upload.id] * count
    header = validate(Record, {"format": FORMAT, **parts, "sources": [source]})
    episodes = episodes_of(values, valid=("extra",) if own else ("extra", "evidence"))
    return Record.trusted(**vars(header), episodes=episodes)
