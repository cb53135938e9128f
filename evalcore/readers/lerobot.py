"""LeRobot's `eval_info.json`, by episode (0.3) or by task (0.4 and later)."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from evalcore.readers.logs import Foreign, Json, by_column, log_record, present, refuse_many
from evalcore.readers.reading import LEROBOT, Headline, Reading, Upload
from evalcore.record.base import Integer
from evalcore.record.validation import validate

_OUTCOMES = {True: "SUCCESS", False: "FAILURE", None: "NOT_RECORDED"}


class _Episode(Foreign):
    success: bool | None = None
    seed: Integer | None = None


class _Metrics(Foreign):
    successes: list[bool | None]
    sum_rewards: list[Any] | None = None
    max_rewards: list[Any] | None = None
    video_paths: list[str | None] | None = None


class _Task(Foreign):
    task_group: str | None = None
    task_id: str | int
    metrics: _Metrics

    @property
    def name(self) -> str:
        """Task ids repeat across groups."""
        return f"{self.task_group}/{self.task_id}" if self.task_group else str(self.task_id)


class _Totals(Foreign):
    pc_success: float | None = None


class _Info(Foreign):
    per_episode: list[_Episode] | None = None
    video_paths: list[str | None] | None = None
    aggregated: _Totals | None = None
    per_task: list[_Task] | None = None
    overall: _Totals | None = None


def _trials(info: _Info) -> Iterator[tuple[bool | None, str | None, Json]]:
    """Each trial's success, its video, and its other fields."""
    episodes = () if info.per_task else info.per_episode or ()
    for episode, video in zip_longest(episodes, (info.video_paths or ())[: len(episodes)]):
        yield episode.success, video, {"seed": episode.seed, "extra": episode.rest or None}
    for task in info.per_task or ():
        metrics = task.metrics
        others = zip_longest(
            metrics.successes,
            *(
                each or ()
                for each in (metrics.video_paths, metrics.sum_rewards, metrics.max_rewards)
            ),
        )
        for index, (success, video, total, most) in zip(
            range(len(metrics.successes)), others, strict=False
        ):
            extra = present({"episode_ix": index, "sum_reward": total, "max_reward": most})
            yield success, video, {"taskId": task.name, "extra": extra}


def read(upload: Upload, data: Json) -> Reading:
    """An episode for each trial. Reward is not success, so it is only kept."""
    info = validate(_Info, data, lax=True)
    refuse_many(sum(len(task.metrics.successes) for task in info.per_task or ()))
    episodes = [
        fields
        | {
            "id": f"{upload.id}-{number}",
            "outcome": _OUTCOMES[success],
            "verdictSource": None if success is None else "PROGRAM",
            "evidence": [{"uri": video, "kind": "video"}] if video else None,
        }
        for number, (success, video, fields) in enumerate(_trials(info), 1)
    ]
    tasks = {t.name: {"id": t.name, "suite": t.task_group} for t in info.per_task or ()}
    totals = info.overall or info.aggregated
    kept = totals.model_dump(exclude={"video_paths"}) if totals else None
    source = upload.source(LEROBOT, extra=kept)
    record = log_record(
        upload, source, {"plan": {"tasks": list(tasks.values()) or None}}, by_column(episodes)
    )
    stated = totals.pc_success if totals else None
    headline = None if stated is None else Headline("pc_success", stated / 100)
    return Reading(record, source, headline=headline)
