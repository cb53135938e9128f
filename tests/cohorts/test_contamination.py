"""Checking a training release's listing against what is held out."""

import csv
import json
import random
import tracemalloc
from hashlib import sha256
from io import BytesIO, StringIO

import pytest

import making
from evalcore import Ledger
from evalcore.checks.assessment import Assessment
from evalcore.cohorts import json_rows
from evalcore.cohorts.cohort import cohort_of, using
from evalcore.cohorts.contamination import HeldOut, check_release, keeping
from evalcore.cohorts.listing import Listing
from evalcore.errors import InputError
from evalcore.record.cohort import LEAKS
from evalcore.writers.episodes_csv import episodes_csv
from making import STAMP, codes, trial

HASH = sha256(b"held-out video").hexdigest()
GROUPS = {
    "location": "Küche A",
    "objectSet": "Red cups",
    "mechanism": "Hinge 2",
    "operator": "Operator 7",
    "environmentFamily": "Home kitchens",
}
HELD = {"id": "Eval 1", "sha256": HASH, **GROUPS}


def held_record(**episode):
    return making.record(
        [trial("Eval 1", evidence=[{"sha256": HASH}]) | episode],
        plan={
            "tasks": [{"id": "cube", "scenes": ["s1"]}],
            "scenes": [{"id": "s1", "membership": "held_out_eval", "leakageGroups": GROUPS}],
        },
    )


def clean_rows(count=3):
    return [
        {"id": f"train-{n}", "sha256": sha256(b"%d" % n).hexdigest()} | dict.fromkeys(GROUPS, "x")
        for n in range(count)
    ]


def as_csv(rows, **dialect):
    text = StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def nested(row):
    groups = {name: row[name] for name in GROUPS}
    return {
        "episode_id": row["id"],
        "evidence": [{"sha256": row["sha256"]}],
        "leakage_groups": groups,
    }


FORMS = {
    "csv": lambda rows: as_csv(rows).encode(),
    "sheet": lambda rows: ("Release 4\r\n\r\n" + as_csv(rows, delimiter=";")).encode("cp1252"),
    "tsv in utf-16": lambda rows: as_csv(rows, delimiter="\t").upper().encode("utf-16"),
    "json": lambda rows: json.dumps(rows).encode("utf-8-sig"),
    "jsonl": lambda rows: "\n".join(map(json.dumps, rows)).encode(),
    "nested jsonl": lambda rows: "\n".join(json.dumps(nested(row)) for row in rows).encode(),
    "wrapped": lambda rows: json.dumps({"id": "r4", "episodes": rows}, indent=1).encode(),
    "keyed": lambda rows: json.dumps(
        {"episodes": {row["id"]: {k: row[k] for k in row if k != "id"} for row in rows}}
    ).encode(),
    "wrapped twice": lambda rows: json.dumps({"a": {"results": list(map(nested, rows))}}).encode(),
}


def check(data, source=None):
    listing = Listing(BytesIO(data), "release.txt")
    return check_release(listing, [HeldOut.of(source or held_record())])[0]


def results(found):
    return {kind.kind: kind.result for kind in found.kinds}


@pytest.mark.parametrize("form", FORMS)
def test_a_planted_overlap_of_each_kind_is_found_whatever_its_case_and_spacing(form):
    assert set(results(check(FORMS[form](clean_rows()))).values()) == {"CLEAN"}
    for kind, (column, value) in zip(LEAKS, HELD.items(), strict=True):
        rows = clean_rows()
        rows[1][column] = f" {value.upper().replace(' ', '  ')} "
        found = check(FORMS[form](rows))
        assert results(found) == dict.fromkeys(LEAKS, "CLEAN") | {kind: "OVERLAP"}
        assert [(o.kind, o.value, o.rows) for o in found.overlaps] == [(kind, value, 1)]


