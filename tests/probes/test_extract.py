"""`model extract`, and how people's checks take its values into `coverage`."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import cli, quiz
from support.browsing import button, fits_sideways, is_done, on_item, start_labelling
from support.mending import Sheet
from support.papers import LINES, draft, write_pdf


@pytest.fixture
def drafted(endpoint):
    endpoint.reply = draft
    return endpoint.ask("extract", write_pdf(), "--json")


def coverage():
    result = cli("coverage", "--json").json
    return {each["name"] for each in result["by_language"]}, len(result["unreviewed"])


def test_a_quotation_that_is_not_in_the_paper_voids_its_value(drafted):
    (paper,) = drafted.json["papers"]
    assert [each["value"] for each in paper["values"]] == ["Icelandic", "native", "yes", ""]
    assert "not in the paper" in paper["values"][3]["problem"]
    assert "by na- tive speakers" in paper["values"][1]["quotation"]
    assert "does not name: Edda" in drafted.err
    assert coverage() == (set(), 4)
    assert "push" in cli("status", "--json").json["why"]


def test_values_are_checked_in_a_workbook(drafted):
    cli("push", "saga-facts", "--sheets", "--team", "a")
    sheet = Sheet("sheets/a.xlsx")
    sheet.answer(0, "corrected", "Icelandic; Faroese").answer(1, "confirmed")
    cli("import", sheet.answer(3, "not-stated").save())
    assert coverage() == ({"Icelandic", "Faroese"}, 1)
    cli("export")
    cli("verify")
    assert "written from scratch" in Path("analysis/coverage.html").read_text()


def test_the_person_who_checks_values_gets_no_items_to_label(drafted):
    cli("push", "saga-facts", "--sheets", "--team", "reader")
    cli("sample", quiz(10), "--all")
    pushed = cli("push", "quiz", "--sheets", "--annotator", "a", "--annotator", "b", "--json").json
    assert [each["rater"] for each in pushed["sheets"]] == ["a", "b"]


def test_an_answer_that_cannot_be_used_is_named(drafted):
    cli("push", "saga-facts", "--sheets", "--team", "a")
    sheet = Sheet("sheets/a.xlsx").answer(0, "corrected", "Icelandic, German and Swahili")
    cli("import", sheet.answer(3, "confirmed").save())
    shown = cli("coverage").out
    assert "SagaQA, language: cannot be read" in shown
    assert "SagaQA, culturally_grounded: confirmed, but with no value" in shown
    assert "left out until they have a language: SagaQA" in shown


def test_a_value_that_is_both_confirmed_and_corrected_is_not_used(drafted):
    cli("push", "saga-facts", "--sheets", "--team", "a")
    cli("import", Sheet("sheets/a.xlsx").answer(0, "confirmed", "Faroese").save())
    assert coverage() == (set(), 4)
    assert "confirmed, but with 'Faroese' as the right value" in cli("coverage").out


def test_a_draft_that_people_are_checking_is_not_replaced(drafted, endpoint):
    cli("push", "saga-facts", "--sheets", "--team", "a")
    endpoint.reply = lambda _: '{"datasets": [{"name": "SagaQA"}]}'
    assert endpoint.ask("extract", "saga.pdf", "--fresh", code=2).refused("begun to check")


@pytest.mark.browser
@pytest.mark.server
def test_values_are_checked_on_a_phone(drafted, studio, phone):
    start_labelling(phone, "a@facts.example.org")
    for number in range(1, 5):
        on_item(phone, f"Item {number} of 4")
        expect(phone.get_by_text("From the paper")).to_be_visible()
        assert fits_sideways(phone)
        if phone.get_by_text("SagaQA: language").count():
            phone.locator(".qa-panel label", has_text="I give the right value").tap()
            phone.get_by_placeholder("The right value").fill("Faroese")
        elif phone.get_by_text("its value is void").count():
            phone.locator(".qa-panel label", has_text="The paper does not say").tap()
        else:
            phone.locator(".qa-panel label", has_text="The value is right").tap()
        button(phone, "Submit").tap()
    assert is_done(phone)
    cli("pull")
    assert coverage() == ({"Faroese"}, 0)


def test_a_paper_that_is_too_long_is_read_in_pieces(endpoint):
    Path("saga.txt").write_text("Filler words. " * 800 + " ".join(LINES))
    too_long = (400, "context length exceeded")
    endpoint.reply = lambda p: too_long if len(p) > 5000 else draft(p) if "Saga" in p else "Hm."
    (paper,) = endpoint.ask("extract", "saga.txt", "--json").json["papers"]
    assert (paper["values"][0]["value"], paper["gaps"]) == (
        "Icelandic",
        {"with a malformed reply": 3},
    )


@pytest.mark.parametrize(
    ("content", "words"), [(b"%PDF-1.4 cut", "cannot be read"), (b" ", "saga.pdf")]
)
def test_a_paper_without_text_is_refused(endpoint, content, words):
    Path("saga.pdf").write_bytes(content)
    assert words in endpoint.ask("extract", "saga.pdf", code=2).err
    assert not endpoint.requests
