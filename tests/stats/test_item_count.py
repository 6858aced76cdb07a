import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom
from support import cli

import qa_audit
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.stats.item_count import count_in_benchmark


@given(st.integers(1, 60), st.integers(0, 200), st.data())
def test_the_bounds_are_the_last_counts_that_scipys_distribution_allows(rated, unrated, data):
    found = data.draw(st.integers(0, rated))
    population = rated + unrated
    counts = range(found, found + unrated + 1)
    tails = [
        hypergeom.sf(found - 1, population, counts, rated),
        hypergeom.cdf(found, population, counts, rated),
    ]
    allowed = [count for count, *both in zip(counts, *tails, strict=True) if min(both) > 0.0250001]
    estimate = count_in_benchmark([(1, rated, found)], population)
    assert allowed[0] - 1 <= estimate.low <= allowed[0] <= allowed[-1] <= estimate.high
    assert estimate.high <= allowed[-1] + 1
    assert estimate.low <= estimate.value <= estimate.high


def test_strata_are_weighted_and_a_full_audit_is_exact():
    assert count_in_benchmark([(100, 50, 25), (900, 50, 5)], 1000).value == pytest.approx(140)
    assert count_in_benchmark([(10, 10, 3), (30, 30, 4)], 40) == Estimate(7, 7, 7)


def test_a_fully_rated_benchmark_has_as_many_items_as_its_list(study):
    name = "hellaswag_is_random_sample"
    cli("sample", study / "samples" / f"{name}.csv", "--all")
    cli("import", study / "annotated.xlsx", "--sheet", name)
    (result,) = qa_audit.score().benchmarks
    assert result.consensus.counts["IC"] == 226
    assert result.findings.worst_items == Estimate(226, 226, 226)
    assert round(result.findings.estimated_worst_items.value) == 218
    cli("export", "--format", "csv")
    assert pd.read_csv("analysis/tables/whole-benchmark.csv")["items"].tolist() == [226]
    assert "has 226 IC items" in cli("card").out