@pytest.mark.parametrize(
    "text",
    [
        'id,location\n1,"lab; KÜCHE A"',
        'id,leakage_groups.location\n1,"[""lab"", ""Küche A""]"',
        "id,Locations\n1,\"['lab', 'Küche A']\"",
        'id,groups\n1,"{""location"": ""KücheA""}"',
        '{"id": 1, "leakageGroups": {"location": ["Ku\\u0308che A"]}}',
        '{"locations": ["lab", "küche a"]}',
        '["eval 1"]',
        f"video_sha256\nSHA256:{HASH}",
    ],
)
def test_lists_prefixes_and_other_spellings_hide_nothing(text):
    assert len(check(text.encode()).overlaps) == 1


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("location", "id,location\n1,kuche_a"),
        ("location", "id,location\n1,Küche–A."),
        ("episode", "id\neval-1"),
        ("objectSet", 'id,objects\n1,"Bowls, Red cups"'),
        ("objectSet", "id,objects\n1,Bowls / Red cups"),
        ("objectSet", "id,objects\n1,Bowls and red cups"),
        ("objectSet", "id,objects\n1,big_bowls red_cups"),
        ("objectSet", "id,objects\n1,['Bowls' 'Red cups']"),
        ("objectSet", '[{"id": 1, "objects": {"Red cups": 2}}]'),
        ("location", "id,location,location_2\n1,lab,Küche A"),
        ("location", '[{"id": 1, "scene": {"location": "Küche A"}}]'),
        ("location", '{"location": "Küche A", "episodes": [{"id": 1, "location": "lab"}]}'),
        ("location", '[{"id": "set", "episodes": [{"id": 1, "location": "Küche A"}]}]'),
        ("evidence", f"id,sha256_front,sha256_wrist\n1,{'0' * 64},{HASH}"),
        ("evidence", f"id,sha256\n1,{'0' * 64} {HASH}"),
        ("evidence", f"id,clip\n1,store/{HASH}.mp4"),
        ("evidence", json.dumps([{"id": 1, "files": {"a.mp4": HASH}}])),
        ("evidence", json.dumps({"a.mp4": HASH})),
        ("episode", "id,source_episode\n1,Eval 1"),
        ("episode", '{"Eval 1": {"location": "lab"}, "b": {"location": "lab"}}'),
        ("episode", '{"a": {"location": "lab"}}\n{"Eval 1": {"location": "lab"}}'),
        ("episode", "\n".join(json.dumps({f"Eval {n}": {"site": "x"}}) for n in range(300))),
        ("episode", '{"id": "r4", "train": ["a", "Eval 1"]}'),
        ("episode", '{"id": {"0": "a", "1": "Eval 1"}, "location": {"0": "lab", "1": "lab"}}'),
    ],
    ids=lambda text: text[:50],
)
def test_an_overlap_is_found_wherever_the_listing_puts_it(kind, text):
    assert [(o.kind, o.rows) for o in check(text.encode()).overlaps] == [(kind, 1)]


def test_a_held_out_value_may_list_several():
    record = held_record(leakageGroups={"objectSet": "Tins, Jars"})
    (overlap,) = check(b'objects\n"jars; tins"\nJars\nPots\n', record).overlaps
    assert (overlap.value, overlap.rows) == ("Tins, Jars", 2)


def test_what_only_looks_alike_is_no_overlap():
    record = making.record([trial("t1-12"), trial("7")])
    assert not check(b"id,episode_length\nt11-2,7\ntrain/7,7\n", record).overlaps
    assert not check(b'{"7": {"id": "a"}}', record).overlaps
    assert len(check(b'{"7": {"site": "a"}, "T1 12": {}}', record).overlaps) == 2


def test_a_column_that_only_may_hold_a_kind_does_not_make_it_clean():
    found = results(check(f"id,file_location,config\n1,disk,{'0' * 64}\n".encode()))
    assert found == dict.fromkeys(LEAKS, "NOT_CHECKED") | {"episode": "CLEAN"}


def test_an_episodes_csv_is_a_listing():
    listed = episodes_csv(Assessment(held_record(leakageGroups=GROUPS)))
    assert set(results(check(listed)).values()) == {"OVERLAP"}


def test_what_either_side_lacks_is_never_clean():
    found = results(check(b"id,md5 hash,location,operator,mechanism\n1,ab12,lab,,N/A\n2,cd34,,,\n"))
    assert found == dict.fromkeys(LEAKS, "NOT_CHECKED") | {
        "episode": "CLEAN",
        "location": "PARTLY_CHECKED",
    }
    listing = FORMS["csv"](clean_rows())
    assert results(check(listing, making.record()))["location"] == "NOT_CHECKED"
    assert results(check(listing, held_record(sceneId=None)))["location"] == "PARTLY_CHECKED"


def test_an_episode_meant_for_training_is_no_overlap():
    assert not check(b"id\nEval 1\n", held_record(membership="train")).overlaps


