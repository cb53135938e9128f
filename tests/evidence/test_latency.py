import random

import numpy
import pytest

from evalcore import FORMAT, InputError, Ledger, Record, RefusedError, Stamp, check, summarize
from evalcore.evidence.timings import adding_traces, read_traces

CONDITIONS = {
    "basis": "MEASURED",
    "hardware": "one GPU",
    "network": "none",
    "placement": "on board",
}


def traced(text, **latency):
    ledger = Ledger(Record(format=FORMAT, latency=latency))
    for _twice in range(2):
        traces = read_traces(text.encode(), "calls.csv")
        ledger.commit(adding_traces(ledger.record, traces), Stamp(None, None))
    return ledger.record


def figures(text, **latency):
    return summarize(traced(text, **latency))["latency"]["traces"]


def latency_findings(record):
    return {f.code: f.severity for f in check(record).findings if f.code.startswith("LATENCY")}


@pytest.mark.parametrize("count", [1, 2, 19, 20, 100, 1001])
def test_percentiles_are_numpys_by_nearest_rank(count):
    seeded = random.Random(count)
    timings = [seeded.lognormvariate(4, 1) for _call in range(count)]
    (trace,) = figures("latency_ms\n" + "\n".join(map(str, timings)), deadlineMs=80)
    expected = numpy.percentile(timings, [50, 95, 99], method="inverted_cdf")
    assert [trace[f"p{p}Ms"]["value"] for p in (50, 95, 99)] == list(expected)
    assert trace["deadlineMisses"]["count"] == sum(timing > 80 for timing in timings)


@pytest.mark.parametrize(
    "text",
    [
        "call,latency_ms\n1,70\n2,120.5\n",
        "Trace 4\n\ncall;Latency (s)\n1;0,07\n2;0,1205\n",
        '{"timing":{"latencyUs":70000}}\n\n{"timing":{"latencyUs":120500}}\n',
        "latency,unit\n0.07,s\n0.1205,s\n",
        "ms\r\n70\r\n120.5",
    ],
)
def test_units_come_from_the_header_and_a_call_at_the_deadline_is_on_time(text):
    (trace,) = figures(text, deadlineMs=70)
    assert (trace["p50Ms"]["value"], trace["maxMs"]["value"]) == (70, 120.5)
    assert trace["deadlineMisses"]["value"] == 0.5


def test_a_call_with_no_timing_stays_in_the_denominator():
    text = "call,latency_ms\n1,10\n2,\n3,30\n4,timeout\n5,200\n"
    (trace,) = figures(text, deadlineMs=100)
    assert (trace["calls"], trace["untimed"]) == (5, 2)
    assert trace["p50Ms"] == {"value": None, "bounds": [10, 200]}
    assert trace["p99Ms"] == {"value": None, "bounds": [200, None]}
    assert (trace["deadlineMisses"]["value"], trace["deadlineMisses"]["bounds"]) == (
        None,
        (0.2, 0.6),
    )


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [
        ("status", "ok", "timeout"),
        ("Status", "OK", "RESOURCE_EXHAUSTED"),
        ("status", "success", ""),
        ("status", "", "error"),
        ("http_status", "200", "503"),
        ("status_code", "200", "0"),
        ("grpc_code", "0", "14"),
        ("exit_code", "0", "1"),
        ("ok", "1", "0"),
        ("success", "True", "False"),
        ("result", "done", "refused"),
        ("error", "", "connection reset"),
        ("error_code", "0", "104"),
        ("timed_out", "false", "true"),
        ("note", "warm", "TimeoutError: no reply"),
    ],
)
@pytest.mark.parametrize("took", ["1", "-1"])
def test_a_failed_call_is_not_a_fast_call(header, good, bad, took):
    (trace,) = figures(f"latency_ms,{header}\n40,{good}\n{took},{bad}\n", deadlineMs=100)
    assert (trace["untimed"], trace["p50Ms"]["bounds"]) == (1, [0, 40])
    assert (trace["deadlineMisses"]["value"], trace["deadlineMisses"]["bounds"]) == (None, (0, 0.5))


@pytest.mark.parametrize(
    ("text", "untimed"),
    [
        ('{"latency_ms":4}\n{"latency_ms":1,"error":{"message":"busy"}}\n', 1),
        ("call,latency_ms\n1,0\n2,4\n", 1),
        ("latency_ms,status\n0,ok\n4,ok\n", 0),
        ("latency_ms,timeout,pose_error,task_success,state,done\n3,30,0.2,0,2,0\n", 0),
    ],
)
def test_only_what_is_about_the_call_makes_it_untimed(text, untimed):
    assert figures(text)[0]["untimed"] == untimed


def test_a_lone_column_keeps_the_calls_that_pandas_writes_as_empty():
    (trace,) = figures('latency_ms\r\n10\r\n""\r\n\r\n30\r\n')
    assert (trace["calls"], trace["untimed"]) == (3, 1)


def test_policies_and_placements_are_never_pooled():
    text = "policy,placement,latency_ms\na,edge,10\na,cloud,90\nA,Edge.,20\n"
    assert [(t["name"], t["calls"]) for t in figures(text)] == [("edge", 2), ("cloud", 1)]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("call,latency\n1,0.07\n", "does not name its unit"),
        ("infer_ms,total_ms\n1,2\n", "Which column"),
        ("call,latency_ms\n1,5\n2,-3\n", "Row 3, column latency_ms: -3.0 cannot be a timing"),
        ("call,latency_ms\n1,5\n2,fast\n", "Row 3, column latency_ms: 'fast' is not a number"),
        ("latency_ms,status\n5,1\n6,0\n", "Row 2, column status: '1' does not say whether"),
        ("latency,unit\n5,ms\n6,s\n", "more than one unit"),
        ("latency_ms;call\n1.200;1\n", "decimals or thousands"),
        ("12\n13\n14\n", "The first row must name the columns"),
        ("call,latency_ms\n", "empty"),
        ('# cell 2\n{"latency_ms":5}\n', "Line 1: This is not valid JSON"),
        ('{"latency_ms":5}\n{"latency_ms":', "Line 2"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, why):
    with pytest.raises(InputError, match=why):
        read_traces(text.encode(), "calls.csv")


def test_timings_need_their_conditions_but_no_episodes():
    empty = Record(format=FORMAT, run={"evidenceLevel": "LATENCY_TRACE"})
    assert latency_findings(empty) == {"LATENCY_NO_TIMINGS": "NOTE"}
    assert latency_findings(traced("latency_ms\n5\n", hardware=" ")) == {
        f"LATENCY_{name.upper()}_MISSING": "GAP" for name in CONDITIONS
    }
    whole = traced("latency_ms\n5\n", **CONDITIONS)
    assert latency_findings(whole) == {}
    assert not [
        p for f in check(whole).findings for p in f.paths if p.startswith(("/plan", "/epi"))
    ]


def test_timings_do_not_join_another_evidence_level():
    with pytest.raises(RefusedError, match="latency trace"):
        adding_traces(Record(format=FORMAT, run={"evidenceLevel": "BENCHMARK"}), [])


@pytest.mark.parametrize(
    ("text", "timings", "untimed"),
    [
        ("call,latency_ms,status\n-,ms,\n1,12.5,ok\n2,,timeout\n", (12.5,), 1),
        ("latency\n[s]\n0.5\n", (500,), 0),
        ("latency_ms\ntimeout\n3\n", (3,), 1),
    ],
)
def test_a_row_of_units_is_no_call(text, timings, untimed):
    (trace,) = read_traces(text.encode(), "calls.csv")
    assert (trace.timingsMs, trace.untimed) == (timings, untimed)
