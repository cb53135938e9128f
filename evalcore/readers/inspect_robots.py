"""Logs of Inspect Robots. A sample is a scene, and a trial is one index across its arrays."""

from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Annotated, Any

from pydantic import Field

from evalcore.history.canonical import hash_of
from evalcore.i18n import N_, _
from evalcore.limits import MAX_EPISODES
from evalcore.readers.bulk import Values
from evalcore.readers.logs import Foreign, Json, log_record, present, refuse_many
from evalcore.readers.reading import INSPECT_ROBOTS, Headline, Reading, Upload
from evalcore.record.base import Amount, Count, Integer, Time
from evalcore.record.validation import validate

_YES = frozenset({"y", "yes", "success", "pass", "1", "true"})
_SCORERS = ("success_at_end", "reached_goal_state")
_JUDGES = {"vlm": "MODEL", "embodiment": "PROGRAM", "console": "HUMAN", "prompt": "HUMAN"}
_GRADERS = {"vlm": "MODEL", "operator": "HUMAN"}
_JUDGED = ("SUCCESS", "FAILURE", "TIMEOUT")
_FIELDS = ("outcome", "verdictSource", "notes", "steps", "extra")
_METHOD = N_(
    "It drops errored trials, weighs scenes equally, scores an unjudged trial 0, "
    "and may use a reducer that it does not name."
)


class _Embodiment(Foreign):
    is_simulated: bool | None = None


class _Eval(Foreign):
    task: str | None = None
    policy: str | None = None
    policy_checkpoint: str | None = None
    embodiment: str | None = None
    embodiment_info: _Embodiment | None = None
    environment_id: str | None = None
    created: Time | None = None
    inspect_robots_version: str | None = None
    seed: Integer | None = None
    max_steps: Count | None = None
    max_seconds: Amount | None = None
    grader: str | None = None


class _Results(Foreign):
    total_trials: Count | None = None
    metrics: dict[str, float | None] | None = None


class _Scene(Foreign):
    scene_id: str | int | None = None
    status: str | None = None
    error: str | None = None
    instruction: str | None = None
    scene_metadata: Any = None
    epochs: list[Any] | None = None
    termination_reasons: list[str | None] | None = None
    operator_judgements: list[str | bool | int | None] | None = None
    judgement_sources: list[str | None] | None = None
    operator_notes: list[str | None] | None = None
    operator_messages: list[Any] | None = None
    trial_metadata: list[Any] | None = None


class _Log(Foreign):
    eval: _Eval
    samples: Annotated[list[_Scene], Field(max_length=MAX_EPISODES)]
    status: str | None = None
    error: str | None = None
    results: _Results | None = None


def _unscored(scene: _Scene, last: bool) -> str:
    """The outcome of a trial that a finished run did not score."""
    if last and scene.status == "cancelled":
        return "ABORTED"
    return "SAFETY_STOP" if last and (scene.error or "").startswith("SafetyAbort:") else "ERROR"


def _succeeded(log: _Log, scores: Json, reason: str | None, verdict: str) -> bool | None:
    if verdict:
        return verdict.lower() in _YES
    if reason in ("success", "failure"):
        return reason == "success"
    if log.eval.grader:
        return None
    known = [score for name in _SCORERS if isinstance(score := scores.get(name), (int, float))]
    if known:
        return max(known) >= 0.5
    return False if log.status == "started" and reason == "max_steps" else None


def _judged(log: _Log, scene: _Scene, scores: Json, reason: str | None, verdict: str) -> str:
    succeeded = _succeeded(log, scores, reason, verdict)
    if succeeded is None:
        broke = log.status == "started" and not reason and scene.error
        return "ERROR" if broke else "NOT_RECORDED"
    return "SUCCESS" if succeeded else "TIMEOUT" if reason == "max_steps" else "FAILURE"


def _verdict_fields(log: _Log, outcome: str, reason: Any, verdict: str, judge: Any) -> Json:
    """Who gave a verdict, and a note if it is against the reason why the trial ended."""
    fields = {"verdictSource": _JUDGES.get(judge) or _GRADERS.get(log.eval.grader or "operator")}
    if reason in ("success", "failure") and reason.upper() != outcome:
        fields["notes"] = f"The verdict is {verdict!r}, but the trial ended in {reason}."
    return fields


