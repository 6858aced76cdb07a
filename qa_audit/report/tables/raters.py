"""The tables that show how each rater labelled."""

from typing import NamedTuple

from qa_audit.model.outcomes.results import BenchmarkResult, RaterResult, Results
from qa_audit.report.numbers import COEFFICIENT, MISSING, WHOLE, NumberFormat
from qa_audit.report.tables.columns import label_columns, name_column, share_columns
from qa_audit.report.tables.table import Column, Table, Value, number_column, text_column
from qa_audit.report.wording import describe_weights


class _RaterRow(NamedTuple):
    benchmark: BenchmarkResult
    result: RaterResult


class _ConfusionRow(NamedTuple):
    benchmark: BenchmarkResult
    rater: str
    label: str
    # How often the other raters chose each label, on the items that this rater gave `label`.
    other_counts: dict[str, int]


_RATER_COLUMNS: list[Column[_RaterRow]] = [
    name_column(lambda row: row.benchmark),
    text_column("Rater", "rater", lambda row: row.result.rater),
    number_column("Items", "items", WHOLE, lambda row: row.result.ratings),
]


def _rater_rows(results: Results) -> list[_RaterRow]:
    return [
        _RaterRow(benchmark, result)
        for benchmark in results.benchmarks
        for result in benchmark.by_rater
    ]


def raters_table(results: Results) -> Table:
    columns = [*_RATER_COLUMNS, *share_columns(results, lambda row: row.result.proportions)]
    caption = "The share of each label for each rater. The brackets give 95% Wilson intervals."
    caption += describe_weights(results, "the items are weighted to describe the whole benchmark")
    return Table.build("raters", "Proportions by rater", caption, columns, _rater_rows(results))


def checks_table(results: Results) -> Table:
    rows = _rater_rows(results)
    columns = [
        *_RATER_COLUMNS,
        number_column(
            "Strictness", "strictness", NumberFormat(digits=2), lambda row: row.result.strictness
        ),
        number_column(
            "α without", "alpha_without", COEFFICIENT, lambda row: row.result.alpha_without
        ),
    ]
    if any(benchmark.scores for benchmark in results.benchmarks):
        gap = "how much lower the rater's scores are, on average, than the other raters' scores"
    else:
        gap = (
            "how many steps lower on the scale the rater's labels are, on average, than the other "
            "raters' labels"
        )
    caption = (
        f"Each rater compared with the others. Strictness is {gap} for the same items. "
        "“α without” is the agreement when this rater is left out."
    )
    if any(row.result.gold for row in rows):
        keys = ("gold_correct", "gold_items", "gold_accuracy")
        columns.append(Column("Gold", show=_gold_text, keys=keys, values=_gold_values))
        caption += " Gold counts the right answers on items whose labels were known."
    if any(row.result.median_seconds for row in rows):
        columns += [
            number_column(
                "Median s",
                "median_seconds",
                NumberFormat(digits=1),
                lambda row: row.result.median_seconds,
            ),
            number_column("Fast", "fast_answers", WHOLE, lambda row: row.result.fast_answers),
        ]
        caption += f" Fast counts the answers that took less than {results.fast_seconds:g} s."
    return Table.build("rater-checks", "Checks on raters", caption, columns, rows)


def _gold_text(row: _RaterRow) -> str:
    gold = row.result.gold
    return f"{gold.correct} of {gold.items}" if gold else MISSING


def _gold_values(row: _RaterRow) -> tuple[Value, ...]:
    gold = row.result.gold
    return (gold.correct, gold.items, gold.accuracy.value) if gold else (None, None, None)


def confusion_table(results: Results) -> Table:
    def others_column(label: str) -> Column[_ConfusionRow]:
        return number_column(
            f"Others {label}", f"others_{label}", WHOLE, lambda row: row.other_counts.get(label)
        )

    rows = [
        _ConfusionRow(benchmark, result.rater, label, other_counts)
        for benchmark, result in _rater_rows(results)
        for label, other_counts in result.confusion.items()
        if any(other_counts.values())
    ]
    columns: list[Column[_ConfusionRow]] = [
        name_column(lambda row: row.benchmark),
        text_column("Rater", "rater", lambda row: row.rater),
        text_column("Said", "label", lambda row: row.label),
        *label_columns(results, others_column),
    ]
    caption = (
        "Each row takes the items to which a rater gave one label, and counts the labels that the "
        "other raters gave to the same items."
    )
    return Table.build("rater-confusion", "Raters against the others", caption, columns, rows)
