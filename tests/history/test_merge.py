import itertools
import json
import random

import pytest

from evalcore import Episode, Ledger, RefusedError, Stamp
from evalcore.history.merge import merge, settle_fields, settle_slot
from evalcore.history.verify import outside_edits
from evalcore.record.validation import to_record
from evalcore.writers.formats import json_bytes
from making import STAMP, case, codes, figures, locked, record, trial

VALUES = {
    "outcome": ["SUCCESS", "FAILURE", "TIMEOUT", None],
    "durationS": [10, 20.5, None],
    "notes": ["a", "b", None],
}


def saved(of):
    return to_record(json.loads(json_bytes(of)))


def work(rng, start, steps=6):
    """A copy on which somebody did some random work, by a clock that may be hours off."""
    ledger = Ledger(saved(start))
    stamp = Stamp(f"laptop {rng.random()}", f"2027-01-02T{rng.randrange(24):02}:00:00+00:00")
    for _ in range(steps):
        episodes, what = ledger.record.episodes, rng.randrange(9)
        episode = rng.choice(episodes) if episodes else None
        if what == 0 or episode is None:
            ledger.add(Episode(**trial(f"t{rng.random()}")), stamp)
        elif what == 1 and ledger.undoable:
            ledger.undo(stamp)
        elif what == 2:
            new = [Episode(id=name) for name in ("log-1", "log-2") if not ledger.episode(name)]
            ledger.commit({("sources", "s"): {"id": "s"}}, stamp, kind="IMPORT", episodes=new)
        elif what == 3:
            more = [*episode.evidence, {"uri": f"{rng.random()}.mp4"}]
            ledger.commit({("episodes", episode.id, "evidence"): more}, stamp)
        elif what == 4:
            ledger.commit({("run", "notes"): rng.choice("xyz")}, stamp)
        else:
            name = rng.choice(list(VALUES))
            ledger.commit({("episodes", episode.id, name): rng.choice(VALUES[name])}, stamp)
    return saved(ledger.record)


@pytest.mark.parametrize("seed", range(60))
def test_merging_is_the_same_in_any_order_and_twice(seed):
    rng = random.Random(seed)
    copies = [work(rng, record()) for _ in range(3)]
    for _round in range(3):
        merged = merge(copies)
        assert outside_edits(saved(merged)) == []
        for a, b, c in itertools.permutations(copies):
            assert json_bytes(merge([merge([a, b]), c])) == json_bytes(merged)
        assert merge([merged, *copies]) == merged
        assert {op.hash for c in copies for op in c.history} <= {op.hash for op in merged.history}
        copies = [work(rng, rng.choice([merge(rng.sample(copies, 2)), c])) for c in copies]


@pytest.mark.parametrize("seed", range(30))
def test_manifests_with_no_history_merge_too(seed):
    rng = random.Random(seed)
    copies = [work(rng, record()).changed(history=None) for _ in range(3)]
    merged = merge(copies)
    assert merge(copies[::-1]) == merged == merge([merge(copies[:2]), copies[2], merged])
    assert {e.id for e in merged.episodes} == {e.id for copy in copies for e in copy.episodes}
    later = [work(rng, merged), work(rng, copies[0])]
    assert outside_edits(later[0]) == outside_edits(saved(merge(later))) == []


@pytest.mark.parametrize("first_clock", ["2020-01-01T00:00:00+00:00", "2030-01-01T00:00:00+00:00"])
def test_two_results_for_one_trial_count_once_as_unknown_until_settled(first_clock):
    first, second = Ledger(record()), Ledger(record())
    first.commit({("episodes", "e1", "outcome"): "FAILURE"}, Stamp("a", first_clock))
    second.commit({("episodes", "e1", "outcome"): "TIMEOUT"}, STAMP)
    merged = merge([first.record, second.record])
    assert merged.episodes[0].conflicts == {"outcome": ("FAILURE", "TIMEOUT")}
    success = figures(merged)["success"]
    assert (success.count, success.of, success.unknown) == (2, 5, 1)
    assert "MERGE_CONFLICT" in codes(merged)

    ledger = Ledger(merged)
    settle_fields(ledger, "e1", {"outcome": "TIMEOUT"}, STAMP, "The video shows it")
    again = merge([ledger.record, first.record])
    assert figures(again)["success"].value == 0.4
    assert not codes(again) & {"MERGE_CONFLICT", "EDITED_OUTSIDE"}


