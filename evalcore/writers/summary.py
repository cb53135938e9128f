"""The summary of a record: as JSON, for a terminal, and as Markdown."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any, Protocol

from evalcore.checks.assessment import Assessment
from evalcore.checks.findings import READY_CAVEAT, STATUSES
from evalcore.checks.method import needs_trials
from evalcore.figures.summary import Summary
from evalcore.i18n import _
from evalcore.record.vocabulary import EVIDENCE_LEVELS, MODES, word
from evalcore.writers.results import breakdowns, figures_table, findings_table
from evalcore.writers.tables import Table, as_markdown, as_text, markdown_text, printable


class Section(Protocol):
    """A module that adds to the summary of the records that it concerns."""

    def tables(self, summary: Summary) -> Iterator[Table]:
        """Its tables."""

    def extend_json(self, summary: Summary, data: dict[str, Any]) -> None:
        """Add its figures to the summary's JSON."""


def _is_rated(assessment: Assessment) -> bool:
    plan = assessment.record.plan
    rated = any(g.facts.marks.labelled or g.facts.source == "MODEL" for g in assessment.groups)
    return rated or plan.minKappa is not None or plan.audit is not None


# Each is imported only for a record that has something for it.
_SECTIONS: dict[str, Callable[[Assessment], object]] = {
    "history": lambda a: a.timeline.lock or a.timeline.seal or a.timeline.amendments,
    "agents": lambda a: a.record.run.subject == "AGENT",
    "replays": lambda a: a.record.replays,
    "evidence": lambda a: a.record.latency,
    "scoring": _is_rated,
    "cohorts": lambda a: a.record.plan.cohort or a.record.contaminationChecks,
}


def _sections(summary: Summary, features: Iterable[str] = _SECTIONS) -> list[Section]:
    wanted = [name for name in features if _SECTIONS[name](summary.assessment)]
    modules: list[Any] = [import_module(f"evalcore.{name}.section") for name in wanted]
    return modules


def summary_json(summary: Summary) -> dict[str, Any]:
    """The summary as `summary --json` gives it."""
    data = {"status": summary.status, "policies": [p.to_json() for p in summary.policies]}
    for section in _sections(summary):
        section.extend_json(summary, data)
    return data


def section_tables(summary: Summary, *features: str) -> list[Table]:
    """The tables that only some records have: amendments, a scorecard, agreement and so on."""
    sections = _sections(summary, features or _SECTIONS)
    return [table for section in sections for table in section.tables(summary) if table.rows]


def summary_tables(summary: Summary) -> list[Table]:
    """Every table of the summary that has rows."""
    if not needs_trials(summary.assessment.record):
        return section_tables(summary)
    figures = map(figures_table, summary.policies)
    tables = (*figures, *section_tables(summary), *breakdowns(summary))
    return [table for table in tables if table.rows]


def status_line(assessment: Assessment) -> str:
    """The status, and what it does not mean."""
    line = _("Status: %(status)s.", status=_(STATUSES[assessment.status]))
    return f"{line} {_(READY_CAVEAT)}" if assessment.status == "READY_FOR_REVIEW" else line


def _heading(summary: Summary) -> tuple[str, str]:
    run = summary.assessment.record.run
    mode, level = word(MODES, run.mode), word(EVIDENCE_LEVELS, run.evidenceLevel)
    if run.subject == "ROBOT":
        mode, level = mode or _("Mode not recorded"), level or _("Evidence level not recorded")
    scope = " · ".join(filter(None, (mode, level, run.date, run.owner)))
    return run.title or _("Untitled record"), scope


def summary_text(summary: Summary) -> str:
    """The summary for a terminal."""
    heading = "\n".join(map(printable, (*_heading(summary), status_line(summary.assessment))))
    return "\n\n".join([heading, *map(as_text, summary_tables(summary))]) + "\n"


def summary_markdown(summary: Summary) -> str:
    """The summary and the findings as Markdown."""
    title, scope = map(markdown_text, _heading(summary))
    tables = summary_tables(summary)
    if summary.assessment.findings:
        tables.append(findings_table(summary.assessment))
    parts = [f"# {title}", scope, status_line(summary.assessment), *map(as_markdown, tables)]
    return "\n\n".join(parts) + "\n"
