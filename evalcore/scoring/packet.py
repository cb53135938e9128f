"""The scoring packet: all that a model needs to judge each episode, and nothing that sways it.

Ids, order and file names can each tell the policy or the verdict, so items get a code, come in
the order of their codes, and name their files by it.
"""

from typing import Any, NamedTuple

from evalcore.checks.assessment import Assessment
from evalcore.evidence.files import EvidenceFile
from evalcore.record import Episode, Evidence, Plan, Record
from evalcore.record.vocabulary import FAILURE_MODES
from evalcore.scoring.reply import OUTCOME_MEANINGS, reply_schema
from evalcore.seeded import draw
from evalcore.writers.spreadsheet import csv_bytes

FORMAT = "evalcore-packet/1"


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


def _files(assessment: Assessment, code: str, episode: Episode) -> list[PacketFile]:
    # A tool's log is evidence too, but it states the policy and the verdict.
    sources = assessment.record.sources
    logs = assessment.cached("logs", lambda: {source.sha256 for source in sources} - {None})
    files: list[PacketFile] = []
    for item in episode.evidence:
        named = EvidenceFile(item.uri or "", 0)
        is_log = (item.kind or named.kind or "").lower() == "log" or item.sha256 in logs
        if (item.uri or item.sha256) and not is_log:
            ending = f".{named.ending}" if named.kind else ""
            files.append(PacketFile(f"{code}-{len(files) + 1}{ending}", item))
    return files


def packet_files(assessment: Assessment) -> list[PacketFile]:
    """Which file each name in the packet stands for. This is for the lab, not for the model."""
    attempts = coded_attempts(assessment).items()
    return [file for code, episode in attempts for file in _files(assessment, code, episode)]


def names_csv(assessment: Assessment) -> bytes:
    """`packet_files` as a CSV."""
    rows = [(name, item.uri, item.sha256) for name, item in packet_files(assessment)]
    return csv_bytes(("file", "uri", "sha256"), rows)


def item_of(assessment: Assessment, code: str, episode: Episode) -> dict[str, Any]:
    """All that a rater, model or person, may know of an episode."""
    plan = assessment.record.plan
    tasks = assessment.cached("tasks by id", lambda: {t.id: t for t in reversed(plan.tasks)})
    task = tasks.get(assessment.basis.task_of(episode) or "")
    files = _files(assessment, code, episode)
    return {
        "item": code,
        "instruction": task and task.instruction,
        "successDefinition": task and task.successDefinition,
        "subtasks": task.subtasks if task else (),
        "timeLimitS": assessment.limits_of(episode).timeLimitS,
        "failureModes": assessment.cached("failure modes", lambda: failure_modes(plan)),
        "evidence": [{"file": name, "sha256": item.sha256} for name, item in files],
    }


def packet_of(assessment: Assessment) -> dict[str, Any]:
    """The packet, as JSON values. It is in English in every language, like any file."""
    return {
        "format": FORMAT,
        "outcomes": OUTCOME_MEANINGS,
        "replySchema": reply_schema(failure_modes(assessment.record.plan)),
        "items": [item_of(assessment, *coded) for coded in coded_attempts(assessment).items()],
    }
