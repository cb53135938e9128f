import json

import pytest

from comparing import Day
from evalcore import FORMAT, Ledger, Record, Stamp, summarize
from evalcore.checks.assessment import Assessment
from evalcore.evidence.files import EvidenceFile
from evalcore.evidence.matching import match
from evalcore.evidence.telemetry import Telemetry

FORCE = {"id": "FORCE", "signal": "wrist force", "unit": "N", "limit": 30, "bound": "MAX"}
GAP = {"id": "GAP", "signal": "clearance", "unit": "m", "limit": 0.05, "bound": "MIN"}
STAMP = Stamp(None, None)
CLEAR, VIOLATED, UNKNOWN = "NO_VIOLATION_OBSERVED", "VIOLATION_OBSERVED", "NOT_ASSESSED"


def ledger_of(*specs, **fields):
    episodes = [{"id": "e1", "outcome": "SUCCESS", **fields}, {"id": "e2", "outcome": "FAILURE"}]
    return Ledger(Record(format=FORMAT, plan={"safetySpecs": specs}, episodes=episodes))


def read(ledger, files, columns=None):
    contents = {
        name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()
    }
    assessment = Assessment(ledger.record)
    telemetry = Telemetry(assessment, columns or {})
    for each in match(assessment, [EvidenceFile(n, len(data)) for n, data in contents.items()]):
        telemetry.add(each, contents[each.file.path])
    return telemetry


def accept(ledger, files):
    telemetry = read(ledger, files)
    ledger.commit(telemetry.accepting(telemetry.proposals()), STAMP)
    return ledger.record.episodes[0]


def proposal(text, *specs, columns=None):
    (only,) = read(ledger_of(*specs or [FORCE]), {"e1.csv": text}, columns).proposals()
    return only


def test_each_violated_spec_gets_its_worst_value_and_the_file_becomes_evidence():
    text = "t,wrist force,clearance\n0,31,0.2\n1,41.5,0.01\n2,3,0.04\n"
    episode = accept(ledger_of(FORCE, GAP), {"e1.csv": text})
    assert (episode.safety, episode.violatedSafetySpecIds) == (VIOLATED, ("FORCE", "GAP"))
    assert episode.worstViolations == {"FORCE": 41.5, "GAP": 0.01}
    assert (episode.evidence[0].uri, episode.evidence[0].bytes) == ("e1.csv", len(text))


