import re

import pytest

from evalcore import Ledger
from evalcore.cell.milestones import unblind
from evalcore.checks.assessment import Assessment
from evalcore.history.wording import changes_text, step_text
from tests.cell.days import untidy_day
from tests.making import STAMP, record, trial


def test_a_day_at_the_cell_reads_as_recorded_and_holds_no_raw_value():
    ledger, key = untidy_day()
    unblind(ledger, STAMP, key)
    assessment, history = Assessment(ledger.record), ledger.record.history
    assert "Edited" not in map(step_text, history)
    texts = [text for operation in history for text in changes_text(operation, assessment, 9)]
    assert [text for text in texts if re.search(r"[\[{']|^[a-z]|[0-9a-f]{13}", text)] == []
    assert {"Trial 4 › Outcome: Success", "Trial 2 (rerun) › Rerun of: Trial 2"} <= set(texts)


A, B = {"uri": "a.mp4", "sha256": "ab" * 32}, {"uri": "b.mp4"}


@pytest.mark.parametrize(
    ("name", "old", "new", "step", "text"),
    [
        ("outcome", "FAILURE", "TIMEOUT", "Edited", "Outcome: Failure → Timed out"),
        ("failureMode", None, "GRASP_SLIP", "Recorded", "Failure mode: Grasp slipped"),
        ("evidence", [A], [A, B], "Recorded", "Evidence: added b.mp4"),
        ("evidence", [A, B], [B], "Edited", "Evidence: removed a.mp4"),
        ("events", None, [], "Recorded", "Events: None"),
        ("events", None, [{"kind": "RETRY", "atS": 2}], "Recorded", "Events: Retry 2 s"),
        ("worstViolations", {"f": 41}, None, "Edited", "Worst values: f: 41 → Not recorded"),
    ],
)
def test_a_change_is_put_in_peoples_words(name, old, new, step, text):
    ledger = Ledger(record([trial("a", **{name: old})]))
    operation = ledger.commit({("episodes", "a", name): new}, STAMP)
    assert step_text(operation) == step
    assert changes_text(operation, Assessment(ledger.record)) == [f"Trial 1 › {text}"]
