"""The tables of parts, of the mean over benchmarks, of comparisons and of parallel benchmarks."""

from collections.abc import Sequence
from typing import NamedTuple

from qa_audit.model.errors import count
from qa_audit.model.outcomes.across import (
    AlphaRange,
    CommonFlaw,
    Comparison,
    Difference,
    Overall,
    ParallelResult,
)
from qa_audit.model.outcomes.results import SMALL_PART, BenchmarkResult, Part, Results
from qa_audit.report.numbers import COEFFICIENT, PERCENT, WHOLE, p_value
from qa_audit.report.tables.columns import name_column, share_columns
from qa_audit.report.tables.table import Column, Table, estimate_column, number_column, text_column
from qa_audit.report.wording import describe_weights, join_words

OVERALL = "Overall"
OVERALL_METHOD = (
    "the plain mean of the benchmarks' shares. Its interval takes the benchmarks as fixed, and "
    "counts an item that is in several languages once."
)


class _PartRow(NamedTuple):
    benchmark: BenchmarkResult
    part: Part


class _DifferenceRow(NamedTuple):
    comparison: Comparison
    label: str
    difference: Difference


class _FlawRow(NamedTuple):
    parallel_set: ParallelResult
    flaw: CommonFlaw


def parts_table(results: Results) -> Table:
    columns: list[Column[_PartRow]] = [
        name_column(lambda row: row.benchmark),
        text_column(
            "Field" if len(results.parameters.by) > 1 else None, "field", lambda row: row.part.field
        ),
        Column(
            results.parameters.by[0] if len(results.parameters.by) == 1 else "Value",
            show=lambda row: (row.part.value or "(empty)") + (" †" if row.part.small else ""),
            keys=("value",),
            values=lambda row: (row.part.value,),
            numeric=False,
        ),
        number_column("n", "items", WHOLE, lambda row: row.part.items),
        number_column(None, "small", WHOLE, lambda row: int(row.part.small)),
        *share_columns(results, lambda row: row.part.proportions),
        estimate_column("α", "alpha", COEFFICIENT, lambda row: row.part.alpha),
    ]
    rows = [_PartRow(benchmark, part) for benchmark in results.benchmarks for part in benchmark.by]
    caption = (
        "The share of each label, and the raters' agreement, in each part of a benchmark. n is the "
        "number of rated items, and the brackets give 95% intervals."
    )
    caption += describe_weights(results, "the shares are weighted to describe each whole part")
    if any(row.part.small for row in rows):
        caption += f" † marks a part with fewer than {SMALL_PART} items, which says little."
    return Table.build("parts", "Parts", caption, columns, rows)


def overall_table(results: Results) -> Table:
    columns: list[Column[Overall]] = [
        text_column(None, "row", lambda _: OVERALL),
        number_column("Benchmarks", "benchmarks", WHOLE, lambda row: len(row.benchmarks)),
        *share_columns(results, lambda row: row.proportions),
        Column(
            "α (range)",
            show=lambda row: _describe_alphas(row.alpha),
            keys=("alpha_mean", "alpha_lowest", "alpha_highest"),
            values=lambda row: (row.alpha.mean, row.alpha.lowest, row.alpha.highest),
        ),
    ]
    caption = (
        f"Each share is {OVERALL_METHOD} α is the mean of the benchmarks' own, with the lowest "
        "and the highest. Pooling their ratings would inflate it."
    )
    rated = [row for row in results.benchmarks if row.items]
    if undefined := [row.shown_name for row in rated if row.alpha.value is None]:
        caption += f" α is undefined for {join_words(undefined)}."
        if len(undefined) < len(rated):
            caption += " The mean is that of the others."
    if unfinished := [row.shown_name for row in rated if row.unfinished]:
        caption += f" Unfinished: {', '.join(unfinished)}."
    rows = [results.overall] if results.overall else []
    return Table.build("overall", "Over all benchmarks", caption, columns, rows)


def _describe_alphas(alphas: AlphaRange) -> str:
    mean, lowest, highest = map(COEFFICIENT.number, (alphas.mean, alphas.lowest, alphas.highest))
    return mean if alphas.mean is None else f"{mean} ({lowest} to {highest})"