def _trials(log: _Log, scene: _Scene, finished: int, kept: Json) -> Iterator[tuple[Any, ...]]:
    """Each trial's `_FIELDS`. In a live log, those past the first `finished` are in flight."""
    live, count = log.status == "started", len(scene.epochs or ())
    arrays: tuple[list[Any] | None, ...] = (
        *(scene.epochs, scene.termination_reasons, scene.operator_judgements),
        *(scene.judgement_sources, scene.operator_notes, scene.operator_messages),
        scene.trial_metadata,
    )
    rows = islice(zip_longest(*(array or () for array in arrays)), count)
    for index, (given, reason, said, judge, noted, messages, metadata) in enumerate(rows):
        scores, note = given if type(given) is dict else {}, noted or None
        verdict = "" if said is None else str(said).strip()
        if live and index >= finished:
            outcome = "NOT_RECORDED"
        elif live or scores:
            outcome = _judged(log, scene, scores, reason, verdict)
        else:
            outcome = _unscored(scene, index == count - 1)
        extra = {"epoch": index, "scores": scores, "termination_reason": reason, **kept}
        source = "PROGRAM" if outcome in _JUDGED else None
        if verdict:
            extra |= {"operator_judgement": verdict, "judgement_source": judge}
        if verdict and source:
            fields = _verdict_fields(log, outcome, reason, verdict, judge)
            source = fields["verdictSource"]
            note = " ".join(filter(None, (note, fields.get("notes")))) or None
        elif not source and outcome != "NOT_RECORDED":
            extra["error"] = scene.error
        if messages:
            extra["operator_messages"] = messages
        if metadata:
            extra["trial_metadata"] = metadata
        length = scores.get("episode_length")
        steps = int(length) if isinstance(length, (int, float)) and 0 <= length < 1e15 else None
        yield outcome, source, note, steps, extra


def _values(log: _Log, scenes: list[str], run: str) -> Values:
    total = log.results.total_trials if log.results else None
    varied = len({scene.instruction for scene in log.samples}) > 1
    trials: list[tuple[Any, ...]] = []
    scene_ids: list[str] = []
    for name, scene in zip(scenes, log.samples, strict=True):
        kept = {"scene_metadata": scene.scene_metadata, "instruction": varied and scene.instruction}
        finished = MAX_EPISODES if total is None else total - len(trials)
        trials += _trials(log, scene, finished, {k: v for k, v in kept.items() if v})
        scene_ids += [name] * len(scene.epochs or ())
    return {name: [trial[at] for trial in trials] for at, name in enumerate(_FIELDS)} | {
        "id": [f"{run}-{number}" for number in range(1, len(trials) + 1)],
        "policyId": [log.eval.policy or None] * len(trials),
        "taskId": [log.eval.task or None] * len(trials),
        "sceneId": scene_ids,
    }


def _parts(log: _Log, scenes: list[str]) -> Json:
    spec = log.eval
    simulated = spec.embodiment_info and spec.embodiment_info.is_simulated
    instructions = {scene.instruction for scene in log.samples}
    instruction = instructions.pop() if len(instructions) == 1 else None
    task = {"id": spec.task, "instruction": instruction, "scenes": list(dict.fromkeys(scenes))}
    policy = {"id": spec.policy, "model": spec.policy, "checkpoint": spec.policy_checkpoint}
    version = spec.inspect_robots_version
    return {
        "run": {
            "title": spec.task,
            "date": spec.created and spec.created[:10],
            "mode": None if simulated is None else "SIMULATION" if simulated else "REAL_WORLD",
        },
        "policies": [policy] if spec.policy else None,
        "setup": {
            "environment": spec.environment_id,
            "hardware": spec.embodiment,
            "software": version and f"inspect-robots {version}",
        },
        "plan": {
            "tasks": [task] if spec.task else None,
            "seed": spec.seed,
            "stepLimit": spec.max_steps,
        },
    }


def _headline(log: _Log) -> Headline | None:
    metrics = (log.results and log.results.metrics) or {}
    judged = ("operator", "vlm")
    for name in (*judged, *_SCORERS) if log.eval.grader else (*_SCORERS, *judged):
        if (value := metrics.get(name)) is not None:
            return Headline(name, value, _METHOD)
    return None


def read(upload: Upload, data: Json) -> Reading:
    """An episode for each trial, judged by its own data and never by the log's metrics."""
    log = validate(_Log, data, lax=True)
    refuse_many(sum(len(scene.epochs or ()) for scene in log.samples))
    # The live log and the final log of one run give their trials the same ids.
    run = hash_of(data["eval"])[:12] if log.eval.created else upload.id
    scenes = [
        str(at if s.scene_id in (None, "") else s.scene_id) for at, s in enumerate(log.samples)
    ]
    total = log.results.total_trials if log.results else None
    stopped = log.status not in (None, "success")
    unfinished = ": ".join(filter(None, (f"status {log.status}", log.error))) if stopped else None
    kept = {name: value for name, value in data.items() if name != "samples"}
    source = upload.source(INSPECT_ROBOTS, unfinished=unfinished, extra=present(kept))
    record = log_record(upload, source, _parts(log, scenes), _values(log, scenes, run))
    reading = Reading(record, source, headline=_headline(log))
    if log.status != "started" and total not in (None, len(record.episodes)):
        message = _(
            "The log counts %(stated)s trials but lists %(listed)s.",
            stated=total,
            listed=len(record.episodes),
        )
        reading.notices.append(message)
    return reading
