"""Prints an audit's results in the terminal."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from qa_audit.cli.tables import print_table
from qa_audit.cli.terminal import console, say
from qa_audit.model.errors import count
from qa_audit.model.outcomes.across import Comparison
from qa_audit.model.outcomes.results import BenchmarkResult, Results
from qa_audit.report.numbers import COEFFICIENT, WHOLE
from qa_audit.report.tables.across import comparisons_table, describe_common_flaws
from qa_audit.report.tables.columns import BENCHMARK_COLUMN, alpha_p_column, share_columns
from qa_audit.report.tables.index import all_tables
from qa_audit.report.tables.raters import checks_table
from qa_audit.report.tables.scores import scores_table
from qa_audit.report.tables.table import Column, Table, number_column
from qa_audit.report.wording import describe_pooling, describe_unfinished

# A rater is pointed out if more than this share of their answers were implausibly fast.
_MAX_FAST_SHARE = 0.1
_TABLES_IN_SUMMARY = ("agreement", "proportions")


def show_results(results: Results, *, details: bool = False) -> None:
    """Print the summary and the most useful tables. With `details`, print every table."""
    scored = tuple(benchmark for benchmark in results.benchmarks if benchmark.scores)
    labelled = tuple(benchmark for benchmark in results.benchmarks if not benchmark.scores)
    if results.pilots:
        _show_pilots(results, details=details)
    if labelled or not (scored or results.pilots):
        _show_labels(replace(results, benchmarks=labelled), details=details)
    if scored:
        _show_scores(replace(results, benchmarks=scored), details=details)
    say(f"\n{results.note}" if results.note else "")
    say(results.signature, "dim")
    if results.requirements:
        say()
    for requirement in results.requirements:
        say(requirement.explanation, "" if requirement.met else "bold red")


def show_comparison(comparison: Comparison) -> None:
    table = comparisons_table([comparison], {})
    show_table(table)
    console().print(table.caption, style="dim")
    say("\nNext: `qa-audit export` writes every comparison, apart from those with a pilot.")


def _show_pilots(results: Results, *, details: bool) -> None:
    """Print the pilots' results: briefly if the main samples have ratings, and else in full."""
    pilots = replace(
        results,
        benchmarks=results.pilots,
        groups=(),
        group_differences=(),
        overall=None,
        comparisons=(),
        parallel=(),
    )
    say("Pilots, which stay out of the paper's results", "bold")
    if any(benchmark.items for benchmark in results.benchmarks):
        for table in _summary_tables(pilots):
            show_table(table)
    else:
        _show_labels(pilots, details=details)
    if results.benchmarks:
        say("Main samples", "bold")


def _show_scores(results: Results, *, details: bool) -> None:
    """Print the results of continuous scores, which have no tables with a column for each label."""
    show_table(_summary_table(results, _agreement_columns(results)))
    table = scores_table(results.benchmarks)
    show_table(table)
    console().print(
        f"n is the number of rated items. The brackets beside α give its 95% interval "
        f"({results.parameters.ci}). {table.caption}",
        style="dim",
    )
    for benchmark in results.benchmarks:
        _show_cautions(benchmark, results.fast_seconds)
    if details:
        _show_titled_table(checks_table(results))


def _show_labels(results: Results, *, details: bool) -> None:
    for _, same_scale in groupby(results.benchmarks, lambda benchmark: benchmark.labels):
        for table in _summary_tables(replace(results, benchmarks=tuple(same_scale))):
            show_table(table)
    console().print(
        "N is the number of items in the benchmark, and n is the number rated. The brackets give "
        f"95% intervals: {results.parameters.ci} for α, and Wilson for shares. Equal shares can "
        "have different intervals, because a second rating of an item adds less information when "
        "the raters tend to agree.",
        style="dim",
    )
    for benchmark in results.benchmarks:
        _show_cautions(benchmark, results.fast_seconds)
    default_names = _default_table_names(results)
    for table in all_tables(results):
        is_wanted = details or table.name in default_names
        if is_wanted and table.name not in _TABLES_IN_SUMMARY:
            _show_titled_table(table)
    if not any(parallel_set.flawed_everywhere for parallel_set in results.parallel):
        for parallel_set in results.parallel:
            say(f"\n{describe_common_flaws(parallel_set)}")


def show_tables(tables: Iterable[Table]) -> None:
    for table in tables:
        _show_titled_table(table)


def _show_titled_table(table: Table) -> None:
    if table.shown:
        say(f"\n{table.title}", "bold")
        show_table(table)
        console().print(table.caption, style="dim")


def show_table(table: Table) -> None:
    """Print a table, in several parts if it is wider than the terminal."""
    for columns in table.column_groups(console().width):
        print_table(
            [table.titles[index] for index in columns],
            ([row[index] for index in columns] for row in table.shown),
            left=[position for position, index in enumerate(columns) if not table.numeric[index]],
        )
        say()


def _summary_tables(results: Results) -> list[Table]:
    """Return agreement and shares as one table if that fits the terminal, and otherwise as two."""
    agreement = _agreement_columns(results)
    shares: list[Column[BenchmarkResult]] = share_columns(results, lambda row: row.proportions)
    combined = _summary_table(results, agreement + shares)
    if len(combined.column_groups(console().width)) == 1:
        return [combined]
    return [_summary_table(results, agreement), _summary_table(results, shares)]


def _summary_table(results: Results, columns: list[Column[BenchmarkResult]]) -> Table:
    return Table.build("", "", "", [BENCHMARK_COLUMN, *columns], results.benchmarks)


def _agreement_columns(results: Results) -> list[Column[BenchmarkResult]]:
    return [
        number_column("N", "", WHOLE, lambda row: row.population),
        number_column("n", "", WHOLE, lambda row: row.items),
        number_column("Raters", "", WHOLE, lambda row: row.raters),
        Column(f"α ({results.parameters.metric})", show=_alpha_text, keys=(), values=lambda _: ()),
        number_column("SE", "", COEFFICIENT, lambda row: row.alpha.se),
        alpha_p_column(results.parameters),
    ]


def _alpha_text(benchmark: BenchmarkResult) -> str:
    return "undefined" if benchmark.alpha.value is None else COEFFICIENT.estimate(benchmark.alpha)


def _show_cautions(benchmark: BenchmarkResult, fast_seconds: float) -> None:
    """Print the reasons to read a benchmark's numbers with care."""
    if benchmark.alpha.note:
        say(f"{benchmark.name}: {benchmark.alpha.note}")
    if benchmark.unfinished and benchmark.items:
        say(f"{benchmark.name} is unfinished: {describe_unfinished(benchmark)}.")
    if pooling := describe_pooling(benchmark):
        say(pooling)
    for result in benchmark.by_rater:
        if (result.fast_answers or 0) > _MAX_FAST_SHARE * result.ratings:
            say(
                f"{benchmark.name}: {result.rater} gave {result.fast_answers:,} of "
                f"{count(result.ratings, 'answer')} in under {fast_seconds:g} s."
            )


def _default_table_names(results: Results) -> set[str]:
    """Return the names of the tables that are printed even without --details."""
    names = {
        "groups",
        "coefficients",
        "overall",
        "parts",
        "comparisons",
        "suspects",
        "flawed-in-every-language",
    }
    for benchmark in results.benchmarks:
        if benchmark.consensus.adjudicated:
            names.add("consensus")
        if any(result.gold for result in benchmark.by_rater):
            names.add("rater-checks")
    return names
