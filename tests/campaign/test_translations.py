"""Annotators read their own language, and English only where nobody has translated it."""

import re
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect
from support import cli, read_jsonl
from support.browsing import CONTRAST, fits_sideways
from support.languages import fill_in, translate, translate_everything, version
from support.phrases import phrases_by_file

from qa_audit.model.languages import is_right_to_left
from qa_audit.workspace.translations import english_phrases

HOSTILE = '</style><b id="x">"$html" & {{ 1 }} \\ %s'


def english_words(text):
    """The words in Latin letters, apart from labels, keys and the test's own items and names."""
    ours = {"IC", "OK", "Ctrl", "Enter", "Space", "quiz", "ar", "en", "rtl", "subject", "id"}
    return set(re.findall(r"[A-Za-z]{2,}", text)) - ours


@pytest.fixture
def arabic():
    cli("sample", version("ar", 2), "--original", version("en", 2), "--all")


def test_the_words_file_lists_exactly_what_the_source_can_say():
    used = {phrase for phrases in phrases_by_file().values() for phrase in phrases}
    assert used == set(english_phrases())


@pytest.mark.parametrize(
    ("languages", "expected"),
    [("ar arb_Arab Arabic he fa ur ckb dv pa-PK yi", True), ("de is ja arb_Latn pa zz", False)],
)
def test_the_direction_follows_the_script(languages, expected):
    assert set(map(is_right_to_left, languages.split())) == {expected}


def test_a_translated_workbook_runs_right_to_left_and_is_read_back(arabic):
    made_up = translate_everything("ar")
    (sheet,) = cli("push", "--sheets", "--team", "a", "--json").json["sheets"]
    book = openpyxl.load_workbook(sheet["path"])
    guidelines, items, choices = book.worksheets
    assert guidelines.title == made_up("Guidelines")
    assert guidelines.sheet_view.rightToLeft and items.sheet_view.rightToLeft
    assert english_words(" ".join(row[0].value or "" for row in guidelines)) == set()
    assert items["C1"].value == f"{made_up('Original')}\n⟨Original⟩"
    assert "en quiz 0?" in items["C2"].value and items.column_dimensions["C"].hidden
    grammar = next(cell.value for cell in choices[1] if "⟨grammar⟩" in cell.value)
    fill_in(sheet["path"], ["F", "OK"])
    fill_in(sheet["path"], [grammar], heading="Error type")
    fill_in(sheet["path"], ["خطأ"], heading="Comment")
    assert cli("score", sheet["path"], "--json").benchmark["counts"] == {"IC": 0, "F": 1, "OK": 1}
    cli("import", sheet["path"])
    flawed = next(e for e in read_jsonl("projects/quiz_ar/ratings.jsonl") if e["label"] == "F")
    assert (flawed["errors"], flawed["comment"]) == (["grammar"], "خطأ")


def test_what_is_not_translated_stays_in_english():
    cli("sample", version("de", 2), "--all", "--language", "de")
    translate("de", words={"Question": "Frage"})
    Path("guidelines/de/general.md").write_text("# Anleitung\n\nIC, F oder OK.", "utf-8")
    (sheet,) = cli("push", "--sheets", "--team", "a", "--json").json["sheets"]
    guidelines, items, _ = openpyxl.load_workbook(sheet["path"]).worksheets
    text = " ".join(row[0].value or "" for row in guidelines)
    assert "Anleitung" in text and "Question answering" in text and "How to label" not in text
    assert items["B2"].value.startswith("Frage\n") and "The benchmark's answer" in items["B2"].value


def test_a_change_that_the_translation_lacks_gets_a_warning(arabic):
    translate_everything("ar")
    cli("push", "--sheets", "--team", "a")
    Path("guidelines/general.md").write_text("A new rule for IC, F and OK.", "utf-8")
    assert "but guidelines/ar/general.md has not" in cli("push", "--sheets").err


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"words": {"Item {number} of {total}": "Nr. {Nummer}"}}, "{number}, {total}"),
        ({"error_types": {"grammar": "Fehler", "spelling": "Fehler"}}, "the same translation"),
        ({"words": {"Submit": "a\bc"}}, "control character"),
    ],
)
def test_a_translation_that_cannot_be_shown_is_refused(arabic, tables, words):
    translate("ar", **tables)
    assert cli("push", "--sheets", "--team", "a", code=2).refused("words.toml", words)