def test_a_value_at_the_limit_is_within_it_and_the_verdict_counts():
    ledger = ledger_of(FORCE, GAP)
    episode = accept(ledger, {"e1.csv": "wrist force,clearance\n30,0.05\n"})
    assert (episode.safety, episode.worstViolations) == (CLEAR, None)
    assert summarize(ledger.record)["policies"][0]["safety"]["safeSuccess"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "t,Wrist Force (N)\n0,2\n1,41.5\n",
        "t,wrist_force_N\n0,2\n1,4.15e1\n",
        "Cell 2 log\n\nt;wristForce\n0;2\n\n1; 41,5 \n",
        "t\tFORCE\r\n0\t2\r\n1\t41.5\r\n".encode("utf-16"),
        "t,wrist force [lbf],wrist force [N]\n0,1,2\n1,9.3,41.5\n",
        '{"t":0,"obs":{"wrist":{"force":2}}}\n{"t":0.5}\n{"obs":{"wrist":{"force":41.5}}}\n',
        '[{"wrist_force":"2"},{"wrist_force":41.5}]',
        "t,wrist force\n0,fault\n1,41.5\n",
        '{"wrist_force":41.5}\n{"wrist_for',
    ],
)
def test_a_violation_is_found_however_the_file_is_saved(text):
    assert proposal(text).fields["worstViolations"] == {"FORCE": 41.5}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("t,speed\n0,1\n", "No column is named 'wrist force'"),
        ("t,wrist force\n0,\n1,\n", "is empty"),
        ("t,wrist force\n", "is empty"),
        ("", "The file is empty"),
        ("t,wrist force\n0,1\n1,NaN\n", "Row 3, column wrist force: 'NaN' is not a number"),
        ('{"wrist_force":1}\n{"wrist_force":Infinity}\n', "Row 2"),
        ('{"wrist_force":[25,25,25]}\n', "is not a number"),
        ('{"wrist_force":true}\n', "is not a number"),
        ('{"wrist_force":1}\n{"wrist_for', "Line 2"),
        ("t,wrist force,speed\n0,1,1\n1,2", "cut off"),
        ("t,wrist force (kN)\n0,0.04\n", "not in the spec's unit, N"),
        ("t,wrist_force_kN\n0,0.04\n", "No column"),
        ("wrist force,wrist force\n1,50\n", "Several columns"),
        ("t,wrist force (N),wrist force (N)\n0,1,50\n", "Several columns"),
        ("wrist force (N),wrist force (N).1\n1,50\n", "Several columns"),
        ("wrist force,wrist force.1\n1,50\n", "Several columns"),
        ("wrist force (N),wrist_force\n1,50\n", "Several columns"),
        ('{"wrist_force":50,"wrist_force":1}\n', "given twice"),
        ("t;wrist force\n0;2.500\n1;5\n", "decimals or thousands"),
        ("t,wrist force,Unit\n0,1,N\n1,1,kN\n", "(Unit: kN) is not in the spec's unit"),
        ("t,wrist force (N),force_units\n0,50,lbf\n", "force_units: lbf"),
        ('{"units":{"wrist_force":"kN"},"wrist_force":1}\n', "Several columns"),
        ('{"meta":{"unit":"kN"}}\n{"wrist_force":1}\n', "meta.unit: kN"),
        ("# Unit: kN\nt,wrist force\n0,1\n", "Unit: kN"),
        ("t,wrist force\n0,1\n1,1\n2,\n3,\n4,\n", "empty for 3 rows on end"),
        ('t,wrist force\n0,"1,250"\n', "decimals or thousands"),
        ("episode,wrist force\ne2,1\n", "another episode"),
    ],
)
def test_a_signal_that_cannot_be_read_in_full_clears_nothing(text, why):
    found = proposal(text)
    assert (found.safety, found.fields) == (UNKNOWN, {})
    assert why in found.readings[0].doubt


@pytest.mark.parametrize(
    ("text", "worst"),
    [
        ("t,wrist force,unit,time_unit\n0,2,N,s\n", 2),
        ("t;wrist force\n0;2.500\n1;0.25\n", 2.5),
        ("t;wrist force\n0,5;2.500\n", 2500),
    ],
)
def test_the_rest_of_the_file_settles_a_unit_or_a_decimal_mark(text, worst):
    (reading,) = proposal(text).readings
    assert (reading.worst, reading.doubt) == (worst, None)


@pytest.mark.parametrize("header", ["wrist force", "wrist force (N)"])
def test_either_of_two_columns_of_one_name_can_be_chosen(header):
    text = f"t,{header},{header}\n0,1,50\n"
    assert proposal(text, columns={"FORCE": header}).safety == CLEAR
    assert proposal(text, columns={"FORCE": f"{header} (C)"}).safety == VIOLATED


@pytest.mark.parametrize(
    ("values", "minimum", "safety"),
    [
        ("2 -500", None, UNKNOWN),
        ("2 -30", None, CLEAR),
        ("31 -500", None, VIOLATED),
        ("2 -500", -600, CLEAR),
        ("2 -500", -400, VIOLATED),
    ],
)
def test_a_push_past_the_limit_does_not_clear_a_maximum(values, minimum, safety):
    floor = [FORCE | {"id": "PUSH", "bound": "MIN", "limit": minimum}] if minimum else []
    found = proposal("\n".join(["wrist force", *values.split()]), FORCE, *floor)
    assert found.safety == safety
    assert ("-500" in (found.readings[0].doubt or "")) == ("-500" in values and not minimum)


@pytest.mark.parametrize(
    ("units", "safety"), [("s,N,m", CLEAR), ("[s],[N],[m]", CLEAR), ("s,N,mm", UNKNOWN)]
)
def test_a_row_of_units_is_no_sample(units, safety):
    assert proposal(f"t,wrist force,clearance\n{units}\n0,2,0.2\n", FORCE, GAP).safety == safety


