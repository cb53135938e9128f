import pytest

import evalcore
from evalcore.history.verify import adopt
from evalcore.record.validation import to_record
from making import STAMP, case, locked


@pytest.mark.parametrize(
    ("edit", "now"), [({"outcome": "SUCCESS"}, 4 / 5), ({"practice": True}, 3 / 4)]
)
def test_an_adopted_edit_to_an_imported_episode_stands_beside_the_figure(edit, now):
    data = locked(case()["episodes"]).record.dump()
    data["episodes"][4] |= edit
    ledger = evalcore.Ledger(to_record(data))
    adopt(ledger, STAMP, "Changed in an editor")
    (policy,) = evalcore.summarize(ledger.record)["policies"]
    first = policy["firstRecorded"]["success"]
    assert policy["figures"]["success"]["value"] == now
    assert (first["count"], first["of"], first["unknown"]) == (3, 5, 1)
    assert policy["movedBy"] == [ledger.record.history[-1].hash]
