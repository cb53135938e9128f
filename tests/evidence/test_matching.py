from datetime import UTC, datetime, timedelta

import pytest

from evalcore import FORMAT, Episode, Ledger, Record, Stamp
from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.evidence.attaching import attaching
from evalcore.evidence.files import EvidenceFile
from evalcore.evidence.matching import match, position_of
from tests.cell.days import untidy_day

START = datetime(2027, 1, 2, 6, 0, tzinfo=UTC)


def record_of(*episodes, **parts):
    return Record(format=FORMAT, episodes=episodes, **parts)


def trials(count):
    """Trials two minutes apart, of different lengths, with ids as the page makes them."""
    return record_of(
        *(
            Episode(
                id=f"t-{n:x}c{n}f",
                startedAt=(START + timedelta(minutes=2 * n)).isoformat(),
                durationS=10 + 35 * (n % 3),
            )
            for n in range(count)
        )
    )


def matched(record, *files, chosen=None):
    """For each file, the number of its trial from 1, or its reason for doubt."""
    files = [EvidenceFile(f, 1) if isinstance(f, str) else f for f in files]
    found = match(Assessment(record), files, chosen)
    return [m.reason if m.doubtful else m.positions and m.positions[0] + 1 for m in found]


def test_an_id_matches_whole_whatever_its_case_padding_or_separators():
    record = record_of(*(Episode(id=name) for name in ("e1", "e11", "cube-2", "cube-2-rerun")))
    names = "E01.MP4", "e11_wrist.mp4", "Cube_002.mov", "cube 2 rerun.mp4", "e1/front.mp4"
    assert matched(record, *names) == [1, 2, 3, 4, 1]
    assert matched(record, "take1x.mp4", "e1_and_e11.mp4", "e111.mp4")[1:] == ["unclear", "none"]


@pytest.mark.parametrize(
    "name",
    ["trial_03.mp4", "Episode 3.mov", "3.mp4", "cam2_ep3_20270102_140501.mp4", "trial3/top.mp4"],
)
def test_a_trial_number_is_told_from_cameras_and_dates(name):
    assert matched(trials(5), name) == [3]


def test_a_cameras_own_counter_is_trusted_only_if_it_covers_every_trial():
    assert matched(trials(3), "C0001.MP4", "C0002.MP4") == ["counter", "counter"]
    assert matched(trials(3), "C0001.MP4", "C0002.MP4", "C0003.MP4") == [1, 2, 3]
    assert matched(trials(3), "GOPR0412.MP4") == ["none"]


def test_files_counted_from_zero_are_not_shifted_by_one():
    names = [f"episode_{n:06}.mp4" for n in range(3)]
    assert matched(trials(3), *names) == [1, 2, 3]
    assert matched(trials(4), *names) == ["counter"] * 3


def test_numeric_ids_win_over_positions():
    record = record_of(*(Episode(id=name) for name in ("3", "1", "2")))
    assert matched(record, "trial_1.mp4", "trial_2.mp4", "trial_3.mp4") == [2, 3, 1]
    assert matched(record, "trial_1.mp4") == [2]


def test_numbers_restart_for_each_policy_that_a_folder_names():
    record = record_of(*(Episode(id=f"x{n}x", policyId=("act", "pi0")[n % 2]) for n in range(6)))
    names = [f"{policy}/trial_{n}.mp4" for policy in ("act", "pi0") for n in (1, 2, 3)]
    assert matched(record, *names) == [1, 3, 5, 2, 4, 6]
    assert matched(record, "pi0/trial_2.mp4") == ["unclear"]


def test_one_number_twice_is_doubtful_unless_the_cameras_differ():
    assert matched(trials(5), "mon/trial_1.mp4", "tue/trial_1.mp4") == ["unclear", "unclear"]
    assert matched(trials(5), "wrist/trial_1.mp4", "front/trial_1.mp4", "trial_1.csv") == [1, 1, 1]


def test_a_number_is_the_schedules_and_doubtful_where_a_rerun_shares_it():
    day = untidy_day()[0].record
    names = [f"trial_{n:02}.mp4" for n in range(1, 13)]
    assert matched(day, *names) == [1, "unclear", *range(5, 15)]
    assert matched(day, "trial_04.mp4") == [6]


@pytest.mark.parametrize(
    ("name", "numbers"),
    [("trial_{}.mp4", range(1, 15)), ("C{:04}.MP4", range(1, 13)), ("episode_{}.mp4", range(14))],
)
def test_a_count_of_recordings_is_doubtful_once_it_runs_apart_from_the_schedule(name, numbers):
    assert set(matched(untidy_day()[0].record, *map(name.format, numbers))) <= {
        "unclear",
        "counter",
    }


