"""Lists every file that `export` writes and `verify` compares, apart from results.json."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from qa_audit.audit.load import Audit
from qa_audit.model.outcomes.coverage import Coverage
from qa_audit.model.outcomes.probes import Findings
from qa_audit.model.outcomes.results import Results
from qa_audit.publishing.cards import all_cards
from qa_audit.publishing.files import ExportFile, figure_files, image_formats_for, table_files
from qa_audit.publishing.paper import Publication
from qa_audit.report.documents.coverage import coverage_page
from qa_audit.report.documents.findings import findings_page
from qa_audit.report.drawing import Drawing
from qa_audit.report.formats.spreadsheets import xlsx_workbook
from qa_audit.report.tables.coverage import coverage_tables
from qa_audit.report.tables.probes import findings_tables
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
    findings: Findings | None,
    formats: Sequence[str],
    *,
    for_comparison: bool = False,
) -> Iterator[ExportFile]:
    """Yield the files of the audit, the catalogue and the models, in the given formats.

    With `for_comparison`, no figures are drawn, and there is no warning about fonts.
    """
    drawings = []
    if findings and image_formats_for(formats) and not for_comparison:
        from qa_audit.report.figures.probes import draw_findings

        drawings = list(draw_findings(findings, image_formats_for(formats)))
    if findings:
        yield from _findings_files(findings, drawings, formats, config.note)
    if results and has_ratings(audits):
        publication = Publication(results, audits, config, workspace)
        yield from publication.files(formats, for_comparison, findings, drawings)
        if "markdown" in formats:
            # Only `card` starts a card. Once it exists, `export` keeps it up to date.
            for card in all_cards(workspace, config, results, audits, coverage, findings):
                path = Path(card.path)
                if path.exists():
                    name = path.relative_to(workspace.analysis).as_posix()
                    yield ExportFile(name, encode(card.markdown))
    if coverage:
        yield from _coverage_files(coverage, formats, for_comparison)


def _findings_files(
    findings: Findings, drawings: Sequence[Drawing], formats: Sequence[str], note: str | None
) -> Iterator[ExportFile]:
    signature = findings.signature
    tables = findings_tables(findings)
    for table in tables:
        yield from table_files(table, formats, signature, note)
    if "xlsx" in formats:
        sheets = [table for table in tables if table.shown]
        yield ExportFile("models.xlsx", xlsx_workbook(sheets, signature, note))
    yield from figure_files(drawings, formats, signature, note)
    if "html" in formats:
        yield ExportFile("models.html", encode(findings_page(findings, drawings, note)))


def _coverage_files(
    coverage: Coverage, formats: Sequence[str], for_comparison: bool
) -> Iterator[ExportFile]:
    tables = coverage_tables(coverage)
    for table in tables:
        table_formats = formats
        if table.name in ("coverage-review", "coverage-unreviewed"):
            # These tables hold working notes, and are too wide for a paper.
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
