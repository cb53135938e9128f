import hashlib
import os
import zipfile

import bagit
import pytest
from playwright.sync_api import expect
from selenium.webdriver.support.wait import WebDriverWait

from driving import FILM, choose_file, download, exported, fill, home, open_record, press, tab
from evalcore import save
from evalcore.cli import main
from making import STAMP, locked, record, trial

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "cell").mkdir()
    return tmp_path / "cell"


def bare(count, **fields):
    """Trials a minute and a half apart, with neither evidence nor a safety verdict."""
    starts = (f"2027-01-02T10:{90 * n // 60:02}:{90 * n % 60:02}+08:00" for n in range(count))
    blank = {"evidence": None, "safety": None} | fields
    return record([trial(f"e{n}", startedAt=at, **blank) for n, at in enumerate(starts, 1)])


def evidence_screen(page):
    tab(page, "Episodes")
    page.get_by_role("link", name="Evidence", exact=True).click()
    expect(page.locator("h1")).to_have_text("Evidence")


def open_folder(page, folder):
    page.get_by_label("Open the evidence folder").set_input_files(folder)


def drop(page, *paths):
    session, data = page.context.new_cdp_session(page), {"items": [], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": 500, "y": 300, "data": data | {"files": list(map(str, paths))}}
        session.send("Input.dispatchDragEvent", event)


def test_a_dropped_folder_is_matched_by_name_and_by_one_confirmed_pair(app, folder):
    large = os.urandom(20_000_000)
    (folder / "trial_1.mp4").write_bytes(large)
    (folder / "gopro").mkdir()
    for clock in ("030130", "030302", "030429"):
        (folder / f"gopro/VID_20270102_{clock}.mp4").write_text(clock)
    (folder / "{{7+7}}&amp;.txt").write_text("")
    open_record(app, bare(4))
    tab(app, "Episodes")
    drop(app, folder)
    expect(app.locator("#doubtful li")).to_have_count(4)
    expect(app.locator("#doubtful")).to_contain_text("{{7+7}}&amp;.txt")
    pair = app.get_by_role("form", name="cell/gopro/VID_20270102_030130.mp4")
    pair.get_by_label("Trial").fill("2")
    pair.get_by_role("button", name="Confirm").click()
    expect(app.locator("#doubtful li")).to_have_count(1)
    press(app, "Attach them")
    expect(app.locator("#listed tbody tr")).to_have_text(["Intact 4"])
    first, *others = (episode["evidence"] for episode in exported(app)["episodes"])
    sha256 = hashlib.sha256(large).hexdigest()
    assert first == [
        {"uri": "cell/trial_1.mp4", "sha256": sha256, "bytes": len(large), "kind": "video"}
    ]
    assert [items[0]["uri"][-10:-4] for items in others] == ["030130", "030302", "030429"]


def test_hashing_a_huge_file_can_be_cancelled(app, folder, python):
    with (folder / "e1.mp4").open("wb") as sparse:
        sparse.truncate(5 * 2**30)
    open_record(app, bare(1))
    evidence_screen(app)
    open_folder(app, folder)
    press(app, "Attach them")
    app.wait_for_function("() => document.querySelector('dialog progress')?.value > 0")
    press(app, "Cancel")
    python(app, "import asyncio, web.main\nawait asyncio.gather(*web.main.app._tasks)\nNone")
    assert "evidence" not in exported(app)["episodes"][0]


def test_an_event_seeks_the_video_and_an_address_stays_text(app, folder):
    (folder / "e1.webm").write_bytes(bytes(app.evaluate(FILM)))
    uris = ["videos/e1.webm", "https://example.invalid/e1.mp4", "javascript:alert(1)//.mp4"]
    events = [{"atS": 0.75, "kind": "MISTAKE", "label": MARKUP}]
    open_record(app, bare(1, evidence=[{"uri": uri} for uri in uris], events=events))
    tab(app, "Episodes")
    app.locator("a.trial").click()
    open_folder(app, folder)
    app.wait_for_function("() => document.querySelector('video')?.readyState > 0")
    app.get_by_role("button", name=MARKUP).click()
    expect(app.locator("video")).to_have_js_property("currentTime", 0.75)
    fill(app, "/episode/notes", "The video stays where it is.")
    expect(app.locator("#banners")).to_contain_text("only in this browser")
    expect(app.locator("video")).to_have_js_property("currentTime", 0.75)
    assert app.locator("[href*=invalid], [src*=invalid], [href^=javascript]").count() == 0


def test_telemetry_proposes_and_only_the_ticked_verdicts_are_taken(app, folder):
    for name, value in {"e1": "3", "e2": "41,5", "e3": "", "e4": "1"}.items():
        (folder / f"{name}.csv").write_text(f"t;Fz\n0;{value}\n")
    open_record(app, bare(4))
    evidence_screen(app)
    open_folder(app, folder)
    press(app, "Check the telemetry")
    expect(app.locator("#proposal-1")).to_contain_text("No column is named 'wrist force'")
    app.get_by_label("Column for FORCE").select_option("Fz")
    expect(app.locator("#proposal-2")).to_contain_text("worst 41.5 N, limit ≤ 30")
    app.get_by_role("checkbox", name="Trial 4").uncheck()
    press(app, "Accept the ticked ones")
    episodes = exported(app)["episodes"]
    verdicts = [episode.get("safety") for episode in episodes]
    assert verdicts == ["NO_VIOLATION_OBSERVED", "VIOLATION_OBSERVED", None, None]
    assert episodes[1]["worstViolations"] == {"FORCE": 41.5}
    assert episodes[1]["evidence"][0]["uri"] == "cell/e2.csv"


def test_a_latency_trace_asks_for_the_unit_and_its_conditions(app, tmp_path):
    (tmp_path / "calls.jsonl").write_text(
        "".join(f'{{"rtt": {n / 1000}}}\n' for n in range(1, 101))
    )
    open_record(app, record([], run={"evidenceLevel": "LATENCY_TRACE"}, plan={"tasks": None}))
    tab(app, "Results")
    app.get_by_label("Add timings").set_input_files(tmp_path / "calls.jsonl")
    press(app, "s")
    expect(app.locator("#status")).to_contain_text("Incomplete")
    conditions = {
        "basis": "MEASURED",
        "hardware": "GPU",
        "network": "none",
        "placement": "on board",
    }
    for name, text in (conditions | {"deadlineMs": 90}).items():
        fill(app, f"/latency/{name}", text)
    expect(app.get_by_role("row", name="calls.jsonl 100 50 95 99 100 10/100 (10%)")).to_be_visible()
    expect(app.locator("#status")).to_have_text("Ready for review")


def test_the_pages_archive_is_a_valid_bag_that_carries_the_page(app, page_file, tmp_path):
    open_record(app, record())
    tab(app, "Export")
    app.get_by_label("Include this page").check()
    (tmp_path / "a.zip").write_bytes(download(app, "Download archive"))
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path / "stick")
    (base,) = (tmp_path / "stick").iterdir()
    bagit.Bag(str(base)).validate()
    assert (base / "data/evalcore.html").read_bytes() == page_file.read_bytes()
    assert main(["verify", str(tmp_path / "a.zip")]) == 0


