"""Turns tables and figures into the files that each export format asks for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from qa_audit.report.drawing import Drawing
from qa_audit.report.formats.latex import latex_figure
from qa_audit.report.formats.latex_tables import latex_table
from qa_audit.report.formats.markdown import markdown_table
from qa_audit.report.formats.spreadsheets import csv_table
from qa_audit.report.tables.table import Table
from qa_audit.workspace.storage import encode

FORMATS = ("latex", "markdown", "csv", "xlsx", "pdf", "png", "html")


class ExportFile(NamedTuple):
    # The path inside analysis/.
    name: str
    # None means that the file does not apply to these results, and should not exist.
    content: bytes | None


def table_files(
    table: Table, formats: Sequence[str], signature: str, note: str | None
) -> Iterator[ExportFile]:
    """Yield the table's file for each of the formats that has one file per table."""
    text_by_suffix: dict[str, Callable[[], str]] = {}
    if "latex" in formats:
        text_by_suffix["tex"] = lambda: latex_table(table, signature, note)
    if "markdown" in formats:
        text_by_suffix["md"] = lambda: markdown_table(table, signature, note)
    if "csv" in formats:
        text_by_suffix["csv"] = lambda: csv_table(table, signature)
    for suffix, write in text_by_suffix.items():
        yield ExportFile(f"tables/{table.name}.{suffix}", encode(write()) if table.shown else None)


def image_formats_for(formats: Sequence[str]) -> list[str]:
    """Return the image formats that these export formats need. A page shows SVG and offers PDF."""
    image_formats = [name for name in ("pdf", "png") if name in formats]
    if "html" in formats:
        image_formats += ["svg", "pdf"]
    return list(dict.fromkeys(image_formats))


def figure_files(
    drawings: Iterable[Drawing], formats: Sequence[str], signature: str, note: str | None
) -> Iterator[ExportFile]:
    """Yield the PDF and PNG files of the figures, and with each PDF the LaTeX that shows it."""
    for drawing in drawings:
        for image_format in drawing.images.keys() & formats:
            yield ExportFile(f"figures/{drawing.name}.{image_format}", drawing.images[image_format])
        if "pdf" in formats:
            snippet = latex_figure(drawing, signature, note)
            yield ExportFile(f"figures/{drawing.name}.tex", encode(snippet))
