import pytest

import evalcore
from evalcore.history.verify import adopt
from evalcore.record.validation import to_record
from making import STAMP, case, locked


@pytest.mark.parametrize(
    ("edit", "unknown"), [({"outcome": "SUCCESS"}, 0), ({"outcome": "SUCCESS", "durationS": 9}, 1)]
)
def test_an_adopted_edit_to_an_imported_episode_stands_beside_the_figure(edit, unknown):
    data = locked(case()["episodes"]).record.dump()
    data["episodes"][4] |= edit
    ledger = evalcore.Ledger(to_record(data))
    adopt(ledger, STAMP, "Changed in an editor")
    (policy,) = evalcore.summarize(ledger.record)["policies"]
    first = policy["firstRecorded"]["success"]
    assert policy["figures"]["success"]["value"] == 4 / 5
    assert (first["count"], first["of"], first["unknown"]) == (3, 5, unknown)
    assert policy["movedBy"] == [ledger.record.history[-1].hash]
