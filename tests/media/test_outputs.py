"""Pictures and sounds in workbooks, the report, `screen`, `fix` and `clean`."""

import base64
import re
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect
from support import cli, long, read_jsonl, sampled_ids, write_csv, write_jsonl
from support.media import files_beside, noise, parquet_of, picture, question, sound

from qa_audit.publishing import report_media

PICTURES = [picture(n) for n in range(4)]


def rate(*labels):
    """Give each row of the benchmark its label."""
    rows = [[item, "a", labels[int(item.partition("-")[0])]] for item in sampled_ids("discs")]
    cli("import", long(rows), "--name", "discs")


def items_sheet(path="sheets/a.xlsx"):
    book = openpyxl.load_workbook(path)
    return book, book.worksheets[1]


def test_a_workbook_shows_each_picture_in_its_row_and_can_be_imported():
    cli("sample", parquet_of(PICTURES), "--all")
    cli("push", "--sheets", "--annotator", "a")
    book, sheet = items_sheet()
    assert [cell.value for cell in sheet[1]][1:4] == ["Text to judge", "Picture 1", "Verdict"]
    assert [(each.anchor._from.row, each.anchor._from.col) for each in sheet._images] == [
        (row, 2) for row in range(1, 5)
    ]
    assert "secret-name" not in sheet["B2"].value
    for row in range(2, 6):
        sheet.cell(row, 4, "OK")
    book.save("back.xlsx")
    cli("import", "back.xlsx")
    assert cli("score", "--json").benchmark["counts"]["OK"] == 4


def test_a_workbook_says_that_it_cannot_play_sound():
    cli("sample", files_beside([sound(1)], "wav"), "--all")
    assert "cannot play sound" in cli("push", "--sheets", "--annotator", "a").err
    assert "cannot play it" in items_sheet()[1]["B2"].value


def test_gold_items_name_pictures_beside_their_own_file():
    cli("sample", files_beside(PICTURES[:2]), "--all")
    Path("gold/files").mkdir(parents=True)
    Path("gold/files/0.png").write_bytes(PICTURES[3])
    gold = write_jsonl("gold/gold.jsonl", [{"media": "files/0.png", **question(0), "known": "IC"}])
    cli("push", "--sheets", "--annotator", "a", "--gold", gold)
    assert len({image._data() for image in items_sheet()[1]._images}) == 3
    assert Path("samples/discs/gold.jsonl").stat().st_size < 400


def test_a_corrector_sees_the_picture_and_has_no_box_for_it():
    cli("sample", parquet_of(PICTURES), "--all")
    rate("IC", "OK", "OK", "OK")
    cli("fix", "--sheets", "--corrector", "b", "--verifier", "c")
    (path,) = Path("sheets").iterdir()
    _, sheet = items_sheet(path)
    assert len(sheet._images) == 1
    assert not [cell for cell in sheet[1] if "image" in cell.value]


@pytest.mark.browser
def test_the_report_shows_pictures_and_plays_sounds(page):
    cli("sample", parquet_of([noise(900), sound(1)]), "--all")
    rate("IC", "OK")
    cli("export", "--format", "html")
    cli("verify")
    assert Path("analysis/report.html").stat().st_size < 1_500_000
    page.goto(Path("analysis/report.html").resolve().as_uri() + "#items")
    expect(page.locator(".qa-media img")).to_have_js_property("naturalWidth", 800)
    expect(page.locator(".qa-media audio")).to_have_js_property("duration", 0.5)


def test_a_report_that_is_full_names_the_other_files(monkeypatch):
    monkeypatch.setattr(report_media, "_ROOM", 5000)
    cli("sample", parquet_of([sound(1), sound(2)], "audio"), "--all")
    rate("OK", "IC")
    assert "names the file" in cli("export", "--format", "html").err
    report = Path("analysis/report.html").read_text("utf-8")
    assert base64.b64encode(sound(2)).decode() in report
    (name,) = re.findall(r"no room for this file: ([\w/.]+)", report)
    assert Path(name).read_bytes() == sound(1)