def test_a_reviewer_checks_an_archive_and_watches_its_video(app, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder / "e1.bin").write_bytes(b"\1" * 20_000_000)
    (folder / "e2.webm").write_bytes(bytes(app.evaluate(FILM)))
    save(bare(2), "r.json")
    main(["attach", "r.json", "cell", "-o", "r.json"])
    main(["export", "r.json", "-o", "a.zip", "--evidence", "cell"])
    changed = (tmp_path / "a.zip").read_bytes().replace(b"\1" * 99, b"\2" * 99, 1)
    choose_file(app, changed, "changed.zip")
    expect(app.locator("#verdict")).to_have_text("This does not verify.")
    expect(app.locator("#details")).to_contain_text("data/evidence/cell/e1.bin")
    expect(app.locator("#status")).to_have_count(0)

    choose_file(app, tmp_path / "a.zip")
    expect(app.locator("#verdict")).to_have_text("Nothing was found changed.")
    expect(app.locator("#checks")).to_contain_text("Intact files: 2 of 2.")
    tab(app, "Episodes")
    app.locator("a.trial").last.click()
    app.wait_for_function("() => document.querySelector('video')?.videoWidth === 64")

    (folder / "e1.bin").write_bytes(b"\2" * 20_000_000)
    (folder / "e2.webm").rename(folder / ".gone")
    evidence_screen(app)
    press(app, "Close the folder")
    open_folder(app, folder)
    press(app, "Check every hash")
    expect(app.get_by_role("row", name="cell/e1.bin 1 Changed")).to_be_visible()
    expect(app.get_by_role("row", name="cell/e2.webm 2 Not found")).to_be_visible()


