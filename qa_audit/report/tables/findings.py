"""The tables that show what the raters found: shares of labels, flawed items and error types."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from qa_audit.model.outcomes.across import Overall
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.results import BenchmarkResult, ErrorShare, Findings, Results
from qa_audit.report.numbers import PERCENT, WHOLE
from qa_audit.report.tables.across import OVERALL, OVERALL_METHOD
from qa_audit.report.tables.columns import (
    BENCHMARK_COLUMN,
    UNFINISHED_COLUMN,
    label_columns,
    name_column,
    share_columns,
)
from qa_audit.report.tables.table import Column, Table, estimate_column, number_column, text_column
from qa_audit.report.wording import describe_pooling, describe_weights, join_words


class _FindingsRow(NamedTuple):
    benchmark: BenchmarkResult
    findings: Findings


class _ErrorRow(NamedTuple):
    benchmark: BenchmarkResult
    findings: Findings
    error: ErrorShare


class _GroupRow(NamedTuple):
    name: str
    # None in a row that gives the difference between two groups.
    benchmark_count: int | None
    proportions: dict[str, Estimate]


_FINDINGS_BENCHMARK_COLUMN: Column[_FindingsRow] = Column(
    "Benchmark",
    show=lambda row: row.benchmark.title,
    keys=("benchmark",),
    values=lambda row: (row.benchmark.name,),
    numeric=False,
)
_RULE_TITLES = {"any": "Any rater", "majority": "Majority", "unanimous": "All raters"}


def _findings_rows(results: Results) -> list[_FindingsRow]:
    """Return a row for each benchmark that has ratings, and whose labels have an order."""
    return [
        _FindingsRow(benchmark, benchmark.findings)
        for benchmark in results.benchmarks
        if benchmark.findings and benchmark.items
    ]


def proportions_table(results: Results) -> Table:
    columns: list[Column[BenchmarkResult]] = [
        BENCHMARK_COLUMN,
        number_column("Sample", "sample", WHOLE, lambda row: row.items),
        number_column(None, "raters", WHOLE, lambda row: row.raters),
        number_column(None, "ratings", WHOLE, lambda row: row.ratings),
        *share_columns(results, lambda row: row.proportions),
        UNFINISHED_COLUMN,
    ]
    caption = (
        "The share of each label. This is the share of an item's raters who chose the label, "
        "averaged over the items. The brackets give 95% Wilson intervals on the effective sample "
        "size, which allows for several ratings of the same item."
    )
    caption += describe_weights(results, "the items are weighted to describe the whole benchmark")
    rows = list(results.benchmarks)
    if results.overall:
        rows.append(_as_row(results.overall, rows))
        caption += f" {OVERALL} is {OVERALL_METHOD}"
    caption = " ".join(filter(None, [caption, *map(describe_pooling, results.benchmarks)]))
    return Table.build("proportions", "Label proportions", caption, columns, rows)


def _as_row(overall: Overall, benchmarks: Sequence[BenchmarkResult]) -> BenchmarkResult:
    return replace(
        benchmarks[0],
        name=OVERALL,
        short_name=None,
        items=overall.items,
        raters=len({result.rater for row in benchmarks for result in row.by_rater}),
        ratings=sum(row.ratings for row in benchmarks),
        proportions=overall.proportions,
        unfinished=any(row.unfinished for row in benchmarks),
    )


def flawed_table(results: Results) -> Table:
    def rule_column(rule: str) -> Column[_FindingsRow]:
        return estimate_column(
            f"{_RULE_TITLES[rule]} %", rule, PERCENT, lambda row: row.findings.flawed[rule]
        )

    rows = _findings_rows(results)
    scales = {row.benchmark.labels for row in rows}
    if len(scales) == 1:
        flawed_labels = join_words(scales.pop()[:-1], "or")
    else:
        flawed_labels = "below the best label"
    columns = [_FINDINGS_BENCHMARK_COLUMN, *map(rule_column, _RULE_TITLES)]
    caption = (
        f"The share of items that were labelled {flawed_labels} by at least one rater, by more "
        "than half of their raters, and by all of them. The brackets give 95% Wilson intervals."
    )
    caption += describe_weights(results, "the items are weighted to describe the whole benchmark")
    return Table.build("flawed-items", "Flawed items", caption, columns, rows)


def worst_items_table(results: Results) -> Table:
    rows = [row for row in _findings_rows(results) if row.benchmark.population is not None]
    worst_label = rows[0].benchmark.labels[0] if rows else ""
    columns: list[Column[_FindingsRow]] = [
        _FINDINGS_BENCHMARK_COLUMN,
        number_column("Total", "total", WHOLE, lambda row: row.benchmark.population),
        number_column("Rated", "rated", WHOLE, lambda row: row.benchmark.items),
        number_column(
            f"Found {worst_label}",
            "found",
            WHOLE,
            lambda row: row.benchmark.consensus.counts[worst_label],
        ),
        replace(
            estimate_column(
                "", "share", PERCENT, lambda row: row.benchmark.proportions[worst_label]
            ),
            title=None,
        ),
        estimate_column(
            f"{worst_label} in all", "items", WHOLE, lambda row: row.findings.worst_items
        ),
    ]
    caption = (
        f"The number of items whose consensus is {worst_label}: those found among the rated items, "
        "and an estimate for the whole benchmark with its 95% interval. If every item is rated, "
        "the two are the same. Items without a consensus are not counted."
    )
    return Table.build("whole-benchmark", "In the whole benchmark", caption, columns, rows)


def consensus_table(results: Results) -> Table:
    def count_column(label: str) -> Column[BenchmarkResult]:
        return number_column(
            label, f"consensus_{label}", WHOLE, lambda row: row.consensus.counts.get(label)
        )

    columns: list[Column[BenchmarkResult]] = [
        BENCHMARK_COLUMN,
        *label_columns(results, count_column),
        number_column("Unresolved", "unresolved", WHOLE, lambda row: row.consensus.unresolved),
        number_column("Adjudicated", "adjudicated", WHOLE, lambda row: row.consensus.adjudicated),
    ]
    caption = (
        "The number of items with each consensus label. An item's consensus is the adjudicator's "
        "label if there is one, and otherwise the label that more than half of its raters chose. "
        "An item with neither is unresolved. Adjudicated items are also counted under their label."
    )
    caption += describe_weights(results, "these counts overstate the benchmark's share of flaws")
    rows = [benchmark for benchmark in results.benchmarks if benchmark.items]
    return Table.build("consensus", "Consensus", caption, columns, rows)


def error_types_table(results: Results) -> Table:
    columns: list[Column[_ErrorRow]] = [
        name_column(lambda row: row.benchmark),
        text_column("Group", "group", lambda row: row.error.group),
        text_column(
            "Error type", "error_type", lambda row: row.error.name if row.error.code else "(any)"
        ),
        number_column("Ratings", "ratings", WHOLE, lambda row: row.error.ratings),
        number_column("Of", "described_ratings", WHOLE, lambda row: row.findings.described_ratings),
        number_column(None, "flawed_ratings", WHOLE, lambda row: row.findings.flawed_ratings),
        number_column("%", "share", PERCENT, lambda row: row.error.share),
    ]
    rows = [
        _ErrorRow(benchmark, findings, error)
        for benchmark, findings in _findings_rows(results)
        for error in findings.error_types
        if error.ratings
    ]
    caption = (
        "How often raters named each type of error. The shares are of the ratings that report a "
        "flaw and name at least one type. Raters did not have to name a type, and could name "
        "several."
    )
    caption += describe_weights(results, "the shares are weighted, and the counts are not")
    return Table.build("error-types", "Error types", caption, columns, rows)


def groups_table(results: Results) -> Table:
    """Build the table that compares constructions. It has no rows if there is only one."""
    rows = []
    if results.group_differences:
        for group in results.groups:
            rows.append(_GroupRow(group.construction, len(group.benchmarks), group.proportions))
        for difference in results.group_differences:
            name = f"{difference.first} − {difference.second}"
            rows.append(_GroupRow(name, None, difference.proportions))
    columns: list[Column[_GroupRow]] = [
        text_column("Construction", "construction", lambda row: row.name),
        number_column("k", "benchmarks", WHOLE, lambda row: row.benchmark_count),
        *share_columns(results, lambda row: row.proportions),
    ]
    caption = (
        "The mean share of each label, for benchmarks grouped by how they were made. Differences "
        "between groups are in percentage points. A group has k benchmarks, and each counts once. "
        "The brackets give 95% t intervals over benchmarks, so a group with one benchmark has no "
        "interval."
    )
    return Table.build("groups", "By construction", caption, columns, rows)
