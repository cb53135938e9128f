import csv
import io
import json

import pytest

from evalcore import Ledger, Stamp
from evalcore.archive.contents import figures_of
from evalcore.archive.statements import wrong_figures, wrong_rows
from evalcore.archive.verification import Verification
from evalcore.checks.assessment import Assessment
from evalcore.evidence.files import EvidenceFile
from evalcore.evidence.inventory import Inventory
from evalcore.history.merge import merge
from evalcore.history.verify import seal
from evalcore.writers.episodes_csv import episodes_csv
from making import STAMP, locked, record, trial

OUTCOME = ("episodes", "e1", "outcome")
CSV = episodes_csv(Assessment(record()))


def verified(of):
    return Verification(Assessment(of))


def test_a_change_after_the_seal_is_counted_beside_its_fingerprint_and_listed():
    ledger = locked([trial("e1")])
    seal(ledger, STAMP)
    before = verified(ledger.record)
    assert before.verdict == "Nothing was found changed."
    ledger.commit({OUTCOME: "FAILURE"}, STAMP, why="It fell")
    after = verified(ledger.record)
    assert (after.holds, after.verdict) == (True, "This record was changed after it was sealed.")
    assert after.proof[1] == (
        f"{before.proof[1]} Changes after the seal, which its fingerprint does not cover: 1."
    )
    assert [row[1] for row in after.details()[0].rows] == ["It fell"]
    assert after.to_json()["history"]["afterSeal"] == 1
    ledger.undo(STAMP)
    assert verified(ledger.record).proof == before.proof


def test_so_is_a_change_to_the_locked_plan():
    ledger = locked()
    ledger.commit({("plan", "timeLimitS"): 90}, STAMP, why="Too short")
    result = verified(ledger.record)
    assert result.verdict == "The plan was changed after it was locked."
    assert result.proof[0].endswith("does not cover: 1.")


@pytest.mark.parametrize("hour", range(10, 18))
def test_so_is_an_undo_on_another_laptop_in_whichever_order_it_is_merged(hour):
    ledger = locked([trial("e1")])
    ledger.commit({OUTCOME: "FAILURE"}, STAMP, why="It fell")
    other = Ledger(ledger.record)
    other.undo(Stamp("other", f"2027-01-02T{hour}:00:00+08:00"))
    seal(ledger, STAMP)
    assert "after it was sealed" in verified(merge([ledger.record, other.record])).verdict


def test_evidence_holds_only_once_every_file_is_read():
    listed = record([trial(name, evidence=[{"uri": name, "sha256": "aa"}]) for name in "ab"])
    inventory = Inventory(listed, [EvidenceFile(name, 1) for name in "ab"])
    answers = []
    for hashes in ({"a": "aa"}, {"b": "aa"}, {"b": "bb"}):
        inventory.learn(hashes)
        result = verified(listed).with_evidence(inventory.standings())
        answers.append((result.checks[-1].holds, result.holds))
    assert answers == [(None, True), (True, True), (False, False)]


def figures():
    return json.loads(json.dumps(figures_of(Assessment(record()))))


def places(value, path=()):
    if isinstance(value, (dict, list)):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if inner is not None:
                yield (*path, step)
                yield from places(inner, (*path, step))


def test_a_later_version_may_give_more_figures_and_reword_a_reason():
    stated, later = figures(), figures()
    policy = later["policies"][0]
    for part in (later, policy, policy["figures"], policy["figures"]["success"], *policy["tasks"]):
        part["added"] = {"count": 1}
    stated["policies"][0]["figures"]["success"]["withheld"] = "Old words"
    policy["figures"]["success"]["withheld"] = "New words"
    assert [*wrong_figures(stated, later)] == []
    assert [*wrong_figures(stated | {"added": None}, later)]


def test_any_figure_that_is_changed_or_removed_is_found():
    computed = figures()
    for *outer, last in places(computed):
        part = stated = json.loads(json.dumps(computed))
        for step in outer:
            part = part[step]
        part[last] = 77
        assert [*wrong_figures(stated, computed)], (outer, last)
        del part[last]
        assert [*wrong_figures(stated, computed)], (outer, last)


def rewritten(change):
    rows, text = [*csv.reader(io.StringIO(CSV.decode("utf-8-sig")))], io.StringIO()
    csv.writer(text).writerows(change(rows))
    return text.getvalue().encode()


def test_a_later_version_may_give_more_columns():
    later = rewritten(lambda rows: [["added", *row] for row in rows])
    assert wrong_rows(CSV, later) == []
    assert wrong_rows(later, CSV)


def test_any_cell_or_column_that_is_changed_or_removed_is_found():
    header, *body = csv.reader(io.StringIO(CSV.decode("utf-8-sig")))
    for at, name in enumerate(header):
        changed = [*body[:-1], [*body[-1][:at], "x", *body[-1][at + 1 :]]]
        (problem,) = wrong_rows(rewritten(lambda _, rows=changed: [header, *rows]), CSV)
        assert problem.startswith(f"Row 6, column {name}:")
        without = rewritten(lambda rows, at=at: [row[:at] + row[at + 1 :] for row in rows])
        assert bool(wrong_rows(without, CSV)) == any(row[at] for row in body)


@pytest.mark.parametrize(
    "stated",
    [
        rewritten(lambda rows: rows[:-1]),
        rewritten(lambda rows: [*rows, rows[-1]]),
        rewritten(lambda rows: [rows[0], *reversed(rows[1:])]),
        rewritten(lambda rows: [["outcome" if row is rows[0] else "x", *row] for row in rows]),
        CSV[:-20],
        b"",
        b"\xff",
    ],
    ids=["removed", "added", "reordered", "column twice", "cut", "empty", "not text"],
)
def test_other_rows_are_found(stated):
    assert wrong_rows(stated, CSV)
