import pytest

import evalcore
from evalcore.record.validation import to_record
from making import case


def assert_holds(got, expected):
    if isinstance(expected, dict):
        for name, value in expected.items():
            assert_holds(got[name], value)
    else:
        assert got == (None if expected is None else pytest.approx(expected, abs=1e-9))


@pytest.mark.parametrize(("name", "expected"), case("expected").items(), ids=case("expected"))
def test_a_sample_record_has_its_status_and_figures(name, expected):
    record = to_record(case(name))
    summary = evalcore.summarize(record)
    policies = {policy["id"]: policy for policy in summary["policies"]}
    assert summary["status"] == expected["status"]
    assert policies.keys() == expected["policies"].keys()
    assert_holds(policies, expected["policies"])
    for policy, figures in expected["policies"].items():
        assert policies[policy]["outcomes"] == figures["outcomes"]
    if place := expected["findingAtOrUnder"]:
        grave = [f for f in evalcore.check(record).findings if f.severity != "NOTE"]
        assert any(f"{path}/".startswith(f"{place}/") for f in grave for path in f.paths)