def test_a_disputed_duration_leaves_a_success_unknown():
    merged = merge([record([trial("1", durationS=50)]), record([trial("1", durationS=70)])])
    assert figures(merged)["success"].unknown == 1


def test_a_blank_is_no_conflict_with_a_result():
    blank = record([trial("1", outcome="NOT_RECORDED", durationS=None)])
    assert merge([blank, record([trial("1")])]).episodes == record([trial("1")]).episodes


@pytest.mark.parametrize(("ran", "attempts"), [(True, 2), (False, 1)])
def test_two_laptops_in_one_slot_conflict(ran, attempts):
    start = locked().record
    first, second = Ledger(start), Ledger(start)
    first.add(Episode(**trial("x", slotId="1")), STAMP)
    second.add(Episode(**trial("y", slotId="1", outcome="FAILURE")), STAMP)
    ledger = Ledger(merge([first.record, second.record]))
    success = figures(ledger.record)["success"]
    assert (len(ledger.record.episodes), success.of, success.unknown) == (2, 1, 1)
    settle_slot(ledger, "x", ["x", "y"], STAMP, "Checked", ran=ran)
    success = figures(merge([ledger.record, second.record]))["success"]
    assert (success.count, success.of, success.unknown) == (1, attempts, 0)
    assert outside_edits(ledger.record) == []


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"plan": {"timeLimitS": 90}}, "different plans.*/plan/timeLimitS"),
        ({"run": {"mode": "HYBRID"}}, "different modes"),
        ({"run": {"id": "other"}}, "different runs"),
        ({"setup": {"hardware": "another arm"}}, "/setup/hardware"),
    ],
)
def test_unlike_records_are_refused(parts, reason):
    with pytest.raises(RefusedError, match=reason):
        merge([record(), record(**parts)])


def test_an_older_copy_changes_nothing_even_if_the_plan_has_moved_on():
    ledger = locked(case()["episodes"])
    older = saved(ledger.record)
    ledger.commit({("plan", "timeLimitS"): 90}, STAMP, why="Slower arm")
    assert merge([older, ledger.record]) == ledger.record


def test_a_copy_that_was_edited_outside_is_refused():
    data = locked(case()["episodes"]).record.dump()
    data["episodes"][4]["outcome"] = "SUCCESS"
    with pytest.raises(RefusedError, match=r"Copy 2 was edited outside.*/episodes/4"):
        merge([record(), to_record(data)])


def test_one_copy_cannot_turn_an_attempt_into_practice():
    attempt = record([trial("1"), trial("2", outcome="FAILURE")])
    practice = record([trial("1"), trial("2", outcome="FAILURE", practice=True)])
    merged = merge([attempt, practice])
    assert merged.episodes[1].conflicts == {"practice": (None, True)}
    assert figures(merged)["success"].of == 2
    assert outside_edits(saved(merged)) == []

    ledger = Ledger(merged)
    settle_fields(ledger, "2", {"practice": True}, STAMP, "It was the warm-up")
    assert figures(merge([ledger.record, attempt]))["success"].of == 1
    assert outside_edits(saved(ledger.record)) == []


def test_saying_that_an_attempt_is_no_practice_is_no_conflict():
    merged = merge([record([trial("1")]), record([trial("1", practice=False)])])
    assert merged.episodes[0].conflicts is None


@pytest.mark.parametrize("spelt_out", [{"recoveryTimeCounts": True}, {"scenes": []}])
def test_a_plan_that_spells_out_a_default_is_the_same_plan(spelt_out):
    copies = [record([trial("1")]), record([trial("2")], plan=spelt_out)]
    merged = merge(copies)
    assert len(merged.episodes) == 2
    assert merge(copies[::-1]) == merged
    assert outside_edits(saved(merged)) == []
