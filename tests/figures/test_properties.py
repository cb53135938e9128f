"""What holds of any record. The examples are drawn from a fixed seed."""

import json
from operator import itemgetter

import jsonschema
from hypothesis import given, settings
from hypothesis import strategies as st

import evalcore
from evalcore.readers import read
from evalcore.record import vocabulary
from evalcore.writers.formats import WRITERS, json_schema
from making import record

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
SCHEMA = jsonschema.Draft202012Validator(json_schema())

awkward = st.sampled_from(["=1+1", "'a", "-5", 'a,"b"\r\nc', " pad ", "抽屜", "1e5", "007", "null"])
texts = awkward | st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1, max_size=8)
seconds = st.floats(0, 100)
values = st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | texts
FIELDS = {
    "sceneId": st.sampled_from(["s1", "s2", "elsewhere"]),
    "outcome": st.sampled_from(["SUCCESS"] * 4 + list(vocabulary.OUTCOMES)),
    "recoveryPath": st.sampled_from(list(vocabulary.PATHS)),
    "safety": st.sampled_from(list(vocabulary.SAFETY)),
    "durationS": seconds,
    "recoveryS": seconds,
    "steps": st.integers(0, 200),
    "seed": st.integers(-(2**70), 2**70),
    "notes": texts,
    "violatedSafetySpecIds": st.sampled_from([[], ["FORCE"]]),
    "evidence": st.lists(st.fixed_dictionaries({"uri": texts}), max_size=2),
    "events": st.lists(
        st.fixed_dictionaries({"kind": st.sampled_from(list(vocabulary.EVENTS))}), max_size=3
    ),
    "extra": st.dictionaries(texts, values | st.lists(values, max_size=2), max_size=2),
}
STANDING = {"practice": st.booleans(), "withdrawn": st.just("stray key")}
places = {"policyId": st.sampled_from(["a", "b"]), "taskId": st.sampled_from(["cube", "抽屜"])}
entries = st.lists(
    st.fixed_dictionaries(places, optional=FIELDS | STANDING), min_size=1, max_size=8
)


def record_of(some):
    tasks = [{"id": "cube", "stepLimit": 100}, {"id": "抽屜", "timeLimitS": 90, "suite": "=s"}]
    return record(
        [entry | {"id": f"e{n}"} for n, entry in enumerate(some)],
        policies=[{"id": "a", "model": "m"}, {"id": "b", "extra": {"k": [None]}}],
        plan={"tasks": tasks, "recoveryTimeCounts": len(some) % 2 == 0},
        run={"extra": {"lab": "二"}},
    )


def counts(of):
    kept = itemgetter("attempts", "outcomes", "safety", "figures", "practice", "withdrawn")
    return {p["id"]: kept(p) for p in evalcore.summarize(of)["policies"] if p["attempts"]}


@seeded
@given(entries)
def test_a_json_round_trip_loses_nothing_and_fits_the_schema(some):
    original = record_of(some)
    data = WRITERS[".json"](evalcore.check(original))
    assert read(data, "record.json").record == original
    assert json.loads(data)["episodes"] == [e | {"id": f"e{n}"} for n, e in enumerate(some)]
    SCHEMA.validate(json.loads(data))


@seeded
@given(entries)
def test_a_csv_round_trip_keeps_the_episodes_and_the_figures(some):
    original = record_of(some)
    back = read(WRITERS[".csv"](evalcore.check(original)), "episodes.csv").record
    assert list(map(dict_of, back.episodes)) == list(map(dict_of, original.episodes))
    assert counts(back) == counts(original)


def dict_of(episode):
    """Every field, so that an absent one equals one that says "not recorded"."""
    return {name: getattr(episode, name) for name in type(episode).model_fields}


@seeded
@given(entries)
def test_the_five_safety_cells_add_up_to_the_attempts(some):
    for policy in evalcore.summarize(record_of(some))["policies"]:
        assert sum(task["attempts"] for task in policy["tasks"]) == policy["attempts"]
        for tally in (policy, *policy["tasks"], *policy["suites"]):
            assert len(tally["safety"]) == 5
            assert (
                sum(tally["safety"].values())
                == sum(tally["outcomes"].values())
                == tally["attempts"]
            )


@seeded
@given(entries)
def test_making_a_field_unknown_never_shrinks_a_denominator(some):
    def denominators(these):
        policies = evalcore.summarize(record_of(these))["policies"]
        return [sum(p["figures"][name]["of"] for p in policies) for name in policies[0]["figures"]]

    some[0].pop("withdrawn", None)  # With no outcome, a withdrawn entry never happened.
    before = denominators(some)
    for name in some[0]:
        after = denominators([some[0] | {name: None}, *some[1:]])
        assert all(new >= old for new, old in zip(after, before, strict=True)), name
