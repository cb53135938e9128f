import pytest

from evalcore import FORMAT, Episode, InputError, Record
from evalcore.history.paths import with_value
from evalcore.record.validation import to_record
from making import case


def deep(levels):
    return {"a": deep(levels - 1)} if levels else 1


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("episodes", 3, "outcome"), "succes", "/episodes/3/outcome: .*Did you mean SUCCESS"),
        (("episodes", 1, "duration"), 5, "/episodes/1/duration: .*Did you mean durationS"),
        (("plan", "tasks", 0, "instrution"), "x", "/plan/tasks/0/instrution: .*mean instruction"),
        (("episodes", 0, "durationS"), "18", "/episodes/0/durationS: '18' is not a number"),
        (("episodes", 0, "durationS"), True, "/episodes/0/durationS: True is not a number"),
        (("episodes", 0, "durationS"), -1, "/episodes/0/durationS: -1 is below"),
        (("episodes", 0, "durationS"), float("inf"), "/episodes/0/durationS: .*not a finite"),
        (("episodes", 0, "steps"), 1.5, "/episodes/0/steps: 1.5 is not a whole number"),
        (("episodes", 0, "practice"), "yes", "/episodes/0/practice: 'yes' is not true or false"),
        (("episodes", 0, "id"), None, "/episodes/0/id: This is required"),
        (("episodes", 0, "startedAt"), "03/04/2026", "/episodes/0/startedAt: .*not a date"),
        (("episodes", 0, "extra"), {"a": [float("nan")]}, "/episodes/0/extra: .*finite"),
        (("episodes", 0, "extra"), deep(70), "/episodes/0/extra: .*more than 64 levels"),
        (("episodes", 0, "notes"), "x" * 1_000_001, "/episodes/0/notes: .*over the limit"),
        (("episodes",), {"id": "1"}, "/episodes: .*is not a list"),
        (("format",), "evalcore/2", "/format: 'evalcore/2' is a newer format"),
        (("format",), None, "/format: This is required"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_value_is_refused_with_its_path(path, value, message):
    with pytest.raises(InputError, match=message):
        to_record(with_value(case(), path, value))


def test_a_newer_format_is_named_before_any_of_its_new_keys():
    with pytest.raises(InputError, match="newer format") as error:
        to_record({"format": "evalcore/12", "novelty": 1})
    assert "novelty" not in str(error.value)


def test_null_and_absent_are_the_same():
    nulls = dict.fromkeys(Episode.model_fields) | {"id": "1"}
    data = dict.fromkeys(Record.model_fields) | {"format": FORMAT, "episodes": [nulls]}
    assert to_record(data).dump() == {"format": FORMAT, "episodes": [{"id": "1"}]}
    assert to_record(data).episodes[0].outcome == "NOT_RECORDED"


def test_no_events_is_not_the_same_as_none_logged():
    assert Episode(id="1", events=[]).dump() == {"id": "1", "events": []}
    assert Episode(id="1").events is None


def test_a_whole_number_may_be_written_with_a_point_unless_it_has_lost_digits():
    assert Episode(id="1", steps=5.0).model_dump_json() == '{"id":"1","steps":5}'
    with pytest.raises(InputError, match=r"/episodes/0/seed: .*not a whole number"):
        to_record(with_value(case(), ("episodes", 0, "seed"), 1.2e18))
