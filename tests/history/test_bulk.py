from evalcore import Episode
from evalcore.history.bulk import BulkEdit
from tests.making import STAMP


def sorted_out(fields, reasons, *episodes):
    """The ids that lose nothing, those that would, and what they would lose."""
    bulk = BulkEdit(fields, reasons, STAMP)
    for episode in episodes:
        bulk.add(episode)
    return {p[1] for p in bulk.filling}, {p[1] for p in bulk.replacing}, bulk.lost


def test_a_violation_and_all_that_goes_with_it_count_as_replaced():
    violation = {"violatedSafetySpecIds": ["force"], "worstViolations": {"force": 41}}
    assert sorted_out(
        {"safety": "NO_VIOLATION_OBSERVED"},
        {},
        Episode(id="blank", safety="NOT_ASSESSED"),
        Episode(id="same", safety="NO_VIOLATION_OBSERVED"),
        Episode(id="seen", safety="VIOLATION_OBSERVED", **violation),
    ) == ({"blank", "same"}, {"seen"}, dict.fromkeys(["safety", *violation], 1))


def test_so_does_what_follows_from_another_field():
    found = sorted_out({"recoveryPath": "HUMAN_ASSIST"}, {}, Episode(id="a", outcome="SUCCESS"))
    assert found == (set(), {"a"}, {"outcome": 1})


def test_a_reason_replaces_only_a_reason_for_the_same_gap():
    episodes = (Episode(id=gap, explained={gap: "old"}) for gap in ("evidence", "safety"))
    assert sorted_out({}, {"safety": "new"}, *episodes)[:2] == ({"evidence"}, {"safety"})


def test_a_correction_has_the_name_of_whoever_signs_for_it():
    bulk = BulkEdit({"outcome": "FAILURE"}, {}, STAMP)
    bulk.add(Episode(id="a", outcome="SUCCESS", verdictSource="MODEL"))
    signed = STAMP._replace(by="lab lead")
    assert bulk.edits(signed, replace=True)["episodes", "a", "labels"][-1].by == "lab lead"
    assert bulk.edits(signed, replace=False) == {}
