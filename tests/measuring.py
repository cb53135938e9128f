"""Capability figures of small records, and a reader of the report."""

import re
from html import unescape

from evalcore.capability.figures import capability_of
from evalcore.checks.assessment import Assessment
from evalcore.figures.summary import summary_of
from evalcore.report import report_html
from making import record, trial


def trials(*results):
    """Episodes from (outcome, seconds) or (outcome, seconds, other fields)."""
    return [
        trial(f"e{n}", outcome=outcome, durationS=seconds, **dict(*more))
        for n, (outcome, seconds, *more) in enumerate(results, 1)
    ]


def summary(*results, **parts):
    return summary_of(Assessment(record(trials(*results), **parts)))


def capability(*results, **parts):
    found = summary(*results, **parts)
    return capability_of(found.assessment, found.policies[0])


def texts(table):
    return [[str(cell) for cell in row] for row in table.rows]


class Report:
    """The report of a record, as a reader meets it."""

    def __init__(self, of):
        self.html = report_html(Assessment(of))
        parts = re.split(r'<section id="(\w+)">', self.html.partition("</head>")[2])
        self.sections = dict(zip(parts[1::2], parts[2::2], strict=True))

    def text(self, section=None):
        html = self.sections[section] if section else self.html.partition("</head>")[2]
        return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())

    def follow(self, section, text):
        """The numbers of the trials that the first link with this text leads to."""
        name = re.search(rf'<a href="#(q\d+)">{re.escape(text)}</a>', self.sections[section])[1]
        rows = re.findall(r'<tr class="([^"]*)"><td>#(\d+)', self.sections["episodes"])
        return [int(number) for classes, number in rows if name in classes.split()]
