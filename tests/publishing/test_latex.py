"""Every exported LaTeX file compiles, and fits the pages that papers have."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import program, write_csv

import qa_audit
from qa_audit.report.formats.latex_guidelines import latex_of_markdown

# ACL's style has 11-point Times, on A4 paper with two columns of 7.7 cm.
ACL = r"\usepackage{times}\usepackage[a4paper,margin=2.5cm]{geometry}\setlength\columnsep{0.6cm}"
PAGES = {
    "one column": r"\documentclass{article}",
    "two columns": r"\documentclass[twocolumn]{article}",
    "ACL": r"\documentclass[11pt,twocolumn]{article}" + ACL,
}
# Without graphicx no table can shrink, so this shows that the layout itself fits.
NO_SHRINKING = r"\let\resizebox\undefined"


def export_audit(size):
    random = np.random.RandomState(size)
    names = [f"arc_challenge_is_random_sample_{n}" if n % 2 else f"mmlu{n}" for n in range(size)]
    rows = [[name, item, rater] for name in names for item in range(40) for rater in "abc"]
    ratings = pd.DataFrame(rows, columns=["benchmark", "item", "rater"])
    ratings["label"] = random.choice(["IC", "F", "OK"], len(rows), p=[0.1, 0.1, 0.8])
    ratings.loc[ratings["benchmark"] == names[-1], "label"] = "OK" if size > 1 else ratings["label"]
    qa_audit.import_ratings(ratings, language="is")
    models = {f"anthropic_claude-3-5-sonnet-2024062{n}": random.rand(40) < 0.6 for n in range(8)}
    results = pd.DataFrame({"item": range(40), **models})
    qa_audit.impact(results, benchmark=names[0], resamples=100)
    qa_audit.score(resamples=100, overall=True)
    if size > 1:
        qa_audit.compare(names[0], names[1])
    rows = [[name, name, "Icelandic", "question answering", "native"] for name in names]
    header = ["benchmark", "dataset", "language", "task", "construction"]
    qa_audit.coverage(write_csv("catalogue.csv", [header, *rows]))
    qa_audit.export(formats=["latex", "pdf"])


def compile_paper(preamble, body):
    Path("paper.tex").write_text(
        rf"{preamble}\usepackage[T1]{{fontenc}}\usepackage{{booktabs,graphicx}}"
        rf"\begin{{document}}{body}\end{{document}}",
        "utf-8",
    )
    command = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "paper"]
    done = subprocess.run(
        command, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stdout[-2000:]
    log = Path("paper.log").read_text("utf-8", errors="replace")
    assert re.findall(r"(?:Overfull|Float too large).*\n.*", log) == []


def inputs(*folders):
    paths = (path for folder in folders for path in sorted(Path(folder).glob("*.tex")))
    return "".join(rf"\input{{{path.as_posix()}}}\clearpage" for path in paths)


@pytest.mark.parametrize("size", [1, 12, 60])
def test_every_file_fits_every_kind_of_page(size):
    export_audit(size)
    prose_and_figures = inputs("analysis", "analysis/figures")
    assert all(name in prose_and_figures for name in ("appendix", "impact-", "coverage-tasks"))
    for preamble in PAGES.values():
        compile_paper(preamble, prose_and_figures + NO_SHRINKING + inputs("analysis/tables"))
    one_acl_column = r"\documentclass[11pt]{article}\usepackage{times}\setlength\textwidth{7.7cm}"
    compile_paper(one_acl_column, prose_and_figures + inputs("analysis/tables"))
    if size <= 12:
        floats = re.findall(
            r"begin\{table\*?\}", Path("analysis/tables/proportions.tex").read_text()
        )
        assert floats == (["begin{table}"] if size == 1 else ["begin{table*}"])


def test_guidelines_keep_all_their_text_and_run_no_command():
    nested = "".join(f"{'  ' * depth}- level{depth}\n" for depth in range(7))
    text = (
        "# A \\input{secret} & 50%\n\nUse **bold**, `a_b` and [this](https://example.org/a_b#c).\n\n"
        f"{nested}\n1. [x] first\n\n> quoted <b>\n\n```\n$code$\n```\n\n"
        "| Label | When |\n|--|--|\n| IC | bad |\n"
    )
    compile_paper(PAGES["one column"], latex_of_markdown(text))
    command = [program("pdftotext"), "-layout", "paper.pdf", "-"]
    shown = subprocess.run(command, capture_output=True, text=True).stdout
    for words in ("\\input{secret} & 50%", "a_b", "example.org/a_b#c", "level6", "[x]", "<b>"):
        assert words in shown
    assert ("$code$" in shown, "When: bad" in " ".join(shown.split())) == (True, True)
