"""Files are recognised by content. A wrong one gets a message that names the cause."""

import gzip
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from evalcore import InputError, Ledger, check
from evalcore.history.journal import entry_row, record_row
from evalcore.readers import read
from evalcore.writers.formats import json_bytes, writer_for
from importing import IMPORTS, ods, xlsx
from making import STAMP, record

MANIFEST = json_bytes(record(run={"title": "抓取 é"}))


def zipped(**members):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_manifest_saved_by_notepad_is_the_same_record(encoding):
    data = MANIFEST.decode().replace("\n", "\r\n").encode(encoding)
    assert read(data, "record.txt").record == read(gzip.compress(MANIFEST), "record").record


def test_a_browser_draft_is_replayed():
    ledger, rows = Ledger(record()), [record_row(record())]
    ledger.listeners.append(lambda entry, _touched: rows.append(entry_row(entry)))
    ledger.commit({("run", "title"): "line\u2028break"}, STAMP)
    assert read("\n".join([*rows, ""]).encode(), "a.evalcore-draft.jsonl").record == ledger.record


def test_an_archive_opens_as_its_record():
    assert read(writer_for(".zip")(check(record())), "a.zip").record == record()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b",,,\n,,,\n", "empty"),
        (MANIFEST[:200], "cut off"),
        (gzip.compress(MANIFEST)[:99], "cut off"),
        (xlsx(trials=[["success"], [1]])[:999], "cut off"),
        ((IMPORTS / "vla-eval" / "v0.8.0_recording-mixed.sqlite").read_bytes()[:9000], "cut off"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"\0\0\0\x18ftypmp42", "a video"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as XLSX"),
        (b"<!DOCTYPE html><p>", "a web page"),
        (b'{"name": "left-pad"}', "not an evalcore manifest"),
        (b'{"step": 1}\n{"step": 2}\n', "JSON Lines"),
        (b'{"run": {}}', "/format: This is required"),
        (b"// my run\n" + MANIFEST, "not valid JSON: .* line 1"),
        (b"[" * 10_000, "not valid JSON"),
        (zipped(readme="hello"), "neither an evalcore archive nor a workbook"),
        (bytes(range(256)), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_is_named_with_the_cause(data, cause):
    with pytest.raises(InputError, match=f"^given: .*{cause}"):
        read(data, "given")


@pytest.mark.parametrize(
    "data",
    [
        xlsx(lambda page: page.cell(1_000_000, 16_000, "stray"), trials=[["success"], [1]]),
        xlsx(lambda page: page.cell(900_000, 20, "stray"), trials=[["success"], [1]]),
        ods([["success"], ["1"]], repeated=10**9),
        b"success" + b"," * 20_000 + b"\n1\n",
        b"success,notes\n1," + b"x" * 1_000_001,
    ],
    ids=["far cell", "deep cell", "repeated rows", "wide", "long cell"],
)
def test_an_absurd_sheet_is_refused(data):
    with pytest.raises(InputError, match="over the limit"):
        read(data, "given")


def test_what_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("evalcore.readers.packed.MAX_FILE_BYTES", 2**20)
    large = b" " * (2**20 + 1)
    for data in (gzip.compress(large), zipped(**{"content.xml": large})):
        with pytest.raises(InputError, match="Unpacked, this is over the limit of 1 MB"):
            read(data, "given")


@pytest.mark.parametrize(
    ("encoding", "notes"),
    [("cp1252", notes) for notes in ("año", "très bien", "30 °C", "größer", "“ok” – José")]
    + [("big5", notes) for notes in ("成功", "失敗 備註", "夾爪沒有夾緊", "左")],
)
def test_one_note_among_digits_is_enough_to_tell_the_encoding(encoding, notes):
    data = f"trial,success,notes\n1,1,{notes}\n2,0,\n3,1,\n".encode(encoding)
    assert read(data, "trials.csv").record.episodes[0].notes == notes
