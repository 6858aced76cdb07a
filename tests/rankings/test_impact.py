import csv
import json
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import kendalltau
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from support import cli, long, program, quiz, read_jsonl, sampled_ids, write_csv, write_jsonl

from qa_audit.model.outcomes.impact import ModelScores
from qa_audit.stats.models.impact import impact_of
from qa_audit.stats.models.pairs import holm_adjust, paired_p_values

QUICK = ("--resamples", "200", "--json")


def values(run, key="all"):
    return {model["model"]: model[key]["value"] for model in run.json["models"]}


def assert_mmlu_redux(found):
    first, second, third, *rest = found["models"]
    assert (first["all"]["value"], first["valid"]["value"]) == pytest.approx(
        (0.8647, 0.8865), abs=5e-5
    )
    assert [(m["rank_all"], m["rank_valid"]) for m in (second, third)] == [(2, 3), (3, 2)]
    assert [m["rank_valid"] for m in rest] == list(range(4, 15))
    assert found["kendall_tau"] == pytest.approx(0.978022, abs=1e-6)
    assert (found["items"], found["valid_items"]) == (5700, 5330)
    assert (found["too_small"], found["exceeds_chance"]) == (False, False)


def test_mmlu_redux_as_it_is(data):
    found = cli("impact", data / "model-results" / "mmlu_redux_helm_all.csv", "--json").json
    assert_mmlu_redux(found)
    every = found["models"][0]["all"]
    assert every["high"] - every["low"] == pytest.approx(
        2 * 1.96 * (0.8647 * 0.1353 / 5700) ** 0.5, rel=0.05
    )
    assert not list(Path().iterdir())


def test_mmlu_redux_joined_by_content_with_its_repeated_questions(data):
    with (data / "model-results" / "mmlu_redux_helm_all.csv").open(encoding="utf-8") as file:
        _, *rows = table = list(csv.reader(file))
    ratings = [[n, *row[:2], "OK" if row[3] == "ok" else "IC"] for n, row in enumerate(rows)]
    write_csv("ratings.csv", [["item", "question", "choices", "rater_1"], *ratings])
    write_csv("said.csv", [row[:3] + row[4:18] for row in table])
    found = cli("impact", "said.csv", "--ratings", "ratings.csv", *QUICK).json
    assert_mmlu_redux(found)
    assert found["join"]["by"] == "content"


def test_the_real_harness_log_joins_by_content_whatever_its_doc_ids(data):
    (log,) = (data / "model-results").glob("samples_*")
    docs = [row["doc"] for row in read_jsonl(log)][::-1]
    cli("sample", write_jsonl("math.jsonl", docs), "--all")
    ids = [item["item_id"] for item in read_jsonl("samples/math/items.jsonl")]
    cli(
        "import",
        long([[i, "r", "IC" if n < 3 else "OK"] for n, i in enumerate(ids)]),
        "--name",
        "math",
    )
    found = cli("impact", log, *log.parent.glob("results_*"), *QUICK).json
    assert found["models"][0]["model"].startswith("RylanSchaeffer/mem_Qwen3")
    assert (found["measure"], found["valid_items"], found["join"]["by"]) == (
        "exact_match",
        7,
        "content",
    )
    assert "too small to tell" in found["conclusion"]
    assert 0 < cli("impact", log, "--metric", "chrf", *QUICK).json["models"][0]["all"]["value"] < 5


def test_the_real_inspect_log(data):
    log = data / "model-results" / "data_arc_qwen.json"
    run = cli(
        "impact", log, "--ratings", long([[1, "r", "OK"], [2, "r", "IC"], [3, "r", "OK"]]), *QUICK
    )
    assert (values(run), values(run, "valid")) == (
        {"ollama/qwen2.5:0.5b": 1 / 3},
        {"ollama/qwen2.5:0.5b": 0.5},
    )
    assert "by their ids" in run.err


@pytest.fixture
def audited():
    """60 of 200 items. Rows that divide by 4 are IC, and the next ones F. Returns the rows."""
    cli("sample", quiz(200), "--n", "60")
    items = read_jsonl("samples/quiz/items.jsonl")
    cli(
        "import",
        long([[i["item_id"], "r", ["IC", "F", "OK", "OK"][i["row"] % 4]] for i in items]),
        "--name",
        "quiz",
    )
    return [item["row"] for item in items]


