"""coverage.html, in a real browser, at the sizes of a laptop and of a phone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import BASE, cli, wide, write_csv
from support.browsing import CONTRAST

pytestmark = pytest.mark.browser
CATALOGUE = [
    ["benchmark", "dataset", "language", "task", "construction"],
    ["Nordic", "sagas", "Icelandic", "summaries", "native"],
    ["Nordic", "trivia", "Faroese", "question answering", "native"],
    ["World", "exams", "Turkish; English; Isoko", "question answering", "translated"],
    ["World", "news", "pt-BR; German", "summaries", "native"],
    ["Dialects", "tweets", "arz; Northern Sami; Southern Sami", "sentiment", "native"],
    ["Quizzes", "quiz", "Icelandic", "question answering", "translated"],
]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("catalogue")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("QA_AUDIT_CACHE", str(folder / "cache"))
        cli("import", wide(BASE), "--name", "quiz", "--language", "is")
        cli("coverage", write_csv("catalogue.csv", CATALOGUE))
        cli("export", "--format", "html")
    return Path(folder, "analysis/coverage.html").as_uri()


def test_a_language_is_found_by_code_tag_or_name_and_never_by_a_substring(exported, screen):
    screen.goto(f"{exported}#languages")
    queries_by_codes = {
        "isl": ("is", "isl", "ice", "IS", "íslenska", "Icel", "is-IS"),
        "por": ("pt", "pt-BR", "por_Latn", "Brazilian Portuguese"),
        "arz": ("ar", "Arabic", "egyptian"),
        "deu": ("Deutsch", "ger"),
        "sme sma": ("sami",),
        "sme": ("northern sami",),
        "": ("ish", "land", "fr", "-"),
    }
    shown = screen.locator("#languages details:visible")
    for codes, queries in queries_by_codes.items():
        for query in queries:
            screen.get_by_label("Language").fill(query)
            found = shown.evaluate_all("all => all.map(each => each.dataset.code)")
            assert found == codes.split(), query
    screen.get_by_label("Language").fill("islenska")
    expect(screen.locator("#languages summary:visible")).to_contain_text("matches “íslenska”")
    expect(screen.locator("#languages td.number:visible").first).to_be_in_viewport(ratio=1)


def test_the_words_of_a_search_must_hold_for_one_dataset(exported, screen):
    screen.goto(f"{exported}#benchmarks")
    rows = screen.locator("#benchmarks tbody tr:visible")
    for query, names in {
        "is": ["Nordic", "Quizzes"],
        "icelandic question": ["Quizzes"],
        "pt-BR summaries": ["World"],
        "turkish summaries": [],
        "turkish english": ["World"],
        "turkish german": [],
        "northern sami sentiment": ["Dialects"],
        "icelandic native": ["Nordic"],
        "nordic fo": ["Nordic"],
    }.items():
        screen.get_by_label("Search").fill(query)
        assert sorted(rows.locator("td:first-child bdi").all_inner_texts()) == names, query
    screen.get_by_label("Search").fill("icelandic question")
    expect(rows.locator(".why")).to_have_text(
        "quiz: Icelandic (isl), question answering, translated, 38.9% OK"
    )
    expect(rows.locator("td").nth(1)).to_have_text("38.9")
    expect(rows.locator("td").nth(1)).to_be_in_viewport(ratio=1)

    screen.get_by_role("link", name="Representativeness").click()
    screen.go_back()
    expect(screen.get_by_label("Search")).to_have_value("icelandic question")
    screen.reload()
    expect(rows).to_have_count(1)


def test_totals_stay_last_and_missing_files_are_explained(exported, screen):
    screen.goto(f"{exported}#representativeness")
    table = screen.locator("#table-coverage-macroarea")
    for _ in range(2):
        table.get_by_role("button", name="Macroarea").click()
        expect(table.locator("tr").last.locator("td").first).to_have_text("all")
    expect(screen.locator(".note:visible")).to_contain_text(["--glottolog", "--resource-classes"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_part_fits_the_screen_and_can_be_read(exported, screen, scheme):
    screen.emulate_media(color_scheme=scheme)
    for part in ("coverage", "representativeness", "benchmarks?q=is", "languages?q=is"):
        screen.goto(f"{exported}#{part}")
        expect(screen.locator(f"#{part.partition('?')[0]}")).to_be_visible()
        width = screen.evaluate("document.documentElement.scrollWidth")
        assert width <= screen.viewport_size["width"]
        contrast, text = screen.evaluate(CONTRAST)
        assert contrast >= 4.5, text
    background = screen.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (background == "rgb(255, 255, 255)") == (scheme == "light")
