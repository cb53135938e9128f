"""Every sample log and sheet gives the counts in `expected.tsv`."""

import csv
from pathlib import Path

import pytest

from evalcore import InputError
from evalcore.readers import read
from importing import IMPORTS, counts

# Other people's files are not part of the project.
PUBLIC = Path(__file__).parents[3] / "shared" / "cases" / "imports"
with (IMPORTS / "expected.tsv").open(encoding="utf-8") as table:
    EXPECTED = list(csv.DictReader(table, delimiter="\t"))
ANSWERS = {"values": {"outcome": {"S": "SUCCESS", "*": "FAILURE"}}}


def reading(name, **options):
    path = (PUBLIC if name.startswith("public/") else IMPORTS) / name
    if name.startswith("public/") and not path.exists():
        pytest.skip("the public sample files are not beside this checkout")
    return read(path.read_bytes(), path.name, **options)


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["file"])
def test_the_counts_are_the_expected_ones(row):
    name, note = row["file"], row["note"]
    if note.startswith(("asks", "refused")):
        cause = "totals, not episodes" if "totals" in note else "Say what these values mean"
        with pytest.raises(InputError, match=cause):
            reading(name)
    if row["attempts"]:
        expected = tuple(int(row[n]) for n in ("attempts", "successes", "unknown", "errors"))
        assert counts(reading(name, **ANSWERS if "asks" in note else {}).record) == expected


def test_interleaved_policies_are_counted_apart():
    record = reading("public/so101_letter_codes.csv", **ANSWERS).record
    wins = [episode.policyId for episode in record.episodes if episode.outcome == "SUCCESS"]
    assert (wins.count("ACT"), wins.count("SmolVLA")) == (16, 18)


def test_retries_in_notes_leave_the_path_unknown():
    record = reading("public/so101_01_with_notes.csv").record
    assert {episode.recoveryPath for episode in record.episodes} == {"UNKNOWN"}


def test_fractions_name_the_trap_and_can_be_mapped():
    with pytest.raises(InputError, match=r"openpi.*0\.01.*steps"):
        reading("sheets/openpi_shape.csv")
    answers = {"values": {"outcome": {"0.01": "SUCCESS", "0.5": "FAILURE"}}}
    record = reading("sheets/openpi_shape.csv", columns={"duration": "steps"}, **answers).record
    assert counts(record) == (5, 3, 0, 0)
    assert (record.episodes[0].steps, record.episodes[0].durationS) == (212, None)
