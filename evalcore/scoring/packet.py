"""The scoring packet: all that a model needs to judge each episode, and nothing that sways it.

Ids, order and file names can each tell the policy or the verdict, so items get a code, come in
the order of their codes, and name their files by it.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from evalcore.checks.assessment import Assessment
from evalcore.record import Episode, Evidence, Plan, Record
from evalcore.record.vocabulary import FAILURE_MODES
from evalcore.scoring.reply import OUTCOME_MEANINGS, reply_schema
from evalcore.seeded import draw

FORMAT = "evalcore-packet/1"
_ENDING = re.compile(r"\.(mp4|m4v|mov|mkv|webm|avi|gif|png|jpe?g|webp|csv|jsonl?|mcap|bag)$", re.I)


class PacketFile(NamedTuple):
    """A piece of evidence, and the name that the packet knows it by."""

    name: str
    evidence: Evidence


def item_code(record: Record, episode: Episode) -> str:
    """A code that is the same in every copy of the record, and says nothing of the episode."""
    run = record.run
    return draw(run.id or f"{run.title} {run.date}", "scoring item", episode.id)[:8].hex()


def coded_attempts(assessment: Assessment) -> dict[str, Episode]:
    """The attempts by their codes, in the order of the codes."""

    def compute() -> dict[str, Episode]:
        record = assessment.record
        found = {item_code(record, episode): episode for _, episode, _ in assessment.attempts()}
        return {code: found[code] for code in sorted(found)}

    return assessment.cached("coded attempts", compute)


def failure_modes(plan: Plan) -> list[str]:
    """The failure taxonomy: the modes that are always offered, then the team's own."""
    return list(dict.fromkeys([*FAILURE_MODES, *plan.failureModes]))


def _files(assessment: Assessment) -> Iterator[tuple[str, Episode, list[PacketFile]]]:
    # A tool's log is evidence too, but it states the policy and the verdict.
    logs = {source.sha256 for source in assessment.record.sources if source.sha256}
    for code, episode in coded_attempts(assessment).items():
        files: list[PacketFile] = []
        for item in episode.evidence:
            if (item.uri or item.sha256) and item.kind != "log" and item.sha256 not in logs:
                ending = match[0].lower() if (match := _ENDING.search(item.uri or "")) else ""
                files.append(PacketFile(f"{code}-{len(files) + 1}{ending}", item))
        yield code, episode, files


def packet_files(assessment: Assessment) -> list[PacketFile]:
    """Which file each name in the packet stands for. This is for the lab, not for the model."""
    return [file for _code, _episode, files in _files(assessment) for file in files]


def names_csv(assessment: Assessment) -> bytes:
    """`packet_files` as a CSV."""
    from evalcore.writers.episodes_csv import csv_bytes

    rows = [(name, item.uri, item.sha256) for name, item in packet_files(assessment)]
    return csv_bytes([("file", "uri", "sha256"), *rows])


def packet_of(assessment: Assessment) -> dict[str, Any]:
    """The packet, as JSON values. It is in English in every language, like any file."""
    plan = assessment.record.plan
    tasks = {task.id: task for task in plan.tasks}
    modes = failure_modes(plan)
    items = []
    for code, episode, files in _files(assessment):
        task = tasks.get(assessment.basis.task_of(episode) or "")
        items.append(
            {
                "item": code,
                "instruction": task and task.instruction,
                "successDefinition": task and task.successDefinition,
                "subtasks": task.subtasks if task else (),
                "timeLimitS": assessment.limits_of(episode).timeLimitS,
                "failureModes": modes,
                "evidence": [{"file": name, "sha256": item.sha256} for name, item in files],
            }
        )
    return {
        "format": FORMAT,
        "outcomes": OUTCOME_MEANINGS,
        "replySchema": reply_schema(modes),
        "items": items,
    }
