"""An annotator's first visit, in a real browser."""

import pytest
from labelling import PASSWORD
from playwright.sync_api import expect
from support import cli, quiz, read_jsonl, write_jsonl

pytestmark = [pytest.mark.server, pytest.mark.browser]
expect.set_options(timeout=60_000)


def start_labelling(page, email):
    pushed = cli("push", "--annotator", email, "--json").json
    page.goto(pushed["invite_url"])
    page.fill("#email", email)
    page.fill("#password", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "signup" not in url)
    page.goto(pushed["projects"][0]["url"])
    expect(page.get_by_text("How to label")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_text("How to label")).to_be_hidden()


def on_item(page, position):
    expect(page.get_by_role("heading", name=position, exact=True)).to_be_visible()
    page.wait_for_timeout(500)  # Keys are bound a moment after the item is drawn.


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_timeout(150)


def test_an_annotator_signs_up_labels_by_keyboard_and_is_scored(studio, page):
    cli("sample", quiz(40))
    start_labelling(page, "keyboard@example.org")
    on_item(page, "Item 1 of 4")
    expect(page.get_by_text("Wrong answer or label")).to_be_hidden()
    press(page, "Control+Enter")
    on_item(page, "Item 1 of 4")
    press(page, "1")
    expect(page.get_by_text("Wrong answer or label")).to_be_visible()
    press(page, "4", "Control+Enter")

    on_item(page, "Item 2 of 4")
    page.get_by_role("button", name="Skip").click()
    on_item(page, "Item 3 of 4")
    press(page, "2", "8")
    page.get_by_placeholder("Comment").press_sequentially("1 word is off")
    press(page, "Tab", "Control+Enter")
    on_item(page, "Item 4 of 4")
    press(page, "3", "Control+Enter")
    on_item(page, "Item 2 of 4")

    cli("pull")
    assert cli("score", "--json").benchmark["counts"] == {"IC": 1, "F": 1, "OK": 1}
    log = read_jsonl("projects/quiz/ratings.jsonl")
    assert [(entry["label"], entry.get("errors"), entry.get("comment")) for entry in log] == [
        ("IC", ["wrong-answer"], None),
        ("F", ["grammar"], "1 word is off"),
        ("OK", None, None),
    ]


def test_a_colleagues_trial_label_does_not_take_the_annotators_turn(studio, page):
    cli("sample", quiz(20))
    (project,) = cli("push", "--annotator", "turn@example.org", "--json").json["projects"]
    studio.label(studio.tasks(project["project_id"])[0], "IC")
    start_labelling(page, "turn@example.org")
    for position in ("Item 1 of 2", "Item 2 of 2"):
        on_item(page, position)
        expect(page.locator(".qa-panel input:checked")).to_have_count(0)
        press(page, "3", "Control+Enter")
    expect(page.locator(".qa-panel")).to_be_hidden()
    cli("pull")
    assert cli("score", "--json").benchmark["counts"] == {"IC": 0, "F": 0, "OK": 2}


def test_text_is_shown_as_written_and_the_answer_is_in_view(studio, page):
    question = "a<b and c>d costs $5 and $html,  <img src='/planted.png'> &amp; Ẹ̀kọ́\nnext line"
    context = "Filler text. " * 3000 + "The answer is <here>. " + "More filler. " * 230
    write_jsonl("qa.jsonl", [{"question": question, "context": context, "answer": "<here>"}])
    cli("sample", "qa.jsonl")
    start_labelling(page, "reader@example.org")
    on_item(page, "Item 1 of 1")
    assert page.locator(".qa-main .qa-text").inner_text() == question
    expect(page.locator("mark").first).to_have_text("<here>")
    expect(page.locator("mark").first).to_be_in_viewport()
    page.get_by_text("Whole context").click()
    assert page.locator(".qa-scroll").inner_text() == context
    assert all(url.startswith(studio.url) and "planted" not in url for url in page.requested)
