import csv
import json
import re
import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from matplotlib.text import Text
from support import (
    BASE,
    REPOSITORY,
    cli,
    long,
    long_rows,
    program,
    snapshot,
    unavailable,
    wide,
    write_csv,
)

import qa_audit
from qa_audit.publishing.differences import signed_files
from qa_audit.report.anonymous import anonymise
from qa_audit.report.figures import plots, style
from qa_audit.report.figures.fonts import fonts_for
from qa_audit.report.formats import markdown
from qa_audit.workspace.paths import Workspace

NAMES = ["R&D_50%", "<b>", "=1+1", "$x^2$ {a}#~\\", "[x](y) *z* | w", "_Þórður--a"]


@pytest.fixture(scope="module")
def first_export(tmp_path_factory):
    """A workspace whose benchmarks have awkward names, and the result of its first export."""
    folder = tmp_path_factory.mktemp("odd-names")
    rows = [
        [name, item, f"secret-{rater}", x] for name in NAMES for item, rater, x in long_rows(BASE)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        cli("import", write_csv("r.csv", [["benchmark", "item", "rater", "label"], *rows]))
        return folder, cli("export", "--json").json


@pytest.fixture
def exported(first_export):
    """Copy the exported workspace into the current folder, and return the result of `export`."""
    folder, result = first_export
    shutil.copytree(folder, ".", dirs_exist_ok=True)
    return result


@pytest.fixture
def example():
    shutil.copy(REPOSITORY / "qa-audit.toml", ".")
    for folder in ("samples", "projects", "analysis"):
        shutil.copytree(REPOSITORY / folder, folder)


def csv_rows(name):
    with Path("analysis", name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_export_scores_first_signs_everything_and_repeats_its_bytes(exported):
    first = snapshot("analysis")
    assert {Path(name).suffix for name in exported["files"]} == {
        ".tex",
        ".bib",
        ".md",
        ".csv",
        ".xlsx",
        ".pdf",
        ".png",
        ".html",
    }
    for name, content in first.items():
        if not name.endswith(".xlsx"):
            assert exported["signature"].encode() in content.replace(b"\\\n", b""), name
        assert name.endswith("results.json") or b"secret-" not in content
    shutil.rmtree("analysis")
    cli("export")
    assert snapshot("analysis") == first


def test_tables_hold_the_numbers_of_the_results(example):
    results = cli("score", "--paper", "--json").json["benchmarks"]
    cli("export", "--format", "csv", "--format", "md")
    for result, agreement, shares in zip(
        results, csv_rows("tables/agreement.csv"), csv_rows("tables/proportions.csv"), strict=True
    ):
        alpha = result["alpha"]
        ours = [
            float(agreement[key])
            for key in ("alpha", "alpha_low", "alpha_high", "total", "synthetic")
        ]
        assert ours == pytest.approx([alpha["value"], alpha["low"], alpha["high"], 36, 1])
        assert float(shares["IC_high"]) == pytest.approx(result["proportions"]["IC"]["high"])
        assert f"| {alpha['value']:.3f} | [{alpha['low']:.3f}, " in Path(
            "analysis/tables/agreement.md"
        ).read_text("utf-8")
    paragraph = Path("analysis/methods.md").read_text("utf-8")
    for fact in (
        "Gwet's ordinal weights",
        "linearised",
        "seed 1944",
        "270 ratings of 90 items",
        "model-labelled",
    ):
        assert fact in paragraph
    assert "Rubin" not in paragraph


def test_the_anonymous_ratings_score_the_same(example):
    ours, theirs = (
        cli("score", *files, "--json").json["benchmarks"]
        for files in ([], ["analysis/ratings.csv"])
    )
    assert [b["alpha"] for b in ours] == [b["alpha"] for b in theirs]
    assert (
        cli("score", "analysis/ratings.csv", "--json").json["signature"]
        == csv_rows("ratings.csv")[0]["signature"]
    )
    assert {row["rater"] for row in csv_rows("ratings.csv")} == {"R1", "R2", "R3"}


def test_names_stay_text_in_spreadsheets(exported):
    assert [row["benchmark"] for row in csv_rows("tables/agreement.csv")] == [
        n.replace("=", "'=") for n in NAMES
    ]
    book = openpyxl.load_workbook("analysis/tables.xlsx")
    assert [cell.value for cell in book["agreement"]["A"]][1:] == NAMES
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    assert book["about"]["B2"].value.startswith("qa-audit:")


@given(st.text("ab1 \\`*_|$~[]():<>&#;!-+", min_size=1).filter(str.strip))
def test_any_name_stays_text_in_a_markdown_table(name):
    tokens = (
        MarkdownIt().enable(["table", "strikethrough"]).parse(f"| {markdown.escape(name)} |\n|---|")
    )
    (cell,) = (token for token in tokens if token.type == "inline")
    assert [(part.type, part.content) for part in cell.children] == [
        ("text", " ".join(name.split()))
    ]


def test_the_latex_compiles_and_shows_the_names(exported):
    inputs = "".join(
        rf"\input{{{path.as_posix()}}}" for path in sorted(Path("analysis").rglob("*.tex"))
    )
    Path("paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage[T1]{fontenc}\usepackage{booktabs}\usepackage[margin=2.5cm]{geometry}"
        rf"\begin{{document}}{inputs}\bibliographystyle{{plain}}\bibliography{{analysis/references}}\end{{document}}"
    )
    latex = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "paper"]
    for command in (latex, ["bibtex", "paper"], latex, latex):
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", stdin=subprocess.DEVNULL
        )
        assert done.returncode == 0, done.stdout
    assert "undefined" not in done.stdout
    assert not re.search(r"Overfull.*\n.*tables/|Float too large", done.stdout)
    text = subprocess.run(
        [program("pdftotext"), "-layout", "paper.pdf", "-"], capture_output=True, text=True
    ).stdout
    for name in ("R&D_50%", "<b>", "=1+1", "$x^2$ {a}#~\\", "[x](y) *z* | w"):
        assert name in text


