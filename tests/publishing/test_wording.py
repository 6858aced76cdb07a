from dataclasses import replace
from types import SimpleNamespace

import pytest
from support import BASE, cli, long, quiz, sampled_ids, wide, write_csv

import qa_audit
from qa_audit.report.tables.impact import impact_table
from qa_audit.report.wording import metric_name
from qa_audit.stats.models.metrics.registry import measure_title


@pytest.fixture(scope="module")
def impact(tmp_path_factory):
    """Two models, of which the better has three quarters of the items right."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("impact"))
        cli("sample", quiz(8), "--all")
        cli("import", long([[item, "r", "OK"] for item in sampled_ids()]), "--name", "quiz")
        rows = [[row, int(row < 6), int(row < 2)] for row in range(8)]
        cli("impact", write_csv("scores.csv", [["row", "a", "b"], *rows]), "--resamples", 100)
        return qa_audit.score().benchmarks[0].impact


def with_metric(impact, name, factor):
    models = [
        replace(
            model,
            whole=model.whole * factor,
            all=model.all.times(factor),
            valid=model.valid.times(factor),
        )
        for model in impact.models
    ]
    return replace(
        impact,
        scoring=name,
        measure=name,
        measure_title=measure_title(name),
        maximum_score=1 if name == "exact-match" else 100,
        models=tuple(models),
    )


@pytest.mark.parametrize(
    ("metric", "factor", "name", "score"),
    [
        ("exact-match", 1, "exact match (%)", "75.0"),
        ("chrf", 100, "chrF", "75.00"),
        ("new-metric", 1, "new-metric", "0.750"),
        ("new-metric", 100, "new-metric", "75.00"),
        ("new-metric", -4, "new-metric", "-3.00"),
    ],
)
def test_any_metric_gets_a_name_and_a_number_format(impact, metric, factor, name, score):
    table = impact_table([with_metric(impact, metric, factor)])
    assert f"by {name} on 8 audited items" in table.caption
    assert table.shown[0][table.titles.index("All")].startswith(f"{score} [")


def test_any_metric_of_agreement_gets_a_name():
    assert metric_name(SimpleNamespace(metric="circular")) == "the circular metric"


def test_the_terminal_explains_the_intervals_and_the_band():
    output = " ".join(cli("score", wide(BASE)).out.split())
    assert "Equal shares can have different intervals" in output
    assert "not the benchmark, and ignores the width of the interval." in output
