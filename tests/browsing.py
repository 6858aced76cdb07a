"""An annotator at the keyboard of a real browser."""

from labelling import PASSWORD
from playwright.sync_api import expect
from support import cli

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
