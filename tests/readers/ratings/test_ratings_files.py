from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import BASE, cells, cli, long, long_rows, snapshot, wide, write_csv

import qa_audit

ALPHA = pytest.approx(0.747378, abs=1e-6)


def alpha(*arguments):
    return cli("score", *arguments, "--resamples", "100", "--json").benchmark["alpha"]["value"]


def test_long_and_wide_agree_and_nothing_is_written():
    files = wide(BASE, "wide.csv"), long(long_rows(BASE), "long.csv")
    before = snapshot()
    first, second = cli("score", *files, "--json").json["benchmarks"]
    assert (first["alpha"], first["proportions"]) == (second["alpha"], second["proportions"])
    assert (first["alpha"]["value"], first["population"], first["raters"]) == (ALPHA, None, 3)
    assert snapshot() == before


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(["IC", "F", "OK", "-"]), min_size=3, max_size=3), min_size=1),
    st.randoms(),
)
def test_any_table_scores_alike_in_long_and_wide_form(rows, random):
    case = "|".join(" ".join(row) for row in [["IC", "F", "OK"], *rows])
    shuffled = random.sample(long_rows(case), len(long_rows(case)))
    run = cli("score", wide(case, "w.csv"), long(shuffled, "l.csv"), "--resamples", "100", "--json")
    first, second = run.json["benchmarks"]
    for key in ("alpha", "proportions", "counts", "items"):
        assert first[key] == second[key]


@pytest.mark.parametrize("gap", ["", "  ", ".", "-", "NA"])
def test_gaps_in_any_spelling(gap):
    rows = [
        [gap if c == "-" else c for c in row]
        for row in cells("IC IC - | - F F | OK - OK | OK OK OK")
    ]
    assert alpha(write_csv("r.csv", [["a", "b", "c"], *rows])) == 1


def test_labels_match_in_any_case_and_a_header_is_optional():
    assert (
        alpha(write_csv("r.csv", [[f" {c.lower()} " for c in row] for row in cells(BASE)])) == ALPHA
    )


def test_a_typo_is_refused_with_its_place():
    wide(BASE.replace("OK OK F", "OK OKK F"))
    assert cli("score", "ratings.csv", code=2).refused(
        "ratings.csv, row 6, column rater_2", "'OKK'"
    )
    rows = long_rows(BASE)
    rows[3][2] = "OKK"
    assert cli("score", long(rows), code=2).refused("row 5, column label", "'OKK'")


def test_a_numbered_rater_with_other_words_is_refused_not_dropped():
    wide("IC IC bad | OK OK good | F F good")
    assert cli("score", "ratings.csv", code=2).refused("rater_3", "'bad'")


def test_columns_that_are_no_raters_are_named():
    header = ["id", "rater_2", "rater_1", "rater_3", "rater_3_lenient", "consensus", "note"]
    write_csv("r.csv", [header, *([7, *row, "OK", row[0], "hm"] for row in cells(BASE))])
    run = cli("score", "r.csv", "--json")
    assert (run.benchmark["alpha"]["value"], run.benchmark["items"]) == (ALPHA, 6)
    assert "left out: id, rater_3_lenient, consensus, note" in run.err


def test_the_latest_answer_counts_and_is_said_to():
    run = cli("score", long([*long_rows(BASE), [1, "r1", "OK"]]), "--json")
    assert run.benchmark["alpha"]["value"] == pytest.approx(0.399603, abs=1e-6)
    assert "latest counts" in run.err


def test_a_constant_item_id_is_refused():
    rows = [[1, rater, label] for _, rater, label in long_rows(BASE)]
    assert cli("score", long(rows), code=2).refused("does not tell items apart", "--item")


def test_the_same_ratings_twice_count_once():
    assert alpha(wide(BASE), wide(BASE, "copy.csv")) == ALPHA
    assert alpha(long(long_rows(BASE) * 2)) == ALPHA


def test_a_benchmark_column_holds_several_benchmarks():
    rows = [[name, *row] for name in ("[red]a", "b") for row in long_rows(BASE)]
    write_csv("r.csv", [["benchmark", "item", "rater", "label"], *rows])
    found = cli("score", "r.csv", "--json").json["benchmarks"]
    assert [(b["name"], b["alpha"]["value"]) for b in found] == [("[red]a", ALPHA), ("b", ALPHA)]
    assert "[red]a" in cli("score", "r.csv").out


def test_counts_and_raters_in_rows():
    scale = ["IC", "F", "OK"]
    assert (
        alpha(write_csv("c.csv", [scale, *([row.count(x) for x in scale] for row in cells(BASE))]))
        == ALPHA
    )
    turned = [[f"rater_{n}", *column] for n, column in enumerate(zip(*cells(BASE), strict=True))]
    for rows in (turned, [row[1:] for row in turned], [["rater", *range(1, 7)], *turned]):
        assert cli("score", write_csv("t.csv", rows), code=2).refused("--layout raters-in-rows")
        assert alpha("t.csv", "--layout", "raters-in-rows") == ALPHA


def test_words_need_an_order_and_numbers_have_one():
    wide(BASE.replace("IC", "bad").replace("OK", "good").replace("F", "so-so"))
    assert cli("score", "ratings.csv", code=2).refused("--labels")
    assert alpha("ratings.csv", "--labels", "bad,so-so,good") == ALPHA
    assert alpha("ratings.csv", "--metric", "nominal") == pytest.approx(0.523364, abs=1e-6)
    assert alpha(wide(BASE.replace("IC", "2").replace("OK", "10").replace("F", "9.0"))) == ALPHA


