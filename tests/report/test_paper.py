import json

import pytest

from evalcore.checks.assessment import Assessment
from evalcore.cli import main
from evalcore.figures.summary import summary_of
from evalcore.record.validation import to_record
from evalcore.report.methods import methods_paragraph
from evalcore.report.paper import latex_text, results_latex, results_markdown
from evalcore.writers.formats import json_bytes
from lab_day import lab_day
from making import CASES
from measuring import summary

READY = str(CASES / "records" / "ready.json")


def printed(capsys, *args):
    assert main(["results", *args]) == 0
    return capsys.readouterr().out


def test_the_table_has_counts_and_intervals(capsys):
    assert "| a | 3/5 | 60% | 23.1% – 88.2% |" in printed(capsys, READY, "--markdown")
    assert r"a & 3/5 & 60\% & 23.1\% -- 88.2\% &" in printed(capsys, READY, "--latex")


def test_an_unknown_and_a_withheld_figure_stay_so_in_a_paper():
    assert "| 1/2 | 1 | could be 50% – 100% |" in results_markdown(
        summary(("SUCCESS", 9), ("NOT_RECORDED", 9))
    )
    held = summary(("SUCCESS", 9, {"verdictSource": "MODEL"}), plan={"minKappa": 0.6})
    assert "a & ?/1 & " in results_latex(held)
    assert " & withheld & " in results_latex(held)


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("a&b\n\n#1", r"a\&b  \#1"),
        ("^^5cinput", r"\textasciicircum{}\textasciicircum{}5cinput"),
        ("[2cm]*", "{[}2cm{]}{*}"),
        (">99.9%", r"\textgreater{}99.9\%"),
    ],
)
def test_text_stays_text_in_latex(text, safe):
    assert latex_text(text) == safe


def test_the_methods_come_from_the_record():
    text = methods_paragraph(summary_of(Assessment(lab_day().record)))
    for words in (
        "step-40000",
        "60 s",
        "locked before the first",
        "baseline: 48",
        "McNemar",
        "Holm",
    ):
        assert words in text


def test_the_methods_claim_nothing_that_was_not_recorded():
    bare = to_record({"format": "evalcore/1", "episodes": [{"id": "e1"}]})
    text = methods_paragraph(summary_of(Assessment(bare)))
    assert "not locked" in text
    assert not any(word in text for word in ("None", "limit", "real world", "test"))


def test_the_command_gives_each_figure_for_each_cell(capsys, tmp_path):
    (path := tmp_path / "day.json").write_bytes(json_bytes(lab_day().record))
    found = json.loads(printed(capsys, str(path), "--json", "--by", "lighting"))
    best = found["policies"][2]
    assert [(c["cell"], c["attempts"]) for c in best["cells"]] == [
        ({"lighting": "bright"}, 30),
        ({"lighting": "dim"}, 18),
    ]
    assert best["figures"]["medianTimeS"]["of"] == best["figures"]["success"]["count"] == 40
    assert "Throughput relative to a person" in printed(capsys, str(path))


def test_the_command_names_a_wrong_factor(capsys):
    assert main(["results", READY, "--by", "colour"]) == 2
    assert "colour" in capsys.readouterr().err
