import pytest

from evalcore import InputError, Task
from evalcore.record.fields import fields_of
from evalcore.record.typed import from_text, to_text

FIELDS = fields_of(Task)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("scenes", ["left", "right"]),
        ("scenes", ["near, left"]),
        ("factors", {"light": "dim, warm", "object": "a=b"}),
        ("timeLimitS", 0.125),
        ("episodes", 20),
        ("suite", "=1+1"),
    ],
)
def test_what_a_control_shows_reads_back_the_same(name, value):
    assert from_text(FIELDS[name], to_text(value)) == value


def test_a_range_keeps_its_zeros():
    assert from_text(FIELDS["scenes"], "s08..s10，門") == ["s08", "s09", "s10", "門"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("timeLimitS", "1,200", "fraction or thousands"),
        ("timeLimitS", "soon", "not a number"),
        ("episodes", "2.5", "not a whole number"),
        ("factors", "dim", "name=value"),
    ],
)
def test_text_that_is_no_value_names_the_cause(name, text, cause):
    with pytest.raises(InputError, match=cause):
        from_text(FIELDS[name], text)
