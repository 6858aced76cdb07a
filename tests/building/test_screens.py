"""Marking spans and writing questions in a real browser. The texts are model-written."""

import pytest
from playwright.sync_api import expect
from support import cli, read_jsonl
from support.browsing import CONTRAST, button, fits_sideways, is_done, on_item, press, sign_in
from support.building import PEOPLE, draft, log, paragraphs, sample_texts, span

pytestmark = [pytest.mark.server, pytest.mark.browser]
# Before each name stand characters that JavaScript counts twice, or that a reader sees as one.
AWKWARD = "👩🏾‍🔬😀 Adéwálé\nlọ sí O\u0323\u0300yo\u0323\u0301 𝔸 و مُحَمَّد عَلِي 🇮🇸 Nokia."
OYO = "O\u0323\u0300yo\u0323\u0301"
NAMES = [("Adéwálé", "PER"), (OYO, "LOC"), ("مُحَمَّد عَلِي", "PER"), ("Nokia", "ORG")]


def begin(page, link):
    page.goto(link)
    page.locator("a.button.primary").first.click()
    expect(page.locator("#submit:enabled, #guidelines[open]")).to_be_visible()
    if page.locator("#guidelines[open]").count():
        button(page, "Close the guidelines").click()
    on_item(page, "Item 1 of 1")


def links(*flags):
    return cli("push", *flags, "--json").json["links"]


def word(page, text):
    return page.locator(".marking-text [data-unit]").get_by_text(text, exact=True).first


def choose_words(page, words):
    """A single word is tapped twice, as it is both the first and the last."""
    for each in (words.split()[0], words.split()[-1]):
        word(page, each).click()


def pulled_spans():
    cli("pull")
    (item,) = draft().marked_texts
    return sorted(item.spans["a"])


def test_offsets_are_right_for_emoji_stacked_marks_and_arabic(studio, screen):
    sample_texts("spans", [{"text": AWKWARD}])
    begin(screen, links(*PEOPLE[:2])["a"])
    button(screen, "Submit").click()
    expect(screen.locator("#message")).to_contain_text("tick the box")
    for words, tag in NAMES:
        choose_words(screen, words)
        button(screen, tag).click()
    assert fits_sideways(screen)
    assert screen.evaluate(CONTRAST)[0] >= 4.5
    button(screen, "Submit").click()
    assert is_done(screen)
    assert pulled_spans() == [span(AWKWARD, *name) for name in NAMES]


def test_a_right_to_left_text_is_marked_by_letters_and_changed_later(studio, phone):
    text = "😀 سافر إلى ومصر اليوم"
    sample_texts("spans", [{"text": text}])
    begin(phone, links(*PEOPLE[:2])["a"])
    assert word(phone, "سافر").bounding_box()["x"] > word(phone, "اليوم").bounding_box()["x"]
    button(phone, "Letters").tap()
    letters = phone.locator(".marking-text [data-unit]")
    letters.nth(9).tap()
    letters.nth(11).tap()
    button(phone, "Submit").tap()
    expect(phone.locator("#message")).to_contain_text("a tag")
    button(phone, "ORG").tap()
    button(phone, "Submit").tap()
    assert is_done(phone)
    assert pulled_spans() == [span(text, "مصر", "ORG")]
    phone.get_by_role("link", name="answers").first.click()
    phone.get_by_role("link", name="Change").click()
    on_item(phone, "Item 1 of 1")
    word(phone, "مصر").tap()
    button(phone, "LOC").tap()
    button(phone, "Save change").tap()
    expect(phone.locator(".verdict")).to_have_text("مصر")
    assert pulled_spans() == [span(text, "مصر", "LOC")]


def test_spans_are_marked_with_a_drag_or_with_keys_and_survive_a_reload(studio, page):
    text = "Anna Berg left New York."
    sample_texts("spans", [{"text": text}])
    begin(page, links(*PEOPLE[:2])["a"])
    press(page, "ArrowRight", "Shift+ArrowRight", "1")
    word(page, "New").drag_to(word(page, "York"))
    with page.expect_response(
        lambda r: r.url.endswith("/drafts") and "LOC" in (r.request.post_data or "")
    ):
        press(page, "3")
    page.reload()
    on_item(page, "Item 1 of 1")
    expect(page.locator(".marking-text mark")).to_have_text(["Anna Berg", "New York"])
    press(page, "Control+Enter")
    assert is_done(page)
    assert pulled_spans() == [span(text, "Anna Berg", "PER"), span(text, "New York", "LOC")]


