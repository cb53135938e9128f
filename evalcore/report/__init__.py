"""The report: one HTML file with no script, which prints to A4."""

from evalcore.checks.assessment import Assessment
from evalcore.figures.summary import summary_of
from evalcore.i18n import _
from evalcore.templating import environment
from evalcore.writers.results import findings_table
from evalcore.writers.summary import status_line, summary_tables


def report_html(assessment: Assessment) -> str:
    """The report of a record. The same record always gives the same text."""
    tables = [*summary_tables(summary_of(assessment)), findings_table(assessment.findings)]
    title = assessment.record.run.title or _("Untitled record")
    template = environment("evalcore").get_template("report/report.html")
    return template.render(title=title, status=status_line(assessment), tables=tables)
