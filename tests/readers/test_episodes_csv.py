"""Reading our CSV back gives the same episodes and the same figures."""

import csv
from io import BytesIO, StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalcore import Episode, EvalcoreError, InputError, check, summarize
from evalcore.readers import read
from evalcore.record.validation import to_record
from evalcore.record.vocabulary import OUTCOMES, PATHS, SAFETY
from evalcore.writers.episodes_csv import episodes_csv
from importing import by_policy, counts, xlsx
from making import CASES, STAMP, case, locked, record, trial

NAMES = sorted(
    {path.stem for path in (CASES / "records").glob("*.json")} - {"expected", "no_episodes"}
)


def written(of, positions=None):
    return episodes_csv(check(of), positions)


def back(data):
    return read(data, "episodes.csv").record


def rows_of(data):
    return list(csv.reader(StringIO(data.decode("utf-8-sig"), newline="")))


def resaved(rows, delimiter=","):
    text = StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def with_cell(of, name, text):
    rows = rows_of(written(of))
    rows[1][rows[0].index(name)] = text
    return resaved(rows)


@pytest.mark.parametrize("name", NAMES)
def test_every_sample_record_comes_back(name):
    original = to_record(case(name))
    again = back(written(original))
    assert list(again.episodes) == list(original.episodes)
    assert summarize(again) == summarize(original)


TEXT = st.text(st.characters(codec="utf-8") | st.sampled_from("=+-@'\"\t\r\n,; "), min_size=1)
EPISODE = st.fixed_dictionaries(
    {},
    optional={
        "policyId": st.sampled_from(["a", "b"]),
        "taskId": st.sampled_from(["cube", "other"]),
        "outcome": st.sampled_from(list(OUTCOMES)),
        "recoveryPath": st.sampled_from(list(PATHS)),
        "safety": st.sampled_from(list(SAFETY)),
        "durationS": st.floats(0, 1e6),
        "seed": st.integers(),
        "notes": TEXT,
        "sceneId": TEXT,
        "practice": st.booleans(),
        "events": st.lists(st.just({"kind": "RETRY"}), max_size=3),
        "evidence": st.lists(st.fixed_dictionaries({"uri": TEXT}), max_size=2),
        "worstViolations": st.dictionaries(st.just("FORCE"), st.floats(-9, 99)),
        "extra": st.dictionaries(TEXT, TEXT | st.integers() | st.none(), max_size=2),
        "limits": st.just({"timeLimitS": 5}),
    },
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(EPISODE, min_size=1, max_size=5))
def test_any_episodes_come_back(episodes):
    original = record([fields | {"id": f"e{at}"} for at, fields in enumerate(episodes)])
    again = back(written(original))
    assert list(again.episodes) == list(original.episodes)
    assert summarize(again) == summarize(original)


def test_text_is_no_formula_and_numbers_are_not_escaped():
    data = written(record([trial("e1", notes="=1+1", operator="成功", seed=-5)]))
    header, row = rows_of(data)
    assert data.startswith(b"\xef\xbb\xbf")
    assert [row[header.index(name)] for name in ("notes", "seed", "steps")] == ["'=1+1", "-5", ""]


def test_rows_keep_the_limits_that_they_began_under():
    ledger = locked()
    ledger.add(Episode(**trial("early", durationS=70)), STAMP)
    ledger.commit({("plan", "timeLimitS"): 90}, STAMP, why="too tight")
    ledger.add(Episode(**trial("late", durationS=70)), STAMP)
    assert counts(back(written(ledger.record))) == counts(ledger.record) == (2, 1, 1, 0)


def test_any_rows_count_the_same_without_the_first():
    violation = {"safety": "VIOLATION_OBSERVED", "worstViolations": {"FORCE": 44}}
    original = record(
        [trial("e0"), trial("e1", durationS=61), trial("e2", **violation), trial("e3")]
    )
    header, _first, *rows = rows_of(written(original))
    cut, whole = (
        summarize(r)["policies"][0]
        for r in (back(resaved([header, *rows])), back(written(original, [1, 2, 3])))
    )
    assert (cut["figures"], cut["specs"]) == (whole["figures"], whole["specs"])


def test_a_blind_row_names_no_policy():
    policies = [{"id": "one", "model": "secret-model"}, {"id": "two"}]
    blind = [trial("e1", policyId=None, blindCode="A"), trial("e2", policyId=None, blindCode="B")]
    original = record(blind, policies=policies, plan={"schedule": {"blinding": "ALIASES"}})
    header, *rows = rows_of(written(original))
    names = ("policyId", "policy", "model", "checkpoint")
    assert {row[header.index(name)] for row in rows for name in names} == {""}
    assert by_policy(back(written(original))) == {"A": (1, 1), "B": (1, 1)}


