"""Lists every file that `export` writes and `verify` compares, apart from results.json."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from qa_audit.audit.load import Audit
from qa_audit.model.outcomes.coverage import Coverage
from qa_audit.model.outcomes.results import Results
from qa_audit.publishing.cards import all_cards
from qa_audit.publishing.files import ExportFile, figure_files, image_formats_for, table_files
from qa_audit.publishing.paper import Publication
from qa_audit.report.documents.coverage import coverage_page
from qa_audit.report.formats.spreadsheets import xlsx_workbook
from qa_audit.report.tables.coverage import coverage_tables
from qa_audit.workspace.config import Config
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.storage import encode


def has_ratings(audits: Sequence[Audit]) -> bool:
    return any(audit.entries for audit in audits)


def export_files(
    workspace: Workspace,
    config: Config,
    results: Results | None,
    audits: Sequence[Audit],
    coverage: Coverage | None,
    formats: Sequence[str],
    *,
    for_comparison: bool = False,
) -> Iterator[ExportFile]:
    """Yield the files of the audit and of the catalogue, in the given formats.

    With `for_comparison`, no figures are drawn, and there is no warning about fonts.
    """
    if results and has_ratings(audits):
        yield from Publication(results, audits, config, workspace).files(formats, for_comparison)
        if "markdown" in formats:
            # Only `card` starts a card. Once it exists, `export` keeps it up to date.
            for card in all_cards(workspace, config, results, audits, coverage):
                path = Path(card.path)
                if path.exists():
                    name = path.relative_to(workspace.analysis).as_posix()
                    yield ExportFile(name, encode(card.markdown))
    if coverage:
        yield from _coverage_files(coverage, formats, for_comparison)


def _coverage_files(
    coverage: Coverage, formats: Sequence[str], for_comparison: bool
) -> Iterator[ExportFile]:
    tables = coverage_tables(coverage)
    for table in tables:
        table_formats = formats
        if table.name == "coverage-review":
            # This table holds working notes, and is too wide for a paper.
            table_formats = [name for name in formats if name != "latex"]
        yield from table_files(table, table_formats, coverage.signature, coverage.note)
    if "xlsx" in formats:
        sheets = [table for table in tables if table.shown]
        yield ExportFile("coverage.xlsx", xlsx_workbook(sheets, coverage.signature, coverage.note))
    drawings = []
    image_formats = image_formats_for(formats)
    if image_formats and not for_comparison:
        from qa_audit.report.figures.coverage import draw_coverage_figures

        drawings = list(draw_coverage_figures(coverage, image_formats))
        yield from figure_files(drawings, formats, coverage.signature, coverage.note)
    if "html" in formats:
        yield ExportFile("coverage.html", encode(coverage_page(coverage, tables, drawings)))
