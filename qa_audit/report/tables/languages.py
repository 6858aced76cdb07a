"""Arranges the results by language and by benchmark, for a table and a figure."""

from collections import Counter
from dataclasses import dataclass

from qa_audit.model.languages import language_key
from qa_audit.model.outcomes.estimate import Estimate
from qa_audit.model.outcomes.results import BenchmarkResult, Results
from qa_audit.report.numbers import PERCENT
from qa_audit.report.tables.table import Column, Table, estimate_column, text_column


@dataclass(frozen=True)
class LanguageGrid:
    """The share of the best label, with a row for each language and a column for each benchmark."""

    label: str
    languages: list[str]
    families: list[str]
    cells: dict[tuple[str, str], BenchmarkResult]

    def share(self, language: str, family: str) -> Estimate:
        benchmark = self.cells.get((language, family))
        return benchmark.proportions[self.label] if benchmark else Estimate()


def language_grid(results: Results) -> LanguageGrid | None:
    """Return the grid, or None unless two languages or more have ratings on an ordered scale."""
    rated = [row for row in results.benchmarks if row.items and row.language and row.findings]
    spellings = {language_key(row.language): row.language or "" for row in reversed(rated)}
    if len(spellings) < 2:
        return None
    places = [(spellings[language_key(row.language)], row.family or row.name) for row in rated]
    occupants = Counter(places)
    # Two benchmarks that would share a cell each get a column of their own.
    cells = {
        (language, family if occupants[language, family] == 1 else row.shown_name): row
        for (language, family), row in zip(places, rated, strict=True)
    }
    return LanguageGrid(
        label=rated[0].labels[-1],
        languages=sorted(spellings.values(), key=str.casefold),
        families=list(dict.fromkeys(family for _, family in cells)),
        cells=cells,
    )


def languages_table(results: Results) -> Table:
    grid = language_grid(results) or LanguageGrid("", [], [], {})

    def family_column(family: str) -> Column[str]:
        return estimate_column(family, family, PERCENT, lambda row: grid.share(row, family))

    columns: list[Column[str]] = [text_column("Language", "language", lambda row: row)]
    columns += map(family_column, grid.families)
    caption = (
        f"The share of {grid.label} in each language, in per cent, with its 95% interval. "
        f"{caution_on_languages(grid)}"
    )
    return Table.build("languages", "Languages by benchmarks", caption, columns, grid.languages)


def caution_on_languages(grid: LanguageGrid) -> str:
    caution = "Where languages have different raters, their strictness may differ too."
    if unfinished := [row.shown_name for row in grid.cells.values() if row.unfinished]:
        caution += f" Unfinished: {', '.join(unfinished)}."
    return caution