def doc(n):
    return {"question": f"What is {n} + 1?", "choices": [str(n + k) for k in (1, 2, 3)]}


def harness(path, right, rows=range(200), **more):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    lines = [
        {
            "doc_id": at,
            "doc": doc(n),
            "filter": "none",
            "metrics": ["acc", *more],
            "acc": float(right(n)),
            **more,
        }
        for at, n in enumerate(rows)
    ]
    return write_jsonl(path, lines)


def inspect(path, model, marks):
    samples = [
        {"id": n + 1, "epoch": epoch, "scores": {"choice": {"value": mark}},
         "input": [{"role": "user", "content": f"Answer this. What is {n} + 1? Be brief."}]}
        for n in range(200)
        for epoch, mark in enumerate(marks(n), 1)
    ]  # fmt: skip
    Path(path).write_text(json.dumps({"version": 2, "eval": {"model": model}, "samples": samples}))
    return path


def test_logs_of_both_kinds_in_any_order_meet_on_the_items(audited):
    shuffled = random.Random(0).sample(range(200), 200)
    harness("logs/solid/samples_quiz.jsonl", lambda n: n % 4 > 0, shuffled)
    inspect("logs/mixed.json", "mixed", lambda n: ("C", "P") if n % 4 > 1 else ("I", "N"))
    run = cli("impact", "logs", *QUICK)
    assert values(run, "valid") == {"solid": 1, "mixed": 0.75}
    assert values(run)["solid"] == pytest.approx(np.mean([n % 4 > 0 for n in audited]))
    assert ([m["whole"] for m in run.json["models"]], run.json["whole_items"]) == (
        [0.75, 0.375],
        200,
    )
    assert values(cli("impact", "logs", "--keep", "F", *QUICK), "flawed") == {
        "solid": 0,
        "mixed": 0,
    }


@pytest.mark.usefixtures("audited")
def test_a_choice_that_would_change_the_numbers_is_asked_for():
    log = harness("samples_quiz.jsonl", bool, acc_norm=0.0)
    assert cli("impact", log, code=2).refused("acc, acc_norm", "--score")
    assert values(cli("impact", f"named={log}", "--score", "acc_norm", *QUICK)) == {"named": 0}
    rows = read_jsonl(harness(log, bool))
    write_jsonl(log, rows + [row | {"filter": "strict", "acc": 0.25} for row in rows])
    assert cli("impact", log, code=2).refused("none, strict", "--filter")
    assert values(cli("impact", log, "--filter", "strict", *QUICK)) == {"samples_quiz": 0.25}
    write_csv("wide.csv", [["row", "a", "b"], *([n, n % 3, 1] for n in range(200))])
    assert cli("impact", "wide.csv", code=2).refused("scores or predicted answers", "--metric")
    inspect("a.json", "m", lambda _: "C"), inspect("b.json", "m", lambda _: "I")
    assert cli("impact", "a.json", "b.json", code=2).refused("NAME=FILE")


def test_a_doubtful_join_is_refused_and_a_small_gap_is_reported(audited):
    def table(question=lambda n: f"What is {n} + 1?", rows=range(200)):
        return write_csv(
            "r.csv", [["id", "question", "m"], *([f"q{n}", question(n), n % 2] for n in rows)]
        )

    assert cli("impact", table(lambda n: f"Which city is number {n}?"), code=2).refused(
        "doubtful", "0 of the audit's 60"
    )
    half = table(rows=[n for n in range(200) if n not in audited[:30]])
    assert cli("impact", half, code=2).refused("doubtful", "--partial")
    assert cli("impact", half, "--partial", *QUICK).json["items"] == 30
    run = cli("impact", table(rows=[n for n in range(200) if n not in audited[:2]]), *QUICK)
    assert (len(run.json["join"]["unmatched"]), "2 audited items with no result" in run.err) == (
        2,
        True,
    )
    rows = read_jsonl(harness("samples_quiz.jsonl", bool))
    rows[audited[0]]["doc"]["choices"] = ["yes", "no", "perhaps"]
    assert (
        "1 item found with other options"
        in cli("impact", write_jsonl("samples_quiz.jsonl", rows)).err
    )


