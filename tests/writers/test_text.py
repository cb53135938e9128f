"""The user's text stays text."""

import csv
import io
from html import unescape

import pytest
from markdown_it import MarkdownIt

import evalcore
from evalcore.figures.summary import summary_of
from evalcore.writers.formats import WRITERS, file_stem
from evalcore.writers.summary import summary_text
from making import record, trial

HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "{{7*7}}",
    "=1+1",
    "a|b [link](javascript:x) ![i](x) *b* _i_ `c` &amp; \\",
]


def everywhere(text):
    return evalcore.check(
        record(
            [trial("1", policyId=text, taskId=text, notes=text), trial("2", policyId=text)],
            run={"title": text, "owner": text, "countReason": text},
            policies=[{"id": text}],
            plan={"safetySpecs": [{"id": text, "unit": text}]},
        )
    )


@pytest.mark.parametrize("text", HOSTILE)
def test_markdown_shows_the_text_and_no_markup(text):
    html = (
        MarkdownIt("commonmark").enable("table").render(WRITERS[".md"](everywhere(text)).decode())
    )
    assert not any(tag in html for tag in ("<img", "<a ", "<em>", "<code>"))
    assert f"<h1>{text}</h1>" in unescape(html)
    assert f"<td>{text}</td>" in unescape(html)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@x", "\tx", "'x"])
def test_a_spreadsheet_sees_no_formula(text):
    row = next(csv.DictReader(io.StringIO(WRITERS[".csv"](everywhere(text)).decode("utf-8-sig"))))
    assert row["notes"] == row["policyId"] == "'" + text


def test_the_terminal_gets_no_control_characters():
    shown = summary_text(summary_of(everywhere("\x1b[2J\x9b\u202eb\rc")))
    assert "\\x1b[2J\\x9b\\u202eb c" in shown
    assert shown.replace("\n", "").isprintable()


def test_a_title_makes_a_plain_file_name():
    assert file_stem(record(run={"title": "../Cube: 抽屜?.exe"})) == "evalcore-cube-抽屜-exe"
