"""Results of vla-evaluation-harness, as its JSON has them."""

from collections.abc import Iterator, Sequence
from typing import Any

from evalcore.i18n import N_
from evalcore.readers.logs import Foreign, Json, by_column, log_record, present
from evalcore.readers.reading import VLA_EVAL, Headline, Reading, Upload
from evalcore.record.base import Amount, Count, Integer, Time
from evalcore.record.validation import validate

_METHOD = N_("It counts rig errors as failures.")


class _Metrics(Foreign):
    success: bool | None = None


class _Episode(Foreign):
    eid: str | None = None
    episode_id: str | int | None = None
    success: bool | None = None
    metrics: _Metrics | None = None
    steps: Count | None = None
    elapsed_sec: Amount | None = None
    failure_reason: str | None = None
    jsonl_path: str | None = None


class _Task(Foreign):
    task: str
    episodes: list[_Episode]


class _Config(Foreign):
    episodes_per_task: Count | None = None
    max_steps: Count | None = None
    params: dict[str, Any] | None = None


class Result(Foreign):
    """The result of one benchmark."""

    benchmark: str | None = None
    harness_version: str | None = None
    created_at: Time | None = None
    tasks: list[_Task]
    config: _Config | None = None
    seed: Integer | None = None
    partial: bool | None = None
    mean_success: float | None = None
    overall_success_rate: float | None = None


def _fields(episode: _Episode) -> Json:
    metrics = episode.metrics
    success = episode.success if metrics is None or metrics.success is None else metrics.success
    kept = {"episode_id": episode.episode_id, "failure_reason": episode.failure_reason}
    fields: Json = {"extra": present(kept | episode.rest | {"metrics": metrics and metrics.rest})}
    if episode.failure_reason:
        # Even a "timeout" is the model server's, and the zeros beside it mean unknown.
        measured = {"steps": episode.steps or None, "durationS": episode.elapsed_sec or None}
        return fields | measured | {"outcome": "ERROR"}
    if success is not None:
        fields |= {"outcome": "SUCCESS" if success else "FAILURE", "verdictSource": "PROGRAM"}
    return fields | {"steps": episode.steps, "durationS": episode.elapsed_sec}


def _task_id(results: Sequence[Result], result: Result, task: _Task) -> str:
    name = task.task or "_unknown"
    return f"{result.benchmark}/{name}" if len(results) > 1 else name


def _episodes(upload: Upload, results: Sequence[Result]) -> Iterator[Json]:
    ids: set[str] = set()
    for result in results:
        for task in result.tasks:
            errors: dict[object, str] = {}
            for episode in task.episodes:
                # Its own id makes a trial the same one in the JSON and in the database.
                name = episode.eid
                name = name if name and name not in ids else f"{upload.id}-{len(ids) + 1}"
                ids.add(name)
                place = episode.episode_id, str((episode.model_extra or {}).get("task_idx"))
                steps = {"uri": episode.jsonl_path, "kind": "telemetry"}
                yield _fields(episode) | {
                    "id": name,
                    "taskId": _task_id(results, result, task),
                    "rerunOf": errors.pop(place, None),
                    "evidence": [steps] if episode.jsonl_path else None,
                }
                if episode.failure_reason and episode.episode_id is not None:
                    errors[place] = name


def _parts(results: Sequence[Result]) -> Json:
    tasks = {
        name: {
            "id": name,
            "suite": result.benchmark if len(results) > 1 else None,
            "episodes": (result.config and result.config.episodes_per_task) or None,
            "stepLimit": result.config and result.config.max_steps,
        }
        for result in results
        for task in result.tasks
        for name in [_task_id(results, result, task)]
    }
    first = results[0]
    seed = ((first.config and first.config.params) or {}).get("seed", first.seed)
    benchmark = ", ".join(dict.fromkeys(r.benchmark for r in results if r.benchmark)) or None
    version = first.harness_version
    return {
        "run": {"title": benchmark, "date": first.created_at and first.created_at[:10]},
        "setup": {"benchmark": benchmark, "software": version and f"vla-eval {version}"},
        "plan": {"tasks": list(tasks.values()), "seed": seed if type(seed) is int else None},
    }


def _unfinished(result: Result) -> str | None:
    merged = result.rest.get("merge_info")
    if isinstance(merged, dict) and merged.get("shards_missing"):
        return f"shards_missing: {merged['shards_missing']}"
    return "partial: true" if result.partial else None


def reading_of(upload: Upload, results: Sequence[Result]) -> Reading:
    """The reading of one or more benchmarks. Of several, each is a suite."""
    kept = [present(result.model_dump(exclude={"tasks"})) for result in results]
    unfinished = next(filter(None, map(_unfinished, results)), None)
    source = upload.source(VLA_EVAL, unfinished=unfinished, extra={"results": kept})
    record = log_record(
        upload, source, _parts(results), by_column(list(_episodes(upload, results)))
    )
    reading = Reading(record, source)
    for name in ("overall_success_rate", "mean_success"):
        if record.episodes and (stated := getattr(results[0], name)) is not None:
            errors = any(episode.outcome == "ERROR" for episode in record.episodes)
            reading.headline = Headline(name, stated, _METHOD if errors else "")
    return reading


def read(upload: Upload, data: Json) -> Reading:
    """An episode for each one listed. A fault of the infrastructure is a rig error."""
    return reading_of(upload, [validate(Result, data, lax=True)])