@pytest.mark.parametrize(
    ("column", "key"), [("id", "q{}"), ("item", "q{}"), ("row", "{}"), ("item", "{}")]
)
def test_without_content_equal_ids_join_with_a_notice(audited, column, key):
    rows = [
        [key.format(n), model, int(n % 4 >= least)]
        for n in range(200)
        for model, least in (("a", 2), ("b", 3))
    ]
    run = cli("impact", write_csv("long.csv", [[column, "model", "score"], *rows]), *QUICK)
    assert (values(run, "valid")["a"], values(run, "flawed")["a"], "by their ids" in run.err) == (
        1,
        0,
        True,
    )


@pytest.mark.usefixtures("audited")
def test_numbers_from_one_are_not_taken_for_rows():
    assert cli(
        "impact", write_csv("r.csv", [["item", "m"], *([n + 1, 1] for n in range(200))]), code=2
    ).refused("doubtful")


@pytest.mark.usefixtures("audited")
def test_predictions_are_marked_against_the_sample_in_each_models_own_style():
    rows = ([f"q{n}", "a" if n % 4 else "2", n + 1, "(B)"] for n in range(200))
    run = cli(
        "impact",
        write_csv("said.csv", [["id", "letters", "texts", "wrong"], *rows]),
        "--metric",
        "accuracy",
        *QUICK,
    )
    assert (values(run, "valid"), run.json["whole_items"]) == (
        {"letters": 1, "texts": 1, "wrong": 0},
        60,
    )
    assert "name no option" in run.err


def test_a_bad_or_missing_score_is_never_a_zero():
    def run(cell, code=0):
        rows = [[n, 1, cell if n == 3 else 1, "OK"] for n in range(20)]
        return cli(
            "impact", write_csv("r.csv", [["item", "a", "b", "verdict"], *rows]), *QUICK, code=code
        )

    assert run("1o", code=2).refused("row 5", "column b", "'1o'")
    assert (values(run("")), run("NA").json["items"], "b lacks 1" in run("").err) == (
        {"a": 1, "b": 1},
        19,
        True,
    )
    write_csv(
        "r.csv", [["item", "model", "score", "verdict"], [1, "a", 1, "OK"], [1, "a", 0, "OK"]]
    )
    assert cli("impact", "r.csv", code=2).refused("another result for a")
    write_csv("r.csv", [["item", "a", "verdict"], [1, 1, "OK"], [2, 0, "OKK"]])
    assert cli("impact", "r.csv", code=2).refused("OKK", "--map")


def test_unresolved_items_are_counted_and_are_not_called_flawed():
    long([[1, "x", "OK"], [1, "y", "IC"], [2, "x", "OK"], [3, "x", "IC"], [4, "x", "F"]])
    write_csv("r.csv", [["item", "m"], [1, 1], [2, 0], [3, 0], [4, 1]])
    strict = cli("impact", "r.csv", "--ratings", "ratings.csv", *QUICK).json
    assert [strict[f"{kind}_items"] for kind in ("valid", "flawed", "unresolved")] == [1, 2, 1]
    assert values(
        cli("impact", "r.csv", "--ratings", "ratings.csv", "--keep", "F", *QUICK), "valid"
    ) == {"m": 2 / 3}


@pytest.mark.parametrize(
    ("average", "every", "valid"),
    [("pooled", 0.6, 0.75), ("size", 0.6, 0.8), ("equal", 0.375, 0.5)],
)
def test_languages_are_averaged_with_their_full_sizes(average, every, valid):
    rows = [[n, "is", int(n > 9), "OK" if n > 9 else "IC"] for n in range(40)] + [
        [n, "fo", 0, "OK"] for n in range(10)
    ]
    write_csv("r.csv", [["item", "lang", "m", "verdict"], *rows])
    run = cli("impact", "r.csv", "--average", average, *QUICK)
    assert (values(run)["m"], values(run, "valid")["m"]) == pytest.approx((every, valid))