def results_for(names, raters=3, labels=("IC", "F", "OK")):
    random = np.random.RandomState(0)
    rows = [[name, item, rater] for name in names for item in range(12) for rater in range(raters)]
    frame = pd.DataFrame(rows, columns=["benchmark", "item", "rater"])
    frame["label"] = random.choice(labels, len(frame))
    frame.loc[frame["benchmark"] == names[-1], "label"] = labels[-1]
    results = qa_audit.score(frame, labels=labels, resamples=100)
    pseudonyms = {str(rater): f"R{rater + 1}" for rater in range(raters)}
    return anonymise(results, dict.fromkeys(names, pseudonyms))


@pytest.mark.parametrize(
    ("names", "options", "column"),
    [
        (["one"], {}, True),
        ([f"arc_challenge_is_random_sample_{n}" for n in range(12)], {}, True),
        ([f"benchmark_{n}" for n in range(60)], {}, True),
        ([f"a_rather_long_name_for_a_benchmark_{n}" for n in range(60)], {"raters": 12}, False),
        (
            NAMES,
            {"raters": 8, "labels": ("very unpleasant", "unpleasant", "neutral", "$5", "_ok")},
            False,
        ),
    ],
    ids=["1", "12", "60", "60 long", "5 labels"],
)
def test_no_text_in_a_figure_overlaps_or_is_cut(names, options, column):
    results = results_for(names, **options)
    for plot, _ in plots.PLOTS.values():
        with style.figure_style(plots.figure_text(results)):
            figure = plot(results)
            figure.draw_without_rendering()
            texts = [
                text for text in figure.findobj(Text) if text.get_visible() and text.get_text()
            ]
            boxes = [text.get_window_extent() for text in texts]
        shown = {"".join(text.get_text().split()) for text in texts}
        assert {name.replace(" ", "") for name in names} <= shown
        assert min(text.get_fontsize() for text in texts) >= 6.5
        assert all(
            figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes
        )
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
        assert figure.get_figheight() < 9.3
        assert not column or figure.get_figwidth() == pytest.approx(3.3)


def test_proportions_are_ordered_by_the_best_label():
    results = results_for(["a", "b", "c", "d"])
    with style.figure_style(""):
        panel = plots.proportions_plot(results).axes[-1]
    shares = {b.name: 100 * b.proportions["OK"].value for b in results.benchmarks}
    drawn = [bar.get_width() for bar in panel.patches]
    assert drawn == pytest.approx(sorted(shares.values(), reverse=True))
    assert drawn == pytest.approx(
        [shares[t.get_text()] for t in panel.figure.axes[0].get_yticklabels()]
    )


def test_names_in_other_scripts_reach_the_pdf():
    names = ["日本語", "한국어", "العربية", "हिन्दी", "Yorùbá", "ትግርኛ"]
    if fonts_for("".join(names)).missing:
        unavailable("the Noto fonts are not installed")
    for name in names:
        cli("import", wide(BASE), "--name", name)
    assert "No installed font" not in cli("export", "--format", "pdf").err
    text = subprocess.run(
        [program("pdftotext"), "analysis/figures/alpha.pdf", "-"], capture_output=True, text=True
    )
    assert ("日本語" in text.stdout, "ትግርኛ" in text.stdout, text.stderr) == (True, True, "")


def test_a_character_that_no_font_has_is_reported():
    cli("import", wide(BASE), "--name", "rare \U00030000")
    assert "No installed font has \U00030000" in cli("export", "--format", "png").err


def test_the_worked_example_verifies(example):
    before = snapshot()
    verified = cli("verify", "--json").json
    assert {f"analysis/{name}" for name in verified["files"]} == set(snapshot("analysis"))
    assert snapshot() == before


def replace_in(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new, 1), "utf-8")


