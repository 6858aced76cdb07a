"""Pictures, sounds and formulas on real servers, in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from support import cli, edit_config, write_jsonl
from support.browsing import (
    answer,
    fits_sideways,
    is_done,
    on_item,
    scored,
    sign_in,
    start_labelling,
)
from support.labelling import client, follow
from support.media import files_beside, noise, parquet_of, picture, sound

pytestmark = pytest.mark.server
FORMULA = [{"question": r"What is $\frac{1}{2} + x^2$ for $x = 1$?", "answer": "1.5"}]


def sample_mathematics():
    cli("sample", write_jsonl("sums.jsonl", FORMULA), "--all")
    edit_config("[benchmarks.sums.view]", '[benchmarks.sums.view]\nmath = ["question"]')


@pytest.mark.browser
def test_a_picture_item_is_labelled_on_a_phone(studio, phone):
    cli("sample", parquet_of([picture(2, "TIFF", (1200, 300))]), "--all")
    start_labelling(phone, "a@media.example.org")
    expect(phone.locator(".qa-media img")).to_have_js_property("naturalWidth", 1200)
    assert fits_sideways(phone)
    answer(phone, "Item 1 of 1", "F")
    assert is_done(phone)
    assert scored() == {"F": 1}


@pytest.mark.browser
def test_a_sound_item_is_played_and_labelled(studio, phone):
    cli("sample", files_beside([sound(1)], "wav"), "--all")
    start_labelling(phone, "a@media.example.org")
    on_item(phone, "Item 1 of 1")
    player = phone.locator(".qa-media audio")
    expect(player).to_be_visible()
    player.evaluate("audio => audio.play()")
    expect(player).to_have_js_property("ended", True)
    answer(phone, "Item 1 of 1", "OK")
    assert is_done(phone)
    assert scored() == {"OK": 1}


@pytest.mark.browser
def test_a_formula_is_typeset_with_its_source_a_click_away(studio, page):
    sample_mathematics()
    start_labelling(page, "a@media.example.org")
    numerator, denominator = (each.bounding_box() for each in _fraction(page).all())
    assert numerator["y"] < denominator["y"]
    expect(page.get_by_text(FORMULA[0]["question"])).to_be_hidden()
    page.get_by_text("Show the source").click()
    expect(page.get_by_text(FORMULA[0]["question"])).to_be_visible()
    assert all(url.startswith(studio.url) for url in page.requested)


def _fraction(page):
    parts = page.locator(".qa-typeset mfrac > *")
    expect(parts).to_have_count(2)
    return parts


def test_a_file_is_served_only_to_the_annotator_whose_item_it_is(studio):
    cli("sample", parquet_of([picture(0), picture(1)]), "--all")
    people = ["--annotator", "a@media.example.org", "--annotator", "b@media.example.org"]
    pushed = cli("push", *people, "--raters-per-item", 1, "--json").json
    addresses = {}
    for project in pushed["projects"]:
        (task,) = studio.tasks(project["project_id"])
        assert "base64" not in task["data"]["html"]
        addresses[project["rater"]] = re.search(r'src="(.*?)"', task["data"]["html"])[1]
    a = follow(pushed["links"]["a"]).http
    own = a.get(addresses["a"])
    assert own.content in (picture(0), picture(1))
    assert own.headers["content-type"] == "image/png"
    assert a.get(addresses["a"], headers={"Range": "bytes=0-9"}).content == own.content[:10]
    assert a.get(addresses["b"]).status_code == 403
    assert a.get("/api/qa-audit/media/").status_code == 403
    assert client(studio.url).get(addresses["a"]).is_redirect
    assert "updated the view" not in cli("push").err
    cli("push", "--remove", "a")
    assert a.get(addresses["a"]).status_code != 200


@pytest.mark.browser
def test_another_server_shows_what_is_embedded(unguarded, page):
    cli("sample", parquet_of([picture(2)]), "--all")
    cli("sample", files_beside([sound(1)], "wav", "tones"), "--all")
    sample_mathematics()
    unguarded.person("a@media.example.org")
    pushed = cli("push", "--annotator", "a@media.example.org", "--json").json
    urls = {project["benchmark"]: project["url"] for project in pushed["projects"]}
    sign_in(page, unguarded.url, "a@media.example.org")
    page.goto(urls["discs"])
    # Two pixels are the border.
    expect(page.locator(".qa-item .qa-media img")).to_have_js_property("offsetHeight", 202)
    page.goto(urls["tones"])
    expect(page.locator(".qa-player-1 input").last).to_have_value(re.compile("00:00:00:500"))
    page.goto(urls["sums"])
    _fraction(page)


def test_another_server_refuses_an_item_past_the_limit(unguarded):
    cli("sample", parquet_of([noise(900)]), "--all")
    run = cli("push", "--annotator", "a@media.example.org", code=2)
    run.refused("2.4 MB", "limit is 2 MB", "server start")
    assert unguarded.projects_after(0) == []