def test_one_pass_checks_several_cohorts():
    against = [
        HeldOut.of(cohort_of(held_record(), "a")),
        HeldOut.of(cohort_of(making.record(), "b")),
    ]
    found = check_release(Listing(BytesIO(b"id\n\ne2\neval1\ne2\n"), "r.csv"), against)
    assert [
        (c.cohort.name, [(o.value, o.rows, o.firstRow) for o in c.overlaps]) for c in found
    ] == [
        ("a", [("Eval 1", 1, 4)]),
        ("b", [("e2", 2, 3)]),
    ]


def test_the_record_keeps_the_fingerprint_and_the_versions():
    ledger, data = Ledger(held_record()), FORMS["json"]([HELD])
    ledger.commit(using(ledger.record, cohort_of(ledger.record, "kitchens")), STAMP)
    ledger.commit(keeping([check(data, ledger.record)]), STAMP)
    (kept,) = ledger.record.contaminationChecks
    assert kept.releaseFingerprint == sha256(data).hexdigest()
    assert (kept.cohort.version, kept.checkVersion, len(kept.overlaps)) == (1, 1, 7)
    assert {"CONTAMINATED"} == {code for code in codes(ledger.record) if "CONTAM" in code}
    ledger.add(making.record([trial("Eval 2")]).episodes[0], STAMP)
    assert "CONTAMINATION_CHECK_OUTDATED" in codes(ledger.record)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no rows"),
        (b"id\n", "no rows"),
        (b"name,size\na,1\n", "one of these headers"),
        (b"id,location\n1,lab\n2,lab, east\n", "Row 3 has more cells"),
        (b'[{"id": 1},\n{"id": 2}', "Line 2: The JSON is cut off"),
        (b'{"id": 1}\n{"id": 2}\n{"id" 3}\n', "Line 3: This is not valid JSON"),
        (b"[" * 500_000, "nested"),
        (b'{"a":' * 500_000, "nested"),
    ],
    ids=range(8),
)
def test_a_listing_that_cannot_be_read_names_the_cause(data, message):
    with pytest.raises(InputError, match=f"release.txt: .*{message}"):
        check(data)


def test_json_is_read_the_same_wherever_a_piece_ends(monkeypatch):
    text = '{"n": 12.5e3, "episodes": [123456, {"id": "a\\"]", "x": [1, {}]}, {"id": 1e5}] }'
    for size in range(1, len(text)):
        monkeypatch.setattr(json_rows, "_PIECE", size)
        rows = list(json_rows.JsonRows(StringIO(text), {"id", "episodes"}.__contains__))
        rows = [row for row in rows if not isinstance(row, json_rows.Aside)]
        assert rows == [{"episodes": "123456"}, {"id": 'a"]', "x": ["1", {}]}, {"id": "1e5"}]


@pytest.mark.parametrize("form", ["csv", "jsonl", "wrapped"])
def test_memory_does_not_grow_with_the_listing_and_the_last_row_counts(form, monkeypatch):
    monkeypatch.setattr("evalcore.cohorts.listing._HEAD", 2**14)
    monkeypatch.setattr("evalcore.cohorts.listing._BATCH", 100)
    monkeypatch.setattr(json_rows, "_PIECE", 2**14)
    peaks = []
    for count in (1000, 5000):
        data = FORMS[form]([*clean_rows(1) * count, HELD])
        tracemalloc.start()
        found = check(data)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert (found.rows, len(found.overlaps)) == (count + 1, 7)
    assert peaks[1] < 1.5 * peaks[0]


def test_a_damaged_listing_gives_a_result_or_a_message():
    dice, record, read = random.Random(6), held_record(), 0
    noise = [
        b"",
        b"\0",
        b"\xff",
        b'"',
        b"[",
        b"{",
        b"}",
        b"null",
        b"\n",
        b",",
        b"\\ud800",
        b"1e999",
    ]
    for form in [*FORMS.values()] * 60:
        data = bytearray(form([*clean_rows(2), HELD]))
        for _edit in range(dice.randrange(1, 4)):
            at = dice.randrange(len(data))
            data[at : at + dice.randrange(5)] = dice.choice(noise)
        try:
            read += bool(check(bytes(data), record).overlaps)
        except InputError as error:
            assert str(error).startswith("release.txt: ")  # noqa: PT017
    assert read > 100
