"""report.html, in a real browser, at the sizes of a laptop and of a phone."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import BASE, REPOSITORY, cli, wide
from support.browsing import CONTRAST

import qa_audit
from qa_audit.report import verdicts

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def study_report(study, expected, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    samples = [study / "samples" / f"{name}.csv" for name in expected]
    qa_audit.sample(samples, all_rows=True, workspace=folder)
    qa_audit.import_ratings(
        study / "annotated.xlsx",
        sheet=list(expected),
        comment=["leiðrétting", "skýringar"],
        workspace=folder,
    )
    qa_audit.export(formats=["html", "latex", "csv", "pdf"], workspace=folder)
    return folder / "analysis" / "report.html"


def open_report(screen, path="analysis/report.html", address=""):
    errors = []
    screen.on("pageerror", lambda error: errors.append(error))
    screen.goto(Path(path).resolve().as_uri() + address)
    assert errors == []


def test_the_first_screen_says_which_of_the_studys_benchmarks_to_trust(study_report, screen):
    open_report(screen, study_report)
    assert len(screen.requested) == 1
    rows = screen.locator("#answer tbody tr")
    names = [text.partition("_")[0] for text in rows.locator("th").all_inner_texts()]
    shown = [text[2:] for text in rows.locator(".verdict").all_inner_texts()]
    assert (
        dict(zip(names, shown, strict=True)).items()
        >= {
            "ged": verdicts.UNSURE,
            "winogrande": verdicts.TRUST,
            "scala": verdicts.TRUST,
            "icelandic": verdicts.TRUST,
            "nqii": verdicts.CARE,
            "arc": verdicts.DISTRUST,
            "hellaswag": verdicts.DISTRUST,
        }.items()
    )
    assert (names[0], names[-1]) == ("ged", "hellaswag")
    is_phone = screen.viewport_size["width"] < 500
    answer = screen.locator(".in-short" if is_phone else "#answer")
    expect(answer).to_be_in_viewport(ratio=1)
    assert answer.inner_text().count("_sample") == 12
    assert not re.search(
        r"α|alpha|\bgood\b", screen.locator("body").inner_text().partition("The items and")[0]
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_nothing_is_wider_than_the_screen_and_all_text_can_be_read(study_report, screen, scheme):
    screen.emulate_media(color_scheme=scheme)
    open_report(screen, study_report)
    screen.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert screen.evaluate("document.documentElement.scrollWidth") <= screen.viewport_size["width"]
    assert (
        screen.eval_on_selector_all("img", "all => all.map(i => i.naturalWidth > 0)") == [True] * 3
    )
    background = screen.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (background == "rgb(255, 255, 255)") == (scheme == "light")
    contrast, text = screen.evaluate(CONTRAST)
    assert contrast >= 4.5, text


def test_items_can_be_searched_filtered_linked_to_and_copied(study_report, screen):
    open_report(screen, study_report)
    found, articles = screen.locator("#found"), screen.locator("#item-list article")
    screen.get_by_role("link", name="hellaswag_is_random_sample").click()
    screen.get_by_label("Label").select_option("consensus:IC")
    expect(found).to_have_text("226 of 1,736 items.")
    screen.get_by_role("button", name="Show more").click()
    expect(articles).to_have_count(50)
    screen.get_by_role("link", name="Show all items").click()
    screen.get_by_label("Search").fill("BORÐAR hakarl")
    expect(articles).to_have_count(1)
    expect(articles).to_contain_text("id nqii_8632")
    articles.get_by_role("link", name="Link").click()
    screen.reload()
    expect(articles).to_contain_text("Hvað borðar hákarl ?")
    screen.go_back()
    expect(screen.get_by_label("Search")).to_have_value("BORÐAR hakarl")

    screen.get_by_label("Search").fill("54106")
    sentence = "Kannski er þessi fullyrðing þröngsýn en ef prestur"
    screen.context.grant_permissions(["clipboard-read", "clipboard-write"])
    articles.get_by_role("button", name="Copy the text").click()
    expect(articles.get_by_role("button")).to_have_text("Copied")
    assert screen.evaluate("navigator.clipboard.readText()").startswith(sentence)
    screen.evaluate("navigator.clipboard.writeText('')")
    articles.locator(".qa-chips").first.select_text()
    screen.keyboard.press("Control+c")
    assert screen.evaluate("navigator.clipboard.readText()").startswith(sentence)


def test_every_comment_of_the_study_can_be_found(study_report, page):
    open_report(page, study_report, "#items?comment=yes")
    while page.locator("#more").is_visible():
        page.locator("#more").click()
    assert page.locator(".comment").count() == 241


def test_each_table_and_figure_offers_the_files_that_export_wrote(study_report, screen, tmp_path):
    report = shutil.copy(study_report, tmp_path)
    open_report(screen, report, "#findings")
    links = screen.locator(".downloads")
    assert links.count() == screen.locator("figure, .scroll table").count()
    for name in ("tables/whole-benchmark.tex", "tables/proportions.csv", "figures/proportions.pdf"):
        with screen.expect_download() as download:
            screen.locator(f"a[download='{Path(name).name}']").click()
        assert download.value.path().read_bytes() == (study_report.parent / name).read_bytes()


def test_comments_and_names_stay_text_and_error_types_filter(screen):
    shutil.copy(REPOSITORY / "qa-audit.toml", ".")
    for folder in ("samples", "projects"):
        shutil.copytree(REPOSITORY / folder, folder)
    comment = "</script><!-- <img src=x>  <b>bold</b>"
    log = Path("projects/translations/ratings.jsonl")
    log.write_text(log.read_text("utf-8").replace("The negation is lost", comment), "utf-8")
    cli("import", wide(BASE), "--name", "<b>&?#")
    cli("export", "--format", "html")
    open_report(screen)
    screen.get_by_role("link", name="<b>&?#").click()
    expect(screen.locator("#found")).to_have_text("6 of 96 items.")
    screen.get_by_label("Benchmark").select_option("")
    screen.get_by_label("Error type").select_option(label="Meaning changed or lost")
    screen.get_by_label("Search").fill("<img")
    item = screen.locator("#item-list article", has_text="The boy wants to sleep.")
    assert item.locator(".comment").first.inner_text() == comment
    assert len(screen.requested) == 1


def test_with_one_rater_nothing_is_said_of_agreement(page):
    cli("import", wide("OK | OK | IC | F"))
    cli("export", "--format", "html", "--format", "md")
    open_report(page)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    text = page.locator("body").inner_text() + Path("analysis/methods.md").read_text("utf-8")
    assert not re.search("α|Krippendorff|Strictness|κ", text)
    assert "could not measure agreement" in text
    expect(page.locator("#answer .verdict")).to_contain_text(verdicts.UNSURE)
