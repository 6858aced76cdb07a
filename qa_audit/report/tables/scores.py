"""The table that sums up continuous scores, in place of the shares of labels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from qa_audit.model.outcomes.results import BenchmarkResult, Scores
from qa_audit.report.numbers import WHOLE, NumberFormat
from qa_audit.report.tables.table import Column, Table, estimate_column, number_column, text_column


class _ScoresRow(NamedTuple):
    benchmark: str
    scores: Scores


def scores_table(benchmarks: Sequence[BenchmarkResult]) -> Table:
    rows = [_ScoresRow(row.name, row.scores) for row in benchmarks if row.scores]
    # The standard deviation gets three significant digits, and the rest as many decimals.
    smallest_sd = min((row.scores.sd for row in rows), default=0) or 1
    number = NumberFormat(digits=max(0, 2 - math.floor(math.log10(smallest_sd))))
    columns: list[Column[_ScoresRow]] = [
        text_column("Benchmark", "benchmark", lambda row: row.benchmark),
        estimate_column("Mean", "mean", number, lambda row: row.scores.mean),
        number_column("SD", "sd", number, lambda row: row.scores.sd),
        number_column("Lowest", "lowest", number, lambda row: row.scores.lowest),
        number_column("Median", "median", number, lambda row: row.scores.median),
        number_column("Highest", "highest", number, lambda row: row.scores.highest),
        number_column("Values", "distinct", WHOLE, lambda row: row.scores.distinct),
    ]
    caption = (
        "Mean is the mean of the items' mean scores, with a 95% t interval. The other columns "
        "describe the single ratings. Values counts the different numbers."
    )
    return Table.build("scores", "Scores", caption, columns, rows)
