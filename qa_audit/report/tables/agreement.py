"""The tables that show how well the raters agree."""

from typing import NamedTuple

from qa_audit.model.outcomes.results import (
    BANDS,
    BenchmarkResult,
    ErrorAgreement,
    PairKappa,
    Results,
)
from qa_audit.model.parameters import AgreementMetric
from qa_audit.report.numbers import COEFFICIENT, MISSING, PERCENT, WHOLE
from qa_audit.report.tables.columns import (
    BENCHMARK_COLUMN,
    UNFINISHED_COLUMN,
    alpha_p_column,
    label_columns,
    name_column,
)
from qa_audit.report.tables.table import (
    Column,
    Table,
    Value,
    estimate_column,
    number_column,
    text_column,
)
from qa_audit.report.wording import interval_name, join_words, metric_name

_MACHINE_MADE = ("machine-translated", "synthetic")


class _ErrorRow(NamedTuple):
    benchmark: BenchmarkResult
    error: ErrorAgreement


class _PairRow(NamedTuple):
    benchmark: BenchmarkResult
    pair: PairKappa


def agreement_table(results: Results) -> Table:
    columns: list[Column[BenchmarkResult]] = [
        BENCHMARK_COLUMN,
        number_column("Sample", "sample", WHOLE, lambda row: row.items),
        number_column("Total", "total", WHOLE, lambda row: row.population),
        Column(
            "Synth.",
            show=_synthetic_mark,
            keys=("synthetic", "construction"),
            values=_synthetic_values,
        ),
        number_column("α", "alpha", COEFFICIENT, lambda row: row.alpha.value),
        Column(
            "95% CI",
            show=lambda row: COEFFICIENT.interval(row.alpha),
            keys=("alpha_low", "alpha_high", "se"),
            values=lambda row: (row.alpha.low, row.alpha.high, row.alpha.se),
        ),
        alpha_p_column(results.parameters),
        text_column(None, "band", lambda row: row.alpha.band),
        text_column(None, "note", lambda row: row.alpha.note),
        UNFINISHED_COLUMN,
    ]
    caption = _agreement_caption(results)
    return Table.build("agreement", "Agreement", caption, columns, results.benchmarks)


def _synthetic_mark(benchmark: BenchmarkResult) -> str:
    if benchmark.construction is None:
        return "?"
    return "✓" if benchmark.construction in _MACHINE_MADE else ""


def _synthetic_values(benchmark: BenchmarkResult) -> tuple[Value, Value]:
    if benchmark.construction is None:
        return None, None
    return int(benchmark.construction in _MACHINE_MADE), benchmark.construction


def _agreement_caption(results: Results) -> str:
    parameters = results.parameters
    sentences = [
        f"Agreement between raters, measured by Krippendorff's α with {metric_name(parameters)}.",
        "The 95% intervals and the two-sided p-values for α = 0 come from "
        f"{interval_name(parameters)}.",
        "Sample is the number of rated items, and Total is the size of the benchmark.",
        "Synth. marks a benchmark that is machine-translated or synthetic.",
    ]
    if any(benchmark.construction is None for benchmark in results.benchmarks):
        sentences.append("A question mark means that this is not recorded.")
    names_by_note: dict[str, list[str]] = {}
    for benchmark in results.benchmarks:
        if benchmark.alpha.note:
            names_by_note.setdefault(benchmark.alpha.note, []).append(benchmark.shown_name)
    sentences += [f"{join_words(names)}: {note}" for note, names in names_by_note.items()]
    return " ".join(sentences)


