"""Damaged telemetry and timings give a result or a message, and nothing else."""

import random
from contextlib import suppress

from evalcore import InputError, Ledger, Stamp, summarize
from evalcore.checks.assessment import Assessment
from evalcore.evidence.files import EvidenceFile
from evalcore.evidence.matching import match
from evalcore.evidence.telemetry import Telemetry
from evalcore.evidence.timings import adding_traces, read_traces
from making import record

ROUNDS = 1500
SAMPLES = [
    b"episode,policy,wrist force (N),latency_ms\ne1,a,3.5,70\ne2,b,41,\ne2,b,-2,90.5\n",
    b'{"trial":1,"wrist":{"force":3.5},"latency_s":0.07}\n{"trial":2,"wrist":{"force":41}}\n',
    b'[{"wrist_force":3.5,"rtt_us":7},{"wrist_force":null,"rtt_us":9}]',
]
PIECES = [
    *(bytes([byte]) for byte in b'",;\t\r\n{}[]:-.0e\x00\xff'),
    *(b"NaN", b"1e999", b"1e308", b"9" * 400, b"null", b"\\ud800", b"[" * 300, "²٣".encode()),
]


def damaged(seeded):
    data = bytearray(seeded.choice(SAMPLES))
    for _edit in range(seeded.randint(0, 3)):
        at = seeded.randrange(len(data) + 1)
        data[at : at + seeded.choice([0, 0, 1, 5, 99])] = seeded.choice(PIECES)
    return bytes(data)


def test_telemetry():
    seeded, seen = random.Random(1), set()
    assessment = Assessment(record())
    (found,) = match(assessment, [EvidenceFile("e1.csv", 1)])
    for _round in range(ROUNDS):
        telemetry = Telemetry(assessment, {})
        telemetry.add(found, damaged(seeded))
        proposals = telemetry.proposals()
        Ledger(assessment.record).commit(telemetry.accepting(proposals), Stamp(None, None))
        seen |= {proposal.safety for proposal in proposals}
    assert len(seen) == 3


def test_timings():
    seeded, read = random.Random(2), 0
    empty = record([], run={"evidenceLevel": "LATENCY_TRACE"})
    for _round in range(ROUNDS):
        with suppress(InputError):
            ledger, traces = Ledger(empty), read_traces(damaged(seeded), "calls")
            ledger.commit(adding_traces(empty, traces), Stamp(None, None))
            read += all(trace["calls"] for trace in summarize(ledger.record)["latency"]["traces"])
    assert 0 < read < ROUNDS


def test_file_names():
    seeded = random.Random(3)
    pieces = [
        "trial",
        "e1",
        "0",
        "3",
        "٣",
        "²",
        "9" * 30,
        "20271399_256161",
        "20270102_100000",
        *"/._ #第",
    ]
    assessment = Assessment(record([{"id": "e1", "startedAt": "0001-01-01T00:00"}, {"id": "-"}]))
    for _round in range(ROUNDS // 5):
        names = {"".join(seeded.choices(pieces, k=seeded.randint(1, 6))) for _name in range(5)}
        files = [EvidenceFile(name, 1, 0.0) for name in sorted(names)]
        found = match(assessment, files, {files[0].path: 0})
        assert {at for each in found for at in each.positions} <= {0, 1}