def comparisons_table(comparisons: Sequence[Comparison], shown_names: dict[str, str]) -> Table:
    def benchmark_column(title: str, key: str) -> Column[_DifferenceRow]:
        return Column(
            title,
            show=lambda row: shown(getattr(row.comparison, key)),
            keys=(key,),
            values=lambda row: (getattr(row.comparison, key),),
            numeric=False,
        )

    def shown(name: str) -> str:
        return shown_names.get(name, name)

    columns: list[Column[_DifferenceRow]] = [
        benchmark_column("First", "first"),
        benchmark_column("Second", "second"),
        text_column("Label", "label", lambda row: row.label),
        estimate_column("Difference", "difference", PERCENT, lambda row: row.difference),
        Column(
            "p",
            show=lambda row: p_value(row.difference.p_value),
            keys=("p_value",),
            values=lambda row: (row.difference.p_value,),
        ),
        Column(
            "Items",
            show=lambda row: _describe_items(row.comparison),
            keys=("paired", "first_items", "second_items"),
            values=lambda row: (int(row.comparison.paired), *row.comparison.items),
        ),
    ]
    rows = [
        _DifferenceRow(comparison, label, difference)
        for comparison in comparisons
        for label, difference in comparison.differences.items()
    ]
    sentences = [
        "The second benchmark's share of each label minus the first's, in percentage points, with "
        "a 95% t interval over items. The p-values are two-sided, and are not corrected for "
        "several tests."
    ]
    pairs_by_note: dict[str, list[str]] = {}
    for comparison in comparisons:
        if comparison.note:
            pair = f"{shown(comparison.first)} and {shown(comparison.second)}"
            pairs_by_note.setdefault(comparison.note, []).append(pair)
    for note, pairs in pairs_by_note.items():
        sentences.append(note if len(pairs) == len(comparisons) else f"{'; '.join(pairs)}: {note}")
    return Table.build("comparisons", "Comparisons", " ".join(sentences), columns, rows)


def _describe_items(comparison: Comparison) -> str:
    first, second = comparison.items
    return count(first, "pair") if comparison.paired else f"{first:,} and {second:,}"


def common_flaws_table(results: Results) -> Table:
    languages = {row.name: row.language or row.shown_name for row in results.benchmarks}

    def labels(row: _FlawRow) -> str:
        benchmarks_by_label: dict[str, list[str]] = {}
        for name, label in row.flaw.labels.items():
            benchmarks_by_label.setdefault(label or "split", []).append(languages[name])
        if len(languages) > 4:
            return ", ".join(
                f"{label} in {len(names)}" for label, names in benchmarks_by_label.items()
            )
        return "; ".join(
            f"{label}: {', '.join(names)}" for label, names in benchmarks_by_label.items()
        )

    columns: list[Column[_FlawRow]] = [
        text_column("Set", "parallel_set", lambda row: row.parallel_set.name),
        text_column("Item", "key", lambda row: row.flaw.key),
        text_column("Consensus", "consensus", labels),
    ]
    rows = [_FlawRow(each, flaw) for each in results.parallel for flaw in each.flawed_everywhere]
    caption = " ".join(
        [
            "The items that most raters, or the adjudicator, found flawed in every language. The "
            "fault may be in the original. Split means that they gave it different labels.",
            *map(describe_common_flaws, results.parallel),
        ]
    )
    return Table.build(
        "flawed-in-every-language", "Flawed in every language", caption, columns, rows
    )


def describe_common_flaws(result: ParallelResult) -> str:
    flaw_count = len(result.flawed_everywhere)
    languages = "both" if len(result.benchmarks) == 2 else f"all {len(result.benchmarks)}"
    return (
        f"In {result.name}, {flaw_count:,} of {count(result.items, 'item')} "
        f"{'is' if flaw_count == 1 else 'are'} flawed in {languages} rated "
        f"languages. Chance alone would give {result.expected_by_chance:.1f}."
    )
