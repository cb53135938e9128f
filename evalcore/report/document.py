"""The report as one HTML document."""

from collections.abc import Callable

from evalcore.checks.assessment import Assessment
from evalcore.checks.findings import READY_CAVEAT, STATUSES
from evalcore.figures.summary import summary_of
from evalcore.i18n import _, language
from evalcore.record import Record
from evalcore.record.vocabulary import EVIDENCE_LEVELS, MODES, word
from evalcore.report.episodes import Links, episodes_table, listed_positions
from evalcore.report.scope import is_agent
from evalcore.report.sections import sections
from evalcore.templating import environment


def _terms(record: Record) -> Callable[[str], str]:
    """A function that gives a header in the words of the record's subject."""
    others = {_("Policy"): _("Agent"), _("Policies"): _("Agents"), _("Task"): _("Case")}
    return lambda text: others.get(text, text) if is_agent(record) else text


def _byline(record: Record) -> list[str]:
    run = record.run
    mode = None if is_agent(record) else word(MODES, run.mode) or _("Mode not recorded")
    level = word(EVIDENCE_LEVELS, run.evidenceLevel) or _("Evidence level not recorded")
    return [text for text in (mode, level, (run.date or "")[:10], run.owner) if text]


def render(assessment: Assessment) -> str:
    """The whole document."""
    record, summary = assessment.record, summary_of(assessment)
    listed, term = listed_positions(summary), _terms(record)
    episodes = episodes_table(summary, listed)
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
            sections=[*sections(summary, term)],
            link=Links(assessment, listed, term),
            episodes=episodes,
            episode_headers=[*map(term, episodes.headers)],
        )
    )
