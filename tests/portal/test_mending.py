"""A corrector and a verifier, each with a link and a phone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import cli, read_jsonl, write_csv, write_jsonl
from support.browsing import button, fits_sideways, is_done, on_item
from support.labelling import follow
from support.mending import Sheet, items_of, tally

pytestmark = [pytest.mark.server, pytest.mark.browser]
ITEM = {"question": "Hvað er <b>$2</b> + 2?", "choices": ["þrír", "fjórir", "fimm"], "answer": 0}


def audited():
    cli(
        "sample",
        write_jsonl("sums.jsonl", [ITEM | {"hint": "Auðvelt"}]),
        "--all",
        "--keys",
        "from-0",
    )
    (item,) = items_of("sums")
    rows = [["item", "rater", "label", "comment"], [item["item_id"], "r1", "IC", "Rangt svar."]]
    cli("import", write_csv("rated.csv", rows), "--name", "sums")


def start(page, link, heading=None):
    page.context.clear_cookies()
    page.goto(link)
    page.get_by_role("link", name="Start").or_(page.get_by_role("link", name="Continue")).click()
    if heading:
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        button(page, "Close the guidelines").click()


def submit(page, choice):
    page.locator(".qa-panel label", has_text=choice).tap()
    button(page, "Submit").tap()


def test_an_item_is_corrected_sent_back_rejected_and_verified(studio, phone):
    audited()
    people = ["--corrector", "mender@example.org", "--verifier", "checker@example.org"]
    links = cli("fix", *people, "--json").json["links"]
    key, question = phone.get_by_label("The key"), phone.get_by_label("Question")
    start(phone, links["mender"], "Correcting items")
    on_item(phone, "Item 1 of 1")
    expect(phone.get_by_text("IC · Rangt svar.")).to_be_visible()
    expect(question).to_have_value(ITEM["question"])
    assert fits_sideways(phone)
    question.fill("Hvað eru <b>$2</b> + 2?")
    key.fill("7")
    phone.get_by_label("hint").fill("")
    submit(phone, "I have corrected it")
    assert is_done(phone)
    phone.get_by_role("link", name="Your answers").tap()
    phone.get_by_role("link", name="Change").tap()
    expect(key).to_have_value("7")
    expect(phone.get_by_label("hint")).to_have_value("")

    assert cli("fix", "--json").benchmark["sent_back"] == 1
    start(phone, links["mender"])
    expect(phone.get_by_text("The key “7” is not one of the options: 0, 1, 2.")).to_be_visible()
    key.fill("2")
    submit(phone, "I have corrected it")
    assert is_done(phone) and tally("sums") == {"to_verify": 1}

    cli("fix")
    start(phone, links["checker"], "Checking corrections")
    on_item(phone, "Item 1 of 1")
    expect(phone.locator(".qa-before mark").first).to_have_text("er")
    expect(phone.locator(".qa-after mark").first).to_have_text("eru")
    assert fits_sideways(phone)
    submit(phone, "Reject")
    expect(phone.locator("#message")).to_contain_text("Say why")
    phone.locator("#editor textarea").fill("Svarið er fjórir.")
    button(phone, "Submit").tap()
    assert is_done(phone)

    cli("fix")
    start(phone, links["mender"])
    expect(phone.get_by_text("Svarið er fjórir.")).to_be_visible()
    expect(question).to_have_value("Hvað eru <b>$2</b> + 2?")
    key.fill("1")
    submit(phone, "I have corrected it")
    assert is_done(phone)
    cli("fix")
    start(phone, links["checker"])
    on_item(phone, "Item 2 of 2")
    submit(phone, "Accept")
    assert is_done(phone)
    assert cli("status", "--json").json["next"] == "qa-audit fix"
    assert "lacks 1 answer that nobody has pulled" in cli("clean", "sums").err
    assert cli("pull", "--json").json["verifications"][0]["new"] == 1
    copy = read_jsonl(cli("clean", "sums", "--json").json["path"])
    assert copy == [ITEM | {"question": "Hvað eru <b>$2</b> + 2?", "answer": 1, "hint": ""}]
    assert len(Path("projects/sums/ratings.jsonl").read_bytes().splitlines()) == 1

    cli("push", "--annotator", "rater@example.org", "--remove", "mender")
    assert "corrections to check" in follow(links["checker"]).http.get("/").text
    assert not follow(links["checker"]).http.get(links["mender"]).is_redirect


def test_label_studios_own_page_saves_the_boxes_that_were_not_touched(unguarded, page):
    audited()
    unguarded.person("stock-mender@example.org")
    run = cli("fix", "--corrector", "stock-mender@example.org", "--json")
    cookies = unguarded.person("stock-mender@example.org").http.cookies
    page.context.add_cookies(
        [{"name": n, "value": v, "url": unguarded.url} for n, v in cookies.items()]
    )
    page.goto(run.benchmark["urls"]["correction"])
    expect(page.get_by_role("heading", name="Correcting items")).to_be_visible()
    page.keyboard.press("Escape")
    page.locator(".qa-boxes textarea").nth(4).fill("1")
    page.locator(".qa-panel label", has_text="I have corrected it").click()
    with page.expect_response("**/annotations*"):
        page.get_by_test_id("bottombar-submit-button").click()
    assert tally("sums") == {"to_verify": 1}
    cli("pull")
    (written,) = cli("fix", "--sheets", "--verifier", "checker", "--json").json["sheets"]
    assert Sheet(written["path"]).text(0).count("(after)") == 1
