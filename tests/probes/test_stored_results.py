"""Releases' transparency, and how all results of models reach the exports."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import pearsonr
from support import cli, program, write_csv
from support.endpoint import solver, sums
from support.mending import rate

POINTS = [
    *("training_languages", "multilingual_benchmark", "evaluation_languages"),
    *("contamination_test", "contamination_results"),
]
RELEASES = [
    ["model", "access", *POINTS, "benchmarks"],
    ["R&D_1 <b>", "open", "yes", "yes", "yes", "yes", "no", "MGSM; Belebele"],
    ["beta", "open-weight", "Yes", "TRUE", "0", "no", "no", "mgsm"],
    ["gamma", "closed", "no", "yes", "no", "no", "no", ""],
]
WORDINGS = {"de": "Was ist {n} + 100?", "fi": "Paljonko on nyt {n} + 100?", "is": "{n} + 100?"}


def test_a_release_gets_a_point_for_each_disclosure():
    result = cli("coverage", "--releases", write_csv("r.csv", RELEASES), "--json").json["releases"]
    assert [model["score"] for model in result["models"]] == [4, 2, 1]
    means = {group["name"]: group["mean_score"] for group in result["groups"]}
    assert means == pytest.approx({"open": 3, "closed": 1, "all": 7 / 3})
    assert list(result["groups"][0]["rates"].values()) == [1, 1, 0.5, 0.5, 0]
    assert result["empty_share"] == 0.5


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (["delta", "open", "yes", "", "no", "no", "no", ""], "neither yes nor no"),
        (["delta", "rented", *["no"] * 5, ""], "neither open nor closed"),
        (["Beta", "open", *["no"] * 5, ""], "has a row already"),
    ],
)
def test_an_unclear_release_is_refused(row, words):
    table = write_csv("r.csv", [*RELEASES, row])
    assert cli("coverage", "--releases", table, code=2).refused(words, "r.csv")


def word_tokenizer(folder="words"):
    """A real tokenizer that takes each word for a token, and knows only English."""
    vocabulary = {word: n for n, word in enumerate(["?", "What", "is", "+", "100?"])}
    model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"}
    settings = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "WhitespaceSplit"}}
    Path(folder).mkdir()
    Path(folder, "tokenizer.json").write_text(json.dumps({**settings, "model": model}))
    return folder


@pytest.fixture
def measured(endpoint):
    """A workspace with a result of every kind. Returns that of `model parity`."""
    write_csv("en.csv", sums(12))
    files = [write_csv(f"sums_{code}.csv", sums(12, text)) for code, text in WORDINGS.items()]
    languages = [word for code in WORDINGS for word in ("--language", code)]
    cli("sample", *files, "--all", "--parallel", "id", "--original", "en.csv", *languages)
    for file in files:
        rate(file.stem, lambda row: "IC" if row < 2 else "OK", raters=("r1", "r2"))
    endpoint.reply = lambda prompt: "A" if "Paljonko" in prompt else solver(prompt)
    endpoint.ask("run", model="organisation/a_long-model-name-8B-Instruct")
    endpoint.reply = lambda _: "B"
    endpoint.ask("run", model="lazy")
    endpoint.reply = lambda prompt: "IC" if " 0 + 100" in prompt else "OK"
    endpoint.ask("judge")
    for number, file in enumerate(files):
        values = np.exp(np.random.RandomState(number).normal(3, 0.2, (30, 3)) - [number / 9, 0, 0])
        Path("p").mkdir(exist_ok=True)
        table = write_csv("p" / file, [["public", "b", "c"], *values])
        cli("model", "contamination", "--perplexities", table, "--model", "R&D_1")
    cli("coverage", "--releases", write_csv("r.csv", RELEASES))
    return cli("model", "parity", "--model", word_tokenizer(), "--tokenizer-only", "--json")


def test_parity_is_correlated_with_the_scores_across_languages(measured):
    rows = measured.json["languages"]
    assert [row["tokenizer_parity"] for row in rows] == pytest.approx([1, 1.2, 0.6])
    assert [row["unknown_share"] for row in rows] == pytest.approx([3 / 5, 4 / 6, 1 / 3])
    assert "parity looks better than it is" in measured.err
    (correlation,) = measured.json["correlations"]
    assert correlation["scores_of"].endswith("accuracy on sums")
    assert correlation["pearson"] == pytest.approx(pearsonr([1, 1.2, 0.6], [1, 1 / 3, 1])[0])


def test_results_reach_the_exports_and_verify_notices_a_change(measured):
    cli("export")
    cli("verify")
    report = Path("analysis/report.html").read_text()
    for words in ("model-labelled", "Fisher", "Tokenizer parity", "R&amp;D_1 &lt;b&gt;"):
        assert words in report
    assert "model-labelled verdicts" in cli("card", "sums_de").out
    figures = {path.stem for path in Path("analysis/figures").glob("*.pdf")}
    assert figures > {"model-parity", "model-deviation-family", "model-deviation-task", "releases"}

    tables = [*Path("analysis").rglob("model-*.tex"), *Path("analysis").rglob("releases*.tex")]
    assert [path.name for path in tables if "continued" in path.read_text()] == []
    body = "".join(rf"\input{{{path.as_posix()}}}\clearpage" for path in tables)
    for columns in ("onecolumn", "twocolumn"):
        Path("paper.tex").write_text(
            rf"\documentclass[{columns}]{{article}}\usepackage[T1]{{fontenc}}"
            rf"\usepackage{{booktabs,graphicx}}\begin{{document}}{body}\end{{document}}"
        )
        latex = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "paper"]
        log = subprocess.check_output(latex, stdin=subprocess.DEVNULL).decode(errors="replace")
        assert re.findall(r"Overfull.*\n.*", log) == []

    cli("coverage", "--releases", write_csv("r.csv", RELEASES[:3]))
    assert "model" in cli("verify", code=1).out


@pytest.mark.browser
def test_the_page_of_results_fits_and_needs_no_network(measured, screen):
    cli("export", "--format", "html")
    screen.goto(Path("analysis/models.html").resolve().as_uri())
    assert screen.locator("table").count() >= 7
    assert screen.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert all(url.startswith("file:") for url in screen.requested)


def test_results_are_exported_without_any_ratings():
    cli("init")
    cli("coverage", "--releases", write_csv("r.csv", RELEASES))
    cli("export")
    cli("verify")
    assert "gamma" in Path("analysis/models.html").read_text()
