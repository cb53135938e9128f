"""The report as one HTML document."""

from evalcore.checks.assessment import Assessment
from evalcore.checks.findings import READY_CAVEAT, STATUSES
from evalcore.figures.summary import summary_of
from evalcore.i18n import _, language
from evalcore.record import Record
from evalcore.record.vocabulary import EVIDENCE_LEVELS, MODES, word
from evalcore.report.episodes import Links, episodes_table, listed_positions
from evalcore.report.sections import sections
from evalcore.report.terms import is_agent
from evalcore.templating import environment


def _byline(record: Record) -> list[str]:
    run = record.run
    mode = None if is_agent(record) else word(MODES, run.mode) or _("Mode not recorded")
    level = word(EVIDENCE_LEVELS, run.evidenceLevel) or _("Evidence level not recorded")
    return [text for text in (mode, level, (run.date or "")[:10], run.owner) if text]


def render(assessment: Assessment) -> str:
    """The whole document."""
    record, summary = assessment.record, summary_of(assessment)
    listed = listed_positions(summary)
    return (
        environment("evalcore")
        .get_template("report/report.html")
        .render(
            language=language.get().replace("_", "-"),
            title=record.run.title or _("Untitled record"),
            byline=_byline(record),
            status=assessment.status,
            status_word=_(STATUSES[assessment.status]),
            caveat=_(READY_CAVEAT) if assessment.status == "READY_FOR_REVIEW" else "",
            sections=[*sections(summary)],
            link=Links(assessment, listed),
            episodes=episodes_table(summary, listed),
        )
    )
