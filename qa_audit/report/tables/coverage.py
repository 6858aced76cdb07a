"""The tables that show which languages a catalogue of benchmarks covers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from qa_audit.model.outcomes.coverage import (
    UNKNOWN,
    Coverage,
    LanguageCoverage,
    Pair,
    Slice,
    UnreviewedValue,
)
from qa_audit.report.numbers import PERCENT, WHOLE, NumberFormat
from qa_audit.report.tables.table import Column, Row, Table, number_column, text_column


class _ReviewRow(NamedTuple):
    dataset: str
    languages: list[str]
    doubts: str


def coverage_tables(coverage: Coverage) -> list[Table]:
    """Build every table of the catalogue, in reading order."""
    return [
        _slices_table(
            coverage,
            "resource class",
            [*coverage.by_resource_class, coverage.overall],
            "Languages grouped by the resource classes of Joshi et al. (2020). Class 0 has the "
            "fewest resources, and class 5 the most.",
        ),
        _slices_table(
            coverage,
            "macroarea",
            [*coverage.by_macroarea, coverage.overall],
            "Languages grouped by Glottolog's macroareas.",
        ),
        _slices_table(coverage, "family", coverage.by_family, "Languages grouped by family."),
        _slices_table(
            coverage,
            "script",
            coverage.by_script,
            "Languages grouped by script. A language is counted under each script that its "
            "datasets use.",
        ),
        _slices_table(
            coverage,
            "benchmark",
            coverage.by_benchmark,
            "What each benchmark covers. A pair that is in several benchmarks appears under each.",
        ),
        _tasks_table(coverage),
        _languages_table(coverage),
        _single_benchmark_table(coverage),
        _review_table(coverage),
        _unreviewed_table(coverage),
    ]


def resource_class_name(name: str) -> str:
    return name if name == UNKNOWN else f"class {name}"


def _slice_columns(coverage: Coverage, get_slice: Callable[[Row], Slice]) -> list[Column[Row]]:
    """Define the columns for a slice of the catalogue.

    A column that would tell the reader nothing about this catalogue is only in the spreadsheets.
    """

    def column(
        title: str, field: str, number_format: NumberFormat, *, visible: bool = True
    ) -> Column[Row]:
        return number_column(
            title if visible else None,
            field,
            number_format,
            lambda row: getattr(get_slice(row), field),
        )

    overall = coverage.overall
    some_construction_unknown = overall.construction_known < overall.pairs
    grounding_partly_known = 0 < overall.grounding_known < overall.pairs
    return [
        column("Pairs", "pairs", WHOLE),
        column("Known", "construction_known", WHOLE, visible=some_construction_unknown),
        column("Native %", "native", PERCENT),
        column("Adapted %", "adapted", PERCENT),
        column("Translated %", "translated", PERCENT),
        column("Synthetic %", "synthetic", PERCENT, visible=bool(overall.synthetic)),
        column("Known", "grounding_known", WHOLE, visible=grounding_partly_known),
        column("Grounded %", "culturally_grounded", PERCENT, visible=overall.grounding_known > 0),
        column("Audited", "audited", WHOLE, visible=overall.audited > 0),
        column(f"{coverage.best_label} %", "ok", PERCENT, visible=overall.audited > 0),
    ]


def _slice_caption(coverage: Coverage, opening: str) -> str:
    caption = (
        f"{opening} A pair is one dataset in one language, and is counted once. Each share is of "
        "the pairs for which the fact is known. If that is not all of them, the column Known "
        "before the share gives their number."
    )
    if coverage.overall.audited:
        label = coverage.best_label
        caption += f" {label} % is the share of {label} labels, averaged over the audited pairs."
    return caption


def _slices_table(
    coverage: Coverage, grouping: str, slices: Sequence[Slice], caption_opening: str
) -> Table:
    columns: list[Column[Slice]] = [
        text_column(grouping.capitalize(), grouping.replace(" ", "_"), lambda row: row.name),
        number_column("Languages", "languages", WHOLE, lambda row: row.languages),
        number_column("Datasets", "datasets", WHOLE, lambda row: row.datasets),
        *_slice_columns(coverage, lambda row: row),
    ]
    name = "coverage-" + grouping.replace(" ", "-")
    caption = _slice_caption(coverage, caption_opening)
    return Table.build(name, f"By {grouping}", caption, columns, slices)


def _languages_table(coverage: Coverage) -> Table:
    columns: list[Column[LanguageCoverage]] = [
        text_column("Language", "language", lambda row: row.name),
        text_column("Code", "code", lambda row: row.code),
        text_column(None, "family", lambda row: row.family),
        text_column(None, "scripts", lambda row: " ".join(row.scripts) or None),
        text_column(None, "macroarea", lambda row: row.macroarea),
        number_column("Class", "resource_class", WHOLE, lambda row: row.resource_class),
        number_column("Benchmarks", "benchmarks", WHOLE, lambda row: len(row.benchmarks)),
        text_column(None, "benchmark_names", lambda row: "; ".join(row.benchmarks)),
        *_slice_columns(coverage, lambda row: row.summary),
    ]
    caption = _slice_caption(coverage, "What the catalogue has for each language.")
    return Table.build("coverage-languages", "By language", caption, columns, coverage.by_language)


def _single_benchmark_table(coverage: Coverage) -> Table:
    columns: list[Column[LanguageCoverage]] = [
        text_column("Language", "language", lambda row: row.name),
        text_column("Code", "code", lambda row: row.code),
        text_column("Its benchmark", "benchmark", lambda row: row.benchmarks[0]),
        number_column("Datasets", "datasets", WHOLE, lambda row: row.summary.datasets),
    ]
    rows = [language for language in coverage.by_language if len(language.benchmarks) == 1]
    rows.sort(key=lambda language: language.name)
    caption = "The languages that appear in only one benchmark."
    return Table.build("coverage-single", "Languages with one benchmark", caption, columns, rows)


def _tasks_table(coverage: Coverage) -> Table:
    def class_column(resource_class: str) -> Column[str]:
        return number_column(
            resource_class_name(resource_class).capitalize(),
            f"class_{resource_class}",
            WHOLE,
            lambda task: coverage.tasks[task][resource_class],
        )

    columns: list[Column[str]] = [
        text_column("Task", "task", lambda task: task),
        *(class_column(resource_class.name) for resource_class in coverage.by_resource_class),
    ]
    caption = (
        "The number of pairs for each task and resource class. A pair is one dataset in one "
        "language."
    )
    return Table.build(
        "coverage-tasks", "Tasks by resource class", caption, columns, coverage.tasks
    )


def _review_table(coverage: Coverage) -> Table:
    """Build the list of doubtful entries. A dataset's languages with equal doubts share a row."""
    languages: dict[tuple[str, str], list[str]] = {}
    for pair in coverage.pairs:
        if pair.review:
            key = (pair.dataset, _describe_doubts(pair))
            languages.setdefault(key, []).append(pair.language or "?")
    rows = [_ReviewRow(dataset, codes, doubts) for (dataset, doubts), codes in languages.items()]
    columns: list[Column[_ReviewRow]] = [
        text_column("Dataset", "dataset", lambda row: row.dataset),
        text_column("Languages", "languages", lambda row: " ".join(row.languages)),
        text_column("Needs review", "needs_review", lambda row: row.doubts),
    ]
    caption = (
        "Entries that someone should check. The value is unknown, the catalogue's rows disagree "
        "about it, or it was entered with low confidence."
    )
    return Table.build("coverage-review", "Needs review", caption, columns, rows)


def _unreviewed_table(coverage: Coverage) -> Table:
    columns: list[Column[UnreviewedValue]] = [
        text_column("Paper", "paper", lambda row: row.paper),
        text_column("Dataset", "dataset", lambda row: row.dataset),
        text_column("Field", "field", lambda row: row.field),
        text_column("The model's value", "value", lambda row: row.value),
        text_column("Confidence", "confidence", lambda row: row.confidence),
        text_column("Quotation", "quotation", lambda row: row.quotation),
        text_column("Why it is not counted", "reason", lambda row: row.reason),
    ]
    caption = (
        "Values that a model extracted from papers. They are in no count until people settle them."
    )
    return Table.build("coverage-unreviewed", "Not checked", caption, columns, coverage.unreviewed)


def _describe_doubts(pair: Pair) -> str:
    """List the fields that need review by their reason, as in "task, year (unknown)"."""
    fields_by_reason: dict[str, list[str]] = {}
    for field, reason in pair.review.items():
        fields_by_reason.setdefault(reason, []).append(field.replace("_", " "))
    return "; ".join(
        f"{', '.join(fields)} ({reason})" for reason, fields in fields_by_reason.items()
    )