def coefficients_table(results: Results) -> Table:
    columns: list[Column[BenchmarkResult]] = [
        BENCHMARK_COLUMN,
        Column(
            "Raters' agreement",
            show=lambda row: row.alpha.band or MISSING,
            keys=("band",),
            values=lambda row: (row.alpha.band,),
        ),
        number_column("Raw %", "raw_agreement", PERCENT, lambda row: row.raw_agreement),
        number_column("AC1", "gwet_ac1", COEFFICIENT, lambda row: row.coefficients.gwet_ac1),
        number_column("AC2", "gwet_ac2", COEFFICIENT, lambda row: row.coefficients.gwet_ac2),
        number_column(
            "Fleiss κ", "fleiss_kappa", COEFFICIENT, lambda row: row.coefficients.fleiss_kappa
        ),
        number_column(None, "fleiss_items", WHOLE, lambda row: row.coefficients.fleiss_items),
        number_column(
            "Cohen κ",
            "mean_cohen_kappa",
            COEFFICIENT,
            lambda row: row.coefficients.mean_cohen_kappa,
        ),
    ]
    caption = (
        f"Other measures of agreement. The word is the one that {BANDS} use for this α. It "
        "describes the raters and not the benchmark, and ignores the width of the interval. "
        "Raw is the share of pairs of raters who "
        "chose the same label. AC1 and AC2 are Gwet's coefficients. Cohen's κ "
        f"({_kappa_weights(results)}) is the mean over all pairs of raters."
    )
    if any(row.coefficients.fleiss_items < row.pairable_items for row in results.benchmarks):
        caption += " Fleiss' κ uses only the items that have the most common number of ratings."
    return Table.build(
        "coefficients",
        "Other measures of the raters' agreement",
        caption,
        columns,
        results.benchmarks,
    )


def label_alpha_table(results: Results) -> Table:
    def alpha_column(label: str) -> Column[BenchmarkResult]:
        return number_column(
            f"α {label}",
            f"alpha_{label}",
            COEFFICIENT,
            lambda row: row.coefficients.alpha_by_label.get(label),
        )

    columns = [BENCHMARK_COLUMN, *label_columns(results, alpha_column)]
    caption = "Krippendorff's α for each label, with all the other labels treated as one."
    return Table.build(
        "alpha-by-label", "Agreement on each label", caption, columns, results.benchmarks
    )


def error_agreement_table(results: Results) -> Table:
    columns: list[Column[_ErrorRow]] = [
        name_column(lambda row: row.benchmark),
        text_column("Group", "group", lambda row: row.error.group),
        text_column(
            "Error type", "error_type", lambda row: row.error.name if row.error.code else "(any)"
        ),
        number_column("Items", "items", WHOLE, lambda row: row.error.items),
        number_column("Named", "ratings", WHOLE, lambda row: row.error.ratings),
        estimate_column("α", "alpha", COEFFICIENT, lambda row: row.error.alpha),
    ]
    rows = [_ErrorRow(row, error) for row in results.benchmarks for error in row.error_agreement]
    caption = (
        "Whether raters who found a flaw in the same item named the same type: nominal α for each "
        "type against the rest, with a 95% bootstrap interval. Items counts those in which two "
        "raters or more named any type, and Named counts their ratings that name this one."
    )
    return Table.build("error-type-agreement", "Agreement on error types", caption, columns, rows)


def pairs_table(results: Results) -> Table:
    columns: list[Column[_PairRow]] = [
        name_column(lambda row: row.benchmark),
        text_column("Rater", "first_rater", lambda row: row.pair.raters[0]),
        text_column("Rater", "second_rater", lambda row: row.pair.raters[1]),
        number_column("Items", "items", WHOLE, lambda row: row.pair.items),
        number_column("κ", "cohen_kappa", COEFFICIENT, lambda row: row.pair.kappa),
    ]
    rows = [
        _PairRow(benchmark, pair)
        for benchmark in results.benchmarks
        for pair in benchmark.coefficients.cohen_kappa
    ]
    caption = (
        f"Cohen's κ ({_kappa_weights(results)}) for each pair of raters, on the items that both "
        "of them rated."
    )
    return Table.build("rater-pairs", "Pairs of raters", caption, columns, rows)


def _kappa_weights(results: Results) -> str:
    return (
        "unweighted"
        if results.parameters.metric == AgreementMetric.NOMINAL
        else "with quadratic weights"
    )
