"""The columns that several tables share."""

from collections.abc import Callable

from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.results import BenchmarkResult, Results
from qa_audit.model.parameters import IntervalMethod, Parameters
from qa_audit.report.numbers import PERCENT, WHOLE, p_value
from qa_audit.report.tables.table import Column, Row, estimate_column, number_column

BENCHMARK_COLUMN: Column[BenchmarkResult] = Column(
    "Benchmark",
    show=lambda benchmark: benchmark.title,
    keys=("benchmark",),
    values=lambda benchmark: (benchmark.name,),
    numeric=False,
)
UNFINISHED_COLUMN: Column[BenchmarkResult] = number_column(
    None, "unfinished", WHOLE, lambda benchmark: int(benchmark.unfinished)
)


def name_column(get: Callable[[Row], BenchmarkResult]) -> Column[Row]:
    """Make the column that names a row's benchmark: by its title for people, if it has one."""
    return Column(
        "Benchmark",
        show=lambda row: get(row).shown_name,
        keys=("benchmark",),
        values=lambda row: (get(row).name,),
        numeric=False,
    )


def label_columns(results: Results, column_for: Callable[[str], Column[Row]]) -> list[Column[Row]]:
    """Make a column for each label that any benchmark has, in the order of their scales."""
    labels = dict.fromkeys(label for benchmark in results.benchmarks for label in benchmark.labels)
    return [column_for(label) for label in labels]


def share_columns(
    results: Results, get_shares: Callable[[Row], dict[str, Estimate]]
) -> list[Column[Row]]:
    """Make a column for the share of each label, with its interval."""

    def share_column(label: str) -> Column[Row]:
        return estimate_column(
            f"{label} %", label, PERCENT, lambda row: get_shares(row).get(label, Estimate())
        )

    return label_columns(results, share_column)


def alpha_p_column(parameters: Parameters) -> Column[BenchmarkResult]:
    """Make the column for the p-value of alpha."""
    smallest = _smallest_p_value(parameters)
    return Column(
        "p",
        show=lambda benchmark: p_value(benchmark.alpha.p_value, smallest),
        keys=("p_value",),
        values=lambda benchmark: (benchmark.alpha.p_value,),
    )


def _smallest_p_value(parameters: Parameters) -> float:
    """Return the smallest two-sided p-value that the method can give: 2 / (resamples + 1)."""
    if parameters.ci == IntervalMethod.ANALYTIC:
        return 0.0
    resamples = parameters.resamples
    if parameters.ci == IntervalMethod.BOOTSTRAP:
        # This method spends half of its resamples on each bound.
        resamples //= 2
    return 2 / (resamples + 1)