def findings(*arguments):
    return [
        (each["row"], each["check"])
        for each in cli("screen", *arguments, "--json").json["findings"]
    ]


def test_screen_finds_missing_and_undecodable_files():
    source = files_beside([*PICTURES, b"not a picture", PICTURES[0][:150]])
    Path("discs/files/1.png").unlink()
    assert findings(source) == [(1, "missing-media"), (4, "broken-media"), (5, "broken-media")]
    cli("screen", source, "--fail-on", "missing-media", code=1)
    assert findings(parquet_of([sound(0), sound(1)[:20]], "audio")) == [(1, "broken-media")]


def test_screen_notices_that_every_file_is_missing():
    rows = [{"image": f"{n}.png", **question(n)} for n in range(2)]
    assert findings(write_jsonl("discs.jsonl", rows)) == [
        (0, "missing-media"),
        (1, "missing-media"),
    ]


def test_one_question_about_two_pictures_is_no_duplicate():
    files_beside([PICTURES[0], PICTURES[1], PICTURES[0]])
    rows = [{"media": f"files/{n}.png", **question(0)} for n in range(3)]
    assert findings(write_jsonl("discs/same.jsonl", rows), "--script", "Latn") == [(2, "duplicate")]


def test_clean_takes_the_files_of_the_kept_items_along():
    cli("sample", files_beside(PICTURES), "--all")
    rate("OK", "IC", "OK", "OK")
    result = cli("clean", "discs", "--json").json
    copy = Path(result["path"])
    kept = [PICTURES[0], *PICTURES[2:]]
    assert [(copy.parent / row["media"]).read_bytes() for row in read_jsonl(copy)] == kept
    assert not (copy.parent / "files/1.png").exists()
    cli("clean", "discs/discs.jsonl", "--patch", result["patch"], "--output", "new/discs.jsonl")
    assert len(list(Path("new/files").iterdir())) == 3


def test_clean_never_replaces_another_picture():
    cli("sample", files_beside(PICTURES), "--all")
    rate("OK", "IC", "OK", "OK")
    files_beside(PICTURES[::-1], folder="other")
    cli("clean", "discs", "--output", "other/copy.jsonl", code=2).refused("another file")
    assert not Path("other/copy.jsonl").exists()


def test_clean_keeps_the_bytes_in_a_parquet_file_beside_a_correction():
    cli("sample", parquet_of(PICTURES), "--all")
    rate("F", "IC", "OK", "OK")
    header = ["row", "field", "value", "by", "verified_by"]
    cli("fix", "--from", write_csv("fixes.csv", [header, [0, "question", "How many?", "b", "c"]]))
    rows = pq.read_table(cli("clean", "discs", "--json").json["path"]).to_pylist()
    assert [row["image"]["bytes"] for row in rows] == [PICTURES[0], *PICTURES[2:]]
    assert rows[0]["question"] == "How many?"


def test_a_picture_that_was_swapped_after_the_audit_is_noticed():
    cli("sample", files_beside(PICTURES), "--all")
    rate("OK", "IC", "OK", "OK")
    Path("discs/files/2.png").write_bytes(PICTURES[0])
    cli("clean", "discs", code=2).refused("files/2.png", "not the ones that were audited")
    assert "files/2.png" in cli("verify", "--sources", code=1).out


def test_sounds_in_a_folder_that_was_not_named_are_warned_of_and_keep_their_place_in_a_copy():
    files_beside([sound(0), sound(1)], "wav")
    rows = [{"path": f"{n}.wav", **question(n)} for n in range(2)]
    source = write_jsonl("discs/discs.jsonl", rows)
    assert findings(source) == [(0, "missing-media"), (1, "missing-media")]
    assert "see only the names" in cli("sample", source, "--all").err
    assert "see only the names" in cli("push", "--sheets", "--annotator", "a").err
    rate("OK", "OK")
    assert (
        "2 items went to annotators without"
        in cli("sample", "discs", "--media-folder", "discs/files").err
    )
    cli("clean", "discs")
    assert Path("cleaned/discs/files/1.wav").read_bytes() == sound(1)