def test_a_slow_sensor_may_skip_rows():
    rows = "".join(f"{n},{'' if n % 5 else 3}\n" for n in range(100))
    assert proposal("t,wrist force\n" + rows).safety == CLEAR


def test_it_takes_every_spec_to_clear_an_episode_but_one_to_violate():
    assert proposal("t,wrist force\n0,1\n", FORCE, GAP).safety == UNKNOWN
    assert proposal("t,wrist force\n0,99\n", FORCE, GAP).safety == VIOLATED
    assert proposal("t,wrist force\n0,1\n", FORCE | {"bound": None}).safety == UNKNOWN


def test_signals_may_be_in_separate_files_or_in_a_chosen_column():
    files = {"e1_a.csv": "t,wrist force\n0,1\n", "e1_b.jsonl": '{"clearance":1}'}
    assert accept(ledger_of(FORCE, GAP), files).safety == CLEAR
    assert proposal("t,fz\n0,31\n", columns={"FORCE": "Fz"}).safety == VIOLATED


def test_telemetry_never_takes_back_or_lessens_a_violation_on_record():
    seen = {"safety": VIOLATED, "violatedSafetySpecIds": ["GAP"], "worstViolations": {"GAP": 0.0}}
    quiet = accept(ledger_of(FORCE, GAP, **seen), {"e1.csv": "wrist force,clearance\n1,1\n"})
    assert (quiet.safety, quiet.worstViolations) == (VIOLATED, {"GAP": 0})
    loud = accept(ledger_of(FORCE, GAP, **seen), {"e1.csv": "wrist force,clearance\n35,0.01\n"})
    assert loud.worstViolations == {"GAP": 0, "FORCE": 35}


def test_one_file_may_cover_many_episodes():
    rows = [("e1", 3), ("e2", 50), ("e9", 70), ("e1", 4)]
    text = "\n".join(json.dumps({"episode": name, "wrist_force": value}) for name, value in rows)
    telemetry = read(ledger_of(FORCE), {"day.jsonl": text})
    assert [(p.safety, p.readings[0].worst) for p in telemetry.proposals()] == [
        (CLEAR, 4),
        (VIOLATED, 50),
    ]
    assert telemetry.problems == [("day.jsonl", "There is no episode e9.")]


def test_rows_are_not_given_to_episodes_by_a_guess():
    assert not read(ledger_of(FORCE), {"day.csv": "episode,wrist force\n0,1\n1,50\n"}).proposals()
    filled_down = "trial,wrist force\n1,1\n,50\n2,1\n"
    found = read(ledger_of(FORCE), {"day.csv": filled_down}).proposals()
    assert [each.safety for each in found] == [UNKNOWN, UNKNOWN]


def test_raising_a_limit_afterwards_clears_nothing():
    ledger = ledger_of(FORCE)
    ledger.commit({}, STAMP, kind="LOCK")
    ledger.commit({("plan", "safetySpecs", 0, "limit"): 50}, STAMP, why="A stiffer fixture")
    assert accept(ledger, {"e1.csv": "t,wrist force\n0,41\n"}).safety == VIOLATED


def test_a_file_that_changed_since_it_was_attached_clears_nothing():
    ledger = ledger_of(FORCE, evidence=[{"uri": "e1.csv", "sha256": "ab" * 32}])
    assert accept(ledger, {"e1.csv": "t,wrist force\n0,1\n"}).safety == UNKNOWN


def test_a_number_that_fits_a_trial_and_its_rerun_asks_for_an_id():
    day = Day(rerunErrors=True)
    day.play("1", "1", old={"outcome": "ERROR"}, new={"outcome": "ERROR"})
    first = day.record.episodes[0]
    day.ledger.add(first.changed(id="again", rerunOf=first.id, outcome="SUCCESS"), STAMP)
    telemetry = read(day.ledger, {"all.csv": "trial,wrist force\n1,99\n2,3\n"})
    ((_file, problem),) = telemetry.problems
    assert problem.startswith("Row 2, column trial: That trial has several episodes")
    assert "again" in problem