def test_a_changed_file_comes_first_is_not_offered_and_fails_the_archive(app, folder, tmp_path):
    for name in ("e1", "e2", "e3", "e4"):
        (folder / f"{name}.mp4").write_text(name)
    manifest, archive = str(tmp_path / "r.json"), tmp_path / "a.zip"
    save(bare(4), manifest)
    main(["attach", manifest, str(folder), "-o", manifest])
    main(["export", manifest, "-o", str(archive)])
    stick = folder.rename(tmp_path / "stick")
    (stick / "e1.mp4").write_text("longer")
    (stick / "e2.mp4").unlink()
    choose_file(app, archive)
    app.get_by_role("link", name="Evidence", exact=True).click()
    open_folder(app, stick)
    expect(app.locator("main tbody tr").first).to_have_text("cell/e1.mp4 1 Changed")
    expect(app.locator("[data-click='evidence.screen.attach']")).to_have_count(0)
    app.get_by_role("link", name="Archive").click()
    expect(app.locator("#verdict")).to_have_text("This does not verify.")
    press(app, "Check every hash")
    expect(app.locator("#checks")).to_contain_text("Intact files: 2 of 4.")


def test_a_second_cameras_namesakes_are_added_only_on_request(app, folder):
    (folder / "e1.mp4").write_text("wrist")
    open_record(app, bare(1, evidence=[{"uri": "front/e1.mp4", "sha256": "aa", "bytes": 1}]))
    evidence_screen(app)
    open_folder(app, folder)
    press(app, "These are another camera's files: add them")
    expect(app.get_by_text("Files attached: 1 of 1.")).to_be_visible()


def test_each_archive_shows_its_own_figures_and_what_its_seal_does_not_cover(app, tmp_path):
    ledger = locked([trial("e1"), trial("e2")])
    ledger.commit({}, STAMP, kind="SEAL")
    save(ledger.record, tmp_path / "sealed.zip")
    ledger.commit({("episodes", "e1", "outcome"): "FAILURE"}, STAMP, why="It fell")
    save(ledger.record, tmp_path / "amended.zip")
    choose_file(app, tmp_path / "amended.zip")
    expect(app.locator("#verdict")).to_have_text("This record was changed after it was sealed.")
    expect(app.locator("#checks")).to_contain_text("does not cover: 1.")
    expect(app.locator("#details")).to_contain_text("It fell")
    for name, rate, apart in (("sealed.zip", "100%", 1), ("amended.zip", "50%", 0)):
        choose_file(app, tmp_path / name)
        app.get_by_role("link", name="See the results").click()
        expect(app.locator(".headline .figure strong")).to_have_text(rate)
        expect(app.locator("#from-archive")).to_have_count(apart)
    home(app)
    expect(app.locator("#drafts li")).to_have_count(2)


def test_an_archive_whose_index_is_longer_than_one_piece_opens(app, tmp_path):
    save(record(), tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        for n in range(200):
            entry = zipfile.ZipInfo(f"__MACOSX/{n}")
            entry.comment = b"x" * 60_000
            archive.writestr(entry, b"")
    choose_file(app, tmp_path / "a.zip")
    expect(app.locator("#verdict")).to_have_text("Nothing was found changed.")


def test_firefox_hashes_a_file_and_checks_an_archive(firefox, folder, tmp_path):
    def shown(selector):
        return WebDriverWait(firefox, 60).until(
            lambda _: firefox.find_element("css selector", selector)
        )

    content = os.urandom(9_000_000)
    (folder / "e1.mp4").write_bytes(content)
    listed = [{"uri": "e1.mp4", "sha256": hashlib.sha256(content).hexdigest()}]
    save(bare(1, evidence=listed), tmp_path / "r.json")
    main(
        [
            "export",
            str(tmp_path / "r.json"),
            "-o",
            str(tmp_path / "a.zip"),
            "--evidence",
            str(folder),
        ]
    )
    shown("[data-change='navigation.open_files']").send_keys(str(tmp_path / "a.zip"))
    assert "Intact files: 1 of 1." in shown("#checks").text
    shown("[href$='evidence.screen']").click()
    shown("[data-click='evidence.folder.close']").click()
    shown("#no-folder [multiple]").send_keys(str(folder / "e1.mp4"))
    shown("[data-click='evidence.screen.check']").click()
    assert "Intact 1" in shown("#listed:not(:has(button))").text
