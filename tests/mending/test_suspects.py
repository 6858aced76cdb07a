"""Suspects are ranked, drawn more often, hidden from annotators, and weighted in every result."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli, edit_config, long, quiz, write_csv, write_jsonl
from support.mending import correct, items_of, rate

from qa_audit.model.suspects import STRATA
from qa_audit.sampling.suspects import cut_ranking, suspects_draw

SIZES = {"top": 50, "next": 150, "rest": 800}


def signal(size=1000):
    """The first rows are the most suspect."""
    return write_csv("signal.csv", [["row", "score"], *([n, size - n] for n in range(size))])


def stratum(row):
    return "top" if row < 50 else "next" if row < 200 else "rest"


def label(row):
    return "IC" if row % {"top": 2, "next": 5, "rest": 25}[stratum(row)] == 0 else "OK"


def weighted_mean(value_of, benchmark="quiz"):
    rows = [item["row"] for item in items_of(benchmark)]
    drawn = Counter(map(stratum, rows))
    pairs = [(value_of(row), SIZES[stratum(row)] / drawn[stratum(row)]) for row in rows]
    values, weights = zip(*(pair for pair in pairs if pair[0] is not None), strict=True)
    return np.average(values, weights=weights)


@pytest.fixture
def audited():
    cli("sample", quiz(1000), "--suspects", signal(), "--n", 200)
    rate("quiz", label, raters=("r1", "r2"))


def answers(*rows):
    header = ["question", "m1", "m2", "m3"]
    return write_csv(
        "answers.csv", [header, *([f"What is {n} + 1?", *r] for n, r in enumerate(rows))]
    )


def suspects(*arguments):
    found = cli("screen", *arguments, "--json").json["suspects"]
    return [(each["row"], each["score"], each["suggested"]) for each in found]


def test_the_margin_is_the_votes_for_the_commonest_wrong_option_less_those_for_the_key():
    results = answers("AAA", "BCA", "CCC", "BBA", "?B?")
    expected = [(2, 3, "C"), (3, 1, "B"), (4, 1, "B"), (1, 0, None), (0, -3, None)]
    assert suspects(quiz(5), "--results", results) == expected


def test_scores_give_the_share_of_models_that_fail():
    results = answers([1, 1, 1], [0, 0, 1], [0, 0, 0])
    expected = [(2, 1, None), (1, pytest.approx(2 / 3), None), (0, 0, None)]
    assert suspects(quiz(3), "--results", results) == expected


def test_answers_to_shuffled_options_are_counted_for_the_right_option():
    items = [{"question": f"Which {n}?", "choices": ["x", "y", "z"], "answer": "A"} for n in (0, 1)]
    seen = [{"question": i["question"], "choices": ["z", "x", "y"]} for i in items]
    results = [seen[0] | {"m1": "B", "m2": "B"}, seen[1] | {"m1": "A", "m2": "A"}]
    found = suspects(write_jsonl("b.jsonl", items), "--results", write_jsonl("r.jsonl", results))
    assert found == [(1, 2, "C"), (0, -2, None)]


def test_a_log_gives_its_answers_and_not_only_its_scores():
    def line(n, chosen):
        return {
            "doc_id": n,
            "doc": {"question": f"What is {n} + 1?", "choices": [str(n + k) for k in (1, 2, 3)]},
            "target": 0,
            "filtered_resps": [[-1.0 if at == chosen else -5.0, False] for at in range(3)],
            "resps": [],
            "filter": "none",
            "metrics": ["acc"],
            "acc": float(chosen == 0),
        }

    log = write_jsonl(
        "samples_quiz_2025-01-01T00-00-00.jsonl", [line(0, 0), line(1, 2), line(2, 0)]
    )
    assert suspects(quiz(3), "--results", log)[0] == (1, 1, "C")


def test_a_byte_order_mark_inside_a_question_does_not_keep_it_from_its_results():
    questions = ["First\n\ufeffone?", "Second?"]
    items = [{"question": text, "choices": ["x", "y"], "answer": "A"} for text in questions]
    results = write_csv("r.csv", [["question", "m1", "m2"], *([q, "B", "B"] for q in questions)])
    assert len(suspects(write_jsonl("b.jsonl", items), "--results", results)) == 2


def test_a_saved_ranking_draws_the_same_sample():
    results = answers(*["AAA", "BBA", "CCC", "ABC"] * 25)
    cli("screen", quiz(100), "--results", results, "--model", "m*", "--save-suspects", "saved.csv")
    first = cli("sample", "quiz.csv", "--suspects", results, "--json").benchmark["rows"]
    assert cli("sample", "quiz.csv", "--suspects", "saved.csv", "--json").benchmark["rows"] == first


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([[0, 1], [0, 2]], "has a score already"),
        ([[1000, 1]], "Count the items from 0 to 999"),
        ([[1.5, 1]], "is not a row"),
        ([[1, "−1"], [1, "２"]], "has a score already"),
        ([[1, "high"]], "'high' is not a score"),
    ],
)
def test_a_faulty_table_of_scores_is_refused(rows, words):
    table = write_csv("signal.csv", [["row", "score"], *rows])
    assert cli("sample", quiz(1000), "--suspects", table, code=2).refused(words, "signal.csv, row")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--all"], "--all"),
        (["--stratify", "answer"], "--stratify"),
        (["--n", 3], "fewer than two"),
    ],
)
def test_a_design_that_cannot_be_weighted_is_refused(flags, words):
    assert cli("sample", quiz(1000), "--suspects", signal(), *flags, code=2).refused(words)


def test_the_allocation_is_a_setting():
    def drawn(*flags):
        rows = cli("sample", *flags, "--json").benchmark["rows"]
        return [sum(stratum(row) == name for row in rows) for name in STRATA]

    assert drawn(quiz(1000), "--suspects", signal()) == [30, 25, 45]
    edit_config("[benchmarks.quiz]", "[benchmarks.quiz]\nallocation = [10, 20, 70]")
    assert drawn() == [10, 20, 70]
    edit_config("[10, 20, 70]", "[10, 20]")
    assert cli("sample", code=2).refused("three shares above 0")


@pytest.mark.parametrize("first_flags", [[], ["--suspects", "signal.csv"]])
def test_a_top_up_keeps_the_earlier_items(first_flags):
    signal()
    first = cli("sample", quiz(1000), *first_flags, "--json").benchmark["rows"]
    rate("quiz", label)
    run = cli("sample", "quiz.csv", "--suspects", "signal.csv", "--n", 160, "--json").benchmark
    assert (run["change"], run["rows"][:100]) == ("extended", first)
    Path("signal.csv").unlink()
    again = cli("sample", "quiz.csv", "--n", 200, "--json").benchmark
    assert (again["rows"][:160], again["suspects"]["top"]["items"]) == (run["rows"], 50)
    rate("quiz", label)
    share = cli("score", "--json").benchmark["proportions"]["IC"]["value"]
    assert share == pytest.approx(weighted_mean(lambda row: label(row) == "IC"))


def test_a_rated_sample_cannot_lose_or_change_its_ranking(audited):
    other = signal().rename("other.csv")
    assert cli("sample", "quiz", "--suspects", other, code=2).refused("cannot change")
    edit_config('suspects = ["signal.csv"]', "")
    assert cli("sample", code=2).refused("without their weights")


@given(st.integers(0, 2**32 - 1), st.integers(20, 300), st.integers(1, 60), st.integers(0, 60))
def test_a_larger_draw_begins_with_the_smaller_one(seed, size, items, more):
    top, following = cut_ranking(range(size), {row: row % 7 for row in range(size)}, seed)
    strata = ["top" if r in top else "next" if r in following else "rest" for r in range(size)]
    small, large = (suspects_draw(strata, n, seed, (3, 2, 5)) for n in (items, items + more))
    assert large[: len(small)] == small
    assert large == suspects_draw(strata, items + more, seed, (3, 2, 5), kept=small)
    assert len(set(large)) == min(size, items + more)


def test_every_share_is_weighted(audited):
    items = items_of("quiz")
    errors = [
        [i["item_id"], "r1", "IC", "wrong-answer" if i["row"] < 50 else "grammar"] for i in items
    ]
    errors = [line for line, item in zip(errors, items, strict=True) if label(item["row"]) == "IC"]
    table = write_csv("errors.csv", [["item", "rater", "label", "error_types"], *errors])
    cli("import", table, "--name", "quiz")
    run = cli("score", "--by", "answer", "--overall", "--json")
    result = run.benchmark
    expected = pytest.approx(weighted_mean(lambda row: label(row) == "IC"))
    assert result["counts"]["IC"] / result["ratings"] > 0.18
    for shares in (result, result["by"][0], result["by_rater"][0], run.json["overall"]):
        assert shares["proportions"]["IC"]["value"] == expected
    assert result["findings"]["flawed"]["majority"]["value"] == expected
    types = {each["code"]: each["share"] for each in result["findings"]["error_types"]}
    in_top = weighted_mean(lambda row: row < 50 if label(row) == "IC" else None)
    assert types["wrong-answer"] == pytest.approx(in_top)
    assert "describes the raters on this sample" in result["alpha"]["note"]
    assert result["suspects"]["strata"][0]["flawed"]["value"] == 0.5
    assert result["suspects"]["found_at_random"] / 200 == expected
    assert cli("plan", "--json").benchmark["shares"]["IC"] == pytest.approx(
        expected.expected, abs=0.003
    )


def test_the_interval_counts_a_flawed_and_a_sound_item_more_in_each_stratum(audited):
    from statsmodels.stats.proportion import proportion_confint

    result = cli("score", "--json").benchmark
    strata = result["suspects"]["strata"]
    weights = np.array([each["population"] for each in strata]) / 1000
    items = np.array([each["items"] for each in strata])
    smoothed = (items * [each["flawed"]["value"] for each in strata] + 1) / (items + 2)
    variance = weights**2 @ (smoothed * (1 - smoothed) / items)
    size = (weights @ smoothed) * (1 - weights @ smoothed) / variance
    share = result["proportions"]["IC"]
    bounds = proportion_confint(share["value"] * size, size, method="wilson")
    assert (share["low"], share["high"]) == pytest.approx(bounds, abs=0.001)


def test_the_rest_of_a_copy_is_estimated_from_what_is_left_of_each_stratum(audited):
    rows = [item["row"] for item in items_of("quiz")]
    expected = 0
    for name, size in SIZES.items():
        own = [label(row) == "IC" for row in rows if stratum(row) == name]
        expected += (size - len(own)) * np.mean(own)
    result = cli("clean", "quiz", "--json").json
    assert result["likely_flaws"]["IC"]["value"] == pytest.approx(expected)
    assert result["flaws_left"]["value"] == pytest.approx(expected)


def test_impact_is_weighted_and_marks_answers_against_corrected_keys(audited):
    def chosen(row):
        return "B" if label(row) == "IC" else "A"

    results = answers(*([chosen(row), "A", "AB"[row % 3 == 0]] for row in range(1000)))
    flawed = [item["row"] for item in items_of("quiz") if label(item["row"]) == "IC"]
    correct("quiz", *((row, "answer", "B") for row in flawed[1:]), (flawed[0], "question", "New?"))
    run = cli("impact", results, "--resamples", 200, "--json")
    models = {model["model"]: model for model in run.json["models"]}
    assert models["m1"]["all"]["value"] == pytest.approx(weighted_mean(lambda r: chosen(r) == "A"))
    assert models["m1"]["corrected"]["value"] == 1
    assert models["m2"]["all"]["low"] < 0.98, "no resample shows that a heavy item could be wrong"
    old_key = weighted_mean(lambda row: None if row == flawed[0] else chosen(row) == "A")
    assert models["m2"]["corrected"]["value"] == pytest.approx(old_key)
    assert (run.json["rescored_items"], run.json["reworded_items"]) == (len(flawed) - 1, 1)
    assert cli("score", "--json").benchmark["impact"]["models"] == run.json["models"]
    correct("quiz", (flawed[1], "answer", "C"))
    assert "could not be marked again" in cli("card", "--json").json["cards"][0]["markdown"]


def test_the_plan_says_what_the_design_will_find():
    cli("sample", quiz(1000), "--suspects", signal())
    planned = cli("plan", "--shares", "5,1.5,93.5", "--json").benchmark["suspects"]
    assert planned["flaws_at_random"] == pytest.approx(6.5)
    assert 14 < planned["flaws"] < 16
    assert np.dot(list(planned["flawed"].values()), [0.05, 0.15, 0.8]) == pytest.approx(0.065)


@pytest.mark.parametrize(
    ("columns", "flags"),
    [
        (["risk"], []),
        (["band"], ["--stratify", "band"]),
        (["gpt-4o", "prediction"], []),
        (["m1", "m2", "derived"], ["--suspects", "b.jsonl"]),
    ],
)
def test_annotators_see_no_signal_stratum_or_answer_of_a_model(columns, flags):
    item = {"choices": ["x", "y"], "answer": "A", **dict.fromkeys(columns, "B")}
    write_jsonl("b.jsonl", [{"question": f"Which {n}?", **item} for n in range(100)])
    assert cli("sample", "b.jsonl", *flags, "--json").benchmark["view"]["hide"] == columns
    (sheet,) = cli("push", "--sheets", "--annotator", "a", "--json").json["sheets"]
    shown = json.dumps(list(openpyxl.load_workbook(sheet["path"])["b"].values))
    assert "Which" in shown and not any(column in shown for column in columns)


def test_the_hidden_columns_are_not_even_folded_away():
    from qa_audit.model.view import ViewSpec
    from qa_audit.views.html import item_html
    from qa_audit.views.present import present

    layout = ViewSpec(question=("q",), hide=("risk",))
    html = item_html(present({"q": "Why?", "risk": "high", "id": "7"}, layout, {}))
    assert "Other columns" in html and "high" not in html


def test_an_unrated_stratum_is_reported():
    cli("sample", quiz(1000), "--suspects", signal())
    top = [[item["item_id"], "r1", "IC"] for item in items_of("quiz") if item["row"] < 50]
    cli("import", long(top), "--name", "quiz")
    run = cli("score")
    assert "no ratings yet" in run.err and "do not describe the benchmark" in " ".join(
        run.out.split()
    )


def test_exported_ratings_carry_their_weights_and_are_not_scored_silently(audited):
    cli("export", "--format", "csv")
    table = pd.read_csv("analysis/ratings.csv")
    share = np.average(table["label"] == "IC", weights=table["design_weight"])
    assert share == pytest.approx(weighted_mean(lambda row: label(row) == "IC"))
    assert "overstate the benchmark's flaws" in cli("score", "analysis/ratings.csv").err


def test_a_plain_sample_is_warned_against_excluding_suspects():
    cli("sample", quiz(1000), "--suspects", signal(), "--pilot", "--n", 30)
    assert "too few flaws" in cli("sample", "quiz.csv", "--exclude", "quiz-pilot").err
