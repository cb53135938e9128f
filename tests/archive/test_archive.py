import io
import json
import random
import stat
import zipfile

import bagit
import jsonschema
import pytest

from evalcore import InputError, summarize
from evalcore.archive import archive_bytes, read_archive, unpacking
from evalcore.archive.contents import figures_of, write_archive
from evalcore.checks.assessment import Assessment
from evalcore.evidence.files import EvidenceFile
from making import record

RECORD = record(run={"title": "杯子 ../ trial\nPayload-Oxum: 1.1"})
BASE = "evalcore-杯子-trial-payload-oxum-1-1/"


@pytest.fixture(scope="module")
def archive():
    return archive_bytes(Assessment(RECORD), page=b"<html>")


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        return {name: source.read(name) for name in source.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as target:
        for name, content in files.items():
            target.writestr(name, content)
    return file.getvalue()


def unpacked(data, folder):
    zipfile.ZipFile(io.BytesIO(data)).extractall(folder)
    return folder / BASE


def test_the_library_of_congress_package_accepts_it_whatever_the_evidence_is_called(tmp_path):
    names = ["v/100%.mp4", "v/100_.mp4", "v/A.mp4", "v/a.mp4", "v/影片 1.mp4", "v/a\nb?.", "v/%0A "]
    file = io.BytesIO()
    evidence = [(EvidenceFile(name, 2), [b"a", bytes([at])]) for at, name in enumerate(names)]
    write_archive(file, Assessment(RECORD), evidence=evidence)
    bag = bagit.Bag(str(unpacked(file.getvalue(), tmp_path)))
    bag.validate()
    assert bag.version_info == (1, 0)
    assert len({name.lower() for name in bag.payload_files() if "evidence" in name}) == len(names)
    assert read_archive(file.getvalue()) == RECORD


def test_it_holds_the_record_in_every_form(archive):
    files = {name.removeprefix(BASE + "data/"): data for name, data in members(archive).items()}
    jsonschema.validate(json.loads(files["manifest.json"]), json.loads(files["schema.json"]))
    assert json.loads(files["figures.json"]) == json.loads(json.dumps(summarize(RECORD)))
    assert files["episodes.csv"].count(b"videos/e") == 5
    assert b"3/5" in files["report.html"]
    assert files["evalcore.html"] == b"<html>"


def test_the_same_record_gives_the_same_bytes(archive):
    assert archive_bytes(Assessment(RECORD), page=b"<html>") == archive


def test_the_figures_do_not_depend_on_the_language(monkeypatch):
    from evalcore import i18n

    class Shouting:
        def gettext(self, message):
            return message.upper() if i18n.language.get() == "de" else message

    blind = record([{"id": "1", "blindCode": "X7"}], policies=[{"id": "a"}, {"id": "b"}])
    english = figures_of(Assessment(blind))
    monkeypatch.setattr(i18n, "_catalog", lambda code: Shouting())
    token = i18n.language.set("de")
    try:
        assert summarize(blind) != english
        assert figures_of(Assessment(blind)) == english
    finally:
        i18n.language.reset(token)


@pytest.mark.parametrize(
    "rename",
    [
        lambda name: name.removeprefix(BASE),
        lambda name: "stick/" + name,
        lambda name: name.replace("/", "\\"),
    ],
)
def test_it_opens_after_being_unpacked_and_zipped_again(archive, rename):
    files = {rename(name): data for name, data in reversed(members(archive).items())}
    files |= {"__MACOSX/._bagit.txt": b"", rename(BASE + "data/.DS_Store"): b"", "empty/": b""}
    assert read_archive(zipped(files)) == RECORD


def test_other_hashes_that_an_archivist_added_are_checked(archive, tmp_path):
    folder = unpacked(archive, tmp_path)
    bag = bagit.Bag(str(folder))
    bag.algorithms.append("sha512")
    bag.save(manifests=True)
    files = {str(p.relative_to(tmp_path)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    assert read_archive(zipped(files)) == RECORD
    files[BASE + "manifest-sha512.txt"] = b"0" + files[BASE + "manifest-sha512.txt"]
    with pytest.raises(InputError, match="was changed"):
        read_archive(zipped(files))


def test_any_file_changed_removed_or_added_is_named(archive):
    files = members(archive)
    for name in files.keys() - {BASE + "bagit.txt"}:
        without = {other: data for other, data in files.items() if other != name}
        for changed in (without, without | {name: files[name] + b"x"}):
            with pytest.raises(InputError, match=f"changed.*{name.removeprefix(BASE)}"):
                read_archive(zipped(changed))
    for added in (BASE + "data/more.html", "more.html"):
        with pytest.raises(InputError, match=r"more\.html"):
            read_archive(zipped(files | {added: b""}))


@pytest.mark.parametrize("name", ["../x", "/x", "C:\\x", BASE + "data/..\\..\\..\\x"])
def test_a_path_that_leads_outside_is_refused(archive, name):
    files = members(archive)
    with pytest.raises(InputError, match="leads outside"):
        read_archive(zipped(files | {name: b""}))
    files[BASE + "manifest-sha256.txt"] += f"00  {name}\n".encode()
    with pytest.raises(InputError, match="leads outside"):
        read_archive(zipped(files))


def test_links_and_doubled_names_are_refused(archive):
    link = zipfile.ZipInfo(BASE + "data/link")
    link.external_attr = stat.S_IFLNK << 16
    with pytest.raises(InputError, match="leads outside"):
        read_archive(zipped(members(archive) | {link: b"../../x"}))
    with pytest.raises(InputError, match="twice"):
        read_archive(zipped(members(archive) | {BASE + "data\\manifest.json": b"{}"}))


def test_only_what_inflates_counts_towards_the_limit(archive, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_UNPACKED_BYTES", 2**20)
    zeros, file = bytes(2**21), io.BytesIO()
    write_archive(file, Assessment(RECORD), evidence=[(EvidenceFile("a", len(zeros)), [zeros])])
    assert read_archive(file.getvalue()) == RECORD
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_archive(zipped(members(file.getvalue())))
    with pytest.raises(InputError, match="unusual"):
        read_archive(zipped(members(archive), zipfile.ZIP_BZIP2))


def test_a_damaged_archive_gives_the_same_record_or_a_message(archive):
    seeded, refused = random.Random(4), 0
    for _round in range(600):
        data = bytearray(archive)
        for _byte in range(seeded.randint(1, 3)):
            near = seeded.choice([100, 1200, len(data)])  # The headers are at either end.
            data[seeded.randrange(near) * (1 if near == 100 else -1)] = seeded.randrange(256)
        try:
            assert read_archive(bytes(data[: seeded.choice([None, None, None, -30])])) == RECORD
        except InputError:
            refused += 1
    assert 0 < refused < 600
