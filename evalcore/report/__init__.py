"""The report: one HTML file with no script, which prints to A4. The page shares its plots."""

from evalcore.checks.assessment import Assessment


def report_html(assessment: Assessment) -> str:
    """The report of a record. The same record always gives the same text."""
    # Imported here, so that the results table and the methods paragraph do without Jinja.
    from evalcore.report.document import render

    return render(assessment)