def test_a_totals_row_is_not_an_item():
    rows = [
        [n, *(str(["IC", "F", "OK"].index(c)) for c in row)] for n, row in enumerate(cells(BASE))
    ]
    assert alpha(write_csv("r.csv", [["item", "a", "b", "c"], *rows, ["Total", 6, 8, 6]])) == ALPHA


@pytest.mark.parametrize("content", ["", "item,rater,label\n", "title\nsome text\n"])
def test_a_file_without_ratings_is_refused(content):
    Path("r.csv").write_text(content)
    assert cli("score", "r.csv", code=2).refused("r.csv", "No column holds ratings")


@pytest.mark.parametrize(
    ("file", "flags", "value", "digits"),
    [
        ("krippendorff_4x12_gwet.csv", "--metric nominal", 0.743, 3),
        ("krippendorff_4x12_gwet.csv", "--metric ordinal", 0.815, 3),
        ("krippendorff_4x12_gwet.csv", "--metric interval", 0.849, 3),
        ("krippendorff_4x12_gwet.csv", "--metric ratio", 0.797, 3),
        ("hayes2007_wide.csv", "", 0.7598, 4),
        ("fleiss1971_diagnoses.csv", "--metric nominal", 0.433410, 6),
        ("gwet_distrib6raters_counts.csv", "--metric nominal --layout counts", 0.4204384, 7),
        (
            "recipes_long.csv",
            "--item recipeid --item condition --rater participant --value overall",
            0.435101,
            6,
        ),
    ],
)
def test_published_alphas(data, file, flags, value, digits):
    assert round(alpha(data / "ratings" / file, *flags.split()), digits) == value


def test_a_benchmarks_own_label_is_not_taken_for_the_verdict():
    rows = [[item, item % 2, rater, label] for item, rater, label in long_rows(BASE)]
    assert alpha(write_csv("r.csv", [["item", "label", "annotator", "verdict"], *rows])) == ALPHA
    write_csv("r.csv", [["item", "label", "annotator", "score"], *([*row[:3], 3] for row in rows)])
    assert cli("score", "r.csv", code=2).refused("label, score", "--value")


def test_a_wrong_item_key_is_refused_even_where_the_labels_are_alike():
    rows = [[part, item, rater, "OK"] for part in "xy" for item in range(9) for rater in "ab"]
    write_csv("r.csv", [["part", "item", "rater", "label"], *rows])
    assert cli("score", "r.csv", code=2).refused("does not tell items apart")


def test_an_item_called_mean_is_no_totals_row():
    words = ["cat", "dog", "owl", "mean", "sum", "total"]
    rows = ([word, *row] for word, row in zip(words, cells(BASE), strict=True))
    assert alpha(write_csv("r.csv", [["word", "a", "b", "c"], *rows])) == ALPHA


def test_a_raters_name_may_vary_in_letter_case():
    rows = [[item, rater.upper() if item % 2 else rater, x] for item, rater, x in long_rows(BASE)]
    assert cli("score", long(rows), "--json").benchmark["raters"] == 3


def named_raters(extra_name, extra, case=BASE):
    rows = ([f"q{n}", *row, extra(row)] for n, row in enumerate(cells(f"{case}|{case}")))
    return write_csv("r.csv", [["item", "x", "y", "z", extra_name], *rows])


NUMBERS = BASE.replace("IC", "1").replace("OK", "3").replace("F", "2")


@pytest.mark.parametrize("name", ["difficulty", "batch", "avg", "label", "agree", "Nr"])
def test_a_column_about_the_items_is_no_rater(name):
    result = cli("score", named_raters(name, lambda row: row[0], NUMBERS), "--json").benchmark
    assert result["raters"] == 3


def test_a_rater_with_other_words_or_numbers_is_asked_about():
    words = {"IC": "wrong", "F": "flawed", "OK": "good"}
    assert cli("score", named_raters("w", lambda row: words[row[0]]), code=2).refused(
        "w may be a rater"
    )
    assert cli("score", named_raters("w", lambda row: int(row[0]) + 4, NUMBERS), code=2).refused(
        "--raters"
    )


def test_rows_of_any_summary_are_left_out():
    rows = [[f"q{n}", *row] for n, row in enumerate(cells(NUMBERS))]
    summaries = [
        ["Average score", 2.2, 2.3, 2],
        ["Median", 2, 3, 2],
        ["Staðalfrávik", 0.9, 0.8, 0.8],
    ]
    assert alpha(write_csv("r.csv", [["item", "a", "b", "c"], *rows, *summaries])) == ALPHA


def test_other_scales_are_not_mistaken_for_the_default():
    result = cli("score", wide("T F | F F | T T | F T"), "--metric", "nominal", "--json").benchmark
    assert result["labels"] == ["F", "T"]
    assert alpha(wide(NUMBERS + "| ? ? ?"), "--map", "?=") == ALPHA
    assert alpha(wide(NUMBERS.replace("1", "no")), "--map", "no=0") == ALPHA


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(
    st.lists(
        st.lists(st.sampled_from(["IC", "F", "OK", ""]), min_size=3, max_size=3),
        min_size=3,
        max_size=6,
    ),
    st.sampled_from([None, "item {}", "item_{}", "q{}", "{}"]),
    st.booleans(),
)
def test_no_row_of_a_small_wide_table_is_taken_for_a_title_or_a_header(rows, key, header):
    table = [[key.format(n), *row] if key else row for n, row in enumerate(rows, 1)]
    names = [["id"] * bool(key) + ["x", "y", "z"]] * header
    try:
        (result,) = qa_audit.score(write_csv("r.csv", names + table), resamples=100).benchmarks
    except qa_audit.InputError as error:
        assert "`" in error.fix
    else:
        assert result.ratings == sum(bool(cell) for row in rows for cell in row)
