"""A large table is checked by column, with the same result as checking each episode."""

import pytest

from evalcore import InputError
from evalcore.readers.bulk import episodes_of
from evalcore.readers.logs import by_column
from evalcore.record.validation import to_record
from evalcore.writers.formats import json_bytes
from importing import sheet
from making import case


def test_many_episodes_are_what_each_alone_would_be():
    some = [each for name in ("mixed", "four_cells", "rerun") for each in case(name)["episodes"]]
    many = some * 200
    expected = to_record({"format": "evalcore/1", "episodes": many}).episodes
    made = episodes_of(by_column(many))
    assert made == expected
    assert json_bytes(made) == json_bytes(expected)


def test_one_bad_row_among_many_is_named():
    with pytest.raises(InputError, match=r"Row 3002, column steps: -1 is below"):
        sheet("success,steps\n" + "1,5\n" * 3000 + "1,-1\n")
