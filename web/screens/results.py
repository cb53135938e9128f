"""The figures, with their counts. Each number opens the episodes behind it."""

import re
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from evalcore.figures.shares import SHARES
from evalcore.figures.summary import PolicyTally, summary_of
from evalcore.writers import results
from evalcore.writers.summary import section_tables
from evalcore.writers.tables import Table
from web.app import App

_CARD, _HEADING = 'class="card', re.compile("<h2>([^<]*)")


def _figures(policy: PolicyTally, unknowns: bool) -> Table:
    """A card's table. A range has no interval, so it takes that column too."""
    table = results.figures_table(policy, unknowns=unknowns)
    pairs = zip(table.rows, policy.figures.values(), strict=True)
    rows = [row[:-1] if share.unknown and not share.withheld else row for row, share in pairs]
    return replace(table, title="", note="", rows=rows)


def _indexed(html: Markup) -> tuple[list[Markup], Markup]:
    """Each card's first heading, and the HTML in which the nth of those is `f/section/n`."""
    titles: list[Markup] = []

    def mark(heading: re.Match[str]) -> str:
        titles.append(Markup(heading[1]))
        return f'<h2 id="f/section/{len(titles)}" class="indexed" tabindex="-1">{heading[1]}'

    cards = [_HEADING.sub(mark, card, count=1) for card in str(html).split(_CARD)]
    return titles, Markup(_CARD.join(cards))


def view(app: App) -> dict[str, Any]:
    summary = summary_of(app.assessment)
    policies = summary.policies if app.record.episodes else []
    unknowns = any(share.unknown for policy in policies for share in policy.figures.values())
    cards = [
        {
            "policy": policy,
            "success": policy.figures["success"],
            "query": results.attempts_of(policy, figure="success"),
            "notes": results.beside_headline(policy),
            "table": _figures(policy, unknowns),
        }
        for policy in policies
    ]
    # Outcomes and safety are not here, because the report's panel has them.
    splits = (results.split_table(policies, by) for by in ("suite", "task"))
    breakdowns = [table for table in splits if table.rows]
    return {
        "cards": cards,
        "sections": section_tables(summary),
        "breakdowns": breakdowns,
        "shares": SHARES,
        "indexed": _indexed,
    }
