"""Parts, totals, comparisons, pilots and common flaws, from `score` to `export` and `verify`."""

import csv
import shlex
from pathlib import Path

import krippendorff
import numpy as np
import pytest
from support import cli, edit_config, read_jsonl, write_csv, write_jsonl
from support.languages import fill_in, rate, version


def table(name):
    with Path(f"analysis/tables/{name}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def german(number, _rater):
    return "IC" if number < 10 else "OK"


def arabic(number, rater):
    if number < 4:
        return ("IC", "F")[rater]
    return "F" if number >= 24 else "OK"


@pytest.fixture
def audited():
    sources = version("de"), version("ar"), "--original", version("en")
    cli("sample", *sources, "--parallel", "id", "--all", "--title", "Quiz")
    rate("quiz_de", german)
    rate("quiz_ar", arabic)


def test_parts_and_the_overall_row(audited):
    results = cli("score", "--by", "subject", "--overall", "--json").json
    first = results["benchmarks"][0]
    assert first["language"] == "de"
    assert [(p["field"], p["value"], p["items"], p["small"]) for p in first["by"]] == [
        ("subject", "a", 20, True),
        ("subject", "b", 20, True),
    ]
    assert first["by"][0]["proportions"]["IC"]["value"] == 0.25
    assert first["by"][0]["alpha"]["value"] == 1
    assert results["overall"]["proportions"]["OK"]["value"] == pytest.approx((0.75 + 0.5) / 2)
    assert results["overall"]["alpha"]["highest"] == 1
    cli("export", "--format", "csv", "--format", "latex")
    assert [row["benchmark"] for row in table("proportions")] == ["quiz_de", "quiz_ar", "Overall"]
    assert len(table("parts")) == 4
    assert "Quiz (ar) & " in Path("analysis/tables/parts.tex").read_text("utf-8")
    cli("verify")
    cli("score")
    cli("export", "--format", "csv", "--format", "latex")
    assert not Path("analysis/tables/parts.csv").exists()
    cli("verify")


def test_a_part_uses_the_weights_of_the_strata():
    rows = [{"id": f"q{n}", "text": f"T{n}", "kind": n < 100, "all": 1} for n in range(400)]
    cli("sample", write_jsonl("b.jsonl", rows), "--stratify", "kind", "--n", 40)
    sampled = [item["row"] for item in read_jsonl("samples/b/items.jsonl")]
    # Only two items of the larger stratum are rated, so the plain share of IC would be 10 of 12.
    rated = [row for row in sampled if row >= 100][:2]
    rate("b", lambda n, _: "IC" if n < 100 else "OK" if n in rated else None)
    (part,) = cli("score", "--by", "all", "--json").benchmark["by"]
    assert part["proportions"]["IC"]["value"] == pytest.approx(0.25)


def test_a_file_is_broken_down_only_by_a_column_that_describes_its_items():
    rows = [[n, f"r{r}", "OK" if n > 2 else "F", n % 2, r] for n in range(8) for r in (1, 2)]
    write_csv("r.csv", [["item", "rater", "label", "topic", "round"], *rows])
    parts = cli("score", "r.csv", "--by", "topic", "--json").benchmark["by"]
    assert [part["proportions"]["F"]["value"] for part in parts] == [0.5, 0.25]
    assert cli("score", "r.csv", "--by", "round", code=2).refused("differs between the rows")
    assert cli("score", "r.csv", "--by", "genre", code=2).refused("No rated item", "topic")


def test_parallel_benchmarks_are_compared_item_by_item_and_exported(audited):
    result = cli("compare", "quiz_de", "quiz_ar", "--json").json
    assert (result["first"], result["second"], result["paired"]) == ("quiz_de", "quiz_ar", True)
    assert result["differences"]["OK"]["value"] == pytest.approx(-0.25)
    assert result["differences"]["F"]["p_value"] < 0.001
    assert "The raters differ" in result["note"]
    cli("compare", "quiz_ar", "quiz_de")
    cli("score")
    cli("export", "--format", "csv")
    assert [(row["first"], row["label"]) for row in table("comparisons")] == [
        ("quiz_ar", label) for label in ("IC", "F", "OK")
    ]
    cli("verify")
    path = Path("analysis/tables/comparisons.csv")
    path.write_text(path.read_text("utf-8").replace(",0.25,", ",0.35,"), "utf-8")
    assert "comparisons.csv" in cli("verify", code=1).out


def test_the_advice_of_status_keeps_the_parts_and_the_comparisons(audited):
    cli("score", "--by", "subject", "--overall")
    cli("compare", "quiz_de", "quiz_ar")
    assert cli("status", "--json").json["next"] == "qa-audit review"
    rate("quiz_de", lambda *_: "OK")
    assert cli("status", "--json").json["next"] == "qa-audit score --by subject --overall"


def test_the_advice_after_a_parallel_pilot_draws_the_same_design():
    sources = version("de"), version("ar"), "--original", version("en")
    cli("sample", *sources, "--parallel", "id", "--pilot", "--n", 3)
    for name in ("quiz_de-pilot", "quiz_ar-pilot"):
        rate(name, german)
    cli("score")
    command = shlex.split(cli("status", "--json").json["next"])[1:]
    drawn = cli(*command, "--json").json["benchmarks"]
    assert [(b["name"], b["language"], b["parallel_set"]) for b in drawn] == [
        ("quiz_de", "de", "quiz"),
        ("quiz_ar", "ar", "quiz"),
    ]
    assert Path("samples/quiz_ar/originals.jsonl").exists()


def test_a_file_with_a_team_for_each_language_is_not_pooled_by_id():
    rows = [[n, tag, f"{tag}{r}", "OK"] for n in range(9) for tag in ("de", "ja") for r in (1, 2)]
    write_csv("both.csv", [["id", "language", "rater", "label"], *rows])
    assert cli("score", "both.csv", code=2).refused("--item id --item language")


def test_only_the_items_that_both_have_rated_are_paired():
    cli("sample", version("de"), version("ar"), "--parallel", "id", "--all")
    rate("quiz_de", german)
    rate("quiz_ar", lambda n, _: "OK" if n < 20 else None)
    result = cli("compare", "quiz_de", "quiz_ar", "--json").json
    assert (result["items"], result["differences"]["OK"]["value"]) == ([20, 20], pytest.approx(0.5))
    assert "leaves out 20 items" in result["note"]


def test_the_studys_arc_and_arc_challenge_are_independent(study):
    cli("import", study / "annotated.xlsx")
    names = [row["name"] for row in cli("score", "--ci", "analytic", "--json").json["benchmarks"]]
    challenge, arc = sorted((name for name in names if "arc" in name.lower()), key=len)[::-1]
    result = cli("compare", arc, challenge, "--json").json
    ok = result["differences"]["OK"]
    assert not result["paired"] and result["same_raters"]
    assert ok["value"] == pytest.approx(0.351190, abs=1e-6)
    assert (ok["low"], ok["high"]) == pytest.approx((0.253, 0.450), abs=0.005)


def test_the_items_that_are_flawed_in_every_language_are_named(audited):
    (parallel_set,) = cli("score", "--json").json["parallel"]
    assert [flaw["key"] for flaw in parallel_set["flawed_everywhere"]] == ["q0", "q1", "q2", "q3"]
    assert parallel_set["expected_by_chance"] == pytest.approx(40 * 0.25 * 0.5)
    assert "4 of 40 items are flawed in both" in " ".join(cli("score").out.split())
    cli("export")
    assert "en quiz 3?" in Path("analysis/report.html").read_text("utf-8")
    assert [(row["language"], row["Quiz"]) for row in table("languages")] == [
        ("ar", "0.5"),
        ("de", "0.75"),
    ]
    assert "figures/languages.pdf" in cli("verify", "--json").json["files"]


def test_one_name_in_the_files_of_two_languages_is_two_people(audited):
    raters = cli("export", "--format", "csv", "--json").json["raters"]
    assert sorted(raters) == ["rater_1 (ar)", "rater_1 (de)", "rater_2 (ar)", "rater_2 (de)"]
    assert len({row["rater"] for row in table("raters")}) == 4


def test_someone_who_is_in_two_teams_stays_one_person():
    cli("sample", version("de"), version("ar"), "--parallel", "id", "--all")
    for name, other in (("quiz_de", "d"), ("quiz_ar", "a")):
        cli("push", name, "--sheets", "--team", "both", "--team", other)
        rate(name, german, raters=("both", other))
    assert sorted(cli("export", "--format", "csv", "--json").json["raters"]) == ["a", "both", "d"]


def test_agreement_on_error_types_counts_only_ratings_that_name_one():
    cli("sample", version("de"), "--all")
    named = np.random.RandomState(1).choice(["grammar", "spelling", ""], (40, 3), p=[0.5, 0.3, 0.2])
    rate("quiz_de", lambda n, rater: f"F:{named[n, rater]}", raters="abc")
    by_code = {row["code"]: row for row in cli("score", "--json").benchmark["error_agreement"]}
    values = np.where(named == "", np.nan, named == "grammar").T
    alpha = by_code["grammar"]["alpha"]
    assert alpha["value"] == pytest.approx(
        krippendorff.alpha(values, level_of_measurement="nominal")
    )
    assert alpha["low"] < alpha["value"] < alpha["high"]
    assert by_code["grammar"]["items"] == ((named != "").sum(axis=1) > 1).sum()
    # Everyone named the same group, so there is no variation in that.
    assert by_code[None]["alpha"]["value"] is None


def test_a_pilot_is_scored_but_stays_out_of_every_export():
    cli("sample", version("de"), "--pilot", "--n", 5)
    rate("quiz_de-pilot", lambda *_: "IC")
    results = cli("score", "--json").json
    assert (results["benchmarks"], results["pilots"][0]["counts"]["IC"]) == ([], 10)
    assert "quiz_de-pilot" in cli("score").out
    assert "de quiz" in Path(".qa-audit/pilots/quiz_de-pilot.html").read_text("utf-8")
    assert cli("export", code=2).refused("pilots stay out")
    assert (
        cli("status", "--json").json["next"]
        == "qa-audit sample quiz_de.jsonl --exclude quiz_de-pilot"
    )

    cli("sample", "quiz_de.jsonl", "--exclude", "quiz_de-pilot", "--n", 20)
    rate("quiz_de", lambda *_: "OK")
    assert cli("score", "--overall", "--json").json["overall"]["proportions"]["OK"]["value"] == 1
    cli("compare", "quiz_de-pilot", "quiz_de")
    cli("card")
    for name in cli("export", "--json").json["files"]:
        assert b"quiz_de-pilot" not in Path("analysis", name).read_bytes(), name
    methods = Path("analysis/methods.md").read_text("utf-8")
    assert "We audited 1 benchmark." in methods and "a pilot on 5 items" in methods
    assert cli("card", "quiz_de-pilot", code=2).refused("stays out")
    cli("verify")


def test_each_version_of_the_guidelines_is_kept_and_pooling_is_said():
    cli("sample", version("de"), "--n", 10)
    first = cli("push", "--sheets", "--annotator", "a", "--annotator", "b", "--json").json["sheets"]
    cli("import", fill_in(first[0]["path"], ["OK"] * 4))
    assert "pool" not in cli("score").out
    general = Path("guidelines/general.md")
    general.write_text(general.read_text("utf-8") + "\nA new rule.\n", "utf-8")
    second = cli("push", "--sheets", "--json").json["sheets"]
    cli("import", fill_in(second[0]["path"], ["OK"] * 6))
    # The other rater goes on in the workbook with the old guidelines.
    cli("import", fill_in(first[1]["path"], ["OK"] * 10))
    versions = cli("score", "--json").benchmark["guidelines"]
    assert [each["ratings"] for each in versions] == [14, 6]
    texts = [
        Path(f"projects/quiz_de/guidelines/{v['sha256'][:12]}.md").read_text() for v in versions
    ]
    assert ["A new rule." in text for text in texts] == [False, True]
    assert "pool ratings that followed 2 versions" in cli("score").out
    cli("export", "--format", "markdown")
    assert "2 versions of the guidelines" in Path("analysis/methods.md").read_text("utf-8")


@pytest.mark.server
def test_labels_on_a_server_count_under_the_guidelines_that_they_were_given_under(studio):
    cli("sample", version("de"), "--n", 5)
    (project,) = cli("push", "--annotator", "versions@example.org", "--json").json["projects"]
    person = studio.person("versions@example.org")
    for number in range(5):
        if number == 2:
            Path("guidelines/general.md").write_text("IC, F or OK.")
            cli("push")
        person.label(person.next_task(project["project_id"]), "OK")
    cli("pull")
    assert [v["ratings"] for v in cli("score", "--json").benchmark["guidelines"]] == [2, 3]


def test_a_new_title_makes_the_tables_out_of_date_and_leaves_the_signature(audited):
    signature = cli("export", "--format", "latex", "--json").json["signature"]
    edit_config('title = "Quiz"', 'title = "Exam"')
    assert "tables/agreement.tex" in cli("verify", code=1).out
    assert cli("score", "--json").json["signature"] == signature
