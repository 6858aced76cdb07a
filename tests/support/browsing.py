"""An annotator in a real browser, on our own server."""

from pathlib import Path

from playwright.sync_api import expect

from support import cli
from support.labelling import PASSWORD

expect.set_options(timeout=20_000)
CONTRAST = Path(__file__).with_name("contrast.js").read_text("utf-8")


def start_labelling(page, email):
    """Push, open the personal link, and close the guidelines. Returns what `push` gave."""
    pushed = cli("push", "--annotator", email, "--json").json
    page.goto(pushed["links"][email.partition("@")[0]])
    page.get_by_role("link", name="Start").click()
    expect(page.get_by_role("heading", name="How to").first).to_be_visible()
    button(page, "Close the guidelines").click()
    return pushed


def button(page, name):
    return page.get_by_role("button", name=name)


def on_item(page, position):
    expect(page.get_by_role("heading", name=position, exact=True)).to_be_visible()
    expect(page.locator("#submit")).to_be_enabled()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_timeout(100)


def choose(page, label):
    """Tap a verdict."""
    page.locator(".qa-panel label", has_text=f"{label}: ").tap()


def answer(page, position, label):
    on_item(page, position)
    choose(page, label)
    button(page, "Submit").tap()


def is_done(page):
    expect(page.get_by_text("You are done")).to_be_visible()
    return True


def fits_sideways(page):
    return page.evaluate(
        """[document.documentElement, ...document.querySelectorAll('#scroller, dialog[open] *')]
        .every(e => e.tagName == 'TABLE' || e.scrollWidth <= e.clientWidth + 1 || !e.clientWidth)
        && innerWidth * visualViewport.scale <= screen.width + 1"""
    )


def scored():
    """Pull, and give the count of each label that has any."""
    cli("pull")
    return {label: n for label, n in cli("score", "--json").benchmark["counts"].items() if n}


def sign_in(page, url, email):
    """Sign in with a password, as on a server that has no personal links."""
    page.goto(f"{url}/user/login/")
    page.fill("[name=email]", email)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda address: "login" not in address)
