"""Turns a result into a DataFrame."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, fields, is_dataclass
from functools import partial
from typing import Any

import pandas as pd

from qa_audit.model.errors import InputError, listing
from qa_audit.model.outcomes.across import Comparison
from qa_audit.model.outcomes.checks import Finding, ScreenResult
from qa_audit.model.outcomes.coverage import Coverage
from qa_audit.model.outcomes.impact import Impact
from qa_audit.model.outcomes.probes import (
    ContaminationResult,
    DeviationResult,
    JudgeResult,
    ParityResult,
    RunResult,
)
from qa_audit.model.outcomes.record import Record
from qa_audit.model.outcomes.results import BenchmarkResult, Results
from qa_audit.report.numbers import COEFFICIENT, WHOLE
from qa_audit.report.tables import probes
from qa_audit.report.tables.across import comparisons_table
from qa_audit.report.tables.columns import BENCHMARK_COLUMN, share_columns
from qa_audit.report.tables.coverage import coverage_tables
from qa_audit.report.tables.impact import changed_pairs_table, impact_table
from qa_audit.report.tables.index import all_tables
from qa_audit.report.tables.scores import scores_table
from qa_audit.report.tables.table import Column, Table, estimate_column, number_column

_PROBE_TABLES: dict[type, Callable[[Any], list[Table]]] = {
    ParityResult: probes.parity_tables,
    ContaminationResult: probes.contamination_tables,
    RunResult: probes.run_tables,
    DeviationResult: probes.deviation_tables,
    JudgeResult: probes.judge_tables,
}


def frame_of(record: Record, name: str | None) -> pd.DataFrame:
    makers = _frame_makers(record)
    if name is not None and name not in makers:
        raise InputError(f"This result has no table {name}.", fix=f"Use {listing(makers, 40)}.")
    return makers[name or next(iter(makers))]()


def tables_of(record: Record) -> list[Table]:
    """Return the tables that `export` would make of a result. The main one is first."""
    if isinstance(record, Results):
        if any(benchmark.scores for benchmark in record.benchmarks):
            return [_summary_table(record, []), scores_table(record.benchmarks)]
        shares: list[Column[BenchmarkResult]] = share_columns(record, lambda row: row.proportions)
        return [_summary_table(record, shares), *all_tables(record)]
    if isinstance(record, Impact):
        return [impact_table([record]), changed_pairs_table([record])]
    if isinstance(record, Comparison):
        return [comparisons_table([record], {})]
    if isinstance(record, Coverage) and record.releases and not record.pairs:
        return probes.release_tables(record.releases)
    for shape, tables in _PROBE_TABLES.items():
        if isinstance(record, shape):
            return tables(record)
    if isinstance(record, Coverage):
        return sorted(coverage_tables(record), key=lambda each: each.name != "coverage-languages")
    return []


def _summary_table(results: Results, shares: list[Column[BenchmarkResult]]) -> Table:
    columns: list[Column[BenchmarkResult]] = [
        BENCHMARK_COLUMN,
        number_column("Total", "population", WHOLE, lambda row: row.population),
        number_column("Rated", "items", WHOLE, lambda row: row.items),
        number_column("Raters", "raters", WHOLE, lambda row: row.raters),
        *shares,
        estimate_column("Raters' agreement (α)", "alpha", COEFFICIENT, lambda row: row.alpha),
    ]
    caption = "The brackets give 95% intervals."
    return Table.build("summary", "Results", caption, columns, results.benchmarks)


def _frame_makers(record: Record) -> dict[str, Callable[[], pd.DataFrame]]:
    """Return a function for each table's name: those of `tables_of`, and the lists of records."""
    makers: dict[str, Callable[[], pd.DataFrame]] = {}
    if isinstance(record, ScreenResult):
        makers["findings"] = partial(_of_findings, record.findings)
    for table in tables_of(record):
        makers[table.name] = partial(pd.DataFrame, table.values, columns=table.keys)
    lists = {each.name: getattr(record, each.name) for each in fields(record)}
    lists = {name: rows for name, rows in lists.items() if isinstance(rows, tuple)}
    for name in sorted(lists, key=lambda name: not (lists[name] and is_dataclass(lists[name][0]))):
        makers.setdefault(name, partial(_of_rows, name, lists[name]))
    return makers or {"result": partial(_of_rows, "result", [record])}


def _of_findings(findings: Sequence[Finding]) -> pd.DataFrame:
    rows = ((finding.row, finding.check, finding.detail) for finding in findings)
    return pd.DataFrame(rows, columns=["row", "check", "detail"])


def _of_rows(name: str, rows: Sequence[Any]) -> pd.DataFrame:
    if rows and is_dataclass(rows[0]):
        return pd.json_normalize([asdict(row) for row in rows], sep="_")
    return pd.DataFrame({name: rows})