def test_an_adjudicator_starts_from_the_agreed_spans(studio, phone):
    text = "Anna left Nokia."
    sample_texts("spans", [{"text": text}])
    item = next(iter(draft().texts))
    for rater, tag in (("a", "ORG"), ("b", "LOC")):
        log("spans.jsonl", item, rater, spans=(span(text, "Anna", "PER"), span(text, "Nokia", tag)))
    begin(phone, cli("review", "--adjudicator", "c@building.example.org", "--json").json["link"])
    expect(phone.locator(".marking-text mark")).to_have_text(["Anna"])
    choose_words(phone, "Nokia")
    button(phone, "ORG").tap()
    button(phone, "Submit").tap()
    assert is_done(phone)
    cli("pull")
    assert draft().decisions[item].spans == (span(text, "Anna", "PER"), span(text, "Nokia", "ORG"))


SELECT = """([words]) => {
  const walker = document.createTreeWalker(document.querySelector('.qa-marking .lsf-htx-richtext'), NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.data.includes(words));
  const node = walker.currentNode, start = node.data.indexOf(words);
  getSelection().setBaseAndExtent(node, start, node, start + words.length);
  node.parentElement.dispatchEvent(new MouseEvent('mouseup', {bubbles: true}));
}"""  # noqa: E501


def open_on_another_server(server, page, project):
    email = project["annotator"]
    server.person(email)
    page.context.clear_cookies()
    sign_in(page, server.url, email)
    page.goto(project["url"])
    expect(page.locator(".qa-guidelines")).to_be_visible()
    page.keyboard.press("Escape")


def submit_on_another_server(page):
    with page.expect_response(lambda response: "/annotations" in response.url):
        page.get_by_test_id("bottombar-submit-button").click()


def test_label_studios_own_controls_take_a_question_and_its_answer(unguarded, page):
    sample_texts("questions", [{"text": AWKWARD}])
    (project,) = cli("push", *PEOPLE, "--json").json["projects"]
    open_on_another_server(unguarded, page, project)
    page.get_by_placeholder("Your question").fill("Which company?")
    page.locator(".qa-boxes").get_by_role("button", name="Add").click()
    submit_on_another_server(page)
    open_on_another_server(unguarded, page, cli("push", "--json").json["projects"][-1])
    expect(page.locator(".qa-marking .lsf-htx-richtext")).to_contain_text("Nokia")
    page.evaluate(SELECT, ["Nokia"])
    submit_on_another_server(page)
    cli("pull")
    (question,) = draft().questions
    assert (question.text, question.answer) == ("Which company?", span(AWKWARD, "Nokia", "answer"))


def test_label_studios_own_control_gives_the_same_offsets(unguarded, page):
    sample_texts("spans", [{"text": AWKWARD}])
    (project,) = cli("push", *PEOPLE[:2], "--json").json["projects"]
    open_on_another_server(unguarded, page, project)
    for number, (words, tag) in enumerate(NAMES, 1):
        page.locator(".qa-marking .lsf-label", has_text=tag).click()
        page.evaluate(SELECT, [words])
        expect(page.locator(".qa-marking .htx-highlight")).to_have_count(number)
        # The new span stays selected, and a click on a tag would change it.
        page.wait_for_timeout(300)
        press(page, "u")
    submit_on_another_server(page)
    assert pulled_spans() == [span(AWKWARD, *name) for name in NAMES]


def test_a_paragraph_goes_through_question_answer_and_options_to_a_file(studio, phone):
    sample_texts("questions", paragraphs(1), "--wrong-options")

    def begin_the_new_work(*flags):
        pushed = cli("push", *flags, "--json").json
        (person,) = [project["rater"] for project in pushed["projects"] if project["added"]]
        begin(phone, pushed["links"][person])
        return person

    def submit():
        assert fits_sideways(phone)
        button(phone, "Submit").tap()
        assert is_done(phone)

    writer = begin_the_new_work(*PEOPLE)
    phone.get_by_placeholder("Your question").fill("Where does the lighthouse stand?")
    submit()
    assert begin_the_new_work() != writer
    expect(phone.get_by_text("Where does the lighthouse stand?")).to_be_visible()
    choose_words(phone, "in Reykjavík")
    submit()
    begin_the_new_work()
    for number, town in enumerate(["in Akureyri", "in Vík", "in Höfn"], 1):
        phone.get_by_placeholder(f"Wrong option {number}").fill(town)
    submit()
    cli("pull")
    cli("build", "wiki")
    (row,) = read_jsonl("built/wiki/test.jsonl")
    assert row["question"] == "Where does the lighthouse stand?"
    assert sorted(row["choices"]) == ["in Akureyri", "in Höfn", "in Reykjavík", "in Vík"]
    assert row["choices"]["ABCD".index(row["answer"])] == "in Reykjavík"
