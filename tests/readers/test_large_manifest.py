import pytest

from benchmarks.inputs import invented_record
from evalcore import InputError
from evalcore.readers import read
from evalcore.writers.formats import json_bytes

RECORD = invented_record(2500, seed=1)


def test_a_manifest_of_several_batches_reads_back_whole():
    assert read(json_bytes(RECORD), "run.json").record == RECORD


def test_a_problem_in_a_later_batch_is_named_by_its_place_in_the_file():
    data = RECORD.dump()
    data["episodes"][2100]["outcome"] = "WON"
    with pytest.raises(InputError, match="/episodes/2100/outcome"):
        read(json_bytes(data), "run.json")