def compared(table, flawed, seed=0):
    counts = {f"{n:04}": [[float(x), 1.0] for x in row] for n, row in enumerate(table)}
    names = [f"m{n}" for n in range(len(table[0]))]
    scores = ModelScores(
        "score",
        "score",
        "pooled",
        names,
        [0] * len(names),
        len(table),
        counts,
        {},
        {},
        [],
        200,
        seed,
    )
    return impact_of(
        "b",
        scores,
        {key: "IC" if bad else "OK" for key, bad in zip(counts, flawed, strict=True)},
        ("IC", "OK"),
    )


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.integers(2, 6), st.integers(8, 60))
def test_tau_and_the_tests_equal_scipys_and_statsmodels(seed, models, items):
    lot = np.random.RandomState(seed)
    table, flawed = lot.rand(items, models) < lot.rand(models), np.arange(items) % 4 == 0
    tau = kendalltau(table.sum(axis=0), table[~flawed].sum(axis=0)).statistic
    assert compared(table, flawed).kendall_tau == (None if np.isnan(tau) else pytest.approx(tau))
    (ours,) = paired_p_values(table / items, np.ones((1, items), bool))
    for p, (a, b) in zip(ours, zip(*np.triu_indices(models, 1), strict=True), strict=True):
        only_a, only_b = (table[:, a] > table[:, b]).sum(), (table[:, a] < table[:, b]).sum()
        assert p == pytest.approx(
            mcnemar([[0, only_a], [only_b, 0]], False, False).pvalue if only_a + only_b else 1
        )
    significant, adjusted, *_ = multipletests(ours, method="holm")
    (ours_adjusted,) = holm_adjust(ours[None])
    assert list(ours_adjusted) == list(adjusted)
    assert list(ours_adjusted < 0.05) == list(significant)


def test_flaws_that_favour_a_model_exceed_chance_and_random_ones_do_not():
    lot = np.random.RandomState(0)
    table, flawed = lot.rand(1500, 4) < [0.8, 0.7, 0.6, 0.4], np.arange(1500) < 300
    assert compared(table, flawed).exceeds_chance is False
    table[flawed] = [0, 1, 1, 0]
    found = compared(table, flawed)
    assert (found.exceeds_chance, found.too_small) == (True, False)
    assert "first place goes from m1 to m0" in found.conclusion + found.explanation


@pytest.mark.usefixtures("audited")
def test_export_has_the_table_the_figure_and_the_section_and_follows_later_labels():
    names = ["R&D_50% <b>", "=1+1", "模型"]
    write_csv(
        "r.csv",
        [["row", *names], *([n, n % 2, int(n % 4 > 1), int(n % 4 == 0)] for n in range(200))],
    )
    found = cli("impact", "r.csv", *QUICK).json
    files = cli("export", "--json").json["files"]
    assert {"tables/impact.tex", "tables/impact.csv", "figures/impact-quiz.pdf"} <= set(files)
    stored = json.loads(Path("analysis/results.json").read_text("utf-8"))["benchmarks"][0]["impact"]
    assert stored == {key: value for key, value in found.items() if key not in ("join", "stored")}
    page = Path("analysis/report.html").read_text("utf-8")
    assert ("to the ranking of models" in page, "R&amp;D_50% &lt;b&gt;" in page) == (True, True)
    assert "'=1+1" in Path("analysis/tables/impact.csv").read_text("utf-8")
    table = Path("analysis/tables/impact.tex").read_text("utf-8").replace("模型", "m")
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}",
        "utf-8",
    )
    subprocess.run(
        [program("pdflatex"), "-halt-on-error", "paper.tex"], check=True, capture_output=True
    )
    cli("verify")
    valid = next(e["item"] for e in read_jsonl("projects/quiz/ratings.jsonl") if e["label"] == "OK")
    cli("import", long([[valid, "r", "IC"]]), "--name", "quiz")
    assert cli("score", "--json").benchmark["impact"]["valid_items"] == found["valid_items"] - 1


@pytest.mark.usefixtures("audited")
def test_a_field_that_differs_on_every_item_is_another_benchmark():
    rows = read_jsonl(harness("samples_quiz.jsonl", bool))
    write_jsonl(
        "samples_quiz.jsonl",
        [row | {"doc": row["doc"] | {"choices": ["já", "nei"]}} for row in rows],
    )
    assert cli("impact", "samples_quiz.jsonl", code=2).refused("60 items found with other options")


