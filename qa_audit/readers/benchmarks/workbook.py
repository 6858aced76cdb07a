"""The workbook format: one sheet of an XLSX, XLS or ODS file."""

from pathlib import Path

from qa_audit.model.errors import InputError, listing
from qa_audit.model.notices import note
from qa_audit.readers.benchmarks.format import BenchmarkFile, Format
from qa_audit.readers.benchmarks.source import RowChanges
from qa_audit.readers.benchmarks.table import TableSource
from qa_audit.readers.tables.table import RawTable, workbook_tables
from qa_audit.readers.tables.workbook import is_workbook
from qa_audit.readers.tables.workbook_copy import copy_workbook


class WorkbookSource(TableSource):
    copy_caveat = "The copy of a workbook has its values, but no formulas or formatting."

    def __init__(self, file: BenchmarkFile) -> None:
        table = _choose_sheet(file)
        super().__init__(table, file.options)
        self._path = file.path
        self._sheet = table.name

    def write_copy(self, changes: RowChanges, target: Path) -> None:
        copy_workbook(self._path, self._sheet, *self.table_changes(changes), target)

    def copy_suffix(self, source_suffix: str) -> str:
        # The old XLS format can be read, but not written.
        return ".ods" if source_suffix.lower() == ".ods" else ".xlsx"


def _choose_sheet(file: BenchmarkFile) -> RawTable:
    """Return the sheet that --sheet names, or else the only sheet that holds a table."""
    patterns = [file.sheet] if file.sheet else []
    filled = [table for table in workbook_tables(file.path, file.options, patterns) if table.head]
    if not filled:
        raise InputError(
            "There are no rows.", place=file.path, fix="Check that this is the right file."
        )
    candidates = [table for table in filled if not _looks_like_notes(table)] or filled
    if len(candidates) > 1:
        names = listing(table.name for table in candidates)
        raise InputError(
            f"The workbook has several sheets with tables: {names}.",
            place=file.path,
            fix="Choose one with --sheet.",
        )
    chosen = candidates[0]
    if len(filled) > 1:
        others = listing(table.name for table in filled if table is not chosen)
        note(
            f"{file.path}: reading the sheet {chosen.name}, not {others}. To read another sheet, "
            "give --sheet."
        )
    return chosen


def _looks_like_notes(table: RawTable) -> bool:
    _, first_row = table.head[0]
    return len(first_row) == 1 or len(table.head) == 1


FORMAT = Format(
    suffixes=(".xlsx", ".xls", ".ods"),
    recognises=lambda file: is_workbook(file.path),
    open=WorkbookSource,
    has_sheets=True,
)
