"""A benchmark or a rater that is renamed, wholly or in part."""

from itertools import combinations
from pathlib import Path

import openpyxl
import pytest
from support import BASE, annotators, cli, edit_config, quiz, snapshot, wide, write_csv

PLACES = ("settings", "samples", "projects", "guidelines")
PUSH = ("push", "--sheets", *annotators("anna", "bjorn"))


def rename(old, new, places=PLACES):
    if "settings" in places:
        edit_config(f"benchmarks.{old}", f"benchmarks.{new}")
    paths = {
        "samples": "samples/{}",
        "projects": "projects/{}",
        "guidelines": "guidelines/benchmarks/{}.md",
    }
    for place, pattern in paths.items():
        if place in places and Path(pattern.format(old)).exists():
            Path(pattern.format(old)).rename(pattern.format(new))


def other_source():
    return write_csv("other.csv", [["question", "answer"], *([f"Why {n}?", n] for n in range(5))])


def fill_in(path):
    book = openpyxl.load_workbook(path)
    sheet = book.worksheets[1]
    column = [cell.value for cell in sheet[1]].index("Verdict") + 1
    for row in range(2, sheet.max_row + 1):
        sheet.cell(row, column, "OK" if row % 2 else "IC")
    book.save(path)
    return path


def test_work_on_a_renamed_benchmark_is_not_recorded_under_its_old_name():
    cli("sample", quiz(6), "--all")
    rename("quiz", "old")
    assert cli("status", "--json").benchmark["name"] == "old"
    cli("sample", other_source(), "--all", "--name", "quiz")
    cli(*PUSH, "old")
    assert [path.parent.name for path in Path("projects").glob("*/projects.json")] == ["old"]
    cli("status")


@pytest.mark.parametrize("blind", ["--blind", "--no-blind"])
def test_workbooks_that_were_out_follow_the_renamed_benchmark(blind):
    cli("sample", quiz(6), "--all")
    cli(*PUSH, blind)
    rename("quiz", "new")
    cli("import", fill_in("sheets/anna.xlsx"), fill_in("sheets/bjorn.xlsx"))
    assert cli("score", "--resamples", "100", "--json").benchmark["name"] == "new"
    for command in (
        "sample",
        "status",
        "screen new",
        "card",
        "clean new",
        "export --format csv",
        "verify",
    ):
        cli(*command.split())
    assert cli("status", "--json").benchmark["rated"] == 12
    assert not list(Path().glob("*/**/quiz*"))


@pytest.mark.parametrize(
    "places",
    [p for size in (1, 2, 3) for p in combinations(PLACES, size) if p != ("guidelines",)],
    ids="+".join,
)
def test_a_benchmark_that_is_renamed_in_part_is_refused(places):
    cli("sample", quiz(6), "--all")
    Path("guidelines/benchmarks").mkdir()
    Path("guidelines/benchmarks/quiz.md").write_text("Check the sums.")
    cli(*PUSH)
    rename("quiz", "new", places)
    before = snapshot()
    for command in ("sample", "status", "push --sheets", "pull", "score", "export", "review"):
        assert cli(*command.split(), code=2).refused("renamed only in part")
    assert snapshot() == before


def test_export_says_to_delete_the_card_with_the_old_name(monkeypatch):
    # Drawing the figures is slow.
    monkeypatch.setattr("qa_audit.steps.export.FORMATS", ("csv", "markdown"))
    cli("import", wide(BASE))
    cli("score", "--resamples", "100")
    cli("card")
    cli("export")
    rename("ratings", "new")
    assert "does not write them: cards/ratings.md" in cli("export").err
    Path("analysis/cards/ratings.md").unlink()
    cli("verify")


def test_imported_ratings_are_not_left_behind():
    cli("import", wide(BASE))
    rename("ratings", "new", ["settings"])
    assert cli("score", code=2).refused("Rename projects/ratings to projects/new")
    rename("ratings", "new", ["projects"])
    assert cli("score", "--resamples", "100", "--json").benchmark["name"] == "new"


@pytest.mark.parametrize("places", [["settings"], ["settings", "samples"], ["projects"], PLACES])
def test_two_pushed_benchmarks_cannot_swap_names(places):
    cli("sample", quiz(6), other_source(), "--all")
    cli(*PUSH)
    for old, new in (("quiz", "spare"), ("other", "quiz"), ("spare", "other")):
        rename(old, new, places)
    assert cli(*PUSH, code=2).refused("quiz", "name")


def test_a_name_that_was_pushed_cannot_go_to_another_benchmark():
    cli("sample", quiz(12), "--n", "4")
    cli(*PUSH)
    rename("quiz", "old")
    cli("sample", "old", "--n", "6")
    assert cli("sample", "quiz.csv", "--all", code=2).refused("old was pushed under the name quiz")


def test_a_rater_can_be_renamed_only_before_a_push():
    cli("sample", quiz(6), "--all")
    cli(*PUSH)
    edit_config('"anna"', '"anne"')
    assert cli("push", "--sheets", code=2).refused("anne in place of anna", "--remove anna")
    assert "Put the old name back" in cli("status").out
    sheets = cli("push", "--sheets", "--remove", "anna", "--json").json["sheets"]
    assert {sheet["rater"] for sheet in sheets} == {"anne", "bjorn"}
    cli("push", "--sheets")
