"""The figures, with their counts. Each number opens the episodes behind it."""

from dataclasses import replace
from typing import Any

from evalcore.figures.shares import SHARES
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
    # Outcomes and safety cells are not here, because the report's panel plots them.
    splits = (results.split_table(policies, by) for by in ("suite", "task"))
    breakdowns = [table for table in (*splits, results.specs_table(policies)) if table.rows]
    return {
        "cards": cards,
        "sections": section_tables(summary),
        "breakdowns": breakdowns,
        "shares": SHARES,
    }