def test_a_changed_english_phrase_gets_a_warning(arabic):
    translate("ar", words={"Submitt": "أرسل"})
    assert "Did you mean 'Submit'?" in cli("push", "--sheets", "--team", "a").err


@pytest.mark.server
@pytest.mark.browser
def test_every_page_is_in_the_annotators_language_and_the_original_stacks(studio, phone, arabic):
    def is_translated():
        expect(phone.locator("html")).to_have_attribute("dir", "rtl")
        assert english_words(phone.locator("body").inner_text()) == set()
        assert phone.evaluate(CONTRAST)[0] >= 4.5
        return fits_sideways(phone)

    made_up = translate_everything("ar")
    pushed = cli("push", "--team", "rtl@example.org", "--json").json
    phone.goto(Path(pushed["pages"]["rtl"]).as_uri())
    assert english_words(re.sub(r"http\S+", "", phone.locator("body").inner_text())) == set()
    phone.goto(pushed["links"]["rtl"])
    assert is_translated()
    phone.get_by_role("link", name=made_up("Start")).tap()
    phone.get_by_role("button", name=made_up("Close the guidelines")).tap()
    expect(phone.locator("#submit")).to_be_enabled()
    original = phone.get_by_text(re.compile(r"en quiz \d\?"))
    expect(original).to_be_hidden()
    phone.get_by_text(made_up("Show the original")).tap()
    translation = phone.get_by_text(re.compile(r"ar quiz \d\?")).bounding_box()
    assert original.bounding_box()["y"] > translation["y"] + translation["height"]
    phone.locator("#submit").tap()
    expect(phone.locator("#message")).to_have_text(made_up("Choose a verdict first."))
    phone.locator(".qa-panel label", has_text="F: ").tap()
    phone.get_by_text(made_up("grammar")).tap()
    assert is_translated()
    assert phone.locator(".ant-radio").first.bounding_box()["x"] > 300
    phone.locator("#submit").tap()
    expect(phone.locator("#count")).to_have_text(made_up("1 of 2 answered"))
    expect(original).to_be_hidden()
    expect(phone.locator("#submit")).to_be_enabled()
    phone.locator("#home").tap()
    phone.get_by_role("link", name=made_up("Your answers")).tap()
    expect(phone.locator(".answer")).not_to_contain_text("en quiz")
    assert is_translated()
    cli("pull")
    (entry,) = read_jsonl("projects/quiz_ar/ratings.jsonl")
    assert (entry["label"], entry["errors"]) == ("F", ["grammar"])


@pytest.mark.server
@pytest.mark.browser
def test_a_late_translation_stays_text_and_disturbs_no_label(studio, page):
    cli("sample", version("de", 2), "--original", version("en", 2), "--all")
    pushed = cli("push", "--team", "late@example.org", "--json").json
    person = studio.person("late@example.org")
    person.label(person.next_task(pushed["projects"][0]["project_id"]), "F", errors=("grammar",))
    translate(
        "de",
        words=dict.fromkeys(english_phrases(), HOSTILE),
        labels={"F": HOSTILE},
        error_types={"grammar": HOSTILE},
    )
    assert "earlier view" not in cli("push").err
    page.goto(pushed["links"]["late"])
    expect(page.locator("h1")).to_have_text(HOSTILE)
    page.locator("a.primary").click()
    page.locator("#guidelines button").click()
    expect(page.locator("#submit span")).to_have_text(HOSTILE)
    expect(page.locator("#submit")).to_be_enabled()
    page.locator(".qa-show-original summary").click()
    german, english = (page.get_by_text(re.compile(rf"{tag} quiz \d\?")) for tag in ("de", "en"))
    assert english.bounding_box()["x"] > german.bounding_box()["x"] + german.bounding_box()["width"]
    expect(page.locator("#x")).to_have_count(0)
    assert cli("pull", "--json").json["projects"][0]["ratings"] == 1