@pytest.mark.parametrize(
    ("path", "old", "new", "named"),
    [
        (
            "analysis/results.json",
            '"items": 30',
            '"items": 31',
            "benchmarks[reading].items: stored 31, recomputed 30",
        ),
        (
            "projects/reading/ratings.jsonl",
            '"label": "OK"',
            '"label": "IC"',
            "benchmarks[reading].alpha.value",
        ),
        ("samples/reading/manifest.json", '"population": 36', '"population": 99', "population"),
        (
            "analysis/tables/agreement.tex",
            "0.835",
            "0.935",
            "tables/agreement.tex, line 10: stored 0.935",
        ),
        ("analysis/report.html", ">0.835<", ">0.935<", "report.html, line"),
        ("analysis/tables/agreement.md", "reading", "writing", "stored writing"),
        ("analysis/tables/agreement.md", "0.835", "−0.835", "agreement.md, line 3"),
        ("analysis/results.json", '"raters": 3,', "", "raters: stored nothing"),
        ("qa-audit.toml", "No person", "A person", "results.json, note"),
        ("analysis/ratings.csv", ",OK,", ",F,", "ratings.csv, line"),
    ],
)
def test_verify_names_a_difference(example, path, old, new, named):
    replace_in(path, old, new)
    assert named in cli("verify", code=1).out


def test_verify_names_a_changed_workbook_cell(example):
    book = openpyxl.load_workbook("analysis/tables.xlsx")
    book["agreement"]["B2"] = 300
    book.save("analysis/tables.xlsx")
    assert "tables.xlsx, sheet agreement, row 2: stored 300" in cli("verify", code=1).out


def test_verify_does_not_mind_the_version(example):
    replace_in("analysis/results.json", f"qa-audit:{qa_audit.__version__}", "qa-audit:0.0.1")
    assert cli("verify").code == 0


@pytest.mark.parametrize(
    "start", ["metric:ordinal|ci:bca|ratings:", "catalogue:", "catalogue:0123456789ab|ratings:"]
)
def test_a_signature_is_read_whatever_checksum_follows_it_in_a_png(start):
    cli("init")
    wanted = {f"{n}.png": f"qa-audit:1.0|{start}{n:012x}" for n in range(64)}
    for name, signature in wanted.items():
        drawing = style.render_figure(
            "", "", lambda: Figure((0.1, 0.1)), text="", image_formats=["png"], signature=signature
        )
        Path("analysis", name).write_bytes(drawing.images["png"])
    assert dict(signed_files(Workspace.open(None))) == wanted


def test_stale_results_are_scored_again_with_their_parameters(example):
    cli("score", "--ci", "bca", "--seed", "3")
    assert "figures/alpha.pdf, signature" in cli("verify", code=1).out
    cli("import", long(long_rows(BASE)))
    run = cli("export", "--format", "csv")
    assert ("results were out of date" in run.err, "These files are out of date" in run.err) == (
        True,
        True,
    )
    stored = json.loads(Path("analysis/results.json").read_text("utf-8"))
    assert (len(stored["benchmarks"]), "ci:bca|resamples:10000|seed:3" in stored["signature"]) == (
        4,
        True,
    )
    cli("export")
    cli("verify")


def test_export_and_verify_say_what_is_missing():
    cli("sample", write_csv("b.csv", [["text"], ["x"]]))
    assert cli("verify", code=2).refused("qa-audit score")
    assert cli("export", code=2).refused("no ratings")
    assert cli("export", "--format", "docx", code=2).refused("latex")
    cli("import", wide("OK - | OK -"))
    assert cli("export").code == cli("verify").code == 0


def test_raters_columns_in_a_sample_stay_out_of_the_report():
    write_csv(
        "b.csv", [["id", "text", "Zelda", "Quentin"], *([n, f"t{n}", "IC", "F"] for n in range(4))]
    )
    cli("sample", "b.csv", "--all")
    cli("import", "b.csv")
    replace_in("qa-audit.toml", "all = true", "all = true\npopulation = 1024")
    cli("export", "--format", "html", "--format", "csv", "--format", "latex")
    assert not re.search("Zelda|Quentin", Path("analysis/report.html").read_text("utf-8"))
    assert csv_rows("tables/agreement.csv")[0]["total"] == "1024"
    assert "Alpha is negative" in Path("analysis/tables/agreement.tex").read_text("utf-8")


def test_labels_without_an_order_are_never_called_flawed():
    wide("sport sport | art sport | law law", "tiếng.csv")
    cli("import", "tiếng.csv", "--metric", "nominal")
    run = cli("export", "--json")
    assert "metric:nominal" in run.json["signature"]
    assert "pdfLaTeX cannot print these characters in the LaTeX files: ế" in run.err
    assert not any("flawed" in name for name in run.json["files"])
    assert not any(b"worst to best" in content for content in snapshot("analysis").values())
    assert cli("score", "--paper", code=2).refused("no order")
