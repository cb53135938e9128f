"""The figures, with their counts. Each number opens the episodes behind it."""

from dataclasses import replace
from typing import Any

from evalcore.figures.summary import summary_of
from evalcore.writers import results
from evalcore.writers.summary import section_tables
from web.app import App


def view(app: App) -> dict[str, Any]:
    summary = summary_of(app.assessment)
    policies = summary.policies if app.record.episodes else []
    cards = [
        {
            "policy": policy,
            "success": policy.figures["success"],
            "query": results.attempts_of(policy, figure="success"),
            "notes": results.beside_headline(policy),
            "table": replace(results.figures_table(policy), title="", note=""),
        }
        for policy in policies
    ]
    breakdowns = [table for table in results.breakdowns(summary) if table.rows and policies]
    return {"cards": cards, "sections": section_tables(summary), "breakdowns": breakdowns}