@pytest.mark.parametrize("with_header", [True, False])
def test_joined_files_keep_each_runs_episodes_limits_and_checkpoints(with_header):
    policy = case()["policies"][0] | {"checkpoint": "step-90000"}
    other = record(run={"id": "later"}, policies=[policy], plan={"timeLimitS": 20})
    second = written(other) if with_header else written(other).partition(b"\r\n")[2]
    joined = back(written(record()) + second)
    assert by_policy(joined) == {
        "a": by_policy(record())["a"],
        "a@step-90000": by_policy(other)["a"],
    }
    assert by_policy(other) != by_policy(record())
    assert len({episode.id for episode in joined.episodes}) == 10


def test_overlapping_exports_of_one_run_count_once():
    reading = read(written(record(), [0, 1, 2]) + written(record(), [2, 3, 4]), "both.csv")
    assert summarize(reading.record) == summarize(record())
    assert reading.notices == ["Rows that repeat an episode count once: 1."]


@pytest.mark.parametrize(
    "run", [{"mode": "SIMULATION"}, {"mode": None}, {"evidenceLevel": "BENCHMARK"}]
)
def test_joined_files_of_unlike_runs_are_refused(run):
    with pytest.raises(EvalcoreError, match="never pooled"):
        back(written(record()) + written(record(run=run | {"id": "other"})))


def test_a_trip_through_a_spreadsheet_changes_nothing():
    rows = rows_of(written(record()))
    numeric = [
        [c.replace(".", ",") if c.replace(".", "").isdigit() else c for c in r] for r in rows
    ]
    german = [["WAHR" if cell == "true" else cell for cell in row] for row in numeric]
    for data in (resaved(german, ";"), xlsx(episodes=rows)):
        assert list(back(data).episodes) == list(record().episodes)


def test_what_a_spreadsheet_destroyed_is_reported():
    with pytest.raises(InputError, match=r"Row 2, column seed: '1.2E\+18' has lost digits"):
        back(with_cell(record(), "seed", "1.2E+18"))
    for name, text in (("seed", "1234567890123450000"), ("id", "1.23E+45")):
        (notice,) = read(with_cell(record(), name, text), "episodes.csv").notices
        assert notice == f"Row 2, column {name}: '{text}' looks rounded by a spreadsheet."


@pytest.mark.parametrize("lost", [3, 8, 60])
def test_a_file_that_is_cut_off_is_refused(lost):
    with pytest.raises(InputError, match="cut off"):
        back(written(record())[:-lost])


def test_a_newer_format_and_a_bad_cell_are_refused():
    with pytest.raises(InputError, match="newer format"):
        back(with_cell(record(), "format", "evalcore/2"))
    with pytest.raises(InputError, match="Row 2, column events/0/kind"):
        back(with_cell(record(), "events", '[{"kind": "SNEEZE"}]'))


def test_pandas_and_duckdb_read_it_with_no_options(tmp_path):
    import duckdb
    import pandas

    notes = ['said "no", twice\n成功', "'quoted'", "a;b|c"]
    data = written(record([trial(f"e{at}", notes=text) for at, text in enumerate(notes)]))
    (tmp_path / "episodes.csv").write_bytes(data)
    for frame in (pandas.read_csv(BytesIO(data)), duckdb.read_csv(tmp_path / "episodes.csv").df()):
        assert list(frame["id"]) == ["e0", "e1", "e2"]
        assert list(frame["notes"]) == [notes[0], "''quoted'", notes[2]]
        assert frame["durationS"].mean() == pytest.approx(18.2)


def test_totals_typed_under_the_rows_are_left_out_and_a_bare_row_is_refused():
    rows = rows_of(written(record()))
    blanks = [""] * (len(rows[0]) - 1)
    assert summarize(back(resaved([*rows, ["Total", *blanks]]))) == summarize(record())
    with pytest.raises(InputError, match="Row 7, column format"):
        back(resaved([*rows, ["e6", *blanks]]))


def test_a_long_plan_fits_a_spreadsheets_cell_and_keeps_its_gaps():
    task = case()["plan"]["tasks"][0]
    task["scenes"] += [f"scene-{number}" for number in range(5000)]
    original = record(plan={"tasks": [task]}, sources=[{"id": "log", "unfinished": "cancelled"}])
    assert max(map(len, rows_of(written(original))[1])) < 32_767
    assert summarize(back(written(original))) == summarize(original)
    assert back(written(original)).sources == original.sources
