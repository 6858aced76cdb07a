from pathlib import Path

import pytest
from support import BASE, cli, long, long_rows, snapshot, write_csv

PEOPLE = [
    ["Rater", "Pay", "Consent", "Age", "Native language", "Gender", "Phone", "about_degree"],
    ["anna@example.org", "20 EUR/h", "in writing", 31, "Icelandic", "woman", "5550101", "BA"],
    ["bjorn", "20 EUR/h", "In writing", 44, "icelandic", "man", "5550102", "MA"],
    ["Cleo", "31 EUR/h", "in writing", 59, "Icelandic", "non-binary", "5550103", "PhD"],
    ["stranger", "99 EUR/h", "none", 99, "Danish", "man", "5550104", "BA"],
]


def appendix():
    return Path("analysis/appendix.md").read_text("utf-8")


@pytest.fixture
def rated():
    names = {"r1": "anna@example.org", "r2": "bjorn", "r3": "cleo"}
    cli("import", long([[item, names[rater], label] for item, rater, label in long_rows(BASE)]))


def test_without_a_table_each_question_is_marked_as_a_gap(rated):
    cli("export", "--format", "md")
    assert "3 raters gave 18 ratings" in appendix()
    for words in ("how long", "recruited", "paid", "consented", "ethics board", "as a group"):
        assert any(words in gap.partition("]")[0] for gap in appendix().split("[TODO")[1:]), words
    for line in Path("guidelines/general.md").read_text("utf-8").splitlines():
        assert line in appendix()
    assert "Nothing records that the raters saw this text" in appendix()


def test_the_private_table_is_reported_and_stored_only_as_totals(rated, tmp_path_factory):
    table = write_csv(tmp_path_factory.mktemp("private") / "people.csv", PEOPLE)
    run = cli("export", "--format", "md", "--format", "latex", "--raters", table)
    assert "not reported: phone" in run.err
    for words in (
        "Pay: 20 EUR/h (2 raters); other (1 rater).",
        "writing (all 3 raters)",
        "Age: a mean of 44.7 (3 raters)",
        "Icelandic (all 3 raters)",
        "gender and degree would describe single people",
    ):
        assert words in appendix()
    everything = b"".join(snapshot("analysis").values()) + b"".join(snapshot("projects").values())
    for secret in (b"31 EUR", b"non-binary", b"55501", b"PhD", b"Danish", b"anna@"):
        assert secret not in everything
    table.unlink()
    assert cli("verify").code == 0
    cli("export", "--format", "md")
    assert "20 EUR/h" in appendix()


def test_totals_are_dropped_when_the_raters_change(rated):
    assert (
        "git may publish it"
        in cli("export", "--format", "md", "--raters", write_csv("p.csv", PEOPLE)).err
    )
    cli("import", long([[1, "dora", "OK"]]))
    assert "raters have changed" in cli("export", "--format", "md").err
    assert "EUR" not in appendix()


def test_a_table_that_cannot_be_used_changes_nothing(rated):
    cli("score")
    before = snapshot("projects")
    twice = write_csv("twice.csv", [*PEOPLE, ["anna", *PEOPLE[1][1:]]])
    assert cli("export", "--raters", twice, code=2).refused("second row for anna", "row 6")
    others = write_csv("others.csv", [PEOPLE[0], PEOPLE[-1]])
    assert cli("export", "--raters", others, code=2).refused("anna, bjorn, cleo")
    assert snapshot("projects") == before


def test_export_ends_with_the_three_files_that_matter_and_cites_the_study_in_full(rated):
    *_, report, table, methods = cli("export").out.splitlines()
    assert [line.partition(":")[0].strip() for line in (report, table, methods)] == [
        "analysis/report.html",
        "analysis/tables/proportions.tex",
        "analysis/methods.tex",
    ]
    bibliography = Path("analysis/references.bib").read_text("utf-8")
    for fact in (
        "Nowenstein, Iris and",
        "Fifteenth",
        "4702--4715",
        "ELRA",
        "10.63317/5nxcp3zw7vdz",
    ):
        assert fact in bibliography


def test_a_missing_age_is_left_out_of_the_mean(rated):
    cli("import", long([[1, "dora", "OK"]]))
    table = write_csv("p.csv", [*PEOPLE, ["dora", "", "", "n/a", "", "", "", ""]])
    cli("export", "--format", "md", "--raters", table)
    assert "Age: a mean of 44.7 (3 raters); not known (1 rater)." in appendix()
