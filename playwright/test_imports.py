"""Sheets and logs in the page: the preview, the mapping form, and one undoable step."""

import json

from playwright.sync_api import expect

from driving import choose_file, download, exported, home, open_record, press, tab
from making import CASES, record

IMPORTS = CASES / "imports"
CODES = b"trial,model,code\n1,ACT,S\n2,ACT,G\n3,ACT,S\n"


def add_files(page, *paths):
    tab(page, "Episodes")
    press(page, "Import")
    page.get_by_label("Add files").set_input_files(paths)


def test_a_log_shows_its_own_figure_beside_the_honest_one(app):
    choose_file(app, IMPORTS / "inspect-robots" / "04_one_survivor.json")
    expect(app.get_by_role("row", name="scripted")).to_contain_text("1/6 (16.7%)")
    expect(app.get_by_text("The file says 100% (success_at_end)")).to_be_visible()
    press(app, "Import as a new record")
    expect(app.locator("#notices")).to_contain_text("Episodes imported: 6.")
    manifest = exported(app)
    assert [e["outcome"] for e in manifest["episodes"]].count("ERROR") == 5
    assert [operation["kind"] for operation in manifest["history"]] == ["START", "IMPORT"]


def test_letter_codes_are_asked_once_and_the_mapping_is_reused(app):
    choose_file(app, CODES, "monday.csv")
    expect(app.get_by_role("button", name="Import as a new record")).to_be_disabled()
    app.get_by_label("Meaning of S").select_option("SUCCESS")
    app.get_by_label("Meaning of G").select_option("FAILURE")
    expect(app.get_by_role("row", name="ACT 3")).to_contain_text("2/3")
    saved = json.loads(download(app, "Save this mapping"))
    assert saved == {"values": {"outcome": {"S": "SUCCESS", "G": "FAILURE"}}}
    press(app, "Import as a new record")
    expect(app.locator("#notices")).to_contain_text("Episodes imported: 3.")
    choose_file(app, CODES + b"4,ACT,G\n", "tuesday.csv")
    expect(app.get_by_role("row", name="ACT 4")).to_contain_text("2/4")


def test_pasted_cells_join_the_open_record_and_one_undo_takes_them_back(app):
    open_record(app, record())
    tab(app, "Episodes")
    press(app, "Import")
    app.locator("#pasted").fill("Result\tNotes\npass\t<img src=x onerror=alert(1)>\nfail\t\n")
    press(app, "Preview")
    expect(app.get_by_role("cell", name="<img src=x onerror=alert(1)>", exact=True)).to_be_visible()
    press(app, "Add to this record")
    expect(app.locator("#notices")).to_contain_text("Episodes imported: 2.")
    app.locator("#notices").get_by_role("button", name="Undo").click()
    expect(app.locator("#notices")).to_contain_text("Undone.")
    manifest = exported(app)
    assert len(manifest["episodes"]) == 5
    assert "sources" not in manifest


def test_a_simulation_does_not_join_a_real_record_and_a_wrong_file_changes_nothing(app):
    open_record(app, record())
    before = exported(app)
    add_files(app, IMPORTS / "inspect-robots" / "01_cli_scripted.json")
    expect(app.locator("#refusal")).to_contain_text("never pooled")
    expect(app.get_by_role("button", name="Add to this record")).to_be_disabled()
    pdf = {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7"}
    app.get_by_label("Add files").set_input_files(pdf)
    expect(app.locator("#notices")).to_contain_text("a.pdf: This is a PDF.")
    assert exported(app) == before


def test_a_database_a_workbook_and_big5_are_read_in_the_page(app, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in (["policy", "success", "date"], ["act", True, "3 Feb 2027"], ["act", False]):
        book.active.append(row)
    book.save(tmp_path / "trials.xlsx")
    (tmp_path / "big5.csv").write_bytes("策略,結果\n甲,成功\n甲,失敗\n甲,成功\n".encode("big5"))
    database = IMPORTS / "vla-eval" / "v0.8.0_recording-mixed.sqlite"
    for path, count in ((database, "6/12"), ("trials.xlsx", "1/2"), ("big5.csv", "2/3")):
        home(app)
        choose_file(app, tmp_path / path)
        expect(app.get_by_role("cell", name=count)).to_be_visible()