@pytest.mark.parametrize("language", ["ja", "tr"])
def test_translations_are_scored_by_chrf_against_their_own_language_only(language):
    def pairs(language):
        target = {"ja": "これは{}番目の長い日本語の文です。", "tr": "Bu {}. uzun cümledir."}[
            language
        ]
        return [[f"This is sentence number {n}.", target.format(n)] for n in range(20)]

    cli("sample", write_csv("mt.csv", [["source", "target"], *pairs("ja")]), "--all")
    cli("import", long([[item, "r", "OK"] for item in sampled_ids("mt")]), "--name", "mt")
    write_csv(
        "said.csv",
        [["source", "reference", "m"], *([*pair, pair[1][:-1]] for pair in pairs(language))],
    )
    run = cli("impact", "said.csv", *QUICK, code=2 if language == "tr" else 0)
    assert (
        run.refused("doubtful")
        if language == "tr"
        else (run.json["scoring"], values(run)["m"] > 90) == ("chrf", True)
    )


def test_numbers_that_follow_the_right_answers_are_not_taken_for_scores():
    rows = [{"id": f"x{n}", "sentence": f"Setning {n}.", "acceptable": n % 2} for n in range(60)]
    cli("sample", write_jsonl("b.jsonl", rows), "--all")
    cli("import", long([[item, "r", "OK"] for item in sampled_ids("b")]), "--name", "b")
    write_csv("r.csv", [["id", "m"], *([f"x{n}", n % 2] for n in range(60))])
    assert cli("impact", "r.csv", code=2).refused("may be predictions")
    assert values(cli("impact", "r.csv", "--metric", "accuracy", *QUICK)) == {"m": 1}
    write_csv("r.csv", [["id", "m"], *([f"x{n}", int(n % 5 > 0)] for n in range(60))])
    assert values(cli("impact", "r.csv", *QUICK)) == {"m": 0.8}


@pytest.mark.parametrize(
    ("header", "right", "wrong", "flags"),
    [
        ("answer,m", "{letter},({lower})", "{letter},E.", []),
        ("answer,m", "{index},{index}.0", "{index},9", ["--metric", "accuracy"]),
        ("answer,m", "{letter},{index}", "{letter},", ["--metric", "accuracy"]),
        ("question,answer,A", "What is it?,{letter},1", "What is it?,{letter},0", []),
        ("m", "100%", "0%", []),
        ("m", "correct", "Incorrect", []),
        ("run_id,llm,acc", "r{index},m,yes", "r,m,no", []),
    ],
)
def test_ordinary_spellings_of_results_give_the_same_score(header, right, wrong, flags):
    def row(n):
        letter = "ABCD"[n % 4]
        cells = (right if n < 16 else wrong).format(
            letter=letter, lower=letter.lower(), index=n % 4
        )
        return [n, "OK", *cells.split(",")]

    write_csv("r.csv", [["item", "verdict", *header.split(",")], *map(row, range(20))])
    assert list(values(cli("impact", "r.csv", *flags, *QUICK)).values()) == [0.8]


def test_results_that_could_mislead_are_refused(audited):
    def table(header, row, code=2):
        return cli(
            "impact",
            write_csv("r.csv", [header, *(r for n in range(200) for r in row(n))]),
            code=code,
        )

    assert table(["row", "model", "latency"], lambda n: [[n, "a", 0.3]]).refused("--score")
    assert table(
        ["row", "model", "score"], lambda n: [[n, "a", n % 2], [n, "b", n % 2 * 100]]
    ).refused("one scale")
    assert table(["row", "m"], lambda n: [[n + 1, 1]]).refused("count from 0")
    assert table(["row", "a", "b"], lambda n: [[n, 1, n % 4 or "ERROR"]]).refused()
    table(["item", "m"], lambda n: [[n, 1]] * (n in audited), code=0)


@pytest.mark.usefixtures("audited")
def test_one_models_tasks_and_one_file_for_each_model():
    (
        harness("one/samples_quiz.jsonl", lambda _: 1),
        harness("one/samples_other.jsonl", lambda _: 0, range(900, 950)),
    )
    Path("one/logs.json").write_text("{}")
    run = cli("impact", "one", *QUICK)
    assert (values(run), "tasks were left out: other" in run.err) == ({"one": 1}, True)
    files = [
        write_csv(f"{name}.csv", [["doc_id", "acc"], *([n, score] for n in range(200))])
        for name, score in (("a", 1), ("b", 0))
    ]
    assert values(cli("impact", *files, *QUICK)) == {"a": 1, "b": 0}
    Path("said.json").write_text(json.dumps({f"q{n}": "A" for n in range(200)}))
    assert values(cli("impact", "said.json", *QUICK)) == {"said": 1}
