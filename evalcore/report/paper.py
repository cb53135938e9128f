"""The results table for a paper, as Markdown or LaTeX, with counts and intervals."""

import re

from evalcore.figures.summary import Summary, Tally
from evalcore.i18n import _
from evalcore.report.terms import term
from evalcore.writers.results import beside_headline
from evalcore.writers.tables import Row, Table, as_markdown, printable
from evalcore.writers.wording import brief, fraction, rate, span

_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    # After the `\\` that ends a row, these would be read as its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "–": "--",
    "−": "$-$",
    "×": r"$\times$",
    "≥": r"$\geq$",
    "α": r"$\alpha$",
}
_ESCAPES = str.maketrans(_LATEX)
_LIGATURE = re.compile("-(?=-)")


def latex_text(text: object) -> str:
    r"""Text that stays text in LaTeX.

    >>> print(latex_text(r"50% of \input{a_b} --x"))
    50\% of \textbackslash{}input\{a\_b\} -{}-x
    """
    pieces = _LIGATURE.split(printable(text))
    return "-{}".join(piece.translate(_ESCAPES) for piece in pieces)


def as_latex(table: Table) -> str:
    """The table for a document that loads `booktabs`."""
    columns = "l" * table.labels + "r" * (len(table.headers) - table.labels)
    head, *body = (
        " & ".join(map(latex_text, row)) + r" \\" for row in (table.headers, *table.rows)
    )
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering\small",
        rf"\begin{{tabular}}{{{columns}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        rf"\caption{{{latex_text(f'{table.title}. {table.note}')}}}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def results_table(summary: Summary) -> Table:
    """Success for each policy, and for each task where there are several."""
    policies, record = summary.policies, summary.assessment.record
    by_task = any(len(policy.tasks) > 1 for policy in policies)
    overall = [policy.figures for policy in policies]
    assessed = any(each["violation"].unknown < each["violation"].of for each in overall)
    unknown = any(each["success"].unknown for each in overall)
    by_model = any(each["success"].modelVerdicts for each in overall)

    def row(policy: str, task: str, tally: Tally) -> Row:
        share = tally.figures["success"]
        numbers = fraction(share), *[str(share.unknown)] * unknown, rate(share), span(share.ci95)
        rare = [brief(tally.figures["violation"])] * assessed + [
            str(share.modelVerdicts)
        ] * by_model
        return [policy, *[task] * by_task, *numbers, *rare]

    rows = []
    notes = [_("Successes over all attempts, with 95% Wilson intervals.")]
    for policy in policies:
        rows.append(row(policy.label, _("All"), policy))
        tasks = policy.tasks if by_task else ()
        rows += (row(policy.label, task.id or _("Not recorded"), task) for task in tasks)
        if beside := beside_headline(policy):
            notes.append(_("%(policy)s – %(notes)s", policy=policy.label, notes=" ".join(beside)))
    who, what = term(record, _("Policy")), term(record, _("Task"))
    headers = [who, *[what] * by_task, _("Count"), *[_("Unknown")] * unknown]
    headers += [_("Success"), _("95% interval")]
    headers += [_("Violation")] * assessed + [_("Verdicts by a model")] * by_model
    title = record.run.title or _("Results")
    return Table(title, headers, rows, " ".join(notes), 1 + by_task)


def results_markdown(summary: Summary) -> str:
    """The results table as Markdown."""
    return as_markdown(results_table(summary)) + "\n"


def results_latex(summary: Summary) -> str:
    """The results table as LaTeX."""
    return as_latex(results_table(summary)) + "\n"