def test_a_code_names_its_trial_whatever_digits_it_holds():
    ledger, key = untidy_day()
    codes = [trial.code for trial in key.trials]
    names = [f"{code}.mp4" for code in codes]
    assert matched(ledger.record, *names) == [1, "unclear", *range(5, 15)]
    loosely = codes[3].lower().replace("-", "") + "_take_1.mov"
    assert matched(ledger.record, loosely, f"{codes[4]}/top.mp4") == [6, 7]
    assert matched(ledger.record, f"{codes[3]} {codes[4]}.mp4") == ["unclear"]
    assert matched(ledger.record, "B3J-MFR.mp4") == ["none"]


def test_an_alias_names_no_trial():
    day = untidy_day("ALIASES")[0].record
    assert matched(day, f"{day.episodes[0].blindCode}.mp4") == ["none"]


def test_a_person_names_a_trial_as_the_page_does():
    assessment = Assessment(untidy_day()[0].record)
    typed = [assessment.numbers.label(at) for at in range(14)]
    assert [position_of(text, assessment) for text in typed] == list(range(14))
    assert position_of("2 Rerun", assessment) == 3
    with pytest.raises(InputError, match="no episode"):
        position_of("13", assessment)


def test_one_pair_sets_the_clock_of_names_that_are_hours_off():
    late = START + timedelta(hours=7, seconds=13)
    times = [late + timedelta(seconds=s) for s in (0, 122, 357, 430, 5000)]
    names = [f"VID_{time:%Y%m%d_%H%M%S}.mp4" for time in times]
    assert matched(trials(6), *names) == ["none"] * 5
    assert matched(trials(6), *names, chosen={names[0]: 0}) == [1, 2, 4, "near", "none"]


def test_a_files_modified_time_is_the_end_of_its_trial():
    record = trials(5)
    ends = [START.timestamp() + 120 * n + e.durationS - 9e4 for n, e in enumerate(record.episodes)]
    files = [EvidenceFile(f"GOPR04{n}7.MP4", 1, end) for n, end in enumerate(ends)]
    assert matched(record, *files, chosen={files[2].path: 2}) == [1, 2, 3, 4, 5]


def test_times_that_copying_destroyed_match_nothing():
    files = [EvidenceFile(f"GOPR04{n}7.MP4", 1, 1e9 + n) for n in range(3)]
    assert matched(trials(3), *files, chosen={files[0].path: 0}) == [1, "near", "near"]


def test_a_pair_says_nothing_of_another_cameras_clock():
    names = "wrist/20270102_100000.mp4", "front/20270102_100200.mp4"
    assert matched(trials(3), *names, chosen={names[0]: 0}) == [1, "none"]


def attach(ledger, hashes):
    files = [EvidenceFile(path, 5 + len(sha256)) for path, sha256 in hashes.items()]
    edits = attaching(ledger.record, match(Assessment(ledger.record), files), hashes)
    return ledger.commit(edits, Stamp(None, None))


def test_attaching_fills_in_a_listed_file_and_twice_adds_nothing():
    listed = Episode(id="e1", evidence=[{"uri": "D:\\lab\\first.mp4", "kind": "wrist view"}])
    ledger = Ledger(record_of(listed, Episode(id="e2", events=[{"evidence": "slip.png"}])))
    hashes = {"v/first.mp4": "aa", "v/e2.mp4": "bb", "v/slip.png": "cc"}
    attach(ledger, hashes)
    first, second = (episode.dump() for episode in ledger.record.episodes)
    assert first["evidence"] == [
        {"uri": "D:\\lab\\first.mp4", "sha256": "aa", "bytes": 7, "kind": "wrist view"}
    ]
    assert second["evidence"] == [{"uri": "v/e2.mp4", "sha256": "bb", "bytes": 7, "kind": "video"}]
    assert second["events"][0]["evidence"][0]["sha256"] == "cc"
    assert attach(ledger, hashes) is None
    assert attach(ledger, {"copy/e2 again.mp4": "bb"}) is None


def test_a_recorded_hash_is_never_replaced():
    ledger = Ledger(record_of(Episode(id="e1", evidence=[{"uri": "e1.mp4", "sha256": "aa"}])))
    assert attach(ledger, {"e1.mp4": "bb"}) is None


def test_a_second_folder_with_the_same_names_is_attached_too():
    ledger = Ledger(record_of(Episode(id="e1")))
    attach(ledger, {"front/e1.mp4": "aa"})
    attach(ledger, {"wrist/e1.mp4": "bbb"})
    assert [item.sha256 for item in ledger.record.episodes[0].evidence] == ["aa", "bbb"]
